package proposal

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"countersign/catalog"
)

// lifecycle says how the resource relates to what exists, and finds the manifest that an import adopts.
func (b *builder) lifecycle() (catalog.Lifecycle, error) {
	switch previous := b.previous(); b.Action {
	case Update:
		handsOverData := b.transfers() && len(heldData(previous)) > 0 && len(previous.Objects) > 0 && b.Template.Importable
		return catalog.Lifecycle{Imported: previous.Imported || handsOverData, Observe: previous.Observed && !b.Terms.Manage}, nil
	case Import:
		adopting := catalog.Lifecycle{Imported: b.Template.Importable, Observe: b.Template.CanObserve && !b.Terms.Manage}
		if err := b.findManifest(adopting); err != nil || b.adopted != nil {
			return catalog.Lifecycle{}, err
		}
		if !b.Template.Importable {
			return adopting, invalid("name", "No manifest in the repository has that name, and this template cannot adopt a resource from the cloud.")
		}
		message := "It takes over a resource that exists in the cloud, and changes it to match the manifest."
		if adopting.Observe {
			message = "It adopts a resource that exists in the cloud, and only observes it for now."
		}
		b.warn("import", message, "Check that the resource belongs to team "+b.Team.Name+".")
		return adopting, nil
	}
	return catalog.Lifecycle{}, nil
}

func (b *builder) findManifest(adopting catalog.Lifecycle) error {
	_, rendered, err := b.renderAnswers(b.Inputs, catalog.Lifecycle{})
	if err != nil && adopting.Imported {
		_, rendered, err = b.renderAnswers(b.Inputs, adopting)
	}
	if err != nil {
		return err
	}
	claims := claimsOf(rendered.Files)
	found, err := b.Inventory.Manifests(claims)
	if err != nil || len(found) == 0 {
		return err
	}
	manifest := found[0]
	if i := slices.IndexFunc(found, func(m Manifest) bool { return m.Path != manifest.Path || m.Repository != b.Repository }); i >= 0 || len(rendered.Files) != 1 {
		other := found[max(i, 0)]
		return taken("%s is in %s of the repository %s. Only a resource that is all in one file of %s can be imported: move it in git first.",
			other.Label, other.Path, other.Repository, b.Repository)
	}
	content, _, err := b.Tree.ReadFile(manifest.Path)
	if err != nil {
		return err
	}
	b.adopted = &catalog.File{Path: manifest.Path, Content: content}
	if err := b.own(*b.adopted); err != nil {
		return err
	}
	b.warn("import", "It takes over "+manifest.Path+", which was written by hand. The diff shows what would differ from it.",
		"Check that it belongs to team "+b.Team.Name+", and that nothing it needs is lost.")
	return b.checkAdoptable(rendered.Objects)
}

// checkAdoptable refuses a file whose objects would not all live on, as their controller would delete
// them. It also keeps a team from reading or taking another's manifest.
func (b *builder) checkAdoptable(kept []catalog.Object) error {
	inTeamsFolder := slices.Contains(strings.Split(b.adopted.Path, "/"), b.Team.Name)
	strays := len(b.before) == 0 || slices.ContainsFunc(b.before, func(old catalog.Object) bool {
		return !slices.ContainsFunc(kept, func(o catalog.Object) bool {
			samePlace := old.Namespace == o.Namespace && o.Namespace != "" || old.Namespace == "" && inTeamsFolder
			return o.Name != "" && old.Name == o.Name && old.Kind == o.Kind && path.Dir(old.APIVersion) == path.Dir(o.APIVersion) && samePlace
		})
	})
	if strays {
		return taken("%s uses that name, but cannot be imported with these answers: each object in it must keep its kind and name, and be in the namespace %s. "+
			"Change the answers, or split the file in git first.", b.adopted.Path, b.Team.Namespace)
	}
	return nil
}

// adoptedPath is where the resource's manifest was before the portal had it, or "".
func (b *builder) adoptedPath() string {
	switch {
	case b.adopted != nil:
		return b.adopted.Path
	case b.Action == Update && !b.transfers():
		return b.Previous.Adopted
	}
	return ""
}

// keepInPlace leaves an adopted manifest where it is. In another folder a different
// reconciler might get it, and the first would prune the live object.
func (b *builder) keepInPlace(rendered *catalog.Rendered) (err error) {
	place := b.adoptedPath()
	if place == "" || indexOfFile(rendered.Files, place) >= 0 {
		return nil
	}
	if len(rendered.Files) != 1 {
		return invalid("", "These answers no longer fit in the imported file %s. Ask the platform team to move it.", place)
	}
	rendered.Files[0].Path = place
	for i := range rendered.Objects {
		rendered.Objects[i].Path = place
	}
	for _, variant := range rendered.Variants {
		for i := range variant.Files {
			variant.Files[i].Path = place
		}
	}
	rendered.Entries, err = b.listings(place)
	return err
}

// listings finds the kustomizations above a file that name it, so that deleting it leaves them whole.
func (b *builder) listings(file string) (entries []catalog.Entry, err error) {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		for _, name := range []string{"kustomization.yaml", "kustomization.yml"} {
			index := path.Join(dir, name)
			content, _, err := b.Tree.ReadFile(index)
			objects, unreadable := catalog.ParseObjects(index, content)
			if err := cmp.Or(err, unreadable); err != nil {
				return nil, invalid("", "The repository cannot take this change: %v. Ask the platform team to correct it.", err)
			}
			for _, object := range objects {
				resources, _ := object.Body["resources"].([]any)
				for _, resource := range resources {
					if listed, _ := resource.(string); path.Join(dir, listed) == file {
						entries = append(entries, catalog.Entry{Path: index, Key: []string{"resources"}, Op: catalog.EntryAdd, Value: listed})
					}
				}
			}
		}
	}
	return entries, nil
}

func claimsOf(files []catalog.File) (claims []catalog.Claim) {
	for _, file := range files {
		claims = append(claims, catalog.Claims(file.Path, file.Content)...)
	}
	return claims
}

func clashesWith(claim catalog.Claim) func(catalog.Claim) bool {
	return func(existing catalog.Claim) bool { return existing.Key == claim.Key || existing.Key == claim.Unscoped }
}
