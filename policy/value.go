package policy

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

// A jsonField is one of a struct's fields, under the name that Rego knows it by.
type jsonField struct {
	reflect.StructField
	key *ast.Term
}

var fieldCache sync.Map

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

// toTerm converts the input for OPA, without the cost of a trip through JSON.
// A nil list or map becomes an empty one, and a nil pointer is left out.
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
		// The maps hold strings, numbers or what encoding/json has read.
		return ast.NewTerm(ast.MustInterfaceToValue(plainMap(v)))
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

func plainMap(v reflect.Value) map[string]any {
	if plain, ok := v.Interface().(map[string]any); ok {
		return plain
	}
	plain := make(map[string]any, v.Len())
	for key, value := range v.Seq2() {
		plain[key.String()] = value.Interface()
	}
	return plain
}

func structTerm(v reflect.Value) *ast.Term {
	if at, ok := reflect.TypeAssert[time.Time](v); ok {
		return ast.StringTerm(at.UTC().Format(time.RFC3339Nano))
	}
	fields := jsonFields(v.Type())
	items := make([][2]*ast.Term, 0, len(fields))
	for _, field := range fields {
		if value := v.FieldByIndex(field.Index); value.Kind() != reflect.Pointer || !value.IsNil() {
			items = append(items, ast.Item(field.key, toTerm(value)))
		}
	}
	return ast.ObjectTerm(items...)
}
