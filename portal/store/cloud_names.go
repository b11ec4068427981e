package store

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// CloudNames are the columns that say what a resource is called in the cloud. Requests' items have them too.
type CloudNames struct {
	// Identities holds each name as KIND/NAME, with spaces between them.
	Identities string
	// SearchText holds the resource's own name, and each name in the cloud that differs from it, in lower case.
	SearchText string
}

// CloudName is one name in the cloud, with the kind of thing that has it.
type CloudName struct{ Kind, Name string }

// maxSearchText keeps a row within the size of an entry in PostgreSQL's indexes.
const maxSearchText = 500

// NewCloudNames builds the columns from a resource's name and its names in the cloud. The names must have no spaces or
// slashes.
func NewCloudNames(resource string, names []CloudName) CloudNames {
	var identities []string
	words := []string{strings.ToLower(resource)}
	for _, n := range names {
		identities = append(identities, n.Kind+"/"+n.Name)
		if word := strings.ToLower(n.Name); word != words[0] {
			words = append(words, word)
		}
	}
	text := fmt.Sprintf("%.*s", maxSearchText, strings.Join(words, " "))
	return CloudNames{Identities: strings.Join(identities, " "), SearchText: text}
}

// OfKind lists the names of one kind, in the template's order.
func (c CloudNames) OfKind(kind string) (names []string) {
	for identity := range strings.FieldsSeq(c.Identities) {
		if name, found := strings.CutPrefix(identity, kind+"/"); found && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// NamedResource is a resource, or an unfinished request that would add one, with its names in the cloud.
type NamedResource struct {
	Template, Name, Team, Location, ResourceID string
	// RequestID is empty for a resource.
	RequestID string
	CloudNames
}

const (
	namedResourceColumns = "template, name, team, location_name AS location, id AS resource_id, identities, search_text"
	namedRequestColumns  = "items.template, items.name, owner AS team, items.location, items.resource_id, " +
		"request_id, identities, search_text"
)

// TeamResourceNames lists up to limit of a team's resources of some templates, followed by up to limit of its
// unfinished requests for such resources.
func (r Reader) TeamResourceNames(team, environment string, templates []string, limit int) ([]NamedResource, error) {
	if len(templates) == 0 {
		return nil, nil
	}
	query := ResourceQuery{Match: Match{Team: team, Environment: environment}, Everything: true}.apply(r.db)
	existing, err := all[NamedResource](query.Select(namedResourceColumns).Where("template IN ?", templates).
		Order("name, id").Limit(limit))
	if err != nil {
		return nil, err
	}
	requested, err := r.requestedResourceNames(team, environment, templates, limit)
	return slices.Concat(existing, requested), err
}

func (r Reader) unfinishedItems(environment string) *gorm.DB {
	return r.db.Table("request_items items").Joins("JOIN requests ON requests.id = request_id").
		Select(namedRequestColumns).Where("environment = ? AND due_at IS NOT NULL", environment)
}

func (r Reader) requestedResourceNames(
	team, environment string, templates []string, limit int,
) ([]NamedResource, error) {
	return all[NamedResource](whereTeamIn(r.unfinishedItems(environment), team).
		Where("items.template IN ? AND items.action IN ('create', 'import')", templates).
		Order("items.name, seq").Limit(limit))
}

// ResourcesNamed lists the resources of any team that have a name, either as their own or in the cloud. They are
// followed by up to limit of one team's unfinished requests for resources of some templates, whatever those are called.
func (r Reader) ResourcesNamed(name, team, environment string, templates []string, limit int) ([]NamedResource, error) {
	existing, err := all[NamedResource](r.db.Raw(`
		SELECT `+namedResourceColumns+` FROM resources WHERE name = ? AND environment = ? AND removed = FALSE
		UNION
		SELECT `+namedResourceColumns+` FROM resources WHERE id IN (
			SELECT id FROM resources WHERE environment = ? AND removed = FALSE AND search_text <> lower(name)
			AND ' ' || search_text || ' ' LIKE lower(?) ESCAPE '!')
		ORDER BY template, name, resource_id`, name, environment, environment, likeContaining(" "+name+" ")))
	if err != nil {
		return nil, err
	}
	requested, err := r.requestedResourceNames(team, environment, templates, limit)
	return slices.Concat(existing, requested), err
}

// Namesake is one of the resources, or unfinished requests, that have the same environment, template and name.
type Namesake struct {
	NamedResource
	Removed bool
	// HasReserved says that Resource.Reserved lists something.
	HasReserved bool
}

// Namesakes lists the resources that have a name, then those that had it, and then the unfinished requests that would
// give a team one: creates, imports and transfers.
func (r Reader) Namesakes(environment, template, name string) ([]Namesake, error) {
	// The || keeps SQLite from choosing the index by template, and so from reading all of that template's resources.
	return all[Namesake](r.db.Raw(`
		SELECT `+namedResourceColumns+`, '' AS request_id, removed, reserved <> '' AS has_reserved, 0 AS seq, path
		FROM resources WHERE name = ? AND environment = ? AND template || '' = ?
		UNION ALL
		SELECT items.template, items.name, owner, items.location, items.resource_id, identities, search_text,
			request_id, FALSE, FALSE, seq, ''
		FROM request_items items JOIN requests ON requests.id = request_id
		WHERE items.name = ? AND environment = ? AND items.template = ? AND due_at IS NOT NULL
		AND (items.action IN ('create', 'import') OR owner <> team)
		ORDER BY seq, removed, path`, name, environment, template, name, environment, template))
}
