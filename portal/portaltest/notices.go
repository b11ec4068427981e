package portaltest

import (
	"context"
	"errors"
	"slices"
	"sync"

	"countersign/portal"
)

// Mailbox is a notifier that keeps what it is sent.
type Mailbox struct {
	mu       sync.Mutex
	down     bool
	received map[string][]portal.Notice
}

// Destinations are the notice's groups and emails.
func (*Mailbox) Destinations(n portal.Notice) []string { return slices.Concat(n.Groups, n.Emails) }

// Send implements portal.Notifier.
func (m *Mailbox) Send(_ context.Context, destination string, n portal.Notice) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.down {
		return errors.New("the mailbox is down")
	}
	if m.received == nil {
		m.received = map[string][]portal.Notice{}
	}
	m.received[destination] = append(m.received[destination], n)
	return nil
}

// SetDown makes deliveries fail, or work again.
func (m *Mailbox) SetDown(down bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.down = down
}

// Received lists the notices of one kind that a group or an email has had.
func (m *Mailbox) Received(destination string, kind portal.NoticeKind) []portal.Notice {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.received[destination]), func(n portal.Notice) bool { return n.Kind != kind })
}

// AwaitNotice waits for a notice of one kind to a group or an email, and returns the newest.
func (w *World) AwaitNotice(destination string, kind portal.NoticeKind) portal.Notice {
	w.t.Helper()
	var notices []portal.Notice
	if !Eventually(func() bool { notices = w.Mailbox.Received(destination, kind); return len(notices) > 0 }) {
		w.t.Fatalf("%s never had a notice of kind %s", destination, kind)
	}
	return notices[len(notices)-1]
}
