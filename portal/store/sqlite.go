package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/libtnb/sqlite"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"gorm.io/gorm"
)

// ErrInUse means that another process has the SQLite file open.
var ErrInUse = errors.New("another Countersign process is using it; a SQLite database serves one process")

// The options of every connection, and those that only the writer or the readers have.
const (
	sqliteOptions       = "?_pragma=foreign_keys(1)&_texttotime=1&_inttotime=1&_time_format=sqlite&_busy_timeout=5000"
	sqliteWriterOptions = "&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=journal_size_limit(16777216)" +
		"&_txlock=immediate"
	sqliteReaderOptions = "&_pragma=query_only(1)"
)

// sqliteEngine serves a single process, so it needs no locks in the database. A lock file keeps other processes out.
type sqliteEngine struct {
	lockFile       *flock.Flock
	reader, writer *sql.DB
	headFile
}

// OpenSQLite opens or creates the database file, and brings its schema up to date.
func OpenSQLite(ctx context.Context, path string) (*DB, error) {
	engine := &sqliteEngine{
		lockFile: flock.New(path + ".lock"),
		headFile: headFile{path: path + HeadFileSuffix},
	}
	db, err := engine.open(ctx, path)
	if err != nil {
		closeErr := engine.close()
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), closeErr)
	}
	return db, nil
}

func (e *sqliteEngine) open(ctx context.Context, path string) (*DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	locked, err := e.lockFile.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, ErrInUse
	}
	// Create the file here, because SQLite would make it readable by everyone.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}

	db := newDB()
	db.engine = e
	location := url.URL{Path: filepath.ToSlash(path)}
	dsn := "file:" + location.EscapedPath() + sqliteOptions
	db.writer, e.writer, err = openSQLitePool(dsn+sqliteWriterOptions, 1)
	if err != nil {
		return nil, err
	}
	db.queued = make(chan string, 100)
	db.jobs = localJobs{riversqlite.New(e.writer), db.queued}
	if err := db.migrate(ctx, e.writer, goose.DialectSQLite3, "sqlite"); err != nil {
		return nil, err
	}
	// Whatever was running or leading belonged to a process that is gone. River's API cannot take back a running job, and
	// by itself River would wait six minutes for the jobs and a lease's time for the leader, so this writes to its tables.
	_, err = e.writer.ExecContext(ctx,
		"UPDATE river_job SET state = 'available' WHERE state = 'running'; DELETE FROM river_leader")
	if err != nil {
		return nil, err
	}
	db.reader, e.reader, err = openSQLitePool(dsn+sqliteReaderOptions, 4)
	return db, err
}

func openSQLitePool(dsn string, size int) (*gorm.DB, *sql.DB, error) {
	pool := sql.OpenDB(cachingConnector{dsn})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	db, err := openGorm(sqlite.New(sqlite.Config{Conn: pool}))
	return db, pool, err
}

// awaitOtherWriters has nothing to do, because there is only one connection that writes.
func (*sqliteEngine) awaitOtherWriters(*gorm.DB) error { return nil }

func (*sqliteEngine) lock(context.Context, string) (func(), error) { return func() {}, nil }

func (*sqliteEngine) rescueJobs(context.Context, *gorm.DB, string) error { return nil }

func (*sqliteEngine) lookupContext(ctx context.Context) context.Context { return unwatchedContext{ctx} }

func (*sqliteEngine) spareLocks() int { return 64 }

// tuneForBulkWrites gives SQLite a larger cache, and keeps its statement journals in memory. It also lets the log grow
// to 400 MB between checkpoints, because each transaction rewrites many of the same pages. These settings only affect
// speed, so errors are ignored. They reach every transaction because there is only one connection that writes.
func (*sqliteEngine) tuneForBulkWrites(writer *gorm.DB) func() {
	writer.Exec("PRAGMA cache_size = -32768; PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 100000")
	return func() {
		writer.Exec("PRAGMA cache_size = -2000; PRAGMA temp_store = DEFAULT; PRAGMA wal_autocheckpoint = 1000")
		writer.Exec("PRAGMA shrink_memory")
	}
}

func (e *sqliteEngine) close() error {
	var errs []error
	for _, pool := range []*sql.DB{e.reader, e.writer} {
		if pool != nil {
			errs = append(errs, pool.Close())
		}
	}
	if e.file != nil {
		errs = append(errs, e.file.Close())
	}
	errs = append(errs, e.lockFile.Close())
	return errors.Join(errs...)
}
