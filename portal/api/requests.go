package api

import (
	"context"
	"net/http"

	"countersign/catalog"
	"countersign/portal"
)

// Draft is the body of a preview or a new request.
type Draft struct {
	Action      portal.Action   `json:"action,omitempty" doc:"create (the default), update or delete."`
	Template    string          `json:"template,omitempty" doc:"For a create."`
	Team        string          `json:"team,omitempty" doc:"For a create."`
	Environment string          `json:"environment,omitempty" doc:"For a create."`
	Resource    string          `json:"resource,omitempty" doc:"The resource's id, for an update or a delete."`
	Inputs      catalog.Answers `json:"inputs,omitempty" doc:"The answers. For an update, those that change; null removes one."`
	Reason      string          `json:"reason,omitempty" doc:"Why it is needed. Required."`
	TTL         string          `json:"ttl,omitempty" doc:"Refused: resources do not expire."`
}

// Amendment is the body of a revision.
type Amendment struct {
	Inputs catalog.Answers `json:"inputs,omitempty" doc:"The answers that change; null removes one."`
	Reason *string         `json:"reason,omitempty"`
}

// NewReview is the body of a review.
type NewReview struct {
	Decision portal.Verdict `json:"decision" enum:"approve,reject,request_changes"`
	Digest   string         `json:"digest" doc:"The digest of the change that the reviewer read."`
	Comment  string         `json:"comment,omitempty"`
}

// NewComment is the body of a comment.
type NewComment struct {
	Comment string `json:"comment"`
}

type withBody[T any] struct {
	ID   string `path:"id"`
	Body T
}

type submission struct {
	Key  string `header:"Idempotency-Key" doc:"Sent again with the same body, it returns the same request."`
	Body Draft
}

type requestFilter struct {
	Filter
	Scope    portal.Scope `query:"scope" doc:"team: the caller's teams. awaiting: what the caller's approval would advance, oldest first."`
	State    portal.State `query:"state"`
	Resource string       `query:"resource"`
}

func (d Draft) draft() (portal.Draft, error) {
	if d.TTL != "" {
		// Accepting it would promise a removal that never comes.
		const message = "Resources do not expire. Leave ttl out, and request a delete when the resource is no longer needed."
		return portal.Draft{}, &portal.Error{Kind: portal.Invalid, Message: message, Fields: []catalog.FieldError{{Field: "ttl", Message: message}}}
	}
	return portal.Draft{Action: d.Action, Template: d.Template, Team: d.Team, Environment: d.Environment, Resource: d.Resource, Inputs: d.Inputs, Reason: d.Reason}, nil
}

func (s *server) registerRequests() {
	route(s, operation(http.MethodPost, "/previews", "preview", "Show what a request would do"), s.preview)
	submit := operation(http.MethodPost, "/requests", "submit", "Make a request", http.StatusConflict, http.StatusTooManyRequests)
	submit.DefaultStatus = http.StatusCreated
	route(s, submit, s.submit)
	route(s, operation(http.MethodGet, "/requests", "list-requests", "List requests"), s.requests)
	route(s, operation(http.MethodGet, "/requests/{id}", "get-request", "Show a request", http.StatusNotFound), onRequest(s.Portal.Request))

	refusals := []int{http.StatusForbidden, http.StatusNotFound, http.StatusConflict}
	route(s, operation(http.MethodPut, "/requests/{id}", "revise", "Revise a request", refusals...),
		func(ctx context.Context, a portal.Actor, in *withBody[Amendment]) (Request, error) {
			return requestOf(s.Portal.Revise(ctx, a, in.ID, portal.Amendment{Inputs: in.Body.Inputs, Reason: in.Body.Reason}))
		})
	route(s, operation(http.MethodPost, "/requests/{id}/reviews", "review", "Approve, reject or ask for changes", refusals...),
		func(ctx context.Context, a portal.Actor, in *withBody[NewReview]) (Request, error) {
			return requestOf(s.Portal.Review(ctx, a, in.ID, in.Body.Decision, in.Body.Digest, in.Body.Comment))
		})
	route(s, operation(http.MethodPost, "/requests/{id}/comments", "comment", "Comment on a request", http.StatusNotFound),
		func(ctx context.Context, a portal.Actor, in *withBody[NewComment]) (Request, error) {
			return requestOf(s.Portal.Comment(ctx, a, in.ID, in.Body.Comment))
		})
	route(s, operation(http.MethodDelete, "/requests/{id}/reviews/mine", "withdraw", "Withdraw your review", refusals...), onRequest(s.Portal.Withdraw))
	route(s, operation(http.MethodPost, "/requests/{id}/cancel", "cancel", "Cancel a request", refusals...), onRequest(s.Portal.Cancel))
	route(s, operation(http.MethodPost, "/requests/{id}/retry", "retry", "Resume a failed, blocked or denied request", refusals...), onRequest(s.Portal.Retry))
}

// onRequest adapts an operation that needs only the request's id.
func onRequest(do func(context.Context, portal.Actor, string) (*portal.Request, error)) func(context.Context, portal.Actor, *byID) (Request, error) {
	return func(ctx context.Context, a portal.Actor, in *byID) (Request, error) {
		return requestOf(do(ctx, a, in.ID))
	}
}

func (s *server) preview(ctx context.Context, a portal.Actor, in *struct{ Body Draft }) (Preview, error) {
	draft, err := in.Body.draft()
	if err != nil {
		return Preview{}, err
	}
	preview, err := s.Portal.Preview(ctx, a, draft)
	if err != nil {
		return Preview{}, err
	}
	return Preview{
		Valid: preview.Valid, Errors: list(preview.Errors), Summary: preview.Summary, Files: each(preview.Files, fileOf),
		Outputs: list(preview.Outputs), Policy: preview.Policy, Digest: preview.Digest,
	}, nil
}

func (s *server) submit(ctx context.Context, a portal.Actor, in *submission) (Request, error) {
	draft, err := in.Body.draft()
	if err != nil {
		return Request{}, err
	}
	return requestOf(s.Portal.Submit(ctx, a, draft, in.Key))
}

func (s *server) requests(ctx context.Context, a portal.Actor, in *requestFilter) (RequestList, error) {
	page, err := s.Portal.Requests(ctx, a, portal.RequestFilter{Filter: portal.Filter(in.Filter), Scope: in.Scope, State: in.State, Resource: in.Resource})
	return RequestList{Items: each(page.Items, rowOf), Next: nullable(page.Next)}, err
}
