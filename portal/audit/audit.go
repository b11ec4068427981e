// Package audit keeps the hash chain of everything that was decided. Each event's
// hash covers the one before, and merged commits carry the chain's head, so the
// past cannot be rewritten in the database alone.
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"

	"countersign/portal/store"
)

// Append links an event to the chain and stores it.
func Append(tx store.Tx, event store.Event) (store.Event, error) {
	last, err := tx.LastEvent()
	if err != nil {
		return store.Event{}, err
	}
	event.Seq, event.Previous = last.Seq+1, last.Hash
	// PostgreSQL keeps no finer time, and the hash must survive storage.
	event.At = event.At.UTC().Truncate(time.Microsecond)
	event.Hash = hash(event)
	return event, tx.AddEvent(event)
}

// Cite names an event as commit trailers do.
func Cite(event store.Event) string { return fmt.Sprintf("%d:%s", event.Seq, event.Hash) }

// Verify checks that events, from the first on, form an unbroken chain.
func Verify(events []store.Event) error {
	var last store.Event
	for _, event := range events {
		if event.Seq != last.Seq+1 || event.Previous != last.Hash {
			return fmt.Errorf("event %d does not follow event %d", event.Seq, last.Seq)
		}
		if event.Hash != hash(event) {
			return fmt.Errorf("event %d was altered", event.Seq)
		}
		last = event
	}
	return nil
}

// hash writes each field after its length, so that no text can pose as two fields.
func hash(e store.Event) string {
	sum := sha256.New()
	for _, field := range []string{
		"countersign-audit-v1", e.Previous, strconv.FormatInt(e.Seq, 10), e.At.UTC().Format(time.RFC3339Nano),
		e.Kind, e.ActorID, e.ActorName, e.RequestID, strconv.Itoa(e.Revision), e.Digest, e.PolicyRevision, e.CommitSHA, e.Note,
	} {
		fmt.Fprintf(sum, "%d:%s", len(field), field)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
