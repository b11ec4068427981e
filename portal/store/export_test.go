package store

// InsertRequests stores many requests in few statements. Each item belongs to the request with the same index.
func (tx Tx) InsertRequests(requests []Request, items []RequestItem) error {
	if err := tx.db.Create(&requests).Error; err != nil {
		return err
	}
	for i := range items {
		items[i].RequestSeq = requests[i].Seq
	}
	return insertAll(tx, items)
}

// AddEventTexts does for a range of events what AddEvent does for one.
func (tx Tx) AddEventTexts(first, last int64) error { return tx.addEventTexts(first, last) }

// Autovacuum does at once what a PostgreSQL server would soon do by itself. SQLite never gathers statistics.
func (db *DB) Autovacuum() error {
	if db.writer.Name() != "postgres" {
		return nil
	}
	return db.writer.Exec("VACUUM ANALYZE").Error
}
