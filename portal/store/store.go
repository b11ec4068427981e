// Package store keeps the portal's state in SQLite or PostgreSQL. It holds the models and every query, and none of the
// workflow's rules.
//
// Start with [DB] in store.go. [DB.Read] returns a [Reader], whose methods are the queries. [DB.Write] passes a [Tx],
// which adds the methods that change data. Most other files hold one group of tables with their queries, and the
// sqlite* and postgres* files hold what differs between the two databases.
//
// Write transactions run one at a time on both databases. Nearly every one appends to the audit log, whose hash chain
// has a single head, so finer locks would gain nothing. It also means that a check made inside a transaction, such as
// "this name is free", is still true when the transaction commits.
//
// gorm derives a column's name from its field's name, so a field that is renamed needs a `gorm:"column:..."` tag.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"sync/atomic"

	"github.com/riverqueue/river/riverdriver"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"countersign/portal/company/teamnames"
)

// ErrNotFound means that no row matched.
var ErrNotFound = gorm.ErrRecordNotFound

// engine holds everything that differs between SQLite and PostgreSQL.
type engine interface {
	// awaitOtherWriters blocks a new write transaction until it is the only one.
	awaitOtherWriters(tx *gorm.DB) error
	// lock takes a named lock that excludes other processes.
	lock(ctx context.Context, name string) (unlock func(), err error)
	// rescueJobs makes the running jobs of processes that have died available again.
	rescueJobs(ctx context.Context, db *gorm.DB, self string) error
	// lookupContext is the context for the queries of [DB.Lookup].
	lookupContext(ctx context.Context) context.Context
	// spareLocks is described at [DB.SpareLocks].
	spareLocks() int
	// tuneForBulkWrites is described at [DB.TuneForBulkWrites].
	tuneForBulkWrites(writer *gorm.DB) (restore func())
	// wasRestored reports whether the database no longer matches the mark that was last written. See restore.go.
	wasRestored(r Reader) (bool, error)
	// writeRestoreMark writes the mark that wasRestored checks the next time that the database is opened.
	writeRestoreMark(tx Tx) error
	// eventCommitted is called with the newest audit event after a transaction that added events has committed.
	eventCommitted(head Event)
	close() error
}

// DB is an open database whose schema is up to date.
type DB struct {
	reader, writer *gorm.DB
	engine         engine
	jobs           riverdriver.Driver[*sql.Tx]
	queued         chan string
	locks          localLocks
	process        string
	renames        atomic.Pointer[teamnames.Renames]
}

// Reader runs queries, inside a transaction or outside one.
type Reader struct{ db *gorm.DB }

// Tx is a write transaction.
type Tx struct {
	Reader
	queues *[]string
	// lastEvent is the newest audit event that the transaction has added.
	lastEvent *Event
}

func newDB() *DB { return &DB{process: "countersign-" + rand.Text()} }

func openGorm(dialector gorm.Dialector) (*gorm.DB, error) {
	// The log is off because it would print the values of a failed query. Batches are small because SQLite's driver takes
	// n² steps to bind n values.
	return gorm.Open(dialector, &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, CreateBatchSize: 20})
}

// Read returns a reader outside any transaction.
func (db *DB) Read(ctx context.Context) Reader {
	return Reader{db.reader.WithContext(db.withRenames(ctx))}
}

// Lookup is like Read, for a caller that makes many quick queries. Once the context has ended no query starts, but on
// SQLite one that has started is not interrupted.
func (db *DB) Lookup(ctx context.Context) Reader {
	return Reader{db.reader.WithContext(db.engine.lookupContext(db.withRenames(ctx)))}
}

// Snapshot runs several queries that all see the database as it was at one moment.
func (db *DB) Snapshot(ctx context.Context, read func(Reader) error) error {
	return db.Read(ctx).db.Transaction(func(tx *gorm.DB) error { return read(Reader{tx}) },
		&sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
}

// Write runs change in a transaction, which commits unless change fails.
func (db *DB) Write(ctx context.Context, change func(Tx) error) error {
	var queues []string
	defer func() { db.wakeWorkers(queues) }()
	var lastEvent Event
	err := db.writer.WithContext(db.withRenames(ctx)).Transaction(func(tx *gorm.DB) error {
		if err := db.engine.awaitOtherWriters(tx); err != nil {
			return err
		}
		return change(Tx{Reader: Reader{tx}, queues: &queues, lastEvent: &lastEvent})
	})
	if err == nil && lastEvent.Seq > 0 {
		db.engine.eventCommitted(lastEvent)
	}
	return err
}

// TuneForBulkWrites prepares the database for filling whole tables, as a rebuild of the inventory does. It changes only
// the speed of writes, until restore is called.
func (db *DB) TuneForBulkWrites() (restore func()) { return db.engine.tuneForBulkWrites(db.writer) }

// SQL returns the underlying transaction, so that a job can be queued in the same commit as the change that needs it.
func (tx Tx) SQL() *sql.Tx { return tx.db.Statement.ConnPool.(*sql.Tx) }

// JobDriver connects River to this database.
func (db *DB) JobDriver() riverdriver.Driver[*sql.Tx] { return db.jobs }

// Process returns a random name that identifies this process to River and to other replicas.
func (db *DB) Process() string { return db.process }

// RescueJobs makes the jobs of processes that have died available again. River would do that only after a time-out.
func (db *DB) RescueJobs(ctx context.Context) error {
	return db.engine.rescueJobs(ctx, db.writer.WithContext(ctx), db.process)
}

// Ping checks that the database answers.
func (db *DB) Ping(ctx context.Context) error {
	return db.reader.WithContext(ctx).Exec("SELECT 1").Error
}

// Close releases the database.
func (db *DB) Close() error { return db.engine.close() }

// Context returns the context that the reader's queries run under, for any slow work on their results.
func (r Reader) Context() context.Context {
	if ctx, ok := r.db.Statement.Context.(unwatchedContext); ok {
		return ctx.Context
	}
	return r.db.Statement.Context
}

// JSON is a JSON document that the store keeps as text. Its callers encode and decode it.
type JSON string
