package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"countersign/catalog/internal/tree"
)

// growingCalls can return the product of their arguments' sizes, and CEL counts
// a call's cost only afterwards. Each maps to an upper bound on its result.
var growingCalls = map[string]func(args []ref.Val) int{
	"replace":       replacedSize,
	"regex.replace": regexReplacedSize,
	"join":          joinedSize,
	"flatten":       func(args []ref.Val) int { return flattenedSize(args[0]) },
}

// boundGrowth makes each of growingCalls refuse before it allocates.
func boundGrowth(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, isCall := step.(interpreter.InterpretableCall)
	if !isCall || growingCalls[call.Function()] == nil {
		return step, nil
	}
	name := call.Function()
	original, err := dispatcherOf(name)
	if err != nil {
		return nil, err
	}
	return interpreter.NewCall(call.ID(), name, call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		if growingCalls[name](args) > tree.MaxBytes {
			return types.WrapErr(errSize)
		}
		return original(args...)
	}), nil
}

// dispatcherOf finds what picks among a function's overloads.
func dispatcherOf(name string) (functions.FunctionOp, error) {
	env, err := library()
	if err != nil {
		return nil, err
	}
	bindings, err := env.Functions()[name].Bindings()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(bindings, func(b *functions.Overload) bool { return b.Operator == name && b.Function != nil })
	if i < 0 {
		return nil, fmt.Errorf("CEL has no function %s", name)
	}
	return bindings[i].Function, nil
}

// textOf gives "" for a wrong type, which the call itself then refuses.
func textOf(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}

// replacements is how many of the matches a call replaces.
func replacements(matches int, args []ref.Val) int {
	if most, limited := args[len(args)-1].(types.Int); limited && most >= 0 && int64(most) < int64(matches) {
		return int(most)
	}
	return matches
}

func replacedSize(args []ref.Val) int {
	text, old, with := textOf(args[0]), textOf(args[1]), textOf(args[2])
	return len(text) + replacements(strings.Count(text, old), args)*(len(with)-len(old))
}

func regexReplacedSize(args []ref.Val) int {
	text, with := textOf(args[0]), textOf(args[2])
	// Each reference to a group can repeat the whole text.
	size := func(matches int) int {
		return len(text)*(1+strings.Count(with, `\`)) + replacements(matches, args)*len(with)
	}
	if most := size(len(text) + 1); most <= tree.MaxBytes {
		return most
	}
	pattern, err := regexp.Compile(textOf(args[1]))
	if err != nil {
		return 0
	}
	return size(len(pattern.FindAllStringIndex(text, -1)))
}

func joinedSize(args []ref.Val) (size int) {
	separator := textOf(args[len(args)-1])
	if list, ok := args[0].(traits.Lister); ok {
		for items := list.Iterator(); size <= tree.MaxBytes && items.HasNext() == types.True; {
			size += len(textOf(items.Next())) + len(separator)
		}
	}
	return size
}

// flattenedSize counts each value as the least that it takes in memory.
func flattenedSize(value ref.Val) int {
	size := 16
	if list, ok := value.(traits.Lister); ok {
		for items := list.Iterator(); size <= tree.MaxBytes && items.HasNext() == types.True; {
			size += flattenedSize(items.Next())
		}
	}
	return size
}
