package proposal

import (
	"errors"
	"strings"

	"countersign/catalog"
	"countersign/gitwriter"
)

// ReadRecord reads and parses the resource record at a path. It returns nil if there is no such file.
func ReadRecord(tree gitwriter.Tree, path string) (*catalog.Record, error) {
	content, exists, err := tree.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !exists {
		return nil, nil
	}
	record, err := ParseRecordAt(path, content)
	if err != nil {
		return nil, invalid("", "Countersign cannot read %s: %v. Ask the platform team to correct it.", path, err)
	}
	return &record, nil
}

// ParseRecordAt parses a resource record that was found at a path. It refuses a record that belongs at another path, so
// that a copy of a record cannot stand for the resource.
func ParseRecordAt(path, content string) (catalog.Record, error) {
	record, err := catalog.ParseRecord(content)
	if err != nil {
		return catalog.Record{}, err
	}
	if record.Path() != path {
		return catalog.Record{}, errors.New("it describes another resource")
	}
	return record, nil
}

// recordAt returns the record at a path. If the resource was removed, that is a tombstone that reserves its kept data,
// or nil.
func (b *builder) recordAt(path string) (*catalog.Record, error) {
	if path == b.vacantPath {
		return nil, nil
	}
	record, err := ReadRecord(b.Tree, path)
	if err != nil {
		return nil, err
	}
	if record != nil && !record.Deleted {
		return record, nil
	}
	tombstone, err := b.Inventory.Tombstone(path, record)
	if tombstone == nil && err == nil {
		b.vacantPath = path
	}
	return tombstone, err
}

// checkNameIsFree refuses a new resource if its name has a record, unless that is the team's own tombstone.
func (b *builder) checkNameIsFree() error {
	if !b.Action.Adds() {
		return nil
	}
	existing, err := b.recordAt(b.proposal.Record.Path())
	where := strings.TrimSuffix(b.Environment.Name+"/"+b.Environment.Location, "/")
	switch {
	case err != nil:
		return err
	case existing == nil:
		return nil
	case !existing.Deleted:
		return nameTaken("That name is already in use in %s. Choose another.", where)
	case !b.Renames.Same(existing.Team, b.Team.Name):
		return nameTaken("That name is reserved in %s for data that another team kept. Choose another.", where)
	}
	b.proposal.Previous = existing
	return nil
}
