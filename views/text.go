package views

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"countersign/portal/web/diff"
	"countersign/portal/web/display"
	"countersign/portal/web/urls"
)

// The components in this file are written in Go, because templ would put spaces between their parts.

var markdownConverter = goldmark.New(goldmark.WithExtensions(extension.Table))

// markdown draws a template's guide. Goldmark leaves out raw HTML and unsafe links unless it is told otherwise.
func markdown(source string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		return markdownConverter.Convert([]byte(source), w)
	})
}

// plainText draws text that a user wrote. It spells out invisible characters, so that a reviewer reads what is there.
func plainText(text string) templ.Component { return templ.Raw(escapeAndReveal(text)) }

func escapeAndReveal(text string) string {
	var html strings.Builder
	for _, r := range templ.EscapeString(text) {
		if display.IsInvisible(r) {
			fmt.Fprintf(&html, `<span class="invisible-character" title="An invisible character">%U</span>`, r)
		} else {
			html.WriteRune(r)
		}
	}
	return html.String()
}

// message draws one of Countersign's own messages, with each request id in it as a link to that request.
// A message can quote a user's text, so it too spells out invisible characters.
func message(text string) templ.Component {
	return templ.Raw(display.RequestID.ReplaceAllStringFunc(escapeAndReveal(text), func(id string) string {
		return fmt.Sprintf(`<a href="%s">%s</a>`, urls.Request(id), id)
	}))
}

// highlighted draws one line of a diff.
func highlighted(spans []diff.Span) templ.Component {
	var html strings.Builder
	for _, span := range spans {
		class := string(span.Syntax)
		if span.Changed {
			class = strings.TrimSpace(class + " word")
		}
		if class == "" {
			html.WriteString(escapeAndReveal(span.Text))
		} else {
			fmt.Fprintf(&html, `<span class="%s">%s</span>`, class, escapeAndReveal(span.Text))
		}
	}
	return templ.Raw(html.String())
}
