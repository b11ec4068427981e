package portal

import (
	"context"
	"errors"
	"slices"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// ResourceDetail is all that a resource's page shows.
type ResourceDetail struct {
	Resource
	Repository string
	Files      []ResourceFile
	// Data labels the stored data that it holds.
	Data []string
	// Imported says that the form takes the answers of an import.
	Imported   bool
	Exceptions []catalog.Exception
	// Uses is what it points at, and UsedBy what points at it.
	Uses, UsedBy []Relation
	// Requests are the last 200 about it, newest first. A merged one's seats say who approved.
	Requests []RequestRow
	// MayChange says that the actor may ask to edit, extend, transfer or delete it.
	MayChange bool
}

// ResourceFile is an owned file as the repository holds it.
type ResourceFile struct {
	Path, Content string
	// Edit is nil unless the file was changed or removed outside the portal. It leads from what the portal wrote.
	Edit *gitwriter.FileDiff
	// EditedIn is the first commit that did so, if it is known.
	EditedIn gitwriter.CommitInfo
}

// Relation is a resource at the other end of a reference or a grant.
type Relation struct {
	ID, Template, Name, Team, Environment string
	// Wildcard says that only a pattern ties the two. Visible says that the actor may open it.
	Wildcard, Visible, Removed bool
}

func relations(a Actor, ties []inventory.Tie) []Relation {
	return mapSlice(slices.DeleteFunc(ties, func(t inventory.Tie) bool { return t.Requested }), func(t inventory.Tie) Relation {
		return Relation{t.ResourceID, t.Template, t.Name, t.Team, t.Environment, t.Wildcard, seesTeam(a, t.Team), t.Removed}
	})
}

// Resource returns a resource that the actor may see.
func (p *Portal) Resource(ctx context.Context, a Actor, id string) (*ResourceDetail, error) {
	r := p.db.Read(ctx)
	row, err := visibleResource(r, a, id)
	if err != nil {
		return nil, err
	}
	record, err := inventory.Record(row)
	if err != nil {
		return nil, err
	}
	detail := &ResourceDetail{Resource: p.resourceOf(row, record), Repository: row.Repository, Imported: record.Imported}
	requests, err := r.Requests(store.RequestQuery{Everything: true, Resource: id}, maxPageSize)
	if err != nil {
		return nil, err
	}
	// Another team may have asked for the same name, or had the resource before.
	requests = slices.DeleteFunc(requests, func(request store.Request) bool {
		return State(request.State) != Merged && !seesTeam(a, request.Team) && !seesTeam(a, request.Owner)
	})
	if detail.Requests, err = p.rows(r, requests); err != nil || row.Removed {
		return detail, err
	}
	detail.Data, detail.Exceptions, detail.MayChange = proposal.DataLabels(record), record.Exceptions, a.InTeam(row.Team)
	if detail.Uses, detail.UsedBy, err = relationsOf(r, a, row, record); err != nil {
		return nil, err
	}
	detail.Files, err = p.readFiles(row)
	return detail, err
}

func relationsOf(r store.Reader, a Actor, row store.Resource, record catalog.Record) (uses, usedBy []Relation, err error) {
	reached, err := inventory.Reached(r, row.ID, record)
	if err != nil {
		return nil, nil, err
	}
	names, addresses := gained(row.Repository, catalog.Record{}, record)
	reaching, err := inventory.Reaching(r, row.ID, names, addresses)
	return relations(a, reached), relations(a, reaching), err
}

func (p *Portal) readFiles(row store.Resource) (files []ResourceFile, err error) {
	record, err := inventory.Record(row)
	if err != nil {
		return nil, err
	}
	repo, err := p.repository(row.Repository)
	if err != nil {
		return nil, err
	}
	for _, owned := range record.Files {
		content, exists, err := repo.Git.Tree(repo.Git.Head()).ReadFile(owned.Path)
		if _, notAFile := errors.AsType[*gitwriter.PathError](err); err != nil && !notAFile {
			return nil, err
		}
		file := ResourceFile{Path: owned.Path, Content: content}
		if row.Edited && catalog.HashContent(content) != owned.SHA256 {
			var written string
			written, file.EditedIn = lastWritten(repo.Git, owned)
			if file.Edit = (&gitwriter.FileDiff{Path: owned.Path, Old: &written}); exists {
				file.Edit.New = &content
			}
		}
		files = append(files, file)
	}
	return files, nil
}

// Graph is some resources and the relations that touch them.
type Graph struct {
	// Nodes holds the matching resources, then those of others that they are tied to.
	Nodes []Relation
	Edges []Edge
	// Cut says that more resources match than it holds.
	Cut bool
}

// Edge leads from a resource to one that it uses.
type Edge struct {
	From, To string
	Wildcard bool
}

// Graph draws up to 200 matching resources.
func (p *Portal) Graph(ctx context.Context, a Actor, f Filter) (graph Graph, err error) {
	query, _, err := p.resourceQuery(a, ResourceFilter{Filter: f})
	if err != nil {
		return graph, err
	}
	r := p.db.Read(ctx)
	rows, err := r.Resources(query, maxPageSize+1)
	if err != nil {
		return graph, err
	}
	if graph.Cut = len(rows) > maxPageSize; graph.Cut {
		rows = rows[:maxPageSize]
	}
	for _, row := range rows {
		graph.Nodes = append(graph.Nodes, Relation{ID: row.ID, Template: row.Template, Name: row.Name, Team: row.Team, Environment: row.Environment, Visible: true})
	}
	for _, row := range rows {
		record, err := inventory.Record(row)
		if err != nil {
			return graph, err
		}
		uses, usedBy, err := relationsOf(r, a, row, record)
		if err != nil {
			return graph, err
		}
		for _, other := range uses {
			graph.add(other, Edge{From: row.ID, To: other.ID, Wildcard: other.Wildcard})
		}
		for _, other := range usedBy {
			graph.add(other, Edge{From: other.ID, To: row.ID, Wildcard: other.Wildcard})
		}
	}
	return graph, nil
}

func (g *Graph) add(node Relation, edge Edge) {
	if !slices.ContainsFunc(g.Nodes, func(n Relation) bool { return n.ID == node.ID }) {
		if len(g.Nodes) >= 2*maxPageSize {
			g.Cut = true
			return
		}
		node.Wildcard = false
		g.Nodes = append(g.Nodes, node)
	}
	if !slices.Contains(g.Edges, edge) {
		g.Edges = append(g.Edges, edge)
	}
}
