package store

import "time"

// LastEvent returns the head of the audit chain, or a zero Event if it is empty.
func (r Reader) LastEvent() (Event, error) { return optional[Event](r.db.Order("seq DESC")) }

// AddEvent stores the next link of the chain.
func (tx Tx) AddEvent(event Event) error { return tx.db.Create(&event).Error }

// Events lists up to limit events that follow a sequence number.
func (r Reader) Events(after int64, limit int) ([]Event, error) {
	return all[Event](r.db.Where("seq > ?", after).Order("seq").Limit(limit))
}

// RequestEvents lists a request's events, oldest first.
func (r Reader) RequestEvents(request string) ([]Event, error) {
	return all[Event](r.db.Where("request_id = ?", request).Order("seq"))
}

// RecentEvents lists up to limit events of some kinds since a time, newest first.
func (r Reader) RecentEvents(kinds []string, since time.Time, limit int) ([]Event, error) {
	return all[Event](r.db.Where("kind IN ? AND at >= ?", kinds, since).Order("seq DESC").Limit(limit))
}
