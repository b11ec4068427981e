package expr

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"countersign/catalog/internal/tree"
)

// maxCost caps the work of one rendering, in CEL's units.
const maxCost = 1_000_000

var (
	errCost = errors.New("the template went past the cost limit of 1,000,000; give fewer or shorter settings")
	errSize = errors.New("the output is larger than the limit of 5 MiB; give fewer or shorter settings")
)

// Run is the state of one rendering: its variables, and how much of the limits on cost and size it has used.
type Run struct {
	variables map[string]any
	fallbacks map[string]any
	lets      map[string]*Text
	cost      uint64
	size      int
}

// Run starts a rendering. The rendering keeps the map of variables, and changes it.
func (e Env) Run(variables map[string]any) *Run { return e.Lets().Run(variables) }

// Lets are the values of a template's "let" names. They are all that a rendering needs of an Env, which is large.
type Lets map[string]*Text

// Lets returns the values that have been given names.
func (e Env) Lets() Lets { return e.letValues }

// Run is like Env.Run.
func (l Lets) Run(variables map[string]any) *Run {
	return &Run{variables: variables, fallbacks: map[string]any{}, lets: l}
}

// SetFallback gives a value to a variable that Env.WithFallback declared.
func (r *Run) SetFallback(name string, value any) { r.fallbacks[name] = value }

// ResolveName implements cel.Activation. It evaluates a "let" value on first use.
func (r *Run) ResolveName(name string) (any, bool) {
	if value, ok := r.variables[name]; ok {
		return value, true
	}
	text, ok := r.lets[name]
	if !ok {
		value, ok := r.fallbacks[name]
		return value, ok
	}
	value, err := text.result(r)
	if err != nil {
		value = types.WrapErr(err)
	}
	r.variables[name] = value
	return value, true
}

// Parent implements cel.Activation.
func (r *Run) Parent() cel.Activation { return nil }

func (r *Run) evaluate(at string, p part) (ref.Val, error) {
	program, err := p.program()
	if err != nil {
		return nil, fmt.Errorf("%s: ${{ %s }}: %w", at, p.text, err)
	}
	result, details, err := program.Eval(r)
	if details != nil && details.ActualCost() != nil {
		r.cost += *details.ActualCost()
	}
	r.cost++
	if r.cost > maxCost {
		err = errCost
	} else if err != nil && strings.HasPrefix(err.Error(), "no such overload") {
		err = fmt.Errorf("%w; if an input here can be left out, give it a default or test it with has()", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: ${{ %s }}: %w", at, p.text, err)
	}
	return result, nil
}

// CountOutput adds to the size of the output so far, and fails if that is over the limit. That stops a runaway loop
// early.
func (r *Run) CountOutput(bytes int) error {
	r.size += bytes + 2
	// The limit is doubled, because a value that is part of a text is counted both by itself and within the text.
	if r.size > 2*tree.MaxBytes {
		return errSize
	}
	return nil
}

// toTree converts a CEL value to a value of package tree. It drops nulls and sorts keys.
func (r *Run) toTree(result ref.Val, depth int) (any, error) {
	if depth > tree.MaxDepth {
		return nil, errors.New("the value is nested deeper than the limit of 32 levels")
	}
	text, _ := result.(types.String)
	if err := r.CountOutput(len(text)); err != nil {
		return nil, err
	}
	switch v := result.(type) {
	case types.Null:
		return nil, nil
	case Reference:
		return v.Answer, nil
	case types.String, types.Bool, types.Int, types.Uint:
		return v.Value(), nil
	case types.Double:
		if math.IsInf(float64(v), 0) || math.IsNaN(float64(v)) {
			return nil, errors.New("the result is not a finite number; check for a division by zero")
		}
		return float64(v), nil
	case *types.Optional:
		if !v.HasValue() {
			return nil, nil
		}
		return r.toTree(v.GetValue(), depth)
	case traits.Mapper:
		return r.mapToTree(v, depth)
	case traits.Lister:
		list := []any{}
		for it := v.Iterator(); it.HasNext() == types.True; {
			item, err := r.toTree(it.Next(), depth+1)
			if err != nil {
				return nil, err
			}
			if item != nil {
				list = append(list, item)
			}
		}
		return list, nil
	}
	return nil, fmt.Errorf("a %s cannot go in a manifest; convert it with string()", result.Type().TypeName())
}

func (r *Run) mapToTree(m traits.Mapper, depth int) (any, error) {
	values := map[string]any{}
	for it := m.Iterator(); it.HasNext() == types.True; {
		key, ok := it.Next().(types.String)
		if !ok {
			return nil, errors.New("the keys of a map must be strings")
		}
		value, err := r.toTree(m.Get(key), depth+1)
		if err != nil {
			return nil, err
		}
		r.size += len(key)
		if value != nil {
			values[string(key)] = value
		}
	}
	return tree.Sorted(values), nil
}
