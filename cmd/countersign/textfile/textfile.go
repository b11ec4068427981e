// Package textfile reads the files that people give the commands.
package textfile

import (
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLong is for a text that is over its limit.
var ErrTooLong = errors.New("it is too long")

// Open opens a file, or gives stdin for the name "-" unless that is nil.
func Open(name string, stdin io.Reader) (io.ReadCloser, error) {
	if name == "-" && stdin != nil {
		return io.NopCloser(stdin), nil
	}
	return os.Open(name)
}

// Read returns up to limit bytes of what Open gives. It follows a byte order mark, and drops it.
func Read(name string, stdin io.Reader, limit int) (string, error) {
	file, err := Open(name, stdin)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(text) > limit {
		return "", ErrTooLong
	}
	return string(text), err
}
