package client

import (
	"context"
	"net/http"

	"countersign/portal/api"
)

// Me says who the token stands for.
func (c *Client) Me(ctx context.Context) (Answer[api.Me], error) {
	return Get[api.Me](ctx, c, Path("me"), nil)
}

// Templates lists the catalog.
func (c *Client) Templates(ctx context.Context) (Answer[api.TemplateList], error) {
	return Get[api.TemplateList](ctx, c, Path("templates"), nil)
}

// Template reads one template.
func (c *Client) Template(ctx context.Context, name string) (Answer[api.Template], error) {
	return Get[api.Template](ctx, c, Path("templates", name), nil)
}

// Resource reads an entry of the inventory.
func (c *Client) Resource(ctx context.Context, id string) (Answer[api.Resource], error) {
	return Get[api.Resource](ctx, c, Path("resources", id), nil)
}

// Preview says what a draft would do. One that would be refused is no error.
func (c *Client) Preview(ctx context.Context, draft api.Draft) (Answer[api.Preview], error) {
	return Do[api.Preview](ctx, c, Call{Method: http.MethodPost, Path: Path("previews"), Body: draft, Repeatable: true})
}

// Submit makes a request, once for each key.
func (c *Client) Submit(ctx context.Context, draft api.Draft, idempotencyKey string) (Answer[api.Request], error) {
	return Do[api.Request](ctx, c, Call{Method: http.MethodPost, Path: Path("requests"), Body: draft, IdempotencyKey: idempotencyKey})
}

// Request reads a request.
func (c *Client) Request(ctx context.Context, id string) (Answer[api.Request], error) {
	return Get[api.Request](ctx, c, Path("requests", id), nil)
}

// Revise gives a request its next revision.
func (c *Client) Revise(ctx context.Context, id string, amendment api.Amendment) (Answer[api.Request], error) {
	return Do[api.Request](ctx, c, Call{Method: http.MethodPut, Path: Path("requests", id), Body: amendment})
}

// Cancel closes a request.
func (c *Client) Cancel(ctx context.Context, id string) (Answer[api.Request], error) {
	return Do[api.Request](ctx, c, Call{Method: http.MethodPost, Path: Path("requests", id, "cancel"), Repeatable: true})
}

// Retry resumes a failed, blocked or denied request.
func (c *Client) Retry(ctx context.Context, id string) (Answer[api.Request], error) {
	return Do[api.Request](ctx, c, Call{Method: http.MethodPost, Path: Path("requests", id, "retry")})
}

// Comment adds to a request's timeline.
func (c *Client) Comment(ctx context.Context, id, text string) (Answer[api.Request], error) {
	return Do[api.Request](ctx, c, Call{Method: http.MethodPost, Path: Path("requests", id, "comments"), Body: api.NewComment{Comment: text}})
}

// Review gives a verdict on a digest.
func (c *Client) Review(ctx context.Context, id string, review api.NewReview) (Answer[api.Request], error) {
	return Do[api.Request](ctx, c, Call{Method: http.MethodPost, Path: Path("requests", id, "reviews"), Body: review})
}

// Withdraw takes back the caller's review.
func (c *Client) Withdraw(ctx context.Context, id string) (Answer[api.Request], error) {
	return Do[api.Request](ctx, c, Call{Method: http.MethodDelete, Path: Path("requests", id, "reviews", "mine")})
}
