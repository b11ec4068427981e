package store

import (
	"maps"
	"slices"
	"strings"
)

// requestFieldText holds the values of a request's fields, in lower case, for searching. It has a table of its own
// because the values can be too long for an index, and a search must not read the whole table of requests.
type requestFieldText struct {
	RequestSeq int64 `gorm:"primaryKey;autoIncrement:false"`
	FieldText  string
}

// AddSearchableFields stores the values by which a search finds a request.
func (tx Tx) AddSearchableFields(requestSeq int64, fields map[string]string) error {
	if len(fields) == 0 {
		return nil
	}
	text := strings.ToLower(strings.Join(slices.Sorted(maps.Values(fields)), " "))
	return tx.db.Create(&requestFieldText{RequestSeq: requestSeq, FieldText: text}).Error
}
