package store

import (
	"strconv"
	"strings"
)

// RequestItem is one action on one resource, in a request's current revision.
type RequestItem struct {
	// ID comes from ItemID. It owns the item's links and addresses.
	ID                               string
	RequestID                        string
	RequestSeq                       int64
	ResourceID, Repository           string
	Action, Template, Name, Location string
	// Record is the resource's record, so that reading it does not mean reading the whole revision. It is empty once
	// the request has finished, and for a revision that the first release stored.
	Record JSON `gorm:"->"`
	CloudNames
}

// itemRecord holds RequestItem.Record. If that were a column, emptying it would leave most of a SQLite page unused.
type itemRecord struct {
	ItemID string `gorm:"primaryKey"`
	Record JSON
}

// ItemID returns the id of an item, counted from 0. The first has the request's own id.
func ItemID(request string, index int) string {
	if index == 0 {
		return request
	}
	return request + "#" + strconv.Itoa(index)
}

// RequestOfItem returns the id of the request that an item belongs to.
func RequestOfItem(item string) string {
	request, _, _ := strings.Cut(item, "#")
	return request
}

// ClearRevision deletes what a request's next revision replaces: its items, and the values of its fields.
func (tx Tx) ClearRevision(request Request) error {
	if err := tx.ReleaseItems(request.ID); err != nil {
		return err
	}
	if err := tx.db.Delete(&requestFieldText{}, "request_seq = ?", request.Seq).Error; err != nil {
		return err
	}
	return deleteWhere[RequestItem](tx, "request_id = ?", request.ID)
}

// AddItems stores a revision's items, and what they link to.
func (tx Tx) AddItems(items []RequestItem, links []Link, addresses []Address) error {
	if err := insertAll(tx, items); err != nil {
		return err
	}
	var records []itemRecord
	for _, item := range items {
		if item.Record != "" {
			records = append(records, itemRecord{ItemID: item.ID, Record: item.Record})
		}
	}
	if err := insertAll(tx, records); err != nil {
		return err
	}
	return tx.addLinks(links, addresses)
}

// ReleaseItems removes what only an unfinished request's items need, and frees the names that they reserve.
func (tx Tx) ReleaseItems(request string) error {
	if err := deleteWhere[Reservation](tx, "request_id = ?", request); err != nil {
		return err
	}
	const isItems = " IN (SELECT id FROM request_items WHERE request_id = ?)"
	if err := deleteWhere[Link](tx, "owner"+isItems, request); err != nil {
		return err
	}
	if err := deleteWhere[Address](tx, "owner"+isItems, request); err != nil {
		return err
	}
	return deleteWhere[itemRecord](tx, "item_id"+isItems, request)
}

// Item finds a request's item for a resource.
func (r Reader) Item(request, resource string) (RequestItem, error) {
	return one[RequestItem](r.db.Select("request_items.*, COALESCE(record, '') AS record").
		Joins("LEFT JOIN item_records ON item_id = id").Where("request_id = ? AND resource_id = ?", request, resource))
}

// RequestsAbout lists up to limit of the requests that have an item for a resource, newest first. Each has that item's
// action, template, name, location and resource.
func (r Reader) RequestsAbout(resource string, limit int) ([]Request, error) {
	requests, err := r.Requests(RequestQuery{Everything: true, Resource: resource}, limit)
	for i := range requests {
		request := &requests[i]
		if request.ItemCount == 1 {
			continue
		}
		item, err := r.Item(request.ID, resource)
		if err != nil {
			return nil, err
		}
		request.Action, request.ResourceID = item.Action, resource
		request.Template, request.Name, request.Location = item.Template, item.Name, item.Location
	}
	return requests, err
}
