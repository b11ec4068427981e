package store

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// patience is how long a query waits before the server is asked for a sign of life,
// how long that may take, and how long the lack of one then stands.
const patience = 5 * time.Second

var errSilent = errors.New("PostgreSQL has stopped answering")

// silenceWatch ends the queries to a server that has gone without closing its connections,
// which TCP would take a quarter of an hour to notice. A query that is only slow goes on.
type silenceWatch struct {
	server *pgx.ConnConfig
	// silent spares each retry on another connection the same wait.
	silent atomic.Bool
}

func watchedForSilence(server *pgx.ConnConfig) pgx.ConnConfig {
	config := server.Copy()
	config.DialFunc = (&silenceWatch{server: server}).dial
	return *config
}

func (w *silenceWatch) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if w.silent.Load() {
		return nil, errSilent
	}
	conn, err := w.server.DialFunc(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return watchedConn{conn, w}, nil
}

func (w *silenceWatch) serverAnswers() bool {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgconn.ConnectConfig(ctx, w.server.Config.Copy())
	if err == nil {
		_ = conn.Close(ctx) // it has answered
	}
	if _, refuses := errors.AsType[*pgconn.PgError](err); err == nil || refuses {
		return true
	}
	if !w.silent.Swap(true) {
		time.AfterFunc(patience, func() { w.silent.Store(false) })
	}
	return false
}

type watchedConn struct {
	net.Conn
	watch *silenceWatch
}

func (c watchedConn) Read(p []byte) (int, error) {
	if c.watch.silent.Load() {
		return 0, errSilent
	}
	var answered atomic.Bool
	defer answered.Store(true)
	defer time.AfterFunc(patience, func() {
		for !answered.Load() && c.watch.serverAnswers() {
			time.Sleep(patience)
		}
		if !answered.Load() {
			_ = c.Close() // the read then fails
		}
	}).Stop()
	return c.Conn.Read(p)
}
