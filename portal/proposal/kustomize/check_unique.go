package kustomize

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/gitwriter"
)

// checkUnique looks for an existing object that gets the same name as a new one, but only after a kustomization has
// added a prefix, a suffix or a namespace. Kustomize refuses a build that has both. The inventory cannot catch this,
// because it knows the names only as they are written.
func (k *checker) checkUnique(diff gitwriter.FileDiff, routes []route) error {
	if diff.Shared || len(routes) == 0 || !k.after.survey.renames {
		return nil
	}
	for _, object := range without(objectsIn(diff.New), objectsIn(diff.Old)) {
		for _, file := range k.after.renamedFiles(object) {
			if !k.change.owns(file) && k.buildsAs(file, object, routes) {
				return problemf(file, "is already built as %s, and Kustomize refuses two objects of one name", object.Ref())
			}
		}
	}
	return nil
}

// renamedFiles lists the files that are built by any kustomization that could give their objects this object's name or
// namespace.
func (v *view) renamedFiles(object catalog.Object) (files []string) {
	renamers := slices.Clone(v.survey.namespaces[object.Namespace])
	for _, a := range v.survey.affixes {
		if strings.Contains(object.Name, a.prefix) && strings.Contains(object.Name, a.suffix) {
			renamers = append(renamers, a.file)
		}
	}
	for _, file := range renamers {
		if kust := v.kustomization(path.Dir(file)); kust != nil && kust.path == file {
			files = append(files, v.contents(kust)...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// buildsAs reports whether one of a file's objects ends up with an object's name, in the same build as one of the
// routes.
func (k *checker) buildsAs(file string, object catalog.Object, routes []route) bool {
	content, _ := k.after.read(file)
	if !mayHoldPartOf(content, object) {
		return false
	}
	candidates := slices.DeleteFunc(parseObjects(content), func(o catalog.Object) bool {
		return o.Kind != object.Kind || !strings.Contains(object.Name, o.Name)
	})
	if len(candidates) == 0 {
		return false
	}
	theirs, _ := k.after.routes(file) // A build that is already broken is not this change's fault.
	isSame := func(o catalog.Object) bool { return o.Ref().Is(object.Ref()) }
	return slices.ContainsFunc(theirs, func(r route) bool {
		return slices.ContainsFunc(routes, r.hasSameEnd) && slices.ContainsFunc(k.buildAlongRoute(r, candidates), isSame)
	})
}

var writtenName = regexp.MustCompile(`name["']?:\s*["']?([\w.:-]+)`)

// mayHoldPartOf is a quick test of whether a file could have an object of this kind whose name is part of this object's
// name. It saves parsing the other files.
func mayHoldPartOf(content string, object catalog.Object) bool {
	isPart := func(match []string) bool { return strings.Contains(object.Name, match[1]) }
	return strings.Contains(content, object.Kind) &&
		slices.ContainsFunc(writtenName.FindAllStringSubmatch(content, -1), isPart)
}

func (r route) hasSameEnd(other route) bool {
	a, b := r[len(r)-1], other[len(other)-1]
	return a.file == b.file && a.dir == b.dir && a.reconciler == b.reconciler
}
