package kustomize

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"countersign/gitwriter"
)

// Findings are what approvers should know about a change that can go ahead. Each is a sentence without its full stop.
type Findings struct {
	// Unread names transformers that could not be run, such as plugins and remote components.
	Unread []string
	// Altered says how the build already changes the resource's objects.
	Altered []string
}

// checker holds the state of one call of Check.
type checker struct {
	Findings
	ctx           context.Context
	change        Change
	toBuild       listings
	diffs         []gitwriter.FileDiff
	before, after *view
	// builds caches the results of Kustomize, by their input.
	builds map[string]buildResult
}

// Check confirms that after a step, every folder builds what it did before, apart from exactly the step's own objects.
// Otherwise the error is a *Problem. Diffs are the result of applying the step.
func (r Repository) Check(ctx context.Context, c Change, diffs []gitwriter.FileDiff) (Findings, error) {
	if !c.touchesManifests() {
		return Findings{}, nil
	}
	before, err := r.open()
	if err != nil {
		return Findings{}, err
	}
	k := checker{
		ctx: ctx, change: c, toBuild: c.toBuild(), diffs: diffs, before: before, after: before.after(diffs),
		builds: map[string]buildResult{},
	}
	checks := []func() error{k.checkKustomizations, k.checkNamespace, k.checkRemoved, k.checkBuilt, k.checkObjects}
	for _, check := range checks {
		err = check()
		if err != nil {
			break
		}
	}
	// If the context has ended or the clone could not be read, that is the real cause of any problem.
	return k.Findings, cmp.Or(ctx.Err(), k.before.err, k.after.err, err)
}

// checkKustomizations checks the kustomization files that the step edits or creates.
func (k *checker) checkKustomizations() error {
	for _, diff := range k.diffs {
		if !diff.Shared || !IsKustomization(diff.Path) {
			continue
		}
		kust := k.after.kustomization(path.Dir(diff.Path))
		if kust.err != nil {
			return kust.err
		}
		if kust.miscasedKey != "" {
			return problemf(kust.path, "must spell its key %s in lower case, or what it lists would drop out of the build",
				kust.miscasedKey)
		}
		if diff.Old == nil {
			if err := k.checkNewKustomization(kust); err != nil {
				return err
			}
		}
		if err := k.checkNewItems(kust); err != nil {
			return err
		}
	}
	return nil
}

// checkNewKustomization refuses a new kustomization file that would break Argo CD, or that would leave out manifests
// which are applied today.
func (k *checker) checkNewKustomization(kust *kustomization) error {
	if r := k.before.plainReconciler(kust.path); r != nil {
		return problemf(r.file, "has Argo CD apply plain manifests, and it would fail on the new %s", kust.path)
	}
	for file := range k.before.manifests(kust.dir) {
		if !k.change.owns(file) {
			return problemf(file, "could drop out of the build, because the new %s does not list it", kust.path)
		}
	}
	return nil
}

// checkNewItems refuses to list a folder for the resource's sake if that would also apply something else in it.
func (k *checker) checkNewItems(kust *kustomization) error {
	for _, target := range k.toBuild.targets {
		for dir := range foldersAbove(target) {
			folder := k.before.kustomization(dir)
			if folder == nil || !kust.lists(dir) || k.before.kustomization(kust.dir).lists(dir) {
				continue
			}
			others := slices.DeleteFunc(k.before.contents(folder), k.change.owns)
			if len(others) > 0 && len(k.before.parents(dir)) == 0 {
				return problemf(kust.path, "does not list the folder %s, and listing it would also apply %s", dir, others[0])
			}
		}
	}
	return nil
}

// checkNamespace refuses to add a Namespace whose file is taken, or that the repository already defines.
func (k *checker) checkNamespace() error {
	file, name := AddedNamespace(k.change.Entries)
	if name == "" {
		return nil
	}
	k.toBuild.targets = append(k.toBuild.targets, file)
	i := slices.IndexFunc(k.diffs, func(diff gitwriter.FileDiff) bool { return diff.Path == file })
	if i < 0 {
		return nil
	}
	if k.diffs[i].Old != nil {
		return problemf(file, "holds something other than the Namespace %s", name)
	}
	if other := k.before.definesNamespace(name, file); other != "" {
		return problemf(other, "already provides the namespace %s, which this change defines too", name)
	}
	return nil
}

// checkRemoved confirms that nothing still lists a removed file, and that no applied folder disappears.
func (k *checker) checkRemoved() error {
	for _, name := range k.change.removed() {
		if listers := k.after.listers(name); len(listers) > 0 {
			return problemf(listers[0].path, "would still list %s, which this change removes", name)
		}
		for dir := range foldersAbove(name) {
			kust := k.after.kustomization(dir)
			if kust == nil || kust.err == nil {
				continue
			}
			// This kustomization cannot be parsed. That matters only if it might list the removed file.
			content, _ := k.after.read(kust.path)
			if dir == path.Dir(name) || strings.Contains(content, path.Base(name)) {
				return kust.err
			}
		}
	}
	if dirs := emptiedFolders(k.change, k.before, k.after); len(dirs) > 0 {
		return problemf(dirs[0], "would be left empty and vanish from git, so that nothing would remove its objects")
	}
	return nil
}

// checkBuilt confirms that each target is built, and that no build includes it twice.
func (k *checker) checkBuilt() error {
	if k.change.Leaving {
		return nil
	}
	for _, target := range k.toBuild.targets {
		if err := k.checkFolders(target); err != nil {
			return err
		}
		routes, err := k.after.routes(target)
		if err != nil {
			return err
		}
		if err := k.checkReached(target, routes); err != nil {
			return err
		}
		if err := checkBuiltOnce(target, routes); err != nil {
			return err
		}
	}
	return nil
}

// checkFolders looks for an existing problem that stops the folders above a target from building.
func (k *checker) checkFolders(target string) error {
	for dir := range foldersAbove(target) {
		if isBelow(k.toBuild.root, dir) {
			break
		}
		kust := k.after.kustomization(dir)
		if kust != nil && kust.err != nil {
			return kust.err
		}
		if listers := k.after.listers(dir); kust == nil && len(listers) > 0 {
			return problemf(listers[0].path, "lists the folder %s, which has no kustomization.yaml", dir)
		}
	}
	return nil
}

// checkReached confirms that at least one of a target's routes goes all the way, and does not end at a folder that its
// parent leaves out.
func (k *checker) checkReached(target string, routes []route) error {
	if len(routes) == 0 {
		return k.whyLeftOut(target)
	}
	var first error
	for _, r := range routes {
		top := r[len(r)-1]
		if top.reconciler != nil || !isBelow(target, top.dir) {
			return nil
		}
		err := k.whyLeftOut(top.dir)
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// whyLeftOut is for a file or folder that nothing is known to build. It returns a problem if some file ought to list
// it, and otherwise nil.
func (k *checker) whyLeftOut(name string) error {
	if kust := k.after.nearestKustomization(name, k.toBuild.root); kust != nil {
		return problemf(kust.path, "does not list %s, so it would not be applied", name)
	}
	for dir := range foldersAbove(name) {
		if isBelow(k.toBuild.root, dir) {
			break
		}
		for _, r := range k.after.reconcilersOf(dir) {
			if !r.isPattern() {
				return problemf(r.file, "has Argo CD apply only the files at the top of %s, so %s would not be applied", dir, name)
			}
		}
	}
	return nil
}

// checkBuiltOnce refuses two routes that end at the same place, because that build would have the target twice.
func checkBuiltOnce(target string, routes []route) error {
	tops := map[parent]route{}
	for _, r := range routes {
		top := r[len(r)-1]
		top.through = inclusion{}
		earlier, found := tops[top]
		if !found {
			tops[top] = r
			continue
		}
		// Walk down from the top. The file to correct is the one where the two routes split.
		up := 1
		for up < min(len(r), len(earlier)) && r[len(r)-up] == earlier[len(earlier)-up] {
			up++
		}
		return problemf(r[len(r)-up].file, "would build %s twice, which Kustomize refuses", target)
	}
	return nil
}
