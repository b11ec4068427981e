package store

import (
	"strings"
	"time"
)

// Event is one entry of the audit log. Package audit fills in Seq, Previous and Hash.
type Event struct {
	Seq            int64 `gorm:"primaryKey;autoIncrement:false"`
	At             time.Time
	Kind           string
	ActorID        string
	ActorName      string
	RequestID      string
	Revision       int
	Digest         string
	PolicyRevision string
	CommitSHA      string `gorm:"column:commit_sha"`
	Note           string
	Previous       string
	Hash           string
}

// LastEvent returns the newest event of the audit log, or a zero Event if the log is empty.
func (r Reader) LastEvent() (Event, error) { return optional[Event](r.db.Order("seq DESC")) }

// EventAt returns the event with a sequence number, or a zero Event.
func (r Reader) EventAt(seq int64) (Event, error) { return optional[Event](r.db.Where("seq = ?", seq)) }

// AddEvent stores an event as it is. Use audit.Append, which links the event to the one before.
func (tx Tx) AddEvent(event Event) error {
	*tx.lastEvent = event
	if err := tx.db.Create(&event).Error; err != nil {
		return err
	}
	mayHaveText := event.Note != "" || event.Kind == "submitted" || event.Kind == "revised"
	if !mayHaveText || event.Kind == "cleared" {
		return nil
	}
	return tx.addEventTexts(event.Seq, event.Seq)
}

// addEventTexts stores what a search for words reads of a range of events: the note, and the reason that the event
// submits. Most events have neither, and reading one narrow table is many times quicker than reading every event. Final
// checks are left out, because their notes are JSON, whose keys would match. No hash covers this copy.
func (tx Tx) addEventTexts(first, last int64) error {
	return tx.db.Exec(`INSERT INTO event_texts (seq, words) SELECT seq, note || ' ' || COALESCE(reason, '') FROM events `+
		joinSubmittedRevision+` WHERE seq BETWEEN ? AND ? AND kind <> 'cleared' AND (note <> '' OR reason <> '')`,
		first, last).Error
}

// joinSubmittedRevision adds the revision that an event submits, if any. That has the requester's reason.
const joinSubmittedRevision = "LEFT JOIN revisions v ON kind IN ('submitted', 'revised') " +
	"AND v.request_id = events.request_id AND v.number = events.revision"

// Events lists up to limit events that follow a sequence number.
func (r Reader) Events(after int64, limit int) ([]Event, error) {
	return all[Event](r.db.Where("seq > ?", after).Order("seq").Limit(limit))
}

// RequestEvents lists a request's events, oldest first.
func (r Reader) RequestEvents(request string) ([]Event, error) {
	return all[Event](r.db.Where("request_id = ?", request).Order("seq"))
}

// EventsOfRequests lists the events of some requests, oldest first. It leaves out some kinds.
func (r Reader) EventsOfRequests(requests, without []string) ([]Event, error) {
	return all[Event](r.db.Where("request_id IN ? AND kind NOT IN ?", requests, without).Order("seq"))
}

// LatestRequestEvents lists a request's events before a sequence number, newest first. It stops after limit events, or
// once their notes add up to maxBytes, and then reports whether there are more.
func (r Reader) LatestRequestEvents(
	request string, before int64, limit, maxBytes int,
) (events []Event, more bool, err error) {
	rows, err := r.db.Model(&Event{}).Where("request_id = ? AND seq < ?", request, before).
		Order("seq DESC").Limit(limit + 1).Rows()
	if err != nil {
		return nil, false, err
	}
	defer rows.Close()
	size := 0
	for rows.Next() {
		if len(events) == limit || size >= maxBytes {
			return events, true, nil
		}
		var event Event
		if err := r.db.ScanRows(rows, &event); err != nil {
			return nil, false, err
		}
		events = append(events, event)
		size += len(event.Note)
	}
	return events, false, rows.Err()
}

// CountNotes counts a request's events of some kinds that have a note.
func (r Reader) CountNotes(request string, kinds []string) (int, error) {
	var count int64
	err := r.db.Model(&Event{}).Where("request_id = ? AND kind IN ? AND note <> ''", request, kinds).Count(&count).Error
	return int(count), err
}

// RecentEvents lists up to limit events of some kinds since a time, newest first.
func (r Reader) RecentEvents(kinds []string, since time.Time, limit int) ([]Event, error) {
	return all[Event](r.db.Where("kind IN ? AND at >= ?", kinds, since).Order("seq DESC").Limit(limit))
}

// EventKinds lists the kinds of event in the audit log. The query jumps from one kind to the next in the database's
// index, because DISTINCT would read the whole index.
func (r Reader) EventKinds() (kinds []string, err error) {
	err = r.db.Raw(`WITH RECURSIVE kinds (kind) AS (
		SELECT MIN(kind) FROM events
		UNION ALL SELECT (SELECT MIN(kind) FROM events WHERE kind > kinds.kind) FROM kinds WHERE kind IS NOT NULL
	) SELECT kind FROM kinds WHERE kind IS NOT NULL`).Scan(&kinds).Error
	return kinds, err
}

// LastEventBefore returns the newest event before a time, or a zero Event.
func (r Reader) LastEventBefore(moment time.Time) (Event, error) {
	return optional[Event](r.db.Where("at < ?", moment).Order("at DESC, seq DESC"))
}

// LastEventOf returns the newest event of a kind, or a zero Event.
func (r Reader) LastEventOf(kind string) (Event, error) {
	return optional[Event](r.db.Where("kind = ?", kind).Order("seq DESC"))
}

// EventResource says which resource an event without a request is about. Like actorEmail, it only serves the search,
// and no hash covers it.
type EventResource struct {
	EventSeq                          int64 `gorm:"primaryKey;autoIncrement:false"`
	Template, Name, Team, Environment string
}

// AddEventResource lets a search by team or by name find an event that has no request.
func (tx Tx) AddEventResource(resource EventResource) error { return tx.db.Create(&resource).Error }

// actorEmail is an email address that the actor of some event has had.
type actorEmail struct {
	Email   string `gorm:"primaryKey"`
	ActorID string `gorm:"primaryKey"`
}

// AddActorEmail lets a search by email address find a person's events. Doing so again changes nothing.
func (tx Tx) AddActorEmail(actor, email string) error {
	return insertAll(tx, []actorEmail{{Email: strings.ToLower(email), ActorID: actor}})
}
