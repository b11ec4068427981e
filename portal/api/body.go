package api

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/gin-gonic/gin"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"countersign/portal/httplimit"
	"countersign/portal/workflow"
)

// serveWithinLimits reads the body and runs the rest of the call, if the person's rate and size limits allow it.
func (s *server) serveWithinLimits(c *gin.Context, person string) {
	err := s.Limits.Serve(c.Writer, c.Request, person, func(body []byte) {
		if err := setJSONBody(c.Request, body); err != nil {
			abort(c, s.problemOf(c.Request.Context(), err))
			return
		}
		c.Next()
	})
	if err != nil {
		abort(c, s.problemOf(c.Request.Context(), err))
	}
}

// setJSONBody checks a body and gives it back to the request, without any byte order mark. It treats every body as
// JSON, because curl's default content type would otherwise be refused.
func setJSONBody(r *http.Request, raw []byte) error {
	body, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || !utf8.Valid(body) {
		return newProblem(http.StatusBadRequest, "The body is not UTF-8 text. Save it as UTF-8.")
	}
	if err := checkValueCount(body); err != nil {
		return err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	return nil
}

// valuesPerItem is how many more values a body may hold for each of its items.
const valuesPerItem = 100

func checkValueCount(body []byte) error {
	values := countValues(body)
	if values <= httplimit.MaxValues {
		return nil
	}
	// The parser skips whatever does not fit into the array. If it fails, there are no items to allow for.
	var draft struct {
		Items [workflow.MaxItems + 1]json.RawMessage `json:"items"`
	}
	_ = json.Unmarshal(body, &draft)
	items := slices.IndexFunc(draft.Items[:], func(item json.RawMessage) bool { return item == nil })
	switch {
	case items < 0:
		return workflow.CheckItemCount("items", len(draft.Items))
	case values > httplimit.MaxValues+items*valuesPerItem:
		return newProblem(http.StatusRequestEntityTooLarge,
			"The body holds more than the limit of 10,000 values, and 100 more for each item. Shorten its longest list.")
	}
	return nil
}

// maxNesting is the depth at which the JSON parser gives up by itself, with an error that names the cause.
const maxNesting = 10_000

// countValues counts the items and members in a JSON text, without parsing it.
// It returns 0 for a text that is nested too deep, so that the parser's clearer error is shown.
func countValues(text []byte) (values int) {
	depth := 0
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == ',':
			values++
		case c == '[' || c == '{':
			values++
			depth++
		case c == ']' || c == '}':
			depth--
		}
		if depth > maxNesting {
			return 0
		}
	}
	return values
}
