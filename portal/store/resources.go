package store

import (
	"database/sql"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"countersign/portal/internal/sliceutil"
)

// ResourceStatus is how a resource is doing in its cluster or in the cloud. The package inventory lists the values.
type ResourceStatus string

// Resource is a row of the inventory. It describes a resource record on a target branch or, if Removed is true, the
// resource as it last was.
type Resource struct {
	ID          string
	Repository  string
	Path        string
	Template    string
	Version     int
	Name        string
	Team        string
	Environment string
	// LocationName is the location within the environment, or "".
	LocationName string
	// Service is the service that it belongs to, or "".
	Service string
	Removed bool
	// CommitSHA is the last commit that changed the record, and ChangedAt is its time. After a rebuild, CommitSHA may be a
	// later commit and ChangedAt may be nil.
	CommitSHA string `gorm:"column:commit_sha"`
	ChangedAt *time.Time
	// Approved is true if an approved request wrote the record.
	Approved bool `gorm:"column:vouched"`
	// Edited is true if one of the resource's files, or its entry in a shared file, is not as the record says.
	Edited bool
	// LifetimeStart is when the current lifetime began. It and ExpiresAt are nil if the resource never expires.
	LifetimeStart *time.Time `gorm:"column:term_start"`
	ExpiresAt     *time.Time
	// ProtectedAt is the last time that its files went back to protecting its data.
	ProtectedAt   *time.Time
	Status        ResourceStatus
	StatusMessage string
	// Synced is true if the cluster is known to have the files of CommitSHA.
	Synced bool
	// ObjectsToDelete lists the Kubernetes objects that must be gone from the cluster before it counts as synced.
	ObjectsToDelete JSON    `gorm:"column:departing"`
	Rollout         Rollout `gorm:"serializer:json"`
	Report          Report  `gorm:"serializer:json"`
	// Record is the resource record. Read it with inventory.Record.
	Record JSON
	// RecordEditedIn is the first commit that edited the record by hand since the portal wrote it, or "".
	RecordEditedIn string
	// Reserved lists the data that hand edits took out of the record, whose names stay reserved. It is "" if there is
	// none.
	Reserved JSON
	// Location says where the resource's files have been moved to by hand. It is "" if they have not.
	Location JSON
	CloudNames
}

// Resource finds a resource by its id, even if it has been removed.
func (r Reader) Resource(id string) (Resource, error) { return one[Resource](r.db.Where("id = ?", id)) }

// ResourcesByID lists those of the resources that exist.
func (r Reader) ResourcesByID(ids []string) ([]Resource, error) {
	return inBatches(ids, func(batch []string) ([]Resource, error) {
		return all[Resource](r.db.Where("id IN ?", batch).Order("name, id"))
	})
}

// SaveResources inserts or updates resources.
func (tx Tx) SaveResources(resources ...Resource) error {
	asRecorded := func(resource Resource) Resource { return withRecordedTeam(resource, tx.Renames()) }
	return upsertAll(tx, sliceutil.Map(resources, asRecorded)...)
}

// ResourceQuery selects resources, which are listed in order of name and id. A filter that is left empty matches
// everything.
type ResourceQuery struct {
	Match
	Search []SearchTerm
	// Unless Everything is set, a resource must belong to one of Teams.
	Everything bool
	Teams      []string
	// ExceptTeams leaves out the resources of these teams.
	ExceptTeams []string
	// Removed lists only removed resources. EvenRemoved lists both removed and existing ones.
	Removed, EvenRemoved bool
	Status               ResourceStatus
	Edited               bool
	Service, Repository  string
	// ExpiresBy keeps the resources that expire at or before this time.
	ExpiresBy time.Time
	// OlderThan maps templates to versions. Unless it is nil, it keeps the resources that have an older version of one of
	// these templates.
	OlderThan map[string]int
	// Reconfigured holds the ids of the resources that OlderThan keeps whatever their version.
	Reconfigured []string
	// AfterName and AfterID are the name and id of the last resource on the page before.
	AfterName, AfterID string
}

func (q ResourceQuery) apply(db *gorm.DB) *gorm.DB {
	query := whereTermsMatch(q.Match.apply(db.Model(&Resource{})), q.Search, resourcesByID)
	if !q.EvenRemoved {
		query = query.Where("removed = ?", q.Removed)
	}
	if q.Removed && !q.EvenRemoved {
		query = query.Where("removed") // This selects the index.
	}
	if q.Repository != "" {
		query = query.Where("repository = ?", q.Repository)
	}
	if !q.Everything {
		query = whereTeamIn(query, q.Teams...)
	}
	if len(q.ExceptTeams) > 0 {
		query = query.Where("team NOT IN ?", renamesOf(db).AllNames(q.ExceptTeams...))
	}
	if q.Status != "" {
		query = query.Where("status = ?", q.Status)
	}
	if q.Service != "" {
		query = query.Where("service <> '' AND service = ?", q.Service) // The first condition selects the index.
	}
	if q.Edited {
		query = query.Where("(edited OR record_edited_in <> '')")
	}
	if !q.ExpiresBy.IsZero() {
		query = query.Where("expires_at <= ?", q.ExpiresBy)
	}
	if q.OlderThan != nil {
		outdated := db.Where("1 = 0")
		for template, version := range q.OlderThan {
			outdated = outdated.Or("template = ? AND version < ?", template, version)
		}
		if len(q.Reconfigured) > 0 {
			outdated = outdated.Or("id IN (?)", listOf(db, q.Reconfigured))
		}
		query = query.Where(outdated)
	}
	if q.AfterID != "" {
		query = query.Where("(name, id) > (?, ?)", q.AfterName, q.AfterID)
	}
	return query
}

// listOf selects some texts. It passes them as one value, since there may be more than a statement can take.
func listOf(db *gorm.DB, texts []string) clause.Expr {
	list := string(Encode(texts))
	if db.Name() == "postgres" {
		return gorm.Expr("SELECT value FROM json_array_elements_text(CAST(CAST(? AS TEXT) AS JSON))", list)
	}
	return gorm.Expr("SELECT value FROM json_each(?)", list)
}

// Resources lists up to limit matching resources.
func (r Reader) Resources(q ResourceQuery, limit int) ([]Resource, error) {
	page := func() *gorm.DB { return q.apply(r.db).Order("name, id").Limit(limit) }
	terms := indexedTerms(q.NamePart, q.Search)
	if len(terms) == 0 {
		return all[Resource](page())
	}
	// Asking only for ids lets PostgreSQL skip the names that do not match without reading their rows.
	pageOfIDs := func() *gorm.DB { return page().Select("id") }
	var queries []clause.Expr
	// A search within a team reads only that team's part of an index, so it needs no help.
	if q.Everything && q.Team == "" {
		queries = resourceCandidates(r.db, terms, pageOfIDs)
	}
	ids, few, err := r.firstWithFew(queries)
	switch {
	case err != nil:
		return nil, err
	case few:
		// No index has this order. Otherwise PostgreSQL reads a few thousand resources by name to find these.
		return all[Resource](q.apply(r.db).Where("id IN (?)", listOf(r.db, ids)).Order("name || '', id").Limit(limit))
	}
	return all[Resource](r.db.Where("id IN (?)", pageOfIDs()).Order("name, id"))
}

// resourceCandidates returns queries that each find all the resources of a page, and perhaps more. See [searchIndex].
func resourceCandidates(db *gorm.DB, terms []SearchTerm, pageOfIDs func() *gorm.DB) []clause.Expr {
	var everyMatch, fromTheirStart []clause.Expr
	for _, term := range terms {
		everyMatch = append(everyMatch, resourceSearch.candidates(db, term, ""))
		// A word that starts many names has many matches, and reading from A may take long to reach them. So this takes
		// one page from where they begin, and needs the index only for the other matches.
		if word := []rune(term.NamePart); len(word) >= 3 {
			start := string(word[:2])
			fromStart := gorm.Expr("SELECT id FROM (?) AS page", pageOfIDs().Where("name >= ?", start))
			fromTheirStart = append(fromTheirStart, unionAll(resourceSearch.candidates(db, term, nameMark+start), fromStart))
		}
	}
	return append(everyMatch, fromTheirStart...)
}

// ResourceLabels lists all matching resources, with only their id, template, name, team and environment.
func (r Reader) ResourceLabels(q ResourceQuery) ([]Resource, error) {
	return all[Resource](q.apply(r.db).Select("id, template, version, name, team, environment, location_name").
		Order("name, id"))
}

// ResourceCommits lists all matching resources, with only their id and the last commit that changed their record.
func (r Reader) ResourceCommits(q ResourceQuery) ([]ResourceCommit, error) {
	return all[ResourceCommit](q.apply(r.db).Select("id, commit_sha"))
}

// ResourceCommit identifies one state of a resource's record.
type ResourceCommit struct {
	ID        string
	CommitSHA string `gorm:"column:commit_sha"`
}

// TemplateCount is how many resources come from one template.
type TemplateCount struct {
	Template string
	Count    int
}

// CountResources counts matching resources by template.
func (r Reader) CountResources(q ResourceQuery) ([]TemplateCount, error) {
	return all[TemplateCount](q.apply(r.db).Select("template, COUNT(*) AS count").Group("template").Order("template"))
}

// ServiceCount is how many of a service's resources in one environment have one status.
type ServiceCount struct {
	Team, Service, Environment string
	Status                     ResourceStatus
	Count                      int
}

// CountServices counts the matching resources that belong to a service. A renamed team may have two rows for one
// status.
func (r Reader) CountServices(q ResourceQuery) ([]ServiceCount, error) {
	const columns = "service, team, environment, status"
	return all[ServiceCount](q.apply(r.db).Where("service <> ''").Select(columns + ", COUNT(*) AS count").Group(columns))
}

// Usage counts a team's resources in an environment by template, for its quota. It leaves out the resources whose ids
// are in except, and includes those that are being merged and are not in the inventory yet.
func (r Reader) Usage(team, environment string, except ...string) ([]TemplateCount, error) {
	const isTeams = "resources.team IN @team AND resources.environment = @environment AND resources.removed = FALSE"
	// The state is not a parameter. If it were, PostgreSQL would not know that it is rare, and would plan this again each
	// time, which takes twenty times as long as running it.
	const query = `SELECT template, CAST(SUM(count) AS BIGINT) AS count FROM (
		SELECT template, COUNT(*) AS count FROM resources WHERE ` + isTeams + ` AND id NOT IN @except GROUP BY template
		UNION ALL
		SELECT items.template, COUNT(DISTINCT items.resource_id)
		FROM steps CROSS JOIN requests CROSS JOIN request_items items
		WHERE steps.state = '` + string(StepMerging) + `'
		AND requests.id = steps.request_id AND items.request_id = requests.id
		AND requests.owner IN @team AND requests.environment = @environment
		AND items.resource_id NOT IN @except AND items.action <> 'delete'
		AND NOT EXISTS (SELECT 1 FROM resources WHERE id = items.resource_id AND ` + isTeams + ` )
		GROUP BY items.template
	) AS counts GROUP BY template`
	// An empty list would become NULL, which no row passes.
	except = append([]string{""}, except...)
	return all[TemplateCount](r.db.Raw(query, sql.Named("team", r.Renames().AllNames(team)),
		sql.Named("environment", environment), sql.Named("except", except)))
}

// MarkApproved records that an approved request wrote these resources' records in a commit.
func (tx Tx) MarkApproved(commit string, ids []string) error {
	return tx.db.Model(&Resource{}).Where("commit_sha = ? AND id IN ?", commit, ids).Update("vouched", true).Error
}
