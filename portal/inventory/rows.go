package inventory

import (
	"regexp"
	"strings"

	"countersign/catalog"
	"countersign/portal/store"
)

// These are the statuses that a resource can have. Ready, failed and drifted come only from a cluster or an apply.
const (
	StatusUnknown  store.ResourceStatus = "unknown"
	StatusPending  store.ResourceStatus = "pending"
	StatusReady    store.ResourceStatus = "ready"
	StatusFailed   store.ResourceStatus = "failed"
	StatusDrifted  store.ResourceStatus = "drifted"
	StatusDeleting store.ResourceStatus = "deleting"
	StatusGone     store.ResourceStatus = "gone"
)

// rowBuilder collects the rows that the inventory derives from a repository's files.
type rowBuilder struct {
	store.InventoryRows
	index *Indexer
}

// takeRows returns the collected rows, and starts again with none.
func (r *rowBuilder) takeRows() store.InventoryRows {
	taken := r.InventoryRows
	r.InventoryRows = store.InventoryRows{}
	return taken
}

// teamLine finds the team in a record that cannot be parsed.
var teamLine = regexp.MustCompile(`(?m)^team: *["']?([\w.-]+)`)

// invalidRecord logs a record that cannot be read, and returns its row. Team is the team that last owned the resource,
// or "" if that is not known.
func (x *Indexer) invalidRecord(file recordFile, team string) store.InvalidRecord {
	if match := teamLine.FindStringSubmatch(file.content); team == "" && match != nil {
		team = match[1]
	}
	repository := x.Repository
	x.Log.Error("a record is damaged", "repository", repository, "path", file.path, "error", file.err)
	return store.InvalidRecord{
		ResourceID: ResourceID(repository, file.path),
		Repository: repository,
		Path:       storable(file.path),
		Problem:    storable(file.err.Error()),
		Team:       team,
	}
}

// storable removes what a database's text column cannot hold: NUL bytes and invalid UTF-8.
func storable(bytes string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(bytes, "\x00", ""), "?")
}

// addRecordRows adds a record's names, links, addresses and exceptions. It returns the resource's own row, which the
// caller must complete and add.
func (r *rowBuilder) addRecordRows(record catalog.Record) store.Resource {
	repository := r.index.Repository
	id := ResourceID(repository, record.Path())
	for _, name := range Names(repository, &record) {
		r.Names = append(r.Names, store.ResourceName{Name: name.Key, ResourceID: id})
	}
	for _, entry := range record.Entries {
		if !entry.Keep {
			r.Links = append(r.Links, store.Link{Owner: id, Target: sharedFileKey(repository, entry.Path)})
		}
	}
	for _, file := range record.Files {
		if file.IsShared() {
			r.Links = append(r.Links, store.Link{Owner: id, Target: sharedFileKey(repository, file.Path)})
		}
	}
	for _, e := range record.Exceptions {
		r.Exceptions = append(r.Exceptions, store.Exception{
			ResourceID: id, Rule: storable(e.Rule), LastDay: e.Until, Argument: storable(e.Argument),
		})
	}
	r.Links = append(r.Links, Links(id, record)...)
	r.Addresses = append(r.Addresses, Addresses(id, record)...)
	return r.index.newResource(record)
}

func (x *Indexer) newResource(record catalog.Record) store.Resource {
	resource := store.Resource{
		ID:              ResourceID(x.Repository, record.Path()),
		Repository:      x.Repository,
		Path:            record.Path(),
		Template:        record.Template,
		Version:         record.Version,
		Name:            record.Name,
		Team:            record.Team,
		Environment:     record.Environment,
		LocationName:    record.Location,
		Service:         record.Service,
		Removed:         record.Deleted,
		Status:          StatusUnknown,
		ObjectsToDelete: "[]",
		Record:          store.Encode(record),
		CloudNames:      CloudNames(record),
	}
	if record.Deleted || record.Stage == catalog.Retire || record.Stage == catalog.RetireAndDestroy {
		resource.Status = StatusDeleting
	}
	return resource
}

// addManifest adds a row for each key by which a hand-written file can be found.
func (r *rowBuilder) addManifest(file manifestFile) {
	repository := r.index.Repository
	add := func(name string) {
		r.Manifests = append(r.Manifests, store.Manifest{
			Repository: repository, File: exactFileKey(repository, file.path), Path: storable(file.path), Name: name,
		})
	}
	for _, claim := range file.claims {
		add(ClaimKey(claim.Key))
	}
	for _, grant := range file.granted {
		add(grantKey(grant.target))
		if row := &r.Manifests[len(r.Manifests)-1]; grant.by.Key != "" {
			row.ObjectKey = ObjectKey(repository, file.path, grant.by.Key)
			row.Label = storable(grant.by.Kind + " " + grant.by.Name)
		}
	}
	r.addDefinitions(file)
	if file.hash != "" {
		add(contentKey(file.hash))
	}
	for _, included := range file.included {
		add(includedKey(repository, included))
	}
	if file.hash != "" && !file.hasOwnNames {
		add(folderAndNameKey(file.path))
	}
	if file.skipped {
		r.index.Log.Warn("a manifest is too large to read, so its names are not known",
			"repository", repository, "path", file.path)
		add(SkippedKey)
	}
}
