package catalog

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"countersign/catalog/internal/cloudnames"
	"countersign/catalog/internal/tree"
)

// Claim is a name that a manifest takes, in Kubernetes or in the cloud, such as the SQS queue "orders". Two manifests
// with the same claim would manage the same thing. Claims are read from the text of any manifest, whoever wrote it,
// whereas an Identity is a name that a template declares.
//
// The key holds no cluster, account or region, because a file seldom says which one it is for. The same manifest in two
// environments therefore has the same claims, and the caller must tell them apart.
//
// Claims are stored as JSON under their field names, so the fields cannot be renamed.
type Claim struct {
	Key, Label string
	// Unscoped is the key without its namespace, DNS zone or Cloud SQL instance, or "" if it has none of those. A manifest
	// that leaves out its namespace could land in any namespace, so a new claim also clashes with an existing claim whose
	// Key is its Unscoped.
	Unscoped string
	// Global says that the name is unique in the whole cloud, as a bucket's is.
	Global bool
	// Grant says that the claim is a permission, such as an IAM binding. On is the key of what it gives access to, if that
	// is known.
	Grant bool   `json:",omitempty"`
	On    string `json:",omitempty"`
}

// CanHoldClaims reports whether Claims can read a file with this name.
func CanHoldClaims(file string) bool {
	return IsTerragruntUnit(file) ||
		slices.Contains([]string{".yaml", ".yml", ".json", ".tf", ".tofu"}, strings.ToLower(path.Ext(file)))
}

// IsTerragruntUnit reports whether a file is a terragrunt.hcl.
func IsTerragruntUnit(file string) bool { return path.Base(file) == "terragrunt.hcl" }

// Claims lists the Kubernetes and cloud names that a file takes. A thing has the same key whichever controller manages
// it. Names that are computed are left out. For a Helm template or a broken file, it returns what it can read.
func Claims(file, content string) []Claim { return ClaimsOf([]File{{Path: file, Content: content}}) }

// ClaimsOf lists the names that some files take. A terragrunt.hcl may have its name in one of the others.
func ClaimsOf(files []File) (claims []Claim) {
	read := func(name string) (string, bool) {
		i := slices.IndexFunc(files, func(f File) bool { return f.Path == name })
		if i < 0 {
			return "", false
		}
		return files[i].Content, true
	}
	for _, file := range files {
		claims = append(claims, ReadClaims(file, read).Claims...)
	}
	return claims
}

// FileClaims is what ReadClaims finds in a file.
type FileClaims struct {
	Claims []Claim
	// Whole is false if an object was skipped because it is too large.
	Whole bool
	// Direct says that the file names at least one thing itself, and not through a module's variable.
	Direct bool
}

// ReadClaims is like Claims. It calls read for each file that a terragrunt.hcl includes or looks for.
func ReadClaims(file File, read func(path string) (content string, exists bool)) FileClaims {
	var names []cloudnames.Name
	found := FileClaims{Whole: true}
	switch extension := strings.ToLower(path.Ext(file.Path)); {
	case IsTerragruntUnit(file.Path):
		names, found.Whole = cloudnames.InTerragrunt(file.Path, file.Content, read)
	case extension == ".tf" || extension == ".tofu":
		names, found.Whole = cloudnames.InTerraform(file.Content)
	case CanHoldClaims(file.Path):
		names, found.Whole = cloudnames.InManifests(file.Content)
	}
	found.Direct = slices.ContainsFunc(names, func(n cloudnames.Name) bool { return !n.ViaModule })
	found.Claims = distinctClaims(names)
	return found
}

// Claims gives what ClaimsOf would find in the rendered files, without parsing their YAML again.
func (r *Rendered) Claims() (claims []Claim) {
	if slices.ContainsFunc(r.Files, func(f File) bool { return !slices.Contains(yamlExtensions, path.Ext(f.Path)) }) {
		return ClaimsOf(r.Files)
	}
	for _, file := range r.Files {
		var names []cloudnames.Name
		for _, object := range r.Objects {
			if object.Path == file.Path {
				names = append(names, cloudnames.InObject(object.Body)...)
			}
		}
		claims = append(claims, distinctClaims(names)...)
	}
	return claims
}

func distinctClaims(names []cloudnames.Name) (claims []Claim) {
	seen := map[string]bool{}
	for _, n := range names {
		claim := claimOf(n)
		if !seen[claim.Key] {
			seen[claim.Key] = true
			claims = append(claims, claim)
		}
	}
	return claims
}

func claimOf(n cloudnames.Name) Claim {
	name := n.Name
	if n.Kind.IgnoreCase {
		name = cases.Fold().String(name)
	}
	claim := Claim{
		Key: identityKey(n.Kind.ID, n.Scope, name), Label: n.Kind.Title + " " + n.Name,
		Global: n.Kind.Global, Grant: n.Kind.Grant,
	}
	if n.Scope != "" {
		claim.Unscoped = identityKey(n.Kind.ID, "", name)
	}
	if n.Scope != "" && !claim.Grant {
		claim.Label = n.Kind.Title + " " + n.Scope + "/" + n.Name
	}
	if n.On != nil {
		claim.On = claimOf(*n.On).Key
	}
	return claim
}

// InCloud reports whether the claim is on a name in the cloud, as opposed to the name of a Kubernetes object.
func (c Claim) InCloud() bool { return !strings.HasPrefix(c.Key, "kubernetes/") }

// Clashes reports whether an existing claim is on the same thing.
func (c Claim) Clashes(existing Claim) bool {
	return existing.Key == c.Key || existing.Key == c.Unscoped
}

// Claims lists the Kubernetes and cloud names that one object takes.
func (o Object) Claims() []Claim { return Claims("object.yaml", tree.YAML(o.Body)) }

// Claims lists the names that the resource's manifests take. It works them out from the record's identities, and gives
// what the function Claims would find in the files.
func (r Record) Claims() (claims []Claim) {
	for _, identity := range r.Identities {
		// The keys are name/ENVIRONMENT/CLAIM_KEY and kubernetes/ENVIRONMENT/GROUP/KIND/NAMESPACE/NAME.
		parts := strings.Split(identity.Key, "/")
		switch {
		case parts[0] == "name" && len(parts) > 2:
			claims = append(claims, Claim{Key: strings.Join(parts[2:], "/"), Label: identity.Label, Global: parts[1] == "*"})
		case parts[0] == "kubernetes" && len(parts) == 6:
			kind := "kubernetes/" + parts[2] + "/" + parts[3]
			namespace, name := parts[4], parts[5]
			claim := Claim{Key: kind + "/" + namespace + "/" + name, Label: identity.Label}
			if namespace != "" {
				claim.Unscoped = kind + "//" + name
			}
			claims = append(claims, claim)
		}
	}
	return claims
}
