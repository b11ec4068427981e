package store

import (
	"time"

	"gorm.io/gorm"
)

// Request finds a request by its id.
func (r Reader) Request(id string) (Request, error) { return one[Request](r.db.Where("id = ?", id)) }

// RequestByIdempotencyKey returns the request that was submitted with a key, or the zero value.
func (r Reader) RequestByIdempotencyKey(key string) (Request, error) {
	return optional[Request](r.db.Where("idempotency_key = ?", key))
}

// RequestsByID lists those of the requests that exist, oldest first.
func (r Reader) RequestsByID(ids []string) ([]Request, error) {
	return inBatches(ids, func(batch []string) ([]Request, error) {
		return all[Request](r.db.Where("id IN ?", batch).Order("seq"))
	})
}

// SaveRequest inserts or updates a request.
func (tx Tx) SaveRequest(request *Request) error { return tx.db.Save(request).Error }

// DueRequests lists the requests whose DueAt has passed. Only their IDs are filled in.
func (r Reader) DueRequests(now time.Time) ([]Request, error) {
	return all[Request](r.db.Select("id").Where("due_at <= ?", now))
}

// ActiveReviews lists a request's reviews that still count, oldest first.
func (r Reader) ActiveReviews(request string) ([]Review, error) {
	return all[Review](r.db.Where("request_id = ? AND ended = ''", request).Order("id"))
}

// Reviews lists all the reviews that some requests have had, newest first, without their comments.
func (r Reader) Reviews(requests ...string) ([]Review, error) {
	return all[Review](r.db.Omit("comment").Where("request_id IN ?", requests).Order("id DESC"))
}

// AddReview stores a review and sets its ID.
func (tx Tx) AddReview(review *Review) error { return tx.db.Create(review).Error }

// EndReview stops a review from counting.
func (tx Tx) EndReview(id int64, why string) error {
	return tx.db.Model(&Review{ID: id}).Update("ended", why).Error
}

// AddEvaluation stores a policy run.
func (tx Tx) AddEvaluation(evaluation Evaluation) error {
	input, err := tx.pack("evaluations", evaluation.RequestID, evaluation.Input)
	if err != nil {
		return err
	}
	return tx.db.Table("evaluations").Create(&packedEvaluation{Evaluation: evaluation, Input: input}).Error
}

// evaluations runs a query for whole evaluations.
func (r Reader) evaluations(query *gorm.DB) ([]Evaluation, error) {
	rows, err := all[Evaluation](query)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		rows[i].Input, err = r.unpack(row.RequestID, row.Input)
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Evaluations lists a request's policy runs, newest first.
func (r Reader) Evaluations(request string, limit int) ([]Evaluation, error) {
	return r.evaluations(r.db.Where("request_id = ?", request).Order("id DESC").Limit(limit))
}

// ItemResults returns the decisions on a request's items from its newest policy run.
func (r Reader) ItemResults(request string) (JSON, error) {
	last, err := one[Evaluation](r.db.Select("item_results").Where("request_id = ?", request).Order("id DESC"))
	return last.ItemResults, err
}

// SetParties replaces a request's awaited and excused parties. Approver groups are only ever added, so that nobody
// loses sight of a request that they were once asked to approve.
func (tx Tx) SetParties(request string, parties []Party) error {
	if err := tx.db.Where("request_id = ? AND role <> ?", request, RoleApprover).Delete(&Party{}).Error; err != nil {
		return err
	}
	return insertAll(tx, parties)
}

// Parties lists who has a role in a request.
func (r Reader) Parties(request string, role Role) ([]string, error) {
	return presentGroups(r.db.Model(&Party{}).Select("party").
		Where("request_id = ? AND role = ?", request, role).Order("party"))
}

// AddReservations reserves names until their request's items are released.
func (tx Tx) AddReservations(reservations []Reservation) error { return insertAll(tx, reservations) }

// ReservationHolder is a reservation with a description of its request.
type ReservationHolder struct {
	Reservation
	ItemID string
	Action string
	Team   string
	Digest string
}

// ReservationHolders lists the reservations of any of the names, the oldest request first.
func (r Reader) ReservationHolders(names []string) ([]ReservationHolder, error) {
	return inBatches(names, func(batch []string) ([]ReservationHolder, error) {
		return all[ReservationHolder](r.db.Table("claims").
			Select("claims.*, items.id AS item_id, items.action, requests.team, requests.digest").
			Joins("JOIN requests ON requests.id = claims.request_id").
			Joins("JOIN request_items items ON items.request_id = requests.id AND items.resource_id = claims.resource_id").
			Where("claims.name IN ?", batch).Order("requests.seq"))
	})
}

// LastEvaluations lists the newest policy run of each of up to limit requests, in order of request id, starting after
// afterRequest.
func (r Reader) LastEvaluations(afterRequest string, limit int) ([]Evaluation, error) {
	newest := r.db.Model(&Evaluation{}).Select("MAX(id)").Where("request_id > ?", afterRequest).Group("request_id").
		Order("request_id").Limit(limit)
	return r.evaluations(r.db.Where("id IN (?)", newest).Order("request_id"))
}
