package cloudnames

import (
	"cmp"
	"iter"
	"net/url"
	"regexp"
	"strings"

	"countersign/catalog/internal/tree"
	"countersign/catalog/strictyaml"
)

var documentStart = regexp.MustCompile(`^---(?:\s|$)`)

// InManifests finds the names in YAML or JSON: the name of each Kubernetes object, and of what it makes in the cloud.
// whole is false if it skipped an object that is too large.
func InManifests(content string) (names []Name, whole bool) {
	whole = true
	for text := range sections(decoded(content), documentStart.MatchString) {
		if !strings.Contains(text, "apiVersion") {
			continue
		}
		if strictyaml.HasTooManyValues(text) {
			whole = false
			continue
		}
		documents, err := strictyaml.Read([]byte(text))
		if err != nil {
			names = append(names, InObject(parseByIndentation(text))...)
		}
		for _, document := range documents {
			names = append(names, InObject(tree.Plain(tree.FromYAML(document, tree.AsTyped)))...)
		}
	}
	return names, whole
}

// sections splits a text before each line for which starts returns true.
func sections(text string, starts func(line string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		from, to := 0, 0
		for line := range strings.Lines(text) {
			if starts(line) {
				if !yield(text[from:to]) {
					return
				}
				from = to
			}
			to += len(line)
		}
		yield(text[from:])
	}
}

// decoded converts a file to UTF-8. If it cannot, it returns the file unchanged, as its names may still be readable.
func decoded(content string) string {
	if text, err := tree.ToUTF8([]byte(content)); err == nil {
		return string(text)
	}
	return content
}

var keyLine = regexp.MustCompile(`^([ \t]*(?:- +)?)["']?([\w./-]+)["']?:(?:[ \t]+(.*?))?\s*$`)

// parseByIndentation reads the keys of a document that is not valid YAML, such as a Helm template, line by line. If a
// key appears twice, the first counts.
func parseByIndentation(text string) map[string]any {
	type level struct {
		indent int
		keys   map[string]any
	}
	open := []level{{-1, map[string]any{}}}
	for line := range strings.Lines(text) {
		match := keyLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		indent, key, value := len(match[1]), match[2], match[3]
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1].keys
		if _, repeated := parent[key]; !repeated {
			parent[key] = lineValue(value)
		}
		children, ok := parent[key].(map[string]any)
		if !ok {
			children = map[string]any{}
		}
		open = append(open, level{indent, children})
	}
	return open[0].keys
}

func lineValue(text string) any {
	switch documents, err := strictyaml.Read([]byte(text)); {
	case err != nil:
		return computed
	case len(documents) == 0:
		return map[string]any{}
	default:
		return tree.Plain(tree.FromYAML(documents[0], tree.AsTyped))
	}
}

// InObject finds the names in a YAML document that is already parsed.
func InObject(object any) (names []Name) {
	kind, apiVersion := literal(tree.TextAt(object, "kind")), literal(tree.TextAt(object, "apiVersion"))
	if items, ok := tree.At(object, "items").([]any); ok && strings.HasSuffix(kind, "List") {
		for _, item := range items {
			names = append(names, InObject(item)...)
		}
		return names
	}
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		group = ""
	}
	if kind == "" || apiVersion == "" || group == "kustomize.config.k8s.io" {
		return nil
	}
	if name := literal(tree.TextAt(object, "metadata", "name")); name != "" {
		id := "kubernetes/" + url.PathEscape(group) + "/" + url.PathEscape(kind)
		namespace := literal(tree.TextAt(object, "metadata", "namespace"))
		names = append(names, Name{Kind: Kind{ID: id, Title: "Kubernetes " + kind}, Scope: namespace, Name: name})
	}
	source := controllerOf(group) + "/" + kind
	names = append(names, nameOf(source, func(place string) string { return readPlace(object, place) })...)
	return append(names, grantsIn(source, object)...)
}

// controllerOf returns the controller and service of an API group, such as ack/sqs. The cluster-scoped and namespaced
// groups of a Crossplane provider give the same result.
func controllerOf(group string) string {
	service, domain, _ := strings.Cut(group, ".")
	switch provider, _, _ := strings.Cut(domain, "."); {
	case domain == "services.k8s.aws":
		return "ack/" + service
	case domain == "cnrm.cloud.google.com":
		return "connector/" + service
	case strings.HasSuffix(domain, ".crossplane.io") || strings.HasSuffix(domain, ".upbound.io"):
		return "crossplane/" + provider + "/" + service
	}
	return ""
}

func readPlace(object any, place string) string {
	annotation := func(name string) string { return tree.TextAt(object, "metadata", "annotations", name) }
	if field, ok := strings.CutPrefix(place, adoptionField); ok {
		fields, _ := tree.ReadJSON([]byte(annotation("services.k8s.aws/adoption-fields"))) // This is nil if unreadable.
		return tree.TextAt(tree.Plain(fields), field)
	}
	switch place {
	case externalName:
		return annotation("crossplane.io/external-name")
	case objectName:
		return tree.TextAt(object, "metadata", "name")
	}
	spec := tree.At(object, "spec")
	keys := strings.Split(place, ".")
	forProvider := tree.TextAt(tree.At(spec, "forProvider"), keys...)
	initProvider := tree.TextAt(tree.At(spec, "initProvider"), keys...)
	return cmp.Or(forProvider, initProvider, tree.TextAt(spec, keys...))
}
