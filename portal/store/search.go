package store

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// SearchTerm is one word of a search, with all that it could mean. A row matches if any of these meanings does.
type SearchTerm struct {
	// NamePart is in lower case, and is looked for in SearchText.
	NamePart              string
	Templates             []string
	RequestID, ResourceID string
}

// idConditions are the SQL conditions that find a table's rows by a request's id and by a resource's id. Like the other
// conditions of a search, they use only columns that the database's indexes on names hold.
type idConditions struct {
	request, resource string
	// hasFields is true if the rows are joined to request_field_texts.
	hasFields bool
}

var (
	resourcesByID = idConditions{
		request: "id IN (SELECT resource_id FROM request_items WHERE request_id = ?)", resource: "id = ?",
	}
	itemsByID = idConditions{
		request:   "request_seq IN (SELECT seq FROM requests WHERE id = ?)",
		resource:  "request_seq IN (SELECT request_seq FROM request_items WHERE resource_id = ?)",
		hasFields: true,
	}
)

// whereTermsMatch keeps the rows that match every term.
func whereTermsMatch(query *gorm.DB, terms []SearchTerm, byID idConditions) *gorm.DB {
	// On text that is already in lower case, these functions are faster than LIKE.
	position := "instr"
	if query.Name() == "postgres" {
		position = "strpos"
	}
	for _, term := range terms {
		condition := position + "(search_text, ?) > 0"
		args := []any{term.NamePart}
		if byID.hasFields {
			condition += " OR " + position + "(field_text, ?) > 0"
			args = append(args, term.NamePart)
		}
		if len(term.Templates) > 0 {
			condition += " OR template IN ?"
			args = append(args, term.Templates)
		}
		if term.RequestID != "" {
			condition += " OR " + byID.request
			args = append(args, term.RequestID)
		}
		if term.ResourceID != "" {
			condition += " OR " + byID.resource
			args = append(args, term.ResourceID)
		}
		query = query.Where("("+condition+")", args...)
	}
	return query
}

// Match narrows a list of requests or resources. Empty fields match everything.
type Match struct {
	Team        string
	Environment string
	Template    string
	NamePart    string
}

func (m Match) apply(query *gorm.DB) *gorm.DB {
	for _, equal := range []struct{ column, value string }{
		{"environment", m.Environment}, {"template", m.Template},
	} {
		if equal.value != "" {
			query = query.Where(equal.column+" = ?", equal.value)
		}
	}
	if m.Team != "" {
		query = whereTeamIn(query, m.Team)
	}
	if m.NamePart != "" {
		query = query.Where(containsIgnoringCase(query, "name", m.NamePart))
	}
	return query
}

// containsIgnoringCase is the condition that a column has some text in it. SQLite ignores case only in ASCII.
func containsIgnoringCase(db *gorm.DB, column, part string) clause.Expr {
	like := "LIKE"
	if db.Name() == "postgres" {
		like = "ILIKE"
	}
	return gorm.Expr(column+" "+like+" ? ESCAPE '!'", likeContaining(part))
}
