package catalog

import (
	"slices"
	"strings"
)

// DataEffect is what happens to stored data: it is kept or destroyed.
type DataEffect string

const (
	Kept      DataEffect = "kept"
	Destroyed DataEffect = "destroyed"
)

// DataOutcome says what happens to one thing that holds data, such as a bucket.
type DataOutcome struct {
	Label  string     `json:"label"`
	Effect DataEffect `json:"fate" enum:"kept,destroyed"`
}

// DataOutcomes says what happens to all of a resource's data.
type DataOutcomes []DataOutcome

// Labels returns the labels of the outcomes that have this effect.
func (outcomes DataOutcomes) Labels(effect DataEffect) (labels []string) {
	for _, outcome := range outcomes.Only(effect) {
		labels = append(labels, outcome.Label)
	}
	return labels
}

// Only returns the outcomes that have this effect.
func (outcomes DataOutcomes) Only(effect DataEffect) DataOutcomes {
	return slices.DeleteFunc(slices.Clone(outcomes), func(outcome DataOutcome) bool { return outcome.Effect != effect })
}

// String describes the outcomes in a sentence or two. It returns "" if there is no data.
func (outcomes DataOutcomes) String() string {
	kept := strings.Join(outcomes.Labels(Kept), ", ")
	destroyed := strings.Join(outcomes.Labels(Destroyed), ", ")
	switch {
	case len(outcomes) == 0:
		return ""
	case destroyed == "":
		return "Its data is kept: " + kept + "."
	case kept == "":
		return "Its data is destroyed: " + destroyed + "."
	}
	return "Some of its data is destroyed: " + destroyed + ". The rest is kept: " + kept + "."
}

// Data lists the resource's identities that hold data, whether or not that data can be kept.
func (r Record) Data() []Identity {
	data := slices.DeleteFunc(slices.Clone(r.Identities), func(i Identity) bool {
		return !i.HoldsData && !i.EphemeralData
	})
	if len(data) == 0 {
		return r.undeclaredData()
	}
	return data
}

// undeclaredData finds the ephemeral data of shipped templates that are older than the key ephemeral_data. Their old
// records do not declare that data, and neither do copies of those templates that companies have exported.
func (r Record) undeclaredData() (data []Identity) {
	if r.Template == "aws-ec2-instance" && !r.Imported && !r.Deleted {
		key := identityKey("aws-ec2-disk", r.Environment, r.Name)
		return []Identity{{Key: key, Label: "Disk of EC2 instance " + r.Name, EphemeralData: true}}
	}
	for _, identity := range r.Identities {
		if slices.Contains(undeclaredKinds[r.Template], identity.Kind()) {
			identity.EphemeralData = true
			data = append(data, identity)
		}
	}
	return data
}

// undeclaredKinds lists, for each of those templates, the kinds of identity that hold ephemeral data.
var undeclaredKinds = map[string][]string{
	"aws-autoscaling-group": {"aws-autoscaling-group"},
	"preview-environment":   {"aws-s3-bucket", "aws-sqs-queue", "postgres-database"},
}

// EffectOnDelete says what deleting the resource does to one of the identities from Data. destroy is whether the
// requester chose to destroy the data.
func (r Record) EffectOnDelete(data Identity, destroy bool) DataEffect {
	terraform := len(r.Projects) > 0
	switch {
	case r.Observed:
		return Kept
	case terraform && (r.Stage == Retire || r.Stage == RetireAndDestroy):
		// Terraform has already applied the choice of an earlier request.
		destroy = r.Stage == RetireAndDestroy
	case len(r.Files)+len(r.Entries) == 0:
		// A transfer has removed the files, so there is no file left in which to lift the protection.
		destroy = false
	}
	lastStage := Lifecycle{Destroy: destroy, Removing: true}.Stage()
	if (destroy || data.EphemeralData) && !r.LeavesResources(lastStage) {
		return Destroyed
	}
	return Kept
}

// DataOnDelete says what deleting the resource does to its data. destroy is whether the requester chose to destroy it.
func (r Record) DataOnDelete(destroy bool) (outcomes DataOutcomes) {
	for _, data := range r.Data() {
		outcomes = append(outcomes, DataOutcome{Label: data.Label, Effect: r.EffectOnDelete(data, destroy)})
	}
	return outcomes
}

// DataOnExpiry says what happens to the resource's data when its lifetime ends. It is empty if it has no lifetime.
func (r Record) DataOnExpiry() DataOutcomes {
	if r.Lifetime == nil {
		return nil
	}
	return r.DataOnDelete(r.Lifetime.OnExpiry == ExpiryDestroy)
}

// DataOnRemoval says what happens to the data if the files are removed as they are now, with no step to prepare them.
func (r Record) DataOnRemoval() DataOutcomes {
	return r.DataOnDelete(r.Stage == Found || r.Stage == Unprotect || r.Stage == RetireAndDestroy)
}

// DestroysProtected reports whether a delete with this choice destroys data that the manifests protect.
func (r Record) DestroysProtected(destroy bool) bool {
	return slices.ContainsFunc(r.Data(), func(data Identity) bool {
		return data.HoldsData && r.EffectOnDelete(data, destroy) == Destroyed
	})
}

// HasOnlyEphemeralData reports whether the resource holds data, none of which can be kept.
func (r Record) HasOnlyEphemeralData() bool {
	data := r.Data()
	return len(data) > 0 && !slices.ContainsFunc(data, func(i Identity) bool {
		return i.HoldsData || r.EffectOnDelete(i, false) == Kept
	})
}

// EffectiveLifetime returns the lifetime, with OnExpiry set to ExpiryDestroy if none of the data can be kept.
func (r Record) EffectiveLifetime() *Lifetime {
	if r.Lifetime == nil || !r.HasOnlyEphemeralData() {
		return r.Lifetime
	}
	lifetime := *r.Lifetime
	lifetime.OnExpiry = ExpiryDestroy
	return &lifetime
}

// LeavesResources reports whether a Terraform project still declares its resources in a stage of its removal. That is
// so when the stage changes nothing in the files beyond what Unprotect does.
func (r Record) LeavesResources(stage Stage) bool {
	return len(r.Projects) > 0 && !slices.ContainsFunc(r.Variants, func(v Variant) bool {
		return slices.Contains(v.Stages, stage) && !slices.Contains(v.Stages, Unprotect)
	})
}

// CanKeepData reports whether a resource of this template can, with suitable answers, have data that the requester may
// choose to keep.
func (t *Template) CanKeepData(lifecycle Lifecycle) bool {
	run := t.plan.lets.Run(map[string]any{"lifecycle": lifecycle.fields()})
	return slices.ContainsFunc(t.plan.dataIdentities, func(s step) bool {
		// A condition that reads the answers fails here, as there are none. It might hold, so it counts.
		holds, err := s.condition.Holds(run)
		return holds || err != nil
	})
}
