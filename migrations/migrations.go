// Package migrations holds the versioned schema, once for each database.
package migrations

import "embed"

// FS has a folder of goose migrations per dialect: sqlite and postgres.
//
//go:embed sqlite/*.sql postgres/*.sql
var FS embed.FS
