// Package expr compiles YAML that holds CEL expressions, written ${{ … }}, and directives such as $if and $for. It
// evaluates that YAML to trees of values and never to text, so that an answer cannot add structure to a manifest.
//
// NewEnv declares the variables. Env.Node and Env.Text compile a subtree or a scalar, and report mistakes to the
// template's file. Env.Run starts a rendering, with which a Node or a Text is evaluated.
package expr

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"countersign/catalog/internal/source"
)

// Identifier matches the names that an expression can use.
var Identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// Env compiles expressions. It knows which names are in scope at one place in a template.
type Env struct {
	file source.File
	cel  *cel.Env
	// planner is cel as it was before the template declared any names. A checked expression no longer needs those, and
	// each environment that plans one builds large tables of its own.
	planner *cel.Env
	objects ObjectTypes
	names   []string
	// fallbacks are the variables that a template's own names can hide.
	fallbacks map[string]*cel.Type
	// letValues and letSubtrees hold the template's "let" names, and letReads what each of them reads.
	letValues   map[string]*Text
	letSubtrees map[string]Node
	letReads    map[string][]Read
	// reads, unless nil, collects what the compiled expressions read; see RecordingReads.
	reads *[]Read
}

// NewEnv declares the variables that each Run will be given.
func NewEnv(file source.File, objects ObjectTypes, variables map[string]*cel.Type) (Env, error) {
	base, err := baseEnv()
	if err != nil {
		return Env{}, err
	}
	options := []cel.EnvOption{cel.CustomTypeProvider(typeProvider{base.CELTypeProvider(), objects})}
	for name, variableType := range variables {
		options = append(options, cel.Variable(name, variableType))
	}
	env, err := base.Extend(options...)
	return Env{
		file: file, cel: env, planner: env, objects: objects, names: slices.Sorted(maps.Keys(variables)),
		letValues: map[string]*Text{}, letSubtrees: map[string]Node{}, letReads: map[string][]Read{},
	}, err
}

// WithFallback declares a variable that is in scope wherever the template has not given its name to something else.
// Run.SetFallback gives it its value.
func (e Env) WithFallback(name string, variableType *cel.Type) Env {
	fallbacks := map[string]*cel.Type{name: variableType}
	maps.Copy(fallbacks, e.fallbacks)
	e.fallbacks = fallbacks
	return e
}

// withFallbacksFor declares the fallback variables that an expression mentions.
func (e Env) withFallbacksFor(expression string) Env {
	for name, variableType := range e.fallbacks {
		if strings.Contains(expression, name) && !slices.Contains(e.names, name) && e.letSubtrees[name] == nil {
			e = e.declare(&yaml.Node{Value: name}, variableType)
		}
	}
	return e
}

// ForFile returns an Env with the same names, which reports mistakes to another file.
func (e Env) ForFile(file source.File) Env {
	e.file = file
	return e
}

// Let defines a name for a value or a subtree. It is only evaluated where it is used.
func (e Env) Let(name, value *yaml.Node) Env {
	var reads []Read
	defer func() { e.letReads[name.Value] = distinctReads(reads) }()
	if value.Kind != yaml.ScalarNode {
		subtree := e.RecordingReads(&reads).Node(value)
		if e.checkNewName(name) {
			e.letSubtrees[name.Value] = subtree
		}
		return e
	}
	text := e.RecordingReads(&reads).Text(value)
	if value.ShortTag() != "!!str" {
		e.file.Errorf(value, "write a constant as an expression: ${{ %s }}", value.Value)
	}
	e.letValues[name.Value] = text
	return e.declare(name, text.resultType())
}

// checkNewName reports whether a name is valid and not yet in use. If not, it records the mistake.
func (e Env) checkNewName(name *yaml.Node) bool {
	switch {
	case !Identifier.MatchString(name.Value):
		e.file.Errorf(name, "%q cannot be used in an expression; use letters, digits and underscores", name.Value)
	case slices.Contains(e.names, name.Value) || e.letSubtrees[name.Value] != nil:
		e.file.Errorf(name, "the name %q is already in use; choose another", name.Value)
	default:
		return true
	}
	return false
}

func (e Env) declare(name *yaml.Node, valueType *cel.Type) Env {
	if !e.checkNewName(name) {
		return e
	}
	env, err := e.cel.Extend(cel.Variable(name.Value, valueType))
	if err != nil {
		e.file.Errorf(name, "%v; choose another name", err)
		return e
	}
	e.cel = env
	e.names = append(slices.Clip(e.names), name.Value)
	return e
}
