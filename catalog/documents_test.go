package catalog_test

import (
	"strings"
	"testing"

	"countersign/catalog"
)

func TestReplacingDocumentsLeavesTheOthersAsTheyAre(t *testing.T) {
	// Each capital stands for a document that defines an object of that name. The resource owns A and B.
	var pairs []string
	for _, name := range []string{"A", "B", "X", "Y"} {
		pairs = append(pairs, name, "{apiVersion: v1, kind: Thing, metadata: {name: "+name+"}}")
	}
	expand := strings.NewReplacer(pairs...).Replace
	owned := catalog.RecordFile{Documents: catalog.DocumentKeys(expand("A\n---\nB\n"))}
	for _, c := range []struct{ file, own, want string }{
		{"A\n---\nX", "A # new\n", "A # new\n---\nX"},
		{"X\r\n---\r\nA\r\n---\r\nY\r\n", "A\n", "X\r\n---\r\nA\n---\r\nY\r\n"},
		{"# top\n---\nA\n--- # x\nX\n---\nB", "", "# top\n--- # x\nX\n"},
		{"X\n--- # a\nA\n---\nY\n", "A\n---\nB\n", "X\n---\nA\n---\nB\n---\nY\n"},
		{"B\n---\nX\n---\nA\n", "A\n", "A\n---\nX\n"},
		{"--- X\n--- A\n", "", "--- X\n"},
		{"X", "A\n", "X\n---\nA\n"},
		{"x: |\n  ---\n  A\n---\nA\n", "", "x: |\n  ---\n  A\n"},
	} {
		got, err := owned.Replace(expand(c.file), expand(c.own))
		if err != nil || got != expand(c.want) {
			t.Errorf("%q with %q gives %q, %v", c.file, c.own, got, err)
		}
	}
	if got, err := owned.Replace(expand("A\n---\nX\n"), expand("A\n---\nX\n")); err == nil {
		t.Errorf("it defines a neighbour a second time:\n%s", got)
	}
}

func TestAParsedDocumentHasTheKeyOfItsText(t *testing.T) {
	const thing = "apiVersion: v1\nkind: Thing\nmetadata: {name: 007, namespace: shop}\n"
	list := func(names ...string) string {
		text := "apiVersion: v1\nkind: List\nitems:\n"
		for _, name := range names {
			text += "- {apiVersion: v1, kind: Thing, metadata: {name: " + name + "}}\n"
		}
		return text
	}
	for text, want := range map[string]string{
		thing:           "kubernetes//Thing/shop/007",
		"---\n" + thing: "kubernetes//Thing/shop/007",
		"apiVersion: v1\nkind: Thing\nmetadata:\n  name: a\n{{ end }}\n": "kubernetes//Thing//a",
		list("a", "a"): "kubernetes//Thing//a",
		list("a", "b"): "",
		"# nothing\n":  "",
	} {
		document, _ := catalog.ParseDocument(text)
		if document.Key() != want || catalog.DocumentKey(text) != want {
			t.Errorf("%q has the keys %q and %q, want %q", text, document.Key(), catalog.DocumentKey(text), want)
		}
	}
}
