package catalog

import "countersign/catalog/internal/tree"

// ExplainYAML turns the YAML library's refusal of any text into a line and advice, as for a template's own files.
func ExplainYAML(err error, text string) (line int, message string) {
	explained := tree.SyntaxError(err, []byte(text))
	return explained.Line, explained.Message
}
