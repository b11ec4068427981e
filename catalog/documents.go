package catalog

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"countersign/catalog/internal/cloudnames"
	"countersign/catalog/internal/tree"
	"countersign/catalog/strictyaml"
)

// A hand-written YAML file often defines several things. A resource that is imported from such a file owns only its own
// documents, and everything else treats those as if they were the whole file.

var bareSeparator = regexp.MustCompile(`^---[ \t\r]*\n`)

// SplitDocuments splits a YAML file before each "---". Joining the parts gives the file back.
func SplitDocuments(content string) (documents []string) {
	start, end := 0, 0
	for line := range strings.Lines(content) {
		rest, hasDashes := strings.CutPrefix(line, "---")
		if hasDashes && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n")) {
			documents = append(documents, content[start:end])
			start = end
		}
		end += len(line)
	}
	return append(documents, content[start:])
}

// JoinDocuments makes a file of some documents. The result does not depend on where in a file they were.
func JoinDocuments(documents []string) string {
	var file strings.Builder
	for _, document := range documents {
		body := documentBody(document)
		if file.Len() > 0 && body != "" {
			body = withSeparator(body)
		}
		file.WriteString(body)
	}
	return file.String()
}

// documentBody returns a document without a bare "---" before it, and with a line break after it.
func documentBody(document string) string {
	return withLineBreak(bareSeparator.ReplaceAllString(document, ""))
}

func withLineBreak(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func withSeparator(body string) string {
	if strings.HasPrefix(body, "---") {
		return body
	}
	return "---\n" + body
}

// DocumentKey returns the key of the claim on the Kubernetes object that a document defines. It is "" unless the
// document defines exactly one.
func DocumentKey(document string) string { return onlyObjectKey(Claims("document.yaml", document)) }

func onlyObjectKey(claims []Claim) string {
	objects := slices.DeleteFunc(claims, Claim.InCloud)
	objects = slices.CompactFunc(objects, func(a, b Claim) bool { return a.Key == b.Key })
	if len(objects) != 1 {
		return ""
	}
	return objects[0].Key
}

// ParsedDocument is one of the parts that SplitDocuments returns, parsed once for all that is read from it.
type ParsedDocument struct {
	text  string
	roots []*yaml.Node
}

// ParseDocument parses a part of a YAML or JSON file. After an error the result has no objects, but may have a key.
func ParseDocument(text string) (ParsedDocument, error) {
	roots, err := strictyaml.Read([]byte(text))
	return ParsedDocument{text: text, roots: roots}, err
}

// Objects returns what ParseObjects would, for a file with this path.
func (d ParsedDocument) Objects(path string) (objects []Object) {
	for _, root := range d.roots {
		if object, ok := newObject(path, tree.FromYAML(root, tree.Resolved)); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// Key returns what DocumentKey would.
func (d ParsedDocument) Key() string {
	if len(d.roots) == 0 || !strings.Contains(d.text, "apiVersion") {
		return DocumentKey(d.text)
	}
	var claims []Claim
	for _, root := range d.roots {
		for _, name := range cloudnames.InObject(tree.Plain(tree.FromYAML(root, tree.AsTyped))) {
			claims = append(claims, claimOf(name))
		}
	}
	return onlyObjectKey(claims)
}

// DocumentKeys returns the value of RecordFile.Documents for a resource that owns all of this content.
func DocumentKeys(content string) string {
	var keys []string
	for _, document := range SplitDocuments(content) {
		if key := DocumentKey(document); key != "" {
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, " ")
}

// IsShared reports whether the resource owns only some of the file's documents.
func (f RecordFile) IsShared() bool { return f.Documents != "" }

func (f RecordFile) owns(document string) bool {
	keys := strings.Fields(f.Documents)
	// Looking for the name first saves parsing most of the others.
	isNamed := func(key string) bool { return strings.Contains(key, "%") || strings.Contains(document, path.Base(key)) }
	return slices.ContainsFunc(keys, isNamed) && slices.Contains(keys, DocumentKey(document))
}

// Own returns the part of the file's content that is the resource's, which is what SHA256 is the hash of. It is "" if
// none of the resource's documents is left in a shared file.
func (f RecordFile) Own(content string) string {
	if !f.IsShared() {
		return content
	}
	return JoinDocuments(slices.DeleteFunc(SplitDocuments(content), func(d string) bool { return !f.owns(d) }))
}

// Others returns the documents of a shared file that are not the resource's, exactly as they are.
func (f RecordFile) Others(content string) string {
	return strings.Join(slices.DeleteFunc(SplitDocuments(content), f.owns), "")
}

// Replace returns a shared file with other content in place of the resource's documents. No byte of the other documents
// changes.
func (f RecordFile) Replace(content, own string) (string, error) {
	documents := SplitDocuments(content)
	replacements := slices.DeleteFunc(SplitDocuments(own), func(d string) bool { return documentBody(d) == "" })
	last := len(documents) - 1
	for i, old := range documents {
		if !f.owns(old) {
			continue
		}
		last = i
		documents[i] = ""
		if len(replacements) > 0 {
			documents[i] = inPlaceOf(old, documentBody(replacements[0]), i == 0)
			replacements = replacements[1:]
		}
	}
	for _, added := range replacements {
		documents[last] = withLineBreak(documents[last]) + withSeparator(documentBody(added))
	}
	replaced := strings.Join(documents, "")
	if own != "" && (RecordFile{Documents: DocumentKeys(own)}).Own(replaced) != own {
		return "", errors.New("its documents could not be told from the others in that file")
	}
	return replaced, nil
}

// inPlaceOf gives a document's new body the separator that the old one had.
func inPlaceOf(old, body string, isFirst bool) string {
	separator := bareSeparator.FindString(old)
	if separator != "" || isFirst {
		return separator + body
	}
	return withSeparator(body)
}
