package gitwriter

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// convoy lets the calls that arrive during one conversation with the remote share the next.
// Each is therefore served by a conversation that began after it did.
type convoy[Item, Result any] struct {
	travel func(context.Context, ...Item) (Result, error)
	road   chan struct{} // a lock that a context can give up on

	mu      sync.Mutex
	forming *trip[Item, Result]
}

type trip[Item, Result any] struct {
	calls  []*[]Item
	done   chan struct{}
	result Result
	err    error
}

func newConvoy[Item, Result any](travel func(context.Context, ...Item) (Result, error)) *convoy[Item, Result] {
	return &convoy[Item, Result]{travel: travel, road: make(chan struct{}, 1)}
}

// join fails only as the call would have alone: after a shared failure, it goes again by itself.
func (c *convoy[Item, Result]) join(ctx context.Context, items ...Item) (Result, error) {
	t := c.board(&items)
	select {
	case <-t.done:
	case c.road <- struct{}{}:
		c.lead(ctx, t)
	case <-ctx.Done():
		c.leave(t, &items)
		return *new(Result), ctx.Err()
	}
	if t.err != nil && len(t.calls) > 1 {
		return c.travel(ctx, items...)
	}
	return t.result, t.err
}

func (c *convoy[Item, Result]) board(call *[]Item) *trip[Item, Result] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.forming == nil {
		c.forming = &trip[Item, Result]{done: make(chan struct{})}
	}
	c.forming.calls = append(c.forming.calls, call)
	return c.forming
}

func (c *convoy[Item, Result]) leave(t *trip[Item, Result], call *[]Item) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.forming == t {
		t.calls = slices.DeleteFunc(t.calls, func(other *[]Item) bool { return other == call })
	}
}

// lead makes the trip, unless another of its calls already has, and frees the road.
func (c *convoy[Item, Result]) lead(ctx context.Context, t *trip[Item, Result]) {
	defer func() { <-c.road }()
	c.mu.Lock()
	first := c.forming == t
	if first {
		c.forming = nil
	}
	c.mu.Unlock()
	if !first {
		return
	}
	var items []Item
	for _, call := range t.calls {
		items = append(items, *call...)
	}
	defer close(t.done)
	// This error stands only after a panic.
	t.err = errors.New("the shared conversation broke off")
	t.result, t.err = c.travel(ctx, items...)
}
