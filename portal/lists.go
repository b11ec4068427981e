package portal

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"countersign/catalog"
	"countersign/portal/store"
)

const (
	defaultPageSize = 50
	maxPageSize     = 200
)

func (f Filter) check() (store.Match, int, error) {
	if f.Limit < 0 || f.Limit > maxPageSize {
		return store.Match{}, 0, invalid("limit", fmt.Sprintf("The limit must be from 1 to %d.", maxPageSize))
	}
	if all := strings.Join([]string{f.Team, f.Environment, f.Template, f.Search}, " "); !storable(all) || len(all) > 1000 {
		return store.Match{}, 0, invalid("", "The filters must be text, of at most 1,000 bytes together.")
	}
	match := store.Match{Team: f.Team, Environment: f.Environment, Template: f.Template, NamePart: strings.TrimSpace(f.Search)}
	return match, cmp.Or(f.Limit, defaultPageSize), nil
}

func errCursor() error {
	return invalid("cursor", "This is not a cursor of this list. Pass the previous page's next value, or none.")
}

func requestQuery(a Actor, scope Scope) (store.RequestQuery, error) {
	query := store.RequestQuery{Teams: a.Teams}
	switch {
	case scope != Visible && scope != MyTeams && scope != AwaitingMe:
		return query, invalid("scope", `The scope must be "team" or "awaiting", or left out.`)
	case scope == AwaitingMe && a.Machine:
		query.Teams = nil
	case scope == AwaitingMe:
		query.Everything, query.Awaiting, query.OldestFirst = true, a.parties(), true
	case scope == Visible && !a.Machine:
		query.Everything, query.Approver = a.Oversees(), a.approverGroups()
	}
	return query, nil
}

// Requests lists the requests that the actor may see.
func (p *Portal) Requests(ctx context.Context, a Actor, f RequestFilter) (page Page[RequestRow], err error) {
	query, err := requestQuery(a, f.Scope)
	if err != nil {
		return page, err
	}
	var limit int
	if query.Match, limit, err = f.check(); err != nil {
		return page, err
	}
	if f.State != "" && !slices.Contains(States, f.State) {
		return page, invalid("state", chooseOne("state", mapSlice(States, func(s State) string { return string(s) })).Message)
	}
	if !storable(f.Resource) {
		return page, errNoResource()
	}
	query.State, query.Resource = string(f.State), f.Resource
	if f.Cursor != "" {
		if query.After, err = strconv.ParseInt(f.Cursor, 10, 64); err != nil || query.After < 1 {
			return page, errCursor()
		}
	}
	err = p.db.Snapshot(ctx, func(r store.Reader) error {
		stored, err := r.Requests(query, limit+1)
		if err != nil {
			return err
		}
		if len(stored) > limit {
			stored = stored[:limit]
			page.Next = strconv.FormatInt(stored[limit-1].Seq, 10)
		}
		page.Items, err = p.rows(r, stored)
		return err
	})
	return page, err
}

func (p *Portal) rows(r store.Reader, stored []store.Request) ([]RequestRow, error) {
	steps, err := r.Steps(mapSlice(stored, func(request store.Request) string { return request.ID })...)
	if err != nil {
		return nil, err
	}
	rows := make([]RequestRow, len(stored))
	for i, request := range stored {
		current := slices.IndexFunc(steps, func(s store.Step) bool { return s.RequestID == request.ID && s.Number == request.Step })
		if rows[i], err = p.row(request, steps[current]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Awaiting counts the requests that the actor's approval would advance.
func (p *Portal) Awaiting(ctx context.Context, a Actor) (int, error) {
	query, err := requestQuery(a, AwaitingMe)
	if err != nil {
		return 0, err
	}
	return p.db.Read(ctx).CountRequests(query)
}

// Resources lists the resources that the actor may see, by name.
func (p *Portal) Resources(ctx context.Context, a Actor, f Filter) (page Page[Resource], err error) {
	query := store.ResourceQuery{Everything: a.Oversees(), Teams: a.Teams}
	var limit int
	if query.Match, limit, err = f.check(); err != nil {
		return page, err
	}
	if f.Cursor != "" {
		last, err := base64.RawURLEncoding.DecodeString(f.Cursor)
		var whole bool
		if query.AfterID, query.AfterName, whole = strings.Cut(string(last), " "); err != nil || !whole || !storable(string(last)) {
			return page, errCursor()
		}
	}
	stored, err := p.db.Read(ctx).Resources(query, limit+1)
	if err != nil {
		return page, err
	}
	if len(stored) > limit {
		stored = stored[:limit]
		page.Next = base64.RawURLEncoding.EncodeToString([]byte(stored[limit-1].ID + " " + stored[limit-1].Name))
	}
	page.Items = make([]Resource, len(stored))
	for i, row := range stored {
		if page.Items[i], err = resourceOf(row); err != nil {
			return page, err
		}
	}
	return page, nil
}

// Resource returns a resource that the actor may see.
func (p *Portal) Resource(ctx context.Context, a Actor, id string) (Resource, error) {
	row, err := p.visibleResource(ctx, a, id)
	if err != nil {
		return Resource{}, err
	}
	return resourceOf(row)
}

func (p *Portal) visibleResource(ctx context.Context, a Actor, id string) (store.Resource, error) {
	if !storable(id) {
		return store.Resource{}, errNoResource()
	}
	row, err := p.db.Read(ctx).Resource(id)
	if errors.Is(err, store.ErrNotFound) || (err == nil && (row.Tombstone || (!a.Oversees() && !a.InTeam(row.Team)))) {
		return store.Resource{}, errNoResource()
	}
	return row, err
}

func errNoResource() error {
	err := invalid("resource", "There is no such resource, or it belongs to a team that you are not in.")
	err.Kind = NotFound
	return err
}

func resourceOf(row store.Resource) (Resource, error) {
	var record catalog.Record
	err := decode(row.Record, &record)
	return Resource{
		ID: row.ID, Template: row.Template, Name: row.Name, Team: row.Team, Environment: row.Environment,
		Inputs: record.Inputs, Outputs: record.Outputs,
	}, err
}
