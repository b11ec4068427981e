package portaltest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"countersign/portal/store"
)

// PostgresVariable names a server on which tests make their databases. Unset, they use SQLite.
const PostgresVariable = "COUNTERSIGN_TEST_POSTGRES"

// NewDatabase makes an empty database, and returns a function that opens it.
func NewDatabase(t testing.TB) func() *store.DB {
	t.Helper()
	open, address := store.OpenSQLite, filepath.Join(t.TempDir(), "countersign.db")
	if os.Getenv(PostgresVariable) != "" {
		open, address = store.OpenPostgres, NewPostgresDatabase(t, os.Getenv(PostgresVariable))
	}
	return func() *store.DB {
		t.Helper()
		db, err := open(context.Background(), address)
		Must(t, err)
		return db
	}
}

// NewPostgresDatabase makes a database on a server for the length of the test, and returns its URL.
func NewPostgresDatabase(t testing.TB, server string) string {
	t.Helper()
	exec := func(statement string) {
		conn, err := pgx.Connect(context.Background(), server)
		Must(t, err)
		defer conn.Close(context.Background())
		_, err = conn.Exec(context.Background(), statement)
		Must(t, err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	exec("CREATE DATABASE " + name)
	t.Cleanup(func() { exec("DROP DATABASE " + name + " WITH (FORCE)") })
	address, err := url.Parse(server)
	Must(t, err)
	address.Path = name
	return address.String()
}
