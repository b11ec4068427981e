package expr

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"go.yaml.in/yaml/v3"

	"countersign/catalog/internal/source"
	"countersign/catalog/internal/tree"
)

const opening, closing = "${{", "}}"

// Text is a compiled scalar, made of literal text and expressions.
type Text struct {
	location string
	parts    []part
}

// part is a piece of a Text. It is an expression if it has a resultType, and otherwise literal text.
type part struct {
	text       string
	resultType *cel.Type
	// program plans the expression on its first use.
	program func() (cel.Program, error)
}

// Text compiles a scalar. A scalar that is just one expression can give a value of any type. Text returns nil for a nil
// node.
func (e Env) Text(n *yaml.Node) *Text {
	if n == nil {
		return nil
	}
	t := &Text{location: e.file.Location(n)}
	whole := e.file.String(n)
	for rest := whole; rest != ""; {
		literal, after, found := strings.Cut(rest, opening)
		if literal != "" {
			t.parts = append(t.parts, part{text: literal})
		}
		if !found {
			break
		}
		at := &yaml.Node{Line: n.Line}
		if n.Style == yaml.LiteralStyle {
			at.Line += 1 + strings.Count(whole[:len(whole)-len(after)], "\n")
		}
		end := expressionEnd(after)
		if end < 0 {
			e.file.Errorf(at, "an expression has no closing }}; add it, or write ${{ '${{' }} for the characters themselves")
			break
		}
		t.parts = append(t.parts, e.compile(at, strings.TrimSpace(after[:end])))
		rest = after[end+len(closing):]
	}
	if !t.isOneExpression() {
		e.requireScalars(n, t)
	}
	return t
}

// String compiles a scalar that must come out as text.
func (e Env) String(n *yaml.Node) *Text {
	t := e.Text(n)
	if t != nil && t.isOneExpression() {
		e.requireScalars(n, t)
	}
	return t
}

// Condition compiles a scalar that must be one boolean expression.
func (e Env) Condition(n *yaml.Node) *Text {
	t := e.Text(n)
	if t != nil && !t.CanBeBool() {
		e.file.Errorf(n, "a condition must be one expression that is true or false, such as ${{ has(inputs.description) }}")
	}
	return t
}

func (e Env) requireScalars(n *yaml.Node, t *Text) {
	scalars := []types.Kind{
		types.StringKind, types.IntKind, types.UintKind, types.DoubleKind, types.BoolKind, types.DynKind,
	}
	for _, p := range t.parts {
		if p.resultType != nil && !slices.Contains(scalars, p.resultType.Kind()) && !isReference(p.resultType) {
			e.file.Errorf(n, "${{ %s }} is a %s, which cannot be part of a text; pick one value from it, or use join()", p.text,
				p.resultType)
		}
	}
}

var stringOrBrace = regexp.MustCompile(`(?s)\b[rR](?:'[^']*'|"[^"]*")|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[{}]`)

// expressionEnd returns the index of the }} that ends an expression, or -1. It skips braces in strings and map
// literals.
func expressionEnd(text string) int {
	depth := 0
	for _, match := range stringOrBrace.FindAllStringIndex(text, -1) {
		switch i := match[0]; {
		case depth == 0 && strings.HasPrefix(text[i:], closing):
			return i
		case text[i] == '{':
			depth++
		case text[i] == '}':
			depth--
		}
	}
	return -1
}

func (e Env) compile(at *yaml.Node, text string) part {
	e = e.withFallbacksFor(text)
	p := part{text: text, resultType: cel.DynType}
	checked, issues := e.cel.Compile(text)
	if issues.Err() != nil {
		e.file.Errorf(at, "${{ %s }}: %s", text, e.withAdvice(issues.Errors()[0].Message))
		return p
	}
	if buildsListFromMap(checked.NativeRep()) {
		e.file.Errorf(at,
			"${{ %s }} makes a list from what may be a map, which has no order; go through keys(…) instead", text)
	}
	formatCalls := ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.FunctionMatcher("format"))
	if len(formatCalls) > 0 {
		e.file.Errorf(at,
			"${{ %s }}: format() would spell an unanswered input as null; put each value in its own ${{ }}", text)
	}
	e.recordReads(e.file.Location(at), checked.NativeRep())
	// The positions in the source text take as much memory as the expression, and planning does not need them.
	native := checked.NativeRep()
	bare := ast.NewCheckedAST(ast.NewAST(native.Expr(), ast.NewSourceInfo(nil)), native.TypeMap(), native.ReferenceMap())
	planner := e.planner
	plan := func() (cel.Program, error) {
		return planner.PlanProgram(bare, cel.CostLimit(maxCost), cel.EvalOptions(cel.OptOptimize),
			cel.CustomDecoratorV2(limitResultSize))
	}
	// This plan only finds mistakes. It is not kept, because each takes several kilobytes and many are never used.
	if _, err := plan(); err != nil {
		e.file.Errorf(at, "${{ %s }}: %v; correct the expression", text, err)
	}
	p.program = sync.OnceValues(plan)
	p.resultType = checked.OutputType()
	return p
}

var unknownName = regexp.MustCompile(`^(undefined field|undeclared reference to) '([^']*)'`)

// withAdvice adds advice on how to fix the mistake to a message from CEL's type checker.
func (e Env) withAdvice(message string) string {
	match := unknownName.FindStringSubmatch(message)
	switch {
	case match == nil:
		return message + "; correct the expression"
	case e.letSubtrees[match[2]] != nil:
		return fmt.Sprintf("%s is a subtree, so it can only be a whole value: ${{ %[1]s }}", match[2])
	case match[1] != "undefined field":
		return match[0] + "; " + source.Suggest(match[2], e.names)
	}
	var fields []string
	for _, object := range e.objects {
		fields = slices.AppendSeq(fields, maps.Keys(object))
	}
	fields = slices.DeleteFunc(fields, func(field string) bool { return field == anyField })
	slices.Sort(fields)
	if slices.Contains(fields, match[2]) {
		return match[0] + "; it belongs to another object, so check what comes before the dot"
	}
	return match[0] + "; declare it under inputs or variables, or " + source.Suggest(match[2], slices.Compact(fields))
}

// buildsListFromMap reports whether an expression has m.map(…) or m.filter(…) on a map. The order of the result would
// differ from run to run.
func buildsListFromMap(checked *ast.AST) bool {
	loops := ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.ComprehensionKind))
	return slices.ContainsFunc(loops, func(loop ast.NavigableExpr) bool {
		return loop.Type().Kind() == types.ListKind &&
			checked.GetType(loop.AsComprehension().IterRange().ID()).Kind() != types.ListKind
	})
}

func (t *Text) isOneExpression() bool { return len(t.parts) == 1 && t.parts[0].resultType != nil }

func (t *Text) resultType() *cel.Type {
	if t.isOneExpression() {
		return t.parts[0].resultType
	}
	return cel.StringType
}

func (t *Text) canBe(kind types.Kind) bool {
	return t.resultType().Kind() == kind || t.resultType().Kind() == types.DynKind
}

// CanBeBool reports whether the text may give a boolean.
func (t *Text) CanBeBool() bool { return t.canBe(types.BoolKind) }

// CanMerge reports whether it may give a mapping or a list of them.
func (t *Text) CanMerge() bool {
	return t.canBe(types.MapKind) || t.canBe(types.ListKind) || t.IsGroup()
}

// IsGroup reports whether the text gives a group of inputs: a mapping whose keys the template decides.
func (t *Text) IsGroup() bool {
	return t.resultType().Kind() == types.StructKind && !isReference(t.resultType())
}

// result evaluates the text to a CEL value. A single expression keeps its type, and anything else is a string.
func (t *Text) result(r *Run) (ref.Val, error) {
	if t.isOneExpression() {
		return r.evaluate(t.location, t.parts[0])
	}
	text, err := t.String(r)
	return types.String(text), err
}

// Eval evaluates the text. A single expression keeps its type, and anything else is a string.
func (t *Text) Eval(r *Run) (any, error) {
	result, err := t.result(r)
	if err != nil {
		return nil, err
	}
	value, err := r.toTree(result, 1)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.location, err)
	}
	return value, nil
}

// Holds evaluates a condition. A nil condition is true, and a boolean input that was left out is false.
func (t *Text) Holds(r *Run) (bool, error) {
	if t == nil {
		return true, nil
	}
	value, err := t.Eval(r)
	if err != nil {
		return false, err
	}
	holds, ok := value.(bool)
	if !ok && value != nil {
		return false, fmt.Errorf("%s: the condition is neither true nor false", t.location)
	}
	return holds, nil
}

// String joins the parts, none of which may be null.
func (t *Text) String(r *Run) (string, error) {
	return t.CheckedString(r, nil)
}

// CheckedString is like String, but first passes each expression and its value to check, which can refuse it. For a
// "let" name, check sees the expressions that define the name.
func (t *Text) CheckedString(r *Run, check func(expression, value string) error) (string, error) {
	var b strings.Builder
	for _, p := range t.parts {
		text, err := t.partText(r, p, check)
		if err != nil {
			return "", err
		}
		b.WriteString(text)
	}
	return b.String(), nil
}

// Piece is the result of one part of a Text. Expression is "" for literal text.
type Piece struct{ Expression, Text string }

// Pieces is like String, but does not join the parts.
func (t *Text) Pieces(r *Run) (pieces []Piece, err error) {
	for _, p := range t.parts {
		var piece Piece
		if p.resultType != nil {
			piece.Expression = p.text
		}
		piece.Text, err = t.partText(r, p, nil)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece)
	}
	return pieces, nil
}

func (t *Text) partText(r *Run, p part, check func(expression, value string) error) (string, error) {
	if p.resultType == nil {
		return p.text, nil
	}
	if let := r.lets[p.text]; let != nil && check != nil {
		text, err := let.CheckedString(r, check)
		if err != nil {
			return "", err
		}
		return text, r.CountOutput(len(text))
	}
	result, err := r.evaluate(t.location, p)
	if err != nil {
		return "", err
	}
	value, err := r.toTree(result, 1)
	text, ok := tree.Text(value)
	if err == nil && !ok {
		err = errors.New("it has no value to put in the text; give the input a default, or test it with has()")
	}
	if err == nil && check != nil {
		err = check(p.text, text)
	}
	if err != nil {
		return "", fmt.Errorf("%s: ${{ %s }}: %w", t.location, p.text, err)
	}
	return text, nil
}
