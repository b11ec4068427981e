package inventory

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy/access"
	"countersign/policy/iam"
	"countersign/policy/manifest"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

var (
	// A YAML or JSON document that has none of accessHints gives no access, and is not parsed. That keeps a rebuild quick.
	accessHints = slices.Concat(iamHints, []string{
		"Allow", "ctions", "iam", "IAM", "sql.", "Role", "Grant", "Permission", "SecurityGroup", "ACL", "AccessControl",
		"AccessEntry", "Association", "ssoadmin", "infra.contrib.fluxcd.io",
	})
	// A file that cannot be parsed, such as a Helm template, counts as unreadable IAM if it has one of iamHints.
	iamHints = []string{
		"Effect", "iam.services", "iam.aws", "iam.cnrm", "_iam_", ":aws:policy/", "kind: Grant", `_grant"`, `_grant_role"`,
	}
)

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// bindingRows lists the access that a file gives. Unreadable is the error that reading the file gave, if any.
func bindingRows(ctx context.Context, repository string, file catalog.File, unreadable error) (rows []store.Binding) {
	if !isManifest(file.Path) {
		return nil
	}
	add := func(row store.Binding, bindings ...access.Binding) {
		row.Repository, row.File, row.Path = repository, exactFileKey(repository, file.Path), storable(file.Path)
		for _, binding := range bindings {
			row.Target, row.Content = targetKey(repository, file.Path, binding.Target), store.Encode(binding)
			row.ModuleFile = ""
			if binding.Target.Type == iam.ModuleType {
				row.ModuleFile = FileKey(repository, file.Path)
			}
			rows = append(rows, row)
		}
	}
	if errors.Is(unreadable, gitwriter.ErrTooBig) {
		add(store.Binding{}, access.UnreadableBinding("a file that is too large to read", ""))
		return rows
	}
	if slices.Contains([]string{".tf", ".tofu", ".hcl"}, path.Ext(file.Path)) {
		objects, err := catalog.ParseObjects(file.Path, file.Content)
		add(store.Binding{}, bindingsOf(ctx, file.Content, objects, err)...)
		return rows
	}
	// Each document is read by itself, because a resource may own only some of them. JSON is YAML too.
	for _, text := range catalog.SplitDocuments(file.Content) {
		if !containsAny(text, accessHints) {
			continue
		}
		document, err := catalog.ParseDocument(text)
		objects := document.Objects(file.Path)
		if bindings := bindingsOf(ctx, text, objects, err); len(bindings) > 0 {
			key := ObjectKey(repository, file.Path, document.Key())
			add(store.Binding{ObjectKey: key, Namespace: namespaceOf(objects)}, bindings...)
		}
	}
	return rows
}

// bindingsOf lists the access that a text gives, given the result of parsing it.
func bindingsOf(ctx context.Context, text string, objects []catalog.Object, parseErr error) []access.Binding {
	bindings := iam.Bindings(ctx, proposal.PolicyObjects(objects))
	if parseErr != nil && containsAny(text, iamHints) {
		bindings = append(bindings, access.UnreadableBinding("IAM in a file that cannot be parsed", ""))
	}
	return bindings
}

func namespaceOf(objects []catalog.Object) string {
	if len(objects) == 0 {
		return ""
	}
	return storable(manifest.Text(manifest.Mapping(objects[0].Body["metadata"])["namespace"]))
}

// arnKeyPrefix starts the keys of ARNs. Unlike the others they are not hashed, because they are looked up by prefix.
const arnKeyPrefix = "arn "

// targetKey returns the key under which a file's binding is stored. It only narrows a search.
func targetKey(repository, file string, target access.Target) string {
	switch target.Kind {
	case access.ARN:
		return arnKeyPrefix + fixedPrefix(iam.ReachKey(target.Name))
	case access.Itself:
		return hashKey("itself", repository, file)
	case access.Block:
		return hashKey("block", repository, path.Dir(file))
	case access.All:
		if target.Type == iam.ModuleType {
			target.Type = ""
		}
		return hashKey("all", string(target.System), target.Type)
	case access.Members, access.Definition:
		return hashKey(string(target.Kind), target.Name)
	}
	return hashKey(string(target.Kind), string(target.System), target.Type, target.Name)
}
