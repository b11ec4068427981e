package inventory

import (
	"context"
	"path"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/policy/iam"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// grant is access that a hand-written file gives. Target is an address, or the key of a claim.
type grant struct {
	target string
	// by is the object that gives it. It is empty if that is not one Kubernetes object.
	by catalog.Definition
}

// grantsIn lists what a hand-written file gives access to. It reads each YAML document by itself, because a resource
// may own some of them.
func grantsIn(ctx context.Context, file catalog.File, claims []catalog.Claim) (grants []grant) {
	isGrant := func(claim catalog.Claim) bool { return claim.On != "" }
	if !isManifest(file.Path) || !strings.Contains(file.Content, "arn:") && !slices.ContainsFunc(claims, isGrant) {
		return nil
	}
	parts := []string{file.Content}
	if extension := path.Ext(file.Path); extension == ".yaml" || extension == ".yml" {
		parts = catalog.SplitDocuments(file.Content)
	}
	for _, part := range parts {
		if len(parts) > 1 {
			claims = catalog.Claims(file.Path, part)
		}
		var by catalog.Definition
		if defined := catalog.Definitions(file, claims); len(defined) == 1 {
			by = defined[0]
		}
		for _, address := range grantedAddresses(ctx, file.Path, part) {
			grants = append(grants, grant{address, by})
		}
		for _, claim := range claims {
			if isGrant(claim) {
				grants = append(grants, grant{claim.On, by})
			}
		}
	}
	return grants
}

// grantedAddresses lists the addresses that the IAM policies in a hand-written file allow access to. It returns none
// for a file that cannot be parsed or analysed.
func grantedAddresses(ctx context.Context, path, content string) (addresses []string) {
	if !strings.Contains(content, "arn:") {
		return nil
	}
	objects, err := catalog.ObjectsOf(catalog.File{Path: path, Content: content})
	if err != nil {
		return nil
	}
	summary, _ := iam.Summarize(ctx, proposal.PolicyObjects(objects))
	for _, grant := range summary.Grants {
		// Access to the objects in a bucket, such as "bucket/*", also depends on the bucket.
		container, _, _ := strings.Cut(grant.Resource, "/")
		addresses = append(addresses, grant.Resource, container)
	}
	return sliceutil.SortedSet(addresses)
}

// ManifestsGranting lists the hand-written files that grant access to something that a change removes: something that
// the record before has, and the record after does not.
func ManifestsGranting(r store.Reader, before, after catalog.Record) ([]store.Manifest, error) {
	var keys []string
	for _, identity := range without(before.Identities, after.Identities) {
		if identity.Address != "" {
			keys = append(keys, grantKey(identity.Address))
		}
	}
	kept := after.Claims()
	for _, claim := range before.Claims() {
		if !slices.Contains(kept, claim) {
			keys = append(keys, grantKey(claim.Key))
		}
	}
	manifests, err := r.Manifests(keys)
	if err != nil {
		return nil, err
	}
	return withoutRecordedGrants(r, manifests)
}

// withoutRecordedGrants leaves out the objects that were imported from a shared file and have not been edited since.
// Their records say what they grant.
func withoutRecordedGrants(r store.Reader, manifests []store.Manifest) ([]store.Manifest, error) {
	holders, err := r.Holders(sliceutil.Map(manifests, func(m store.Manifest) string { return m.ObjectKey }))
	if err != nil {
		return nil, err
	}
	for _, holder := range holders {
		owner, err := r.Resource(holder.ResourceID)
		if err != nil {
			return nil, err
		}
		manifests = slices.DeleteFunc(manifests, func(m store.Manifest) bool {
			return m.ObjectKey == holder.Name && !owner.Edited
		})
	}
	return manifests, nil
}
