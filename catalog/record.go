package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"
)

const (
	// RecordDir is the folder of a repository that holds the records.
	RecordDir = ".countersign"
	// RecordFormat is the newest format of record that this version reads and writes.
	RecordFormat = 1

	recordExtension = ".record"
)

// Record is what git keeps about a resource: enough to list and delete it
// with neither database nor template.
type Record struct {
	Format      int    `json:"format"`
	Name        string `json:"name"`
	Template    string `json:"template"`
	Version     int    `json:"version"`
	Team        string `json:"team"`
	Environment string `json:"environment"`
	// Deleted marks a tombstone.
	Deleted    bool              `json:"deleted,omitempty"`
	Inputs     Answers           `json:"inputs,omitempty"`
	Variables  map[string]string `json:"variables,omitempty"`
	Files      []RecordFile      `json:"files,omitempty"`
	Entries    []Entry           `json:"entries,omitempty"`
	Identities []Identity        `json:"identities,omitempty"`
	// Retained is data that outlived its manifest, reserved for this team.
	Retained []Identity `json:"retained,omitempty"`
	Outputs  []Output   `json:"outputs,omitempty"`
}

// RecordFile is an owned file with the hash of its content as rendered.
type RecordFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// NewRecord describes what t rendered for s.
func NewRecord(t *Template, s Scope, r *Rendered) Record {
	record := Record{
		Format: RecordFormat, Name: r.Name, Template: t.Name, Version: t.Version,
		Team: s.Team.Name, Environment: s.Environment.Name,
		Inputs: s.Inputs, Variables: r.Variables,
		Entries: r.Entries, Identities: r.Identities, Outputs: r.Outputs,
	}
	for _, f := range r.Files {
		record.Files = append(record.Files, RecordFile{Path: f.Path, SHA256: HashContent(f.Content)})
	}
	return record
}

// HashContent is the SHA-256 of content, in hexadecimal.
func HashContent(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// RecordPath is where a resource's record lives. The hashed folder keeps git's trees small.
func RecordPath(environment, template, name string) string {
	return path.Join(RecordDir, environment, template, HashContent(name)[:2], name+recordExtension)
}

// IsRecordPath reports whether path has the shape of a record's path.
func IsRecordPath(path string) bool {
	return strings.HasPrefix(path, RecordDir+"/") && strings.HasSuffix(path, recordExtension) && strings.Count(path, "/") == 4
}

// Path is where the record lives.
func (r Record) Path() string { return RecordPath(r.Environment, r.Template, r.Name) }
