package store

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"modernc.org/sqlite"
)

// maxCachedStatements is how many prepared statements each connection caches. SQLite takes longer to parse a statement
// than to run it. Its driver caches none, and gorm's cache prepares them again in every transaction, so this file wraps
// the driver with a cache.
const maxCachedStatements = 150

// cachingConnector opens SQLite connections that cache their prepared statements.
type cachingConnector struct{ dsn string }

func (cachingConnector) Driver() driver.Driver { return &sqlite.Driver{} }

func (c cachingConnector) Connect(context.Context) (driver.Conn, error) {
	cache, err := simplelru.NewLRU(maxCachedStatements, func(_ string, s *cachedStatement) {
		s.evicted = true
		if !s.reading {
			_ = s.Close() // It is idle, so a failure loses nothing.
		}
	})
	if err != nil {
		return nil, err
	}
	opened, err := c.Driver().Open(c.dsn)
	if err != nil {
		return nil, err
	}
	return &cachingConn{sqliteConn: opened.(sqliteConn), cache: cache}, nil
}

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.SessionResetter
	driver.Validator
}

type sqliteStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// cachingConn needs no lock, because database/sql uses a connection from one goroutine at a time.
type cachingConn struct {
	sqliteConn
	cache *simplelru.LRU[string, *cachedStatement]
}

type cachedStatement struct {
	sqliteStatement
	// reading is true while the rows of its last query are open.
	reading bool
	// evicted is true once it has left the cache. It is closed as soon as it is not being read.
	evicted bool
}

// statement returns the cached statement for a query, and prepares it if need be. If the cached statement is busy, the
// error is driver.ErrSkip, which makes database/sql prepare a separate one.
func (c *cachingConn) statement(ctx context.Context, query string) (*cachedStatement, error) {
	if err := ctx.Err(); err != nil {
		return nil, err // The driver does not notice the end of an unwatchedContext.
	}
	if cached, ok := c.cache.Get(query); ok {
		if cached.reading {
			return nil, driver.ErrSkip
		}
		return cached, nil
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	s := &cachedStatement{sqliteStatement: prepared.(sqliteStatement)}
	c.cache.Add(query, s)
	return s, nil
}

func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.ExecContext(ctx, args)
}

func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := s.QueryContext(ctx, args)
	if err != nil {
		return nil, err
	}
	s.reading = true
	return cachedStatementRows{rows, s}, nil
}

func (c *cachingConn) Close() error {
	c.cache.Purge()
	return c.sqliteConn.Close()
}

// cachedStatementRows frees its statement for another query when it is closed.
type cachedStatementRows struct {
	driver.Rows
	statement *cachedStatement
}

func (r cachedStatementRows) Close() error {
	err := r.Rows.Close()
	r.statement.reading = false
	if !r.statement.evicted {
		return err
	}
	closeErr := r.statement.Close()
	return errors.Join(err, closeErr)
}

// unwatchedContext hides a context's channel. Given one, database/sql and the driver each start a goroutine to watch it
// for every query, which costs as much as finding a row by its key.
type unwatchedContext struct{ context.Context }

func (unwatchedContext) Done() <-chan struct{} { return nil }
