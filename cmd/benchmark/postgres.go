package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"

	"countersign/portal/demo"
	"countersign/portal/store"
)

// postgresServer is the address of a server on which the benchmark makes its own databases. Where it is "", SQLite is
// used instead.
type postgresServer string

func (s postgresServer) name() string {
	if s == "" {
		return "SQLite"
	}
	return "PostgreSQL"
}

// check fails unless the server can be reached. It warns if the server would have an advantage over SQLite.
func (s postgresServer) check(ctx context.Context) error {
	if address, err := url.Parse(string(s)); err != nil || !strings.HasPrefix(address.Scheme, "postgres") {
		return errors.New("write -postgres as postgres://USER@HOST:5432/DATABASE")
	}
	durable, err := s.holds(ctx, "current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'")
	if err == nil && !durable {
		log.Print("WARNING: this PostgreSQL server does not flush its commits to disk, and SQLite does")
	}
	return err
}

func (s postgresServer) addressOf(database string) string {
	address, _ := url.Parse(string(s)) // check has parsed it.
	address.Path = database
	return address.String()
}

func (s postgresServer) holds(ctx context.Context, condition string, args ...any) (holds bool, err error) {
	conn, err := pgx.Connect(ctx, string(s))
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, "SELECT "+condition, args...).Scan(&holds)
	return holds, err
}

func (s postgresServer) exec(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, string(s))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// emptyDatabase is the template of a database with no tables.
const emptyDatabase = "template1"

// create copies a database, and returns the copy's name.
func (s postgresServer) create(ctx context.Context, template string) (string, error) {
	name := demo.BenchmarkDatabasePrefix + "run_" + strings.ToLower(rand.Text())
	// This strategy leaves nothing to be written to disk while the portal is being measured.
	return name, s.exec(ctx, "CREATE DATABASE "+name+" TEMPLATE "+template+" STRATEGY FILE_COPY")
}

// drop also works after an interrupt.
func (s postgresServer) drop(database string) {
	if err := s.exec(context.Background(), "DROP DATABASE IF EXISTS "+database+" WITH (FORCE)"); err != nil {
		log.Printf("drop the database %s: %v", database, err)
	}
}

// importOnce makes a database with the rows of a SQLite file, unless an earlier run has. Either way, it migrates it.
func (s postgresServer) importOnce(ctx context.Context, database, file string) error {
	exists, err := s.holds(ctx, "EXISTS (SELECT 1 FROM pg_database WHERE datname = $1)", database)
	if err != nil {
		return err
	}
	if exists {
		return migrate(ctx, store.OpenPostgres, s.addressOf(database))
	}
	log.Printf("copying %s to the database %s", file, database)
	unfinished, err := s.create(ctx, emptyDatabase)
	if err != nil {
		return err
	}
	defer s.drop(unfinished)
	if err := migrate(ctx, store.OpenPostgres, s.addressOf(unfinished)); err != nil {
		return err
	}
	if err := copyTables(ctx, file, s.addressOf(unfinished)); err != nil {
		return err
	}
	return s.exec(ctx, "ALTER DATABASE "+unfinished+" RENAME TO "+database)
}

// migrate brings a database's schema up to date.
func migrate(ctx context.Context, open func(context.Context, string) (*store.DB, error), address string) error {
	db, err := open(ctx, address)
	if err != nil {
		return err
	}
	return db.Close()
}

// postgresTable describes a table. Identity is the column that the database numbers, or "".
type postgresTable struct {
	Name, Identity string
	Columns        []string
	IsBoolean      []bool
}

// tablesToCopy lists the tables in the order in which they were made, so each follows those that it refers to. It
// leaves out the ones that describe the database itself, and the finished jobs.
const tablesToCopy = `SELECT relname, COALESCE(MIN(attname::text) FILTER (WHERE attidentity <> ''), ''),
		array_agg(attname::text ORDER BY attnum), array_agg(atttypid = 'boolean'::regtype ORDER BY attnum)
	FROM pg_stat_user_tables JOIN pg_attribute ON attrelid = relid AND attnum > 0 AND NOT attisdropped
	WHERE relname NOT IN ('goose_db_version', 'restore_marks') AND relname NOT LIKE 'river%'
	GROUP BY relid, relname ORDER BY relid`

func copyTables(ctx context.Context, file, address string) error {
	from, err := sql.Open("sqlite", file)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer to.Close(ctx)
	rows, _ := to.Query(ctx, tablesToCopy) // CollectRows returns its error.
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[postgresTable])
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := table.copy(ctx, from, to); err != nil {
			return fmt.Errorf("copy the table %s: %w", table.Name, err)
		}
	}
	// A working server does this by itself.
	_, err = to.Exec(ctx, "VACUUM ANALYZE")
	return err
}

func (t postgresTable) copy(ctx context.Context, from *sql.DB, to *pgx.Conn) error {
	rows, err := from.QueryContext(ctx, `SELECT "`+strings.Join(t.Columns, `", "`)+`" FROM `+t.Name)
	if err != nil {
		return err
	}
	defer rows.Close()
	values, targets := make([]any, len(t.Columns)), make([]any, len(t.Columns))
	for i := range values {
		targets[i] = &values[i]
	}
	_, err = to.CopyFrom(ctx, pgx.Identifier{t.Name}, t.Columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := rows.Scan(targets...)
		for i, value := range values {
			if number, isNumber := value.(int64); isNumber && t.IsBoolean[i] {
				values[i] = number != 0
			}
		}
		return values, err
	}))
	if err != nil || t.Identity == "" {
		return err
	}
	_, err = to.Exec(ctx, "SELECT setval(pg_get_serial_sequence($1, $2), MAX("+t.Identity+")) FROM "+t.Name,
		t.Name, t.Identity)
	return err
}
