package store

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// RequestQuery selects requests. A filter that is left empty matches everything.
type RequestQuery struct {
	Match
	Search     []SearchTerm
	State      string
	Resource   string
	Campaign   string
	Unfinished bool
	// Risk is the lowest level of risk to list.
	Risk int
	// Everything, Teams and Approver say what the viewer may see. Unless Everything is true, a request must belong to one
	// of Teams, or policy must have asked one of the groups in Approver to approve it.
	Everything bool
	Teams      []string
	Approver   []string
	// Awaiting holds a person and their groups. It keeps the requests that are waiting for one of these, unless the person
	// is an author or has already answered.
	Awaiting []string
	// ByUrgency lists the riskiest requests first, and the oldest first within each level of risk. Otherwise the newest
	// come first.
	ByUrgency bool
	// After and AfterRisk are the Seq and Risk of the last request on the page before.
	After     int64
	AfterRisk int
	// among holds the Seq of every request that could match, or is nil if those are not known.
	among []string
}

func (q RequestQuery) apply(db *gorm.DB) *gorm.DB {
	const hasParty = "EXISTS (SELECT 1 FROM parties WHERE request_id = requests.id AND role = ? AND party IN ?)"
	query := q.whereItemsMatch(db, Match{Team: q.Team, Environment: q.Environment}.apply(db.Model(&Request{})))
	if q.among != nil {
		query = query.Where("seq IN (SELECT CAST(value AS BIGINT) FROM (?) AS list)", listOf(db, q.among))
	}
	if q.State != "" {
		query = query.Where("state = ?", q.State)
	}
	if q.Resource != "" {
		query = query.Where(hasItemFor, q.Resource)
	}
	if q.Campaign != "" {
		query = query.Where("campaign_id = ? AND campaign_id <> ''", q.Campaign)
	}
	if q.Unfinished {
		query = query.Where("due_at IS NOT NULL")
	}
	if q.Risk > 0 {
		query = query.Where("risk >= ?", q.Risk)
	}
	renames := renamesOf(db)
	switch {
	case q.Everything:
	case len(q.Approver) == 0:
		query = whereTeamIn(query, q.Teams...)
	default:
		query = query.Where("(team IN ? OR "+hasParty+")",
			renames.AllNames(q.Teams...), RoleApprover, renames.AllGroupNames(q.Approver...))
	}
	if len(q.Awaiting) > 0 {
		const awaits = "id IN (SELECT request_id FROM parties WHERE role = ? AND party IN ?)"
		parties := renames.AllGroupNames(q.Awaiting...)
		query = query.Where(awaits, RoleAwaited, parties).Where("NOT "+hasParty, RoleExcused, parties)
	}
	return query
}

// These conditions keep the requests that have an item for a resource, or in a repository.
const (
	hasItemFor = "seq IN (SELECT request_seq FROM request_items WHERE resource_id = ?)"
	hasItemIn  = "EXISTS (SELECT 1 FROM request_items WHERE request_id = requests.id AND repository = ?)"
)

// matchingItems selects the request's Seq from each item that matches the template, the name and the search.
func (q RequestQuery) matchingItems(db *gorm.DB) *gorm.DB {
	items := Match{Template: q.Template, NamePart: q.NamePart}.apply(db.Model(&RequestItem{}).Select("request_seq"))
	if len(q.Search) > 0 {
		items = items.Joins("LEFT JOIN request_field_texts USING (request_seq)")
	}
	return whereTermsMatch(items, q.Search, itemsByID)
}

func (q RequestQuery) searchesNames() bool { return q.NamePart != "" || len(q.Search) > 0 }

// searchesAllTeams reports whether the query has a search that nothing else narrows.
func (q RequestQuery) searchesAllTeams() bool {
	spansTeams := q.Team == "" && len(q.Awaiting) == 0 && (q.Everything || len(q.Approver) > 0)
	return q.searchesNames() && spansTeams && q.among == nil
}

// whereItemsMatch keeps the requests that have an item which matches the template, the name and the search.
func (q RequestQuery) whereItemsMatch(db, query *gorm.DB) *gorm.DB {
	switch {
	case q.searchesAllTeams():
		// Have the database scan its index of names, and not the requests.
		return query.Where("seq IN (?)", q.matchingItems(db))
	case q.searchesNames() || q.Template != "":
		return query.Where("EXISTS (?)", q.matchingItems(db).Where("request_seq = requests.seq"))
	}
	return query
}

// candidates returns a query for each condition that an index can answer. See [searchIndex].
func (q RequestQuery) candidates(db *gorm.DB) []clause.Expr {
	if len(q.Awaiting) > 0 || q.Resource != "" {
		return nil // These leave few requests by themselves.
	}
	var queries []clause.Expr
	for _, term := range indexedTerms(q.NamePart, q.Search) {
		queries = append(queries, requestSearch.candidates(db, term, ""))
	}
	if q.Template != "" {
		queries = append(queries, gorm.Expr(requestSearch.byTemplates, []string{q.Template}))
	}
	if q.Risk > 0 {
		queries = append(queries, gorm.Expr("SELECT seq FROM requests WHERE risk > 0 AND risk >= ?", q.Risk))
	}
	return queries
}

// Requests lists up to limit matching requests.
func (r Reader) Requests(q RequestQuery, limit int) ([]Request, error) {
	seqs, few, err := r.firstWithFew(q.candidates(r.db))
	if err != nil {
		return nil, err
	}
	if few {
		return r.requestsAmong(seqs, q, limit)
	}
	if q.ByUrgency || !q.searchesAllTeams() {
		return r.pageOfRequests(q, limit)
	}
	// Many requests match the search, so the newest of them usually fill the page.
	newest := q.matchingItems(r.db).Distinct().Order("request_seq DESC").Limit(2 * limit)
	if q.After > 0 {
		newest = newest.Where("request_seq < ?", q.After)
	}
	seqs, err = all[string](newest)
	if err != nil {
		return nil, err
	}
	page, err := r.requestsAmong(seqs, q, limit)
	if err != nil || len(page) == limit || len(seqs) < 2*limit {
		return page, err
	}
	return r.pageOfRequests(q, limit)
}

func (r Reader) requestsAmong(seqs []string, q RequestQuery, limit int) ([]Request, error) {
	if len(seqs) == 0 {
		return []Request{}, nil
	}
	q.among = seqs
	return r.pageOfRequests(q, limit)
}

func (r Reader) pageOfRequests(q RequestQuery, limit int) ([]Request, error) {
	query := q.apply(r.db)
	order := "seq DESC"
	if q.ByUrgency {
		order = "risk DESC, seq"
	}
	if len(q.among) > 0 {
		// No index has this order. Otherwise PostgreSQL may read every newer request to find these few.
		order = "0 + " + order
	}
	switch {
	case q.After == 0:
	case q.ByUrgency:
		query = query.Where("(risk < ? OR (risk = ? AND seq > ?))", q.AfterRisk, q.AfterRisk, q.After)
	default:
		query = query.Where("seq < ?", q.After)
	}
	return all[Request](query.Order(order).Limit(limit))
}

// CountRequests counts matching requests.
func (r Reader) CountRequests(q RequestQuery) (int, error) {
	var count int64
	err := q.apply(r.db).Count(&count).Error
	return int(count), err
}

// RequestVersion holds just enough of a request to tell whether it has changed.
type RequestVersion struct {
	ID, State, Obstacle string
	RequiredApprovals   JSON `gorm:"column:seats"`
	Version             int64
}

// RequestVersions lists up to limit of a resource's requests, newest first, with just enough to tell whether they have
// changed.
func (r Reader) RequestVersions(resource string, limit int) ([]RequestVersion, error) {
	query := r.db.Model(&Request{}).Select("id, state, obstacle, seats, version").Where(hasItemFor, resource)
	return all[RequestVersion](query.Order("seq DESC").Limit(limit))
}

// RequestIDsIn lists the requests that are in one of the states, and have an item in a repository. A repository of
// "" matches all.
func (r Reader) RequestIDsIn(repository string, states []string) ([]string, error) {
	query := r.db.Model(&Request{}).Select("id").Where("state IN ?", states).Order("seq")
	if repository != "" {
		query = query.Where(hasItemIn, repository)
	}
	return all[string](query)
}

// BlockedRequestIDs lists the requests in a state that go no further until a person acts.
func (r Reader) BlockedRequestIDs(state string) ([]string, error) {
	return all[string](r.db.Model(&Request{}).Select("id").Where("state = ? AND blocked", state).Order("seq"))
}

// ApprovedRequestIDs lists a resource's approved requests that are in a state, the most recently approved first.
func (r Reader) ApprovedRequestIDs(resource, state string) ([]string, error) {
	return all[string](r.db.Model(&Request{}).Select("id").
		Where(hasItemFor+" AND state = ? AND approved_at IS NOT NULL", resource, state).Order("approved_at DESC"))
}

// RequestThatAdded returns the newest request that creates or imports a resource and has merged a step, or the zero
// value.
func (r Reader) RequestThatAdded(resource string) (Request, error) {
	const (
		adds      = "seq IN (SELECT request_seq FROM request_items WHERE resource_id = ? AND action IN ('create', 'import'))"
		hasMerged = "EXISTS (SELECT 1 FROM steps WHERE request_id = requests.id AND landed <> '')"
	)
	return optional[Request](r.db.Where(adds+" AND "+hasMerged, resource).Order("seq DESC"))
}

// RequestThatLanded returns the resource's request that has a step which merged as this commit, or the zero value.
func (r Reader) RequestThatLanded(resource, commit string) (Request, error) {
	const hasStep = "EXISTS (SELECT 1 FROM steps WHERE request_id = requests.id AND landed = ?)"
	return optional[Request](r.db.Where(hasItemFor+" AND "+hasStep, resource, commit))
}

// ApprovalTimes lists the requests that were fully approved since a time, except those of one requester, emergency
// access, and those that were rejected afterwards. Only WaitingSince and ApprovedAt are filled in, and the required
// approvals if they are an empty list.
func (r Reader) ApprovalTimes(since time.Time, exceptRequester string) ([]Request, error) {
	const columns = "waiting_since, approved_at, CASE WHEN seats = '[]' THEN seats ELSE '' END AS seats"
	// The requester is the first author, and a person's JSON starts with their id.
	authors := `[{"id":"` + exceptRequester + `"%`
	return all[Request](r.db.Select(columns).
		Where("approved_at >= ? AND state <> 'rejected' AND emergency = '' AND authors NOT LIKE ?", since, authors))
}
