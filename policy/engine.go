// Package policy compiles Rego and judges requests with it. It fails closed:
// a policy that is missing, broken, slow or silent is an error.
package policy

import (
	"context"
	"errors"
	"io/fs"
)

// Module is one Rego file.
type Module struct{ Path, Text string }

// Engine is a compiled policy.
type Engine struct{ revision string }

var errNoRules = errors.New("policy: no rules are loaded")

// Load compiles the operator's policy and each template's own rules.
func Load(operator fs.FS, templates map[string][]Module) (*Engine, error) { return nil, errNoRules }

// Revision is a hash of every rule and setting.
func (e *Engine) Revision() string { return e.revision }

// Evaluate judges one request.
func (e *Engine) Evaluate(ctx context.Context, in Input) (Decision, error) {
	return Decision{}, errNoRules
}
