package api

import (
	"context"
	"net/http"
	"time"

	"countersign/catalog"
	"countersign/portal"
)

// Resource is an entry of the inventory.
type Resource struct {
	ID          string           `json:"id"`
	Template    string           `json:"template"`
	Name        string           `json:"name"`
	Team        string           `json:"team"`
	Environment string           `json:"environment"`
	Inputs      catalog.Answers  `json:"inputs"`
	Outputs     []catalog.Output `json:"outputs" nullable:"false"`
	Status      string           `json:"status" doc:"What the controller reports. Without a source for that it is unknown."`
	ExpiresAt   *time.Time       `json:"expires_at"`
}

// ResourceList is one page of resources, by name.
type ResourceList struct {
	Items []Resource `json:"items" nullable:"false"`
	Next  *string    `json:"next" doc:"The next page's cursor, or null."`
}

// Filter holds the query parameters that every list takes.
type Filter struct {
	Team        string `query:"team"`
	Environment string `query:"environment"`
	Template    string `query:"template"`
	Search      string `query:"q" doc:"Part of the name."`
	Limit       int    `query:"limit" doc:"50 unless given; at most 200."`
	Cursor      string `query:"cursor"`
}

type byID struct {
	ID string `path:"id"`
}

func (s *server) registerResources() {
	route(s, operation(http.MethodGet, "/resources", "list-resources", "List resources"),
		func(ctx context.Context, a portal.Actor, in *Filter) (ResourceList, error) {
			page, err := s.Portal.Resources(ctx, a, portal.Filter(*in))
			return ResourceList{Items: each(page.Items, resourceOf), Next: nullable(page.Next)}, err
		})
	route(s, operation(http.MethodGet, "/resources/{id}", "get-resource", "Show a resource", http.StatusNotFound),
		func(ctx context.Context, a portal.Actor, in *byID) (Resource, error) {
			resource, err := s.Portal.Resource(ctx, a, in.ID)
			return resourceOf(resource), err
		})
}

func resourceOf(r portal.Resource) Resource {
	return Resource{
		ID: r.ID, Template: r.Template, Name: r.Name, Team: r.Team, Environment: r.Environment,
		Inputs: r.Inputs, Outputs: list(r.Outputs), Status: "unknown",
	}
}
