// Package builtin holds the templates that ship with Countersign.
package builtin

import "embed"

// FS has one folder for each template at its root.
//
//go:embed all:*/*
var FS embed.FS
