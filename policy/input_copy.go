package policy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"unicode/utf8"
)

// withJSONValues makes the decision independent of which Go types held the settings and the manifests. It copies them
// as they would be after a round trip through JSON, so an input that was stored and read back gets the same decision as
// the original.
func withJSONValues(in Input) (Input, error) {
	var c jsonCopier
	in.Inputs, in.PreviousInputs = c.mapping(in.Inputs), c.mapping(in.PreviousInputs)
	in.Before, in.After, in.Related = c.objects(in.Before), c.objects(in.After), c.objects(in.Related)
	if in.Granted != nil {
		granted := *in.Granted
		granted.Objects = c.objects(granted.Objects)
		in.Granted = &granted
	}
	return in, c.err
}

// jsonCopier copies values, and keeps the error of the first that JSON cannot hold.
type jsonCopier struct{ err error }

func (c *jsonCopier) objects(objects []Object) (copied []Object) {
	for _, object := range objects {
		copied = append(copied, Object{Path: object.Path, Body: c.mapping(object.Body)})
	}
	return copied
}

func (c *jsonCopier) mapping(m map[string]any) map[string]any {
	if m == nil {
		return nil
	}
	copied := make(map[string]any, len(m))
	for key, item := range m {
		copied[withValidUTF8(key)] = c.value(item)
	}
	return copied
}

// value copies the types that JSON would give back directly, which is much quicker, and puts the others through JSON.
func (c *jsonCopier) value(value any) (copied any) {
	switch v := value.(type) {
	case nil, bool:
		return value
	case string:
		return withValidUTF8(v)
	case map[string]any:
		if v != nil {
			return c.mapping(v)
		}
	case []any:
		if v != nil {
			list := make([]any, len(v))
			for i, item := range v {
				list[i] = c.value(item)
			}
			return list
		}
	}
	encoded, err := json.Marshal(value)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		err = decoder.Decode(&copied)
	}
	c.err = cmp.Or(c.err, err)
	return copied
}

// withValidUTF8 replaces each byte that is not UTF-8 with U+FFFD, as JSON does.
func withValidUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}
