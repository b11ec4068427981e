package portal

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"countersign/catalog"
	"countersign/policy"
)

// maxText bounds a reason or a comment, like any text answer.
const maxText = 64 << 10

// storable reports whether both databases can hold the text.
func storable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

// printable makes text from git or a forge safe to store and short enough to show.
func printable(text string) string {
	const limit = 2000
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "?")
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// checkText says what keeps a reason or a comment from being stored.
func checkText(field, text string) []catalog.FieldError {
	var message string
	switch {
	case len(text) > maxText:
		message = fmt.Sprintf("The %s is over the limit of 64 KiB. Shorten it.", field)
	case !storable(text):
		message = fmt.Sprintf("The %s holds bytes that are not text. Remove them.", field)
	default:
		return nil
	}
	return []catalog.FieldError{{Field: field, Message: message}}
}

// checkComment also looks for credentials, as policy never sees comments and the audit chain never forgets them.
func checkComment(text string) error {
	if problems := checkText("comment", text); len(problems) > 0 {
		return invalid("comment", problems[0].Message)
	}
	if kind, found := policy.FindCredential(text); found {
		return invalid("comment", fmt.Sprintf("The comment seems to hold a credential (%s). Remove it, and rotate it if it is real.", kind))
	}
	return nil
}
