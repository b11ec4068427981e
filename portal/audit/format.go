package audit

import (
	"time"

	"countersign/gitwriter"
	"countersign/portal/store"
)

// Users keep exports for years. Whatever changes these lines raises formatVersion,
// and the reader goes on reading every earlier one.
const (
	formatName    = "countersign-audit"
	formatVersion = 1
)

const (
	typeHeader = "header"
	typeChange = "change"
	typeEvent  = "event"
	typeEnd    = "end"
)

type headerLine struct {
	Type    string `json:"type"`
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// changeLine comes before the first event that names its digest.
type changeLine struct {
	Type   string           `json:"type"`
	Digest string           `json:"digest"`
	Change gitwriter.Change `json:"change"`
}

type eventLine struct {
	Type string `json:"type"`
	exportedEvent
}

// exportedEvent converts to and from store.Event, so neither can gain a field alone.
type exportedEvent struct {
	Seq            int64     `json:"seq"`
	At             time.Time `json:"at"`
	Kind           string    `json:"kind"`
	ActorID        string    `json:"actor_id"`
	ActorName      string    `json:"actor_name"`
	RequestID      string    `json:"request"`
	Revision       int       `json:"revision"`
	Digest         string    `json:"digest"`
	PolicyRevision string    `json:"policy_revision"`
	CommitSHA      string    `json:"commit"`
	Note           string    `json:"note"`
	Previous       string    `json:"previous"`
	Hash           string    `json:"hash"`
}

// endLine is written last, so an export without it was cut off.
type endLine struct {
	Type   string `json:"type"`
	Events int64  `json:"events"`
	Hash   string `json:"hash"`
}

func endAt(head store.Event) endLine {
	return endLine{Type: typeEnd, Events: head.Seq, Hash: head.Hash}
}

// namesChange reports whether the event's digest is that of a revision.
func namesChange(e store.Event) bool { return e.RequestID != "" && e.Revision > 0 && e.Digest != "" }
