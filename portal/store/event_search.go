package store

import (
	"database/sql"
	"math"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"countersign/portal/internal/sliceutil"
)

// EventQuery selects events. Empty fields match everything.
type EventQuery struct {
	// Match applies to the event's request, or else to its EventResource.
	Match
	// Actor is a person's id. If no event has that id, it is taken as an email address or a name, ignoring case.
	Actor   string
	Kind    string
	Request string
	// Digest, Commit and PolicyRevision are prefixes, in lower-case hex.
	Digest, Commit, PolicyRevision string
	// From is included and Until is not.
	From, Until time.Time
	// Each of the Words must be in the note, in the reason that the event submits, or in the actor's email address.
	Words []string
	// OnlyChanges keeps the events that say that a change reached a repository or bypassed approval.
	OnlyChanges bool
}

// EventSearch is a prepared search of the audit log, whose results can be read a page at a time.
type EventSearch struct {
	reader Reader
	query  *gorm.DB
	// first and last limit the sequence numbers to read.
	first, last int64
}

// SearchEvents prepares a search. Left to themselves, both databases sometimes sort a million matches, or read a
// million events to find one. So this first checks how many events match each condition, and writes the SQL to suit.
func (r Reader) SearchEvents(q EventQuery) (EventSearch, error) {
	s := EventSearch{reader: r, query: r.db.Model(&Event{}), last: math.MaxInt64}
	if err := s.filterByIndexed("kind = ?", q.Kind); err != nil {
		return EventSearch{}, err
	}
	if err := s.filterByIndexed("request_id = ?", q.Request); err != nil {
		return EventSearch{}, err
	}
	s.filterByHashPrefix("digest", q.Digest)
	s.filterByHashPrefix("commit_sha", q.Commit)
	if q.OnlyChanges {
		s.where(isChange)
	}
	s.filterByWords(q.Words)
	filters := []func(EventQuery) error{s.filterByActor, s.filterByPolicy, s.filterByRequest, s.filterByTime}
	for _, filter := range filters {
		if err := filter(q); err != nil {
			return EventSearch{}, err
		}
	}
	// A new session lets each page add its own conditions without changing the prepared query.
	s.query = s.query.Session(&gorm.Session{})
	return s, nil
}

// isChange matches one event for each change. A request that is merged without approval is first noticed as a commit
// from outside, and that event is left out. A forced push stays in, even if it ends at a merge: its incident is the
// next event. Appending an empty text makes both databases read the events in order, where they would otherwise sort
// all the merges again for each page.
const isChange = `kind || '' IN ('merged', 'step_merged', 'bypassed', 'outside_change') AND
	(kind <> 'outside_change' OR NOT EXISTS (
		SELECT 1 FROM events later WHERE later.commit_sha = events.commit_sha AND later.seq > events.seq
		AND later.kind || '' IN ('merged', 'step_merged', 'bypassed'))
	OR EXISTS (SELECT 1 FROM events raised WHERE raised.seq = events.seq + 1 AND raised.kind = 'incident'))`

func (s *EventSearch) where(condition string, args ...any) {
	s.query = s.query.Where(condition, args...)
}

func (s *EventSearch) events() *gorm.DB { return s.reader.db.Model(&Event{}) }

// maxSortedMatches is the number of matches below which it is quicker to look them up and sort them than to read the
// events in order.
const maxSortedMatches = 2000

// filterByIndexed adds a condition on a column that has an index in order of seq. If few events match, it is written as
// a subquery, which makes the database start from those events.
func (s *EventSearch) filterByIndexed(condition, value string) error {
	if value == "" {
		return nil
	}
	matches := func() *gorm.DB { return s.events().Select("seq").Where(condition, value) }
	var count int64
	err := s.reader.db.Table("(?) AS matches", matches().Limit(maxSortedMatches)).Count(&count).Error
	if count < maxSortedMatches {
		s.where("seq IN (?)", matches())
	} else {
		s.where(condition, value)
	}
	return err
}

// filterByHashPrefix adds a condition on the start of a hexadecimal hash. "g" sorts after every hexadecimal digit.
func (s *EventSearch) filterByHashPrefix(column, prefix string) {
	if prefix == "" {
		return
	}
	matches := s.events().Select("seq").Where(column+" >= ? AND "+column+" < ?", prefix, prefix+"g")
	s.where("seq IN (?)", matches)
}

func (s *EventSearch) filterByWords(words []string) {
	db := s.reader.db
	joined := false
	for _, word := range words {
		// Most words are in some address, such as the company's name, so only one that looks like an address counts.
		if strings.Contains(word, "@") {
			texts := db.Table("event_texts").Select("seq").Where(s.containing("words", word))
			actors := db.Model(&actorEmail{}).Select("actor_id").Where(s.containing("email", word))
			s.where("seq IN (? UNION ALL ?)", texts, s.events().Select("seq").Where("actor_id IN (?)", actors))
			continue
		}
		if !joined {
			// The texts come first, so that SQLite starts from them unless another condition is narrower.
			s.query, joined = s.query.Table("event_texts JOIN events USING (seq)"), true
		}
		s.query = s.query.Where(s.containing("words", word))
	}
}

// containing is the condition that a column has a word in it, in any letter case.
func (s *EventSearch) containing(column, word string) *gorm.DB {
	either := s.reader.db
	for _, spelling := range usualCases(word) {
		either = either.Or(containsIgnoringCase(either, column, spelling))
	}
	return either
}

// usualCases returns a word in lower, title and upper case, because SQLite ignores case only in ASCII.
func usualCases(word string) []string {
	lower := []rune(strings.ToLower(word))
	isASCII := len(lower) == len(word)
	if isASCII {
		return []string{word}
	}
	title := strings.ToUpper(string(lower[:1])) + string(lower[1:])
	return sliceutil.SortedSet([]string{word, string(lower), title, strings.ToUpper(word)})
}

func (s *EventSearch) filterByActor(q EventQuery) error {
	if q.Actor == "" {
		return nil
	}
	ids, err := all[string](s.events().Select("actor_id").Where("actor_id = ?", q.Actor).Order("seq").Limit(1))
	if err != nil {
		return err
	}
	if len(ids) > 0 {
		return s.filterByIndexed("actor_id = ?", q.Actor)
	}
	ids, err = all[string](s.reader.db.Model(&actorEmail{}).Select("actor_id").
		Where("email = ? OR LOWER(email) = LOWER(?)", strings.ToLower(q.Actor), q.Actor))
	if err != nil {
		return err
	}
	if len(ids) > 0 {
		s.where("actor_id IN ? OR LOWER(actor_name) = LOWER(?)", ids, q.Actor)
		return nil
	}
	return s.filterByIndexed("LOWER(actor_name) = LOWER(?)", q.Actor)
}

// filterByPolicy first expands the prefix to whole policy revisions, because the index has the events of each whole
// revision in order.
func (s *EventSearch) filterByPolicy(q EventQuery) error {
	if q.PolicyRevision == "" {
		return nil
	}
	var revisions []string
	from, until := q.PolicyRevision, q.PolicyRevision+"g"
	for {
		next, err := all[string](s.events().Select("policy_revision").
			Where("policy_revision >= ? AND policy_revision < ?", from, until).Order("policy_revision").Limit(1))
		if err != nil {
			return err
		}
		if len(next) == 0 {
			s.where("policy_revision IN ?", revisions)
			return nil
		}
		revisions = append(revisions, next[0])
		from = next[0] + "0" // This is the first text that sorts after it.
	}
}

// filterByRequest keeps the events whose request or resource matches the query.
func (s *EventSearch) filterByRequest(q EventQuery) error {
	if q.Match == (Match{}) {
		return nil
	}
	requests := func() *gorm.DB { return RequestQuery{Match: q.Match, Everything: true}.apply(s.reader.db).Select("id") }
	ids, err := all[string](requests().Limit(maxSortedMatches))
	ofResources := q.apply(s.reader.db.Model(&EventResource{}).Select("event_seq"))
	if len(ids) < maxSortedMatches {
		s.where("seq IN (? UNION ALL ?)", s.events().Select("seq").Where("request_id IN ?", ids), ofResources)
	} else {
		s.where("(?) IS NOT NULL OR seq IN (?)", requests().Where("id = events.request_id"), ofResources)
	}
	return err
}

// filterByTime also limits the range of sequence numbers to read. Each event's own time must still be checked, because
// replicas' clocks differ.
func (s *EventSearch) filterByTime(q EventQuery) error {
	if q.From.IsZero() && q.Until.IsZero() {
		return nil
	}
	within := s.events()
	for condition, bound := range map[string]time.Time{"at >= ?": q.From, "at < ?": q.Until} {
		if !bound.IsZero() {
			within = within.Where(condition, bound.UTC())
			s.where(condition, bound.UTC())
		}
	}
	var seqs struct{ Low, High sql.NullInt64 }
	err := within.Select("MIN(seq) AS low, MAX(seq) AS high").Scan(&seqs).Error
	s.first, s.last = seqs.Low.Int64, seqs.High.Int64
	return err
}

// FoundEvent is an event with a description of its request or its resource, if it has one.
type FoundEvent struct {
	Event
	Title, Template, Name, Team, Environment string
	// Reason is the requester's, if the event submits or revises a request.
	Reason string
}

// Before lists up to limit matches before a sequence number, newest first.
func (s EventSearch) Before(seq int64, limit int) ([]FoundEvent, error) {
	return s.describe(s.between(0, seq-1).Order("seq DESC").Limit(limit))
}

// After lists up to limit matches after seq and up to last, oldest first.
func (s EventSearch) After(seq, last int64, limit int) ([]FoundEvent, error) {
	return s.describe(s.between(seq+1, last).Order("seq").Limit(limit))
}

// between gives the query a single range of sequence numbers. Given two, SQLite would seek by only one of them.
func (s EventSearch) between(first, last int64) *gorm.DB {
	return s.query.Where("seq BETWEEN ? AND ?", max(first, s.first), min(last, s.last))
}

// describe runs a query for events, and adds what each one is about.
func (s EventSearch) describe(query *gorm.DB) ([]FoundEvent, error) {
	seqs, err := all[int64](query.Select("seq"))
	if err != nil || len(seqs) == 0 {
		return nil, err
	}
	const columns = `events.*, COALESCE(r.title, '') AS title, COALESCE(v.reason, '') AS reason,
		COALESCE(r.template, a.template, '') AS template, COALESCE(r.name, a.name, '') AS name,
		COALESCE(r.team, a.team, '') AS team, COALESCE(r.environment, a.environment, '') AS environment`
	found, err := all[FoundEvent](s.reader.db.Table("events").Select(columns).
		Joins("LEFT JOIN requests r ON r.id = events.request_id").
		Joins("LEFT JOIN event_resources a ON a.event_seq = events.seq").
		Joins(joinSubmittedRevision).
		Where("events.seq IN ?", seqs).Order("events.seq"))
	if seqs[0] > seqs[len(seqs)-1] {
		slices.Reverse(found)
	}
	return found, err
}
