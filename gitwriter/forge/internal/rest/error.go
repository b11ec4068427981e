package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// Error is an answer other than success.
type Error struct {
	Status  int // 0 if the forge gave no answer
	Message string
}

// Answer returns what the forge answered, or the zero Error if err is anything else.
func Answer(err error) *Error {
	if answer, ok := errors.AsType[*Error](err); ok {
		return answer
	}
	return &Error{}
}

// Is reports whether the forge answered with one of the statuses.
func Is(err error, statuses ...int) bool { return slices.Contains(statuses, Answer(err).Status) }

// Says reports whether the message holds one of the phrases, given in lower case.
func (e *Error) Says(phrases ...string) bool {
	message := strings.ToLower(e.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the forge answered %d %s", e.Status, http.StatusText(e.Status))
	if e.Message != "" {
		text += " (" + e.Message + ")"
	}
	switch {
	case e.Status/100 == 2:
		text += " with a web page: check the address, and that no sign-in proxy stands before the API"
	case e.Status/100 == 3:
		text += ": redirects are not followed, so configure the repository's current address"
	case e.Status == http.StatusUnauthorized:
		text += ": check that the credential is right and has not expired"
	case e.Status == http.StatusForbidden, e.Status == http.StatusNotFound:
		text += ": check the address and the credential's rights"
	}
	return text
}

func isPage(response *http.Response) bool {
	return strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
}

func errorOf(response *http.Response, secret string) *Error {
	const read, shown = 64 << 10, 500
	failure := &Error{Status: response.StatusCode}
	if isPage(response) || response.StatusCode/100 == 3 {
		return failure
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, read)) // the status says enough without it
	message := messageOf(body)
	if secret != "" {
		message = strings.ReplaceAll(message, secret, "***")
	}
	message = strings.Join(strings.Fields(message), " ")
	failure.Message = strings.ToValidUTF8(message[:min(len(message), shown)], "")
	return failure
}

// messageOf finds the words in an error's body. GitLab's message may be a list, and GitHub's details are in errors.
func messageOf(body []byte) string {
	var parsed struct {
		Message json.RawMessage
		Errors  []struct{ Message string }
	}
	_ = json.Unmarshal(body, &parsed) // it fills in what fits
	var words []string
	if one := ""; json.Unmarshal(parsed.Message, &one) == nil {
		words = []string{one}
	} else if json.Unmarshal(parsed.Message, &words) != nil {
		return string(body)
	}
	for _, detail := range parsed.Errors {
		words = append(words, detail.Message)
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ": ")
}
