package policy

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"countersign/policy/builtin"
)

func TestRulesSeeTheSameInputAfterItWasStored(t *testing.T) {
	type label string
	const broken = "not \xff\xfe UTF-8"
	values := map[string]any{
		"int": 1, "large": int64(math.MaxInt64), "whole": 2.0, "small": 1e-7, "number": json.Number("1.10"),
		"label": label("a"), "texts": []string{"a"}, "tags": map[string]string{"a": "b"}, broken: broken,
		"no list": []any(nil), "no map": map[string]any(nil), "nested": []any{map[string]any{"a": nil}, true, []any{}},
	}
	objects := []Object{{Path: broken, Body: values}}
	original := Input{
		Action: "update", Reason: broken, Fields: map[string]string{"ticket": broken}, Inputs: values,
		PreviousInputs: values, Before: objects, After: objects, Related: objects, Granted: &Granted{Objects: objects},
	}
	var stored Input
	if err := json.Unmarshal(must(json.Marshal(original)), &stored); err != nil {
		t.Fatal(err)
	}
	got, want := must(newInputDocuments(original))[0].regoValue(), must(newInputDocuments(stored))[0].regoValue()
	if got.String() != want.String() {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheShippedCheckOfTheSettingsRunsOnlyOnceIfTheyPass(t *testing.T) {
	if strings.Contains(string(must(builtin.FS.ReadFile(settingsCheckFile))), "input") {
		t.Errorf("%s must not read the input", settingsCheckFile)
	}
	if skipped := must(Load(Source{}, nil)).shipped.skipped; skipped != settingsCheckFile {
		t.Errorf("skipped %q", skipped)
	}
}
