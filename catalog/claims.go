package catalog

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"countersign/catalog/internal/cloudnames"
)

// Claim is a name that a manifest uses. Its key holds no cluster, account or
// region, since a file seldom says which it is for: the same manifest in two
// environments makes the same claims, and the caller tells them apart.
type Claim struct {
	Key, Label string
	// Unscoped is the key that the claim would have without its namespace, DNS zone or
	// Cloud SQL instance, or "" if it has none. Whatever is written that way could land
	// in any, so a new claim clashes with an existing one whose Key is its Key or its Unscoped.
	Unscoped string
	// Global says that the name is unique in the whole cloud, as a bucket's is.
	Global bool
}

// MayClaim reports whether Claims reads files of this name.
func MayClaim(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".tf", ".tofu"}, strings.ToLower(path.Ext(file)))
}

// Claims lists the Kubernetes and cloud names in a file, whoever wrote it. One
// thing has one key under every controller. A name that is computed is left
// out, and a Helm template or a broken file gives what can be read.
func Claims(file, content string) (claims []Claim) {
	var names []cloudnames.Name
	switch extension := strings.ToLower(path.Ext(file)); {
	case extension == ".tf" || extension == ".tofu":
		names = cloudnames.InTerraform(content)
	case MayClaim(file):
		names = cloudnames.InManifests(content)
	}
	seen := map[string]bool{}
	for _, n := range names {
		name := n.Name
		if n.Thing.IgnoreCase {
			name = cases.Fold().String(name)
		}
		claim := Claim{Key: identityKey(n.Thing.Kind, n.Scope, name), Label: n.Thing.Title + " " + strings.TrimPrefix(n.Scope+"/"+n.Name, "/"), Global: n.Thing.Global}
		if n.Scope != "" {
			claim.Unscoped = identityKey(n.Thing.Kind, "", name)
		}
		if !seen[claim.Key] {
			seen[claim.Key], claims = true, append(claims, claim)
		}
	}
	return claims
}
