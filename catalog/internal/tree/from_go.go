package tree

import (
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"countersign/catalog/strictyaml"
)

// FromGo gives what ReadJSON would read from json.Marshal's text, several times more quickly. Each field of a struct
// must have a name in its json tag, and no type may have a marshalling method.
func FromGo(value any) (any, error) {
	converted, err := fromGo(reflect.ValueOf(value))
	if err == nil && Depth(converted) > MaxDepth {
		return nil, errors.New(strictyaml.TooDeep)
	}
	return converted, err
}

func fromGo(v reflect.Value) (_ any, err error) {
	switch kind := v.Kind(); {
	case kind == reflect.String && utf8.ValidString(v.String()):
		return v.String(), nil
	case kind == reflect.Bool:
		return v.Bool(), nil
	case kind == reflect.Int:
		return json.Number(strconv.FormatInt(v.Int(), 10)), nil
	case kind == reflect.Struct:
		return fromStruct(v)
	case kind == reflect.Slice && !v.IsNil():
		list := make([]any, v.Len())
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = fromGo(v.Index(i))
		}
		return list, err
	}
	data, err := json.Marshal(v.Interface())
	if err != nil {
		return nil, err
	}
	return ReadJSON(data)
}

func fromStruct(v reflect.Value) (Map, error) {
	fields := Map{}
	for field, value := range v.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" || option == "omitzero" && value.IsZero() || option == "omitempty" && isEmpty(value) {
			continue
		}
		converted, err := fromGo(value)
		if err != nil {
			return nil, err
		}
		fields = append(fields, Pair{Key: name, Value: converted})
	}
	return fields, nil
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.Kind() != reflect.Struct && v.IsZero()
}
