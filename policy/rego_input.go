package policy

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

// regoValue converts the document to the value that Rego sees as input.
func (d *inputDocument) regoValue() ast.Value { return toTerm(reflect.ValueOf(d)).Value }

// A jsonField is a struct field, with the name from its json tag as a Rego term.
type jsonField struct {
	reflect.StructField
	key *ast.Term
}

// fieldCache maps a reflect.Type to its []jsonField.
var fieldCache sync.Map

// jsonFields lists the fields of a struct that have a json tag, including those of embedded structs.
func jsonFields(t reflect.Type) []jsonField {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]jsonField)
	}
	var fields []jsonField
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			fields = append(fields, jsonField{field, ast.StringTerm(name)})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// toTerm converts a Go value to a Rego term directly, which is quicker than going through JSON. It also keeps null out
// of the input: a nil list or map becomes an empty one, and a field that is a nil pointer is left out.
func toTerm(v reflect.Value) *ast.Term {
	switch v.Kind() {
	case reflect.String:
		return ast.InternedTerm(v.String())
	case reflect.Bool:
		return ast.InternedTerm(v.Bool())
	case reflect.Int, reflect.Int64:
		return ast.InternedTerm(v.Int())
	case reflect.Pointer:
		return toTerm(v.Elem())
	case reflect.Map:
		// This cannot panic, because the maps hold only strings, numbers and values that encoding/json has read.
		value := ast.MustInterfaceToValue(toGenericMap(v))
		return ast.NewTerm(value)
	case reflect.Slice:
		items := make([]*ast.Term, v.Len())
		for i := range items {
			items[i] = toTerm(v.Index(i))
		}
		return ast.ArrayTerm(items...)
	case reflect.Struct:
		return structTerm(v)
	default:
		panic(fmt.Sprintf("the input cannot hold a %s", v.Type()))
	}
}

func toGenericMap(v reflect.Value) map[string]any {
	if generic, ok := v.Interface().(map[string]any); ok {
		return generic
	}
	generic := make(map[string]any, v.Len())
	for key, value := range v.Seq2() {
		generic[key.String()] = value.Interface()
	}
	return generic
}

func structTerm(v reflect.Value) *ast.Term {
	if at, ok := reflect.TypeAssert[time.Time](v); ok {
		return ast.StringTerm(at.UTC().Format(time.RFC3339Nano))
	}
	if converted, ok := reflect.TypeAssert[convertedTerm](v); ok {
		return converted.term
	}
	fields := jsonFields(v.Type())
	items := make([][2]*ast.Term, 0, len(fields))
	for _, field := range fields {
		value := v.FieldByIndex(field.Index)
		if value.Kind() != reflect.Pointer || !value.IsNil() {
			items = append(items, ast.Item(field.key, toTerm(value)))
		}
	}
	return ast.ObjectTerm(items...)
}
