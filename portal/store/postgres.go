package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const (
	postgresQueryConns = 10
	// Each lock takes a connection. Every worker may hold a request's lock, and each repository has two more locks.
	postgresLockConns = 64
)

// postgresEngine shares a database between replicas. It uses session advisory locks, which PostgreSQL frees when the
// process that holds them dies.
type postgresEngine struct {
	queries *sql.DB
	// sessions is the pool for work that needs a connection to itself: locks, and River's listener.
	sessions *pgxpool.Pool

	mu sync.Mutex
	// aliveLock holds a lock named after this process, which shows other replicas that it is still running.
	aliveLock *pgxpool.Conn
}

// OpenPostgres connects to a database that any number of replicas may share, and migrates it.
func OpenPostgres(ctx context.Context, url string) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's message may quote the password.
		return nil, errors.New("the PostgreSQL address is malformed: write postgres://USER:PASSWORD@HOST:5432/DATABASE")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	config.MaxConns = postgresLockConns
	config.MaxConnIdleTime = time.Minute
	// Keep-alives let the server notice a replica whose machine has vanished, and free its locks.
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx,
			"SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3")
		return err
	}
	queryConfig := withLivenessCheck(config.ConnConfig)
	engine := &postgresEngine{queries: stdlib.OpenDB(queryConfig, stdlib.OptionAfterConnect(config.AfterConnect))}
	engine.queries.SetMaxOpenConns(postgresQueryConns)
	engine.queries.SetMaxIdleConns(postgresQueryConns)
	engine.sessions, err = pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		closeErr := engine.queries.Close()
		return nil, errors.Join(err, closeErr)
	}
	db, err := engine.open(ctx)
	if err != nil {
		closeErr := engine.close()
		return nil, errors.Join(fmt.Errorf("open PostgreSQL: %w", err), closeErr)
	}
	return db, nil
}

func (e *postgresEngine) open(ctx context.Context) (db *DB, err error) {
	db = newDB()
	db.engine = e
	db.writer, err = openGorm(postgres.New(postgres.Config{Conn: e.queries}))
	if err != nil {
		return nil, err
	}
	db.reader = db.writer
	db.jobs = riverdatabasesql.NewWithPgxListener(e.queries, e.sessions)
	if err := db.migrate(ctx, e.queries, goose.DialectPostgres, "postgres"); err != nil {
		return nil, err
	}
	return db, db.RescueJobs(ctx)
}

func (*postgresEngine) awaitOtherWriters(tx *gorm.DB) error {
	return tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended('countersign-write', 0))").Error
}

// lockOnOwnConn takes a named lock, and returns the connection that holds it.
func (e *postgresEngine) lockOnOwnConn(ctx context.Context, name string) (*pgxpool.Conn, error) {
	conn, err := e.sessions.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtextextended($1, 0))", name); err != nil {
		unlockAndRelease(conn)
		return nil, err
	}
	return conn, nil
}

// unlockAndRelease frees a connection's locks and returns it to the pool. If unlocking fails, it closes the connection,
// which frees them too.
func unlockAndRelease(conn *pgxpool.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_unlock_all()"); err != nil {
		_ = conn.Conn().Close(ctx)
	}
	conn.Release()
}

func (e *postgresEngine) lock(ctx context.Context, name string) (func(), error) {
	conn, err := e.lockOnOwnConn(ctx, "countersign-"+name)
	if err != nil {
		return nil, err
	}
	return func() { unlockAndRelease(conn) }, nil
}

func (e *postgresEngine) rescueJobs(ctx context.Context, db *gorm.DB, self string) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.aliveLock != nil && e.aliveLock.Ping(ctx) != nil {
		unlockAndRelease(e.aliveLock)
		e.aliveLock = nil
	}
	if e.aliveLock == nil {
		e.aliveLock, err = e.lockOnOwnConn(ctx, self)
		if err != nil {
			return err
		}
	}
	// Each process holds a lock with its own name, so that lock can be taken only if the process has died.
	// This writes to River's table, because its API cannot take back a running job.
	return db.Exec(`UPDATE river_job SET state = 'available' WHERE CASE WHEN state = 'running'
		THEN pg_try_advisory_xact_lock(hashtextextended(attempted_by[cardinality(attempted_by)], 0)) END
		AND state = 'running'`).Error
}

// lookupContext changes nothing, because any query can hang on the network.
func (*postgresEngine) lookupContext(ctx context.Context) context.Context { return ctx }

// spareLocks is low, because each lock takes a connection.
func (*postgresEngine) spareLocks() int { return postgresLockConns - 40 }

func (*postgresEngine) tuneForBulkWrites(*gorm.DB) func() { return func() {} }

func (e *postgresEngine) close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.aliveLock != nil {
		unlockAndRelease(e.aliveLock)
		e.aliveLock = nil
	}
	e.sessions.Close()
	return e.queries.Close()
}
