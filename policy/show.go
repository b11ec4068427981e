package policy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Show gives the document that Rego would see, as JSON, and the fields in which it finds a credential.
func Show(in Input) (document string, credentials []string, err error) {
	doc, err := newDocument(in)
	if err != nil {
		return "", nil, fmt.Errorf("policy: %w", err)
	}
	doc.analyze()
	for _, found := range doc.Credentials {
		credentials = append(credentials, cmp.Or(found.Field, "the answers"))
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(doc)
	return text.String(), credentials, err
}
