// Package audit writes the audit log, exports it, and verifies an export against git.
//
// The log is a hash chain: each event's hash covers the hash of the event before it. Each merged commit also cites an
// event in a trailer, so nobody can rewrite the past by changing only the database.
//
// The workflow calls [Append] (audit.go). The exports are in export.go and csv.go. Verification starts at
// [VerifyExport] (verify.go): it reads the export (read.go), replays its events to learn what was approved (replay.go),
// and then compares that with every commit of the branch.
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"countersign/portal/store"
)

// These are the kinds of event that verification reads. Users' stored exports have these values, so they must never
// change. For any other kind, only the hash is checked.
const (
	kindSubmitted        = "submitted"
	kindEmergency        = "emergency_requested"
	kindRevised          = "revised"
	kindApproved         = "approved"
	kindChangesRequested = "changes_requested"
	kindRejected         = "rejected"
	kindWithdrawn        = "review_withdrawn"
	kindApprovalsReset   = "approvals_reset"
	kindFullyApproved    = "fully_approved"
	kindReopened         = "reopened"
	kindCancelled        = "cancelled"
	kindOutdated         = "outdated"
	kindFinalCheck       = "cleared"
	kindStepMerged       = "step_merged"
	kindMerged           = "merged"
	kindBypassed         = "bypassed"
	kindOutsideChange    = "outside_change"
	kindLogRestarted     = "chain_resumed"
)

// Append adds an event to the end of the audit log, and returns it with its number and hash. For a final check, it
// replaces the note with the [FinalCheck] that says why the merge was allowed.
func Append(tx store.Tx, event store.Event) (store.Event, error) {
	last, err := tx.LastEvent()
	if err != nil {
		return store.Event{}, err
	}
	if event.Kind == kindFinalCheck {
		event.Note, err = finalCheckNote(tx.Reader, event)
		if err != nil {
			return store.Event{}, fmt.Errorf("record the final check of %s: %w", event.RequestID, err)
		}
	}
	event = Link(last, event)
	return event, tx.AddEvent(event)
}

// Link returns an event with the number and the hashes that make it follow the last one.
func Link(last, event store.Event) store.Event {
	event.Seq, event.Previous = last.Seq+1, last.Hash
	// The hash must still match after storage and export. PostgreSQL keeps only microseconds, and JSON only UTF-8.
	event.At = event.At.UTC().Truncate(time.Microsecond)
	for _, text := range []*string{&event.ActorID, &event.ActorName, &event.Note} {
		*text = strings.ToValidUTF8(*text, "\uFFFD")
	}
	event.Hash = eventHash(event)
	return event
}

// Cite returns how a commit's trailer refers to an event: its number and its hash.
func Cite(event store.Event) string { return fmt.Sprintf("%d:%s", event.Seq, event.Hash) }

// CitedSeq returns the number of the event that a trailer names, or 0.
func CitedSeq(citation string) int64 {
	number, _, _ := strings.Cut(citation, ":")
	seq, _ := strconv.ParseInt(number, 10, 64)
	return seq
}

// Verify checks that events, starting with the very first, form an unbroken hash chain.
func Verify(events []store.Event) error {
	var last store.Event
	for _, event := range events {
		if err := checkFollows(last, event); err != nil {
			return err
		}
		last = event
	}
	return nil
}

// checkFollows checks that an event is intact, and is the one that comes after last.
func checkFollows(last, event store.Event) error {
	switch {
	case event.Seq != last.Seq+1:
		return fmt.Errorf("event %d stands where event %d should: events were removed, added or reordered",
			event.Seq, last.Seq+1)
	case event.Hash != eventHash(event):
		return fmt.Errorf("event %d was altered: it does not match its hash", event.Seq)
	case event.Previous != last.Hash:
		return fmt.Errorf("event %d does not follow the event before it: one of them was replaced", event.Seq)
	}
	return nil
}

// eventHash puts each field's length before it, so that moving text from one field to the next changes the hash.
func eventHash(e store.Event) string {
	sum := sha256.New()
	for _, field := range []string{
		"countersign-audit-v1", e.Previous, strconv.FormatInt(e.Seq, 10), e.At.UTC().Format(time.RFC3339Nano),
		e.Kind, e.ActorID, e.ActorName, e.RequestID, strconv.Itoa(e.Revision), e.Digest,
		e.PolicyRevision, e.CommitSHA, e.Note,
	} {
		fmt.Fprintf(sum, "%d:%s", len(field), field)
	}
	return hex.EncodeToString(sum.Sum(nil))
}
