package iam

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// AWS's limits, in characters other than white space.
const (
	inlineLimit   = 10240 // all of one role's inline policies together
	managedLimit  = 6144
	trustLimit    = 2048
	queueLimit    = 8192
	resourceLimit = 20480
)

// contents is the IAM found in one side of a change.
type contents struct {
	documents    []Document
	identities   []Identity
	problems     []Problem
	keys         []string
	links        []link
	objects      map[string]bool
	hasIAMObject bool
}

func collect(objects []Object) *contents {
	c := &contents{documents: []Document{}, identities: []Identity{}, problems: []Problem{}, objects: map[string]bool{}}
	for _, object := range objects {
		c.add(object.Path, object.Body)
	}
	return c
}

// add reads the objects of ACK and of Crossplane's AWS provider.
func (c *contents) add(path string, body map[string]any) {
	for _, item := range list(body["items"]) {
		c.add(path, mapping(item))
	}
	kind := text(body["kind"])
	group, _, _ := strings.Cut(text(body["apiVersion"]), "/")
	service, controller, _ := strings.Cut(group, ".")
	spec := mapping(body["spec"])
	switch controller {
	case "services.k8s.aws":
	case "aws.upbound.io", "aws.m.upbound.io":
		spec = forProvider(spec)
	default:
		return
	}
	source := Source{Path: path, Object: kind + "/" + text(mapping(body["metadata"])["name"])}
	c.objects[source.Object] = true
	switch service {
	case "iam":
		metadata, first := mapping(body["metadata"]), len(c.documents)
		names := []string{text(spec["name"]), text(mapping(metadata["annotations"])["crossplane.io/external-name"]), text(metadata["name"])}
		c.addIAM(source, kind, spec)
		holders := c.addHolders(kind, names, spec)
		for i := range c.documents[first:] {
			c.documents[first+i].holders = holders
		}
	case "sqs":
		c.read(source, Resource, spec["policy"], queueLimit)
	case "s3", "sns", "kms", "secretsmanager":
		c.read(source, Resource, spec["policy"], resourceLimit)
	}
}

// forProvider merges in initProvider, whose values also reach AWS.
func forProvider(spec map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, mapping(spec["initProvider"]))
	maps.Copy(merged, mapping(spec["forProvider"]))
	return merged
}

func (c *contents) addIAM(source Source, kind string, spec map[string]any) {
	c.hasIAMObject = true
	c.read(source, Trust, spec["assumeRolePolicyDocument"], trustLimit)
	c.read(source, Trust, spec["assumeRolePolicy"], trustLimit)
	c.read(source, Managed, spec["policyDocument"], managedLimit)
	if kind == "Policy" {
		c.read(source, Managed, spec["policy"], managedLimit)
	} else {
		c.addInline(source, spec)
	}
	attached := attachedPolicies(spec)
	if kind == "Role" || kind == "User" || kind == "Group" || len(attached) > 0 {
		boundary := cmp.Or(strings.TrimSpace(text(spec["permissionsBoundary"])), referenced(spec["permissionsBoundaryRef"]))
		c.identities = append(c.identities, Identity{source.Path, source.Object, kind, boundary, attached})
	}
}

func (c *contents) addInline(source Source, spec map[string]any) {
	room := inlineLimit
	read := func(name string, value any) {
		source.Name = name
		c.read(source, Inline, value, room)
		room -= size(text(value))
	}
	read("", spec["policy"])
	named := mapping(spec["inlinePolicies"])
	for _, name := range slices.Sorted(maps.Keys(named)) {
		read(name, named[name])
	}
	for _, item := range list(spec["inlinePolicy"]) {
		read(text(mapping(item)["name"]), mapping(item)["policy"])
	}
}

func attachedPolicies(spec map[string]any) []string {
	attached := []string{}
	for _, arn := range slices.Concat(list(spec["policies"]), list(spec["managedPolicyArns"]), list(spec["policyArn"])) {
		attached = append(attached, text(arn))
	}
	for _, ref := range slices.Concat(list(spec["policyRefs"]), list(spec["policyArnRef"]), list(spec["policyArnSelector"])) {
		attached = append(attached, cmp.Or(referenced(ref), "chosen by labels"))
	}
	return attached
}

// referenced is the name in ACK's {from: {name}} or Crossplane's {name}.
func referenced(ref any) string {
	return cmp.Or(text(mapping(mapping(ref)["from"])["name"]), text(mapping(ref)["name"]))
}

// read adds the document in value, if there is one. room is the size that AWS would accept.
func (c *contents) read(source Source, use Type, value any, room int) {
	if value == nil {
		return
	}
	source.Type = use
	p := parser{source: source}
	switch document, isText := value.(string); {
	case !isText:
		p.problem(source.whole(), "Write the policy as a string of JSON.", "The policy is not text.")
	case size(document) > room:
		p.problem(source.whole(), "Remove statements, or split the permissions between resources.", "%s", tooLarge(use, size(document), room))
	default:
		c.documents = append(c.documents, p.document(document))
	}
	c.problems = append(c.problems, p.problems...)
}

func tooLarge(use Type, size, room int) string {
	if use == Inline {
		return fmt.Sprintf("The inline policies have %d characters together, and AWS allows %d.", inlineLimit-room+size, inlineLimit)
	}
	return fmt.Sprintf("The policy has %d characters, and AWS allows %d.", size, room)
}

func size(document string) int {
	n := 0
	for _, r := range document {
		if !unicode.IsSpace(r) {
			n++
		}
	}
	return n
}

func text(value any) string {
	s, _ := value.(string)
	return s
}

func mapping(value any) map[string]any {
	m, _ := value.(map[string]any)
	return m
}

// list reads one value as a list of one, as AWS does.
func list(value any) []any {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		return value
	default:
		return []any{value}
	}
}
