package store

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
)

// sqliteError is the driver's, whose code has SQLite's primary result in its lowest byte.
type sqliteError interface {
	error
	Code() int
}

// IsDiskFailure reports whether the database could not write to its disk, most often because that is full.
func IsDiskFailure(err error) bool {
	const sqliteIOError, sqliteFull = 10, 13
	const postgresDiskFull, postgresIOError = "53100", "58030"
	if failure, ok := errors.AsType[sqliteError](err); ok {
		return failure.Code()&0xff == sqliteFull || failure.Code()&0xff == sqliteIOError
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == postgresDiskFull || failure.Code == postgresIOError)
}
