package inventory

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"os"

	"countersign/portal/store"
)

// spool keeps batches of rows in a temporary file until they can be stored, because the rows of a large inventory do
// not fit in memory. The zero value is empty.
type spool struct {
	file    *os.File
	encoder *gob.Encoder
	batches int
}

// add adds a batch, unless it is empty.
func (s *spool) add(rows store.InventoryRows) error {
	if rows.IsEmpty() {
		return nil
	}
	if s.file == nil {
		file, err := os.CreateTemp("", "countersign-index-")
		if err != nil {
			return err
		}
		// Remove the file while it is open, so that a crash leaves nothing behind. Windows does not allow this.
		_ = os.Remove(file.Name())
		s.file, s.encoder = file, gob.NewEncoder(file)
	}
	s.batches++
	return s.encoder.Encode(rows)
}

// forEach visits the batches in the order in which they were added.
func (s *spool) forEach(visit func(store.InventoryRows) error) error {
	if s.file == nil {
		return nil
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := gob.NewDecoder(bufio.NewReader(s.file))
	for {
		var rows store.InventoryRows
		err := decoder.Decode(&rows)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(rows); err != nil {
			return err
		}
	}
}

func (s *spool) close() {
	if s.file == nil {
		return
	}
	_ = s.file.Close()           // Nothing more will be read from it.
	_ = os.Remove(s.file.Name()) // Only on Windows does it still exist.
}
