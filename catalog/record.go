package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"countersign/catalog/internal/tree"
	"countersign/catalog/strictyaml"
)

const (
	// RecordDir is the folder of a repository that holds the records.
	RecordDir = ".countersign"
	// RecordFormat is the newest format of record that this version reads and writes.
	RecordFormat = 1

	recordExtension = ".record"
)

// Record is the resource record: the file in git that describes a resource. It holds enough to list the resource and to
// delete it, without the database and without the template.
type Record struct {
	Format      int    `json:"format"`
	Name        string `json:"name"`
	Template    string `json:"template"`
	Version     int    `json:"version"`
	Team        string `json:"team"`
	Environment string `json:"environment"`
	// Location is "" if the environment had no locations when the resource was created.
	Location string `json:"location,omitempty"`
	// Service is the team's label for the resources that belong together, or "".
	Service string `json:"service,omitempty"`
	// Qualifier tells the resource from others with the same environment, template and name. It is "" for the first of
	// them. It is part of the record's path, and so never changes, even if it names a team that no longer has it.
	Qualifier string `json:"qualifier,omitempty"`
	// Requester is the person whom the resource grants access to. It is empty unless the template has ForRequester.
	Requester Requester `json:"requester,omitzero"`
	// Deleted marks the record of a deleted resource. The record stays to reserve the names of any data that was kept.
	Deleted bool `json:"deleted,omitempty"`
	// Imported says that the resource existed in the cloud before its manifest did. Observed says that the manifest only
	// reads the resource.
	Imported bool `json:"imported,omitempty"`
	Observed bool `json:"observed,omitempty"`
	// Adopted is the path of the hand-written manifest that the resource was imported from. The resource keeps that path.
	Adopted string `json:"adopted,omitempty"`
	// HandWritten says that the adopted manifest has not yet been rewritten from the template. Inputs then holds only the
	// answers that could be read from the manifest.
	HandWritten bool      `json:"hand_written,omitempty"`
	Overrides   Overrides `json:"overrides,omitzero"`
	// Moves maps the paths that the template gives the files to the paths that someone has moved them to.
	Moves Moves `json:"moves,omitempty"`
	// Stage is the stage that the files are in now.
	Stage      Stage             `json:"stage,omitempty"`
	Lifetime   *Lifetime         `json:"lifetime,omitempty"`
	Exceptions []Exception       `json:"exceptions,omitempty"`
	Inputs     Answers           `json:"inputs,omitempty"`
	Variables  map[string]string `json:"variables,omitempty"`
	Tags       map[string]string `json:"tags,omitempty"`
	Files      []RecordFile      `json:"files,omitempty"`
	Entries    []Entry           `json:"entries,omitempty"`
	Identities []Identity        `json:"identities,omitempty"`
	// RemovedAnswers names the answers that the resource once had, and that its manifest must therefore clear.
	RemovedAnswers []string `json:"removed_answers,omitempty"`
	// AddedAnswers names the answers that the resource was only given after it was imported or transferred.
	AddedAnswers []string `json:"added_answers,omitempty"`
	// Retained lists data that was kept when its manifest was removed. Its names stay reserved for this team.
	Retained   []Identity  `json:"retained,omitempty"`
	References []Reference `json:"references,omitempty"`
	Uses       []Use       `json:"uses,omitempty"`
	// Reaches lists what the resource's IAM allows it to do, and Grantees the IAM identities that it gives access to.
	// NewRecord leaves both for the caller to fill in.
	Reaches  []Reach           `json:"reaches,omitempty"`
	Grantees []string          `json:"grantees,omitempty"`
	Outputs  []Output          `json:"outputs,omitempty"`
	Exports  map[string]string `json:"exports,omitempty"`
	// Objects are the Kubernetes objects to watch for the resource's status.
	Objects  []ObjectRef `json:"objects,omitempty"`
	Projects []Project   `json:"projects,omitempty"`
	Variants []Variant   `json:"variants,omitempty"`
}

// Reach is a set of IAM actions that a resource may perform on an address, such as an ARN. The address may have
// wildcards.
type Reach struct {
	Resource string   `json:"resource"`
	Actions  []string `json:"actions"`
}

// RecordFile is a file that the resource owns, with the hash of the content that the portal wrote.
type RecordFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	// Documents is set if the resource owns only some documents of a hand-written file. It holds their keys, with spaces
	// between them; see DocumentKey.
	Documents string `json:"documents,omitempty"`
}

// NewRecord returns the record of what t rendered for s. The caller fills in Lifetime, Reaches and Retained.
func NewRecord(t *Template, s Scope, r *Rendered) Record {
	record := Record{
		Format: RecordFormat, Name: r.Name, Template: t.Name, Version: t.Version,
		Team: s.Team.Name, Environment: s.Environment.Name, Location: s.Environment.Location, Qualifier: s.Qualifier,
		Inputs: s.Inputs, RemovedAnswers: s.RemovedAnswers, AddedAnswers: s.AddedAnswers,
		Overrides: s.Overrides, Variables: r.Variables, Tags: r.Tags,
		Entries: r.Entries, Identities: r.Identities, Outputs: r.Outputs,
		Imported: s.Lifecycle.Imported, Observed: s.Lifecycle.Observe, Stage: s.Lifecycle.Stage(),
		References: r.References, Uses: r.Uses, Exports: r.Exports,
		Objects: r.Watch, Projects: r.Projects, Variants: r.Variants,
	}
	if t.ForRequester {
		record.Requester = s.Requester
	}
	for _, f := range r.Files {
		record.Files = append(record.Files, RecordFile{Path: f.Path, SHA256: HashContent(f.Content)})
	}
	return record
}

// HashContent returns the SHA-256 of content, in hexadecimal.
func HashContent(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// RecordPath returns the path of the record of a resource that has no qualifier.
func RecordPath(environment, template, name string) string {
	return Reference{Template: template, Name: name}.RecordPath(environment)
}

// RecordPath returns the path of the resource's record. Records are spread over folders by a hash of their names, which
// keeps git's trees small.
func (r Reference) RecordPath(environment string) string {
	file := strings.TrimSuffix(r.Name+"@"+r.Qualifier, "@") + recordExtension
	return path.Join(RecordDir, environment, r.Template, HashContent(r.Name)[:2], file)
}

// IsRecordPath reports whether path has the shape of a record's path.
func IsRecordPath(path string) bool {
	return strings.HasPrefix(path, RecordDir+"/") && strings.HasSuffix(path, recordExtension) &&
		strings.Count(path, "/") == 4
}

// Path returns the path of the record in its repository.
func (r Record) Path() string { return r.Reference().RecordPath(r.Environment) }

// Reference returns what tells the resource from every other in its environment.
func (r Record) Reference() Reference {
	return Reference{Template: r.Template, Name: r.Name, Qualifier: r.Qualifier}
}

// Marshal writes the record as YAML. Equal records give equal text.
func (r Record) Marshal() (string, error) {
	r.Format = RecordFormat
	if err := r.validate(); err != nil {
		return "", fmt.Errorf("cannot write the record: %w", err)
	}
	data, err := json.Marshal(r)
	if err != nil {
		return "", fmt.Errorf("cannot write the record: %w", err)
	}
	value, err := tree.ReadJSON(data)
	if err != nil {
		return "", fmt.Errorf("cannot write the record: %w", err)
	}
	fields, _ := value.(tree.Map)
	fields[0].Comment = []string{" Written by Countersign. To change this resource, make a request in the portal."}
	for i := range fields {
		if fields[i].Key == "inputs" {
			fields[i].Value = map[string]any(r.Inputs) // JSON has turned the number 2.0 into the integer 2.
		}
	}
	text := tree.YAML(fields)
	if len(text) > tree.MaxBytes {
		return "", errors.New("the record is larger than the limit of 5 MiB; give fewer or shorter settings")
	}
	return text, nil
}

// ParseRecord reads what Marshal wrote.
func ParseRecord(content string) (Record, error) {
	documents, err := strictyaml.Read([]byte(content))
	if err != nil {
		return Record{}, damagedRecordError(err)
	}
	if len(documents) != 1 {
		return Record{}, damagedRecordError(errors.New("it must hold exactly one YAML document"))
	}
	fields, _ := tree.Plain(tree.FromYAML(documents[0], tree.Resolved)).(map[string]any)
	switch format, _ := fields["format"].(int64); {
	case format > RecordFormat:
		return Record{}, fmt.Errorf("the record has format %d, and this version of Countersign reads up to %d; upgrade "+
			"Countersign", format, RecordFormat)
	case format < 1:
		return Record{}, damagedRecordError(errors.New("it has no format number"))
	}
	var record Record
	decoder := json.NewDecoder(strings.NewReader(tree.JSON(fields)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&record); err != nil {
		return Record{}, damagedRecordError(errors.New(strings.TrimPrefix(err.Error(), "json: ")))
	}
	record.Inputs, _ = fields["inputs"].(map[string]any)
	if err := record.validate(); err != nil {
		return Record{}, damagedRecordError(err)
	}
	return record, nil
}

func damagedRecordError(cause error) error {
	return fmt.Errorf("the record is damaged: %w; restore it from the repository's history", cause)
}

// validate checks the record's names and paths. Deleting the resource acts on those paths, and anyone with access to
// git can edit a record.
func (r Record) validate() error {
	errs := []error{
		checkName("name", r.Name), checkName("template", r.Template),
		checkName("team", r.Team), checkName("environment", r.Environment),
		r.Stage.validate(), r.Lifetime.validate(), r.Overrides.validate(),
	}
	if r.Location != "" {
		errs = append(errs, checkName("location", r.Location))
	}
	if r.Service != "" {
		errs = append(errs, CheckServiceName(r.Service))
	}
	if r.Qualifier != "" {
		for part := range strings.SplitSeq(r.Qualifier, ".") {
			errs = append(errs, checkName("qualifier", part))
		}
	}
	if r.Adopted != "" {
		errs = append(errs, checkPath(r.Adopted))
	}
	for _, move := range r.Moves {
		errs = append(errs, move.Validate())
	}
	for _, f := range r.Files {
		errs = append(errs, checkPath(f.Path))
		if f.SHA256 == "" {
			errs = append(errs, fmt.Errorf("the file %q has no sha256", f.Path))
		}
	}
	for _, e := range r.Entries {
		errs = append(errs, checkPath(e.Path))
		knownOp := e.Op == EntryAdd || e.Op == EntrySet
		if len(e.Key) == 0 || e.Value == "" || !knownOp {
			errs = append(errs, fmt.Errorf("the entry in %q needs a key, a value and an op of add or set", e.Path))
		}
	}
	for _, p := range r.Projects {
		errs = append(errs, p.validate())
	}
	for _, v := range r.Variants {
		errs = append(errs, v.validate())
	}
	return cmp.Or(errs...)
}
