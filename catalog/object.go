package catalog

import (
	"fmt"
	"strings"

	"countersign/catalog/internal/hcltree"
	"countersign/catalog/internal/tree"
)

// Object is one YAML document that is a mapping, or one top-level block of HCL. The Body of a block has the keys
// "block", "labels", "attributes" and "blocks". APIVersion, Kind, Namespace and Name are empty for anything that is not
// a Kubernetes object.
type Object struct {
	Path, APIVersion, Kind, Namespace, Name string

	Body map[string]any
}

// ObjectRef names a Kubernetes object.
type ObjectRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// ParseObjects parses a file from git into the objects that Render would report for it. The path's extension decides
// whether it is read as HCL or as YAML.
func ParseObjects(path, content string) (objects []Object, err error) {
	if isHCL(path) {
		blocks, err := hcltree.Blocks(content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, block := range blocks {
			objects = append(objects, Object{Path: path, Body: block})
		}
		return objects, nil
	}
	document, err := ParseDocument(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return document.Objects(path), nil
}

// ObjectsOf parses the objects in some files. It skips the kinds of file that cannot hold any.
func ObjectsOf(files ...File) (objects []Object, err error) {
	for _, file := range files {
		if !HasObjects(file.Path) {
			continue
		}
		parsed, err := ParseObjects(file.Path, file.Content)
		if err != nil {
			return nil, err
		}
		objects = append(objects, parsed...)
	}
	return objects, nil
}

func newObject(path string, document any) (Object, bool) {
	body, ok := tree.Plain(document).(map[string]any)
	metadata, _ := body["metadata"].(map[string]any)
	o := Object{Path: path, Body: body}
	o.APIVersion, _ = body["apiVersion"].(string)
	o.Kind, _ = body["kind"].(string)
	o.Namespace, _ = metadata["namespace"].(string)
	o.Name, _ = metadata["name"].(string)
	return o, ok
}

// apiGroup returns the group of an apiVersion, which is "" for Kubernetes's core group.
func apiGroup(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found {
		return group
	}
	return ""
}

// String returns the kind and name, as in "Queue payments/orders".
func (o ObjectRef) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

// isInCluster reports whether this is an object that a cluster holds, as opposed to other YAML or a kustomization file.
func (o ObjectRef) isInCluster() bool {
	return o.APIVersion != "" && o.Kind != "" && o.Name != "" && apiGroup(o.APIVersion) != "kustomize.config.k8s.io"
}

// Is reports whether two references name one object, in whichever version of its API.
func (o ObjectRef) Is(other ObjectRef) bool {
	return apiGroup(o.APIVersion) == apiGroup(other.APIVersion) && o.Kind == other.Kind &&
		o.Namespace == other.Namespace && o.Name == other.Name
}

// Ref returns the reference that names the object.
func (o Object) Ref() ObjectRef { return ObjectRef{o.APIVersion, o.Kind, o.Namespace, o.Name} }

// IsSecret reports whether the object is a Kubernetes Secret. The portal never reads those.
func (o ObjectRef) IsSecret() bool { return apiGroup(o.APIVersion) == "" && o.Kind == "Secret" }
