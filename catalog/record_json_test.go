package catalog_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"countersign/catalog"
	"countersign/catalog/internal/tree"
)

// fill gives every field of a value a random content, including any field that is added later.
func fill(t *rapid.T, v reflect.Value) {
	if rapid.IntRange(0, 3).Draw(t, "stays zero") == 0 {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Slice:
		length := rapid.IntRange(0, 2).Draw(t, "length")
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for _, item := range v.Seq2() {
			fill(t, item)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for _, key := range rapid.SliceOfN(rapid.String(), 0, 2).Draw(t, "keys") {
			item := reflect.New(v.Type().Elem()).Elem()
			fill(t, item)
			v.SetMapIndex(reflect.ValueOf(key), item)
		}
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(rapid.Int64Range(-9, 9).Draw(t, "number"))
	default:
		text := rapid.SampledFrom([]string{"a", "<é>\n", "not \xff\xfe UTF-8"}).Draw(t, "text")
		v.Set(reflect.ValueOf(text).Convert(v.Type()))
	}
}

func TestARecordIsWrittenWithTheFieldsThatJSONGivesIt(t *testing.T) {
	rapid.Check(t, func(random *rapid.T) {
		var record catalog.Record
		fill(random, reflect.ValueOf(&record).Elem())
		want := must(tree.ReadJSON(must(json.Marshal(record))(t)))(t)
		if got := must(tree.FromGo(record))(t); !reflect.DeepEqual(got, want) {
			random.Fatalf("got\n%s\nwant\n%s", tree.YAML(got), tree.YAML(want))
		}
	})
}
