// Package builtin holds the policy that Countersign ships.
package builtin

import "embed"

// FS is the shipped operator policy: its rules, their tests and their settings.
//
//go:embed *.rego data.yaml
var FS embed.FS
