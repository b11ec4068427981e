// Package privatefile writes files that only their owner can read, and that appear whole or not at all.
package privatefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Replace puts what write gives in the file's place, unless write fails.
func Replace(name string, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(name), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	// Windows cannot rename or remove an open file.
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}
