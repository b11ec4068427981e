package store

import (
	"slices"
	"strings"

	"gorm.io/gorm"
)

// Match narrows a list of requests or resources. Empty fields match everything.
type Match struct {
	Team        string
	Environment string
	Template    string
	NamePart    string
}

func (m Match) apply(query *gorm.DB) *gorm.DB {
	for _, equal := range []struct{ column, value string }{{"team", m.Team}, {"environment", m.Environment}, {"template", m.Template}} {
		if equal.value != "" {
			query = query.Where(equal.column+" = ?", equal.value)
		}
	}
	if m.NamePart != "" {
		literal := strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(strings.ToLower(m.NamePart))
		query = query.Where("LOWER(name) LIKE ? ESCAPE '!'", "%"+literal+"%")
	}
	return query
}

// RequestQuery selects requests.
type RequestQuery struct {
	Match
	State    string
	Resource string
	// Unless Everything is set, a request must belong to one of Teams or name one of Approver.
	Everything bool
	Teams      []string
	Approver   []string
	// Awaiting keeps the requests that await one of these parties and excuse none of them.
	Awaiting    []string
	OldestFirst bool
	// After is the Seq of the last request already seen.
	After int64
}

func (q RequestQuery) apply(db *gorm.DB) *gorm.DB {
	const hasParty = "EXISTS (SELECT 1 FROM parties WHERE request_id = requests.id AND role = ? AND party IN ?)"
	query := q.Match.apply(db.Model(&Request{}))
	if q.State != "" {
		query = query.Where("state = ?", q.State)
	}
	if q.Resource != "" {
		query = query.Where("resource_id = ?", q.Resource)
	}
	switch {
	case q.Everything:
	case len(q.Approver) == 0:
		query = query.Where("team IN ?", q.Teams)
	default:
		query = query.Where("(team IN ? OR "+hasParty+")", q.Teams, RoleApprover, q.Approver)
	}
	if len(q.Awaiting) > 0 {
		query = query.Where("id IN (SELECT request_id FROM parties WHERE role = ? AND party IN ?)", RoleAwaited, q.Awaiting).
			Where("NOT "+hasParty, RoleExcused, q.Awaiting)
	}
	return query
}

// Requests lists up to limit matching requests.
func (r Reader) Requests(q RequestQuery, limit int) ([]Request, error) {
	order, beyond := "seq DESC", "seq < ?"
	if q.OldestFirst {
		order, beyond = "seq", "seq > ?"
	}
	query := q.apply(r.db)
	if q.After > 0 {
		query = query.Where(beyond, q.After)
	}
	return all[Request](query.Order(order).Limit(limit))
}

// CountRequests counts matching requests.
func (r Reader) CountRequests(q RequestQuery) (int, error) {
	var count int64
	err := q.apply(r.db).Count(&count).Error
	return int(count), err
}

// ResourceQuery selects resources, which come in order of name and id.
type ResourceQuery struct {
	Match
	// Unless Everything is set, a resource must belong to one of Teams.
	Everything bool
	Teams      []string
	// AfterName and AfterID are those of the last resource already seen.
	AfterName, AfterID string
}

// Resources lists up to limit matching resources, without tombstones.
func (r Reader) Resources(q ResourceQuery, limit int) ([]Resource, error) {
	query := q.apply(r.db).Where("NOT tombstone")
	if !q.Everything {
		query = query.Where("team IN ?", q.Teams)
	}
	if q.AfterID != "" {
		query = query.Where("(name, id) > (?, ?)", q.AfterName, q.AfterID)
	}
	return all[Resource](query.Order("name, id").Limit(limit))
}

// byNames runs a query in batches, as both databases limit a statement's parameters.
func byNames[T any](names []string, query func(batch []string) ([]T, error)) ([]T, error) {
	var found []T
	for batch := range slices.Chunk(names, 1000) {
		rows, err := query(batch)
		if err != nil {
			return nil, err
		}
		found = append(found, rows...)
	}
	return found, nil
}
