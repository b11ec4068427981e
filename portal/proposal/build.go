package proposal

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
)

type builder struct {
	Draft
	proposal *Proposal
	// rendered is empty for a delete.
	rendered catalog.Rendered
	step     gitwriter.Step
	before   []catalog.Object
}

func (b *builder) build() error {
	for _, stage := range []func() error{b.render, b.claimRecord, b.changeFiles, b.retainData, b.changeRecord, b.finish} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) render() error {
	if b.Action == Delete {
		b.proposal.Summary = fmt.Sprintf("Removes %s from %s.", b.Previous.Name, b.Environment.Name)
		return nil
	}
	inputs, problems := b.Template.Check(b.Inputs)
	if len(problems) == 0 && b.Action == Update {
		problems = b.Template.CheckImmutable(b.Previous.Inputs, inputs)
	}
	if len(problems) > 0 {
		return &InvalidError{Fields: problems}
	}
	scope := catalog.Scope{Inputs: inputs, Team: b.Team, Environment: b.Environment}
	rendered, err := b.Template.Render(scope)
	if err != nil {
		return invalid("", "The template cannot render these answers: %v", err)
	}
	if b.Action == Update && rendered.Name != b.Previous.Name {
		return invalid("name", "A resource keeps its name. Request a new one, then delete this one.")
	}
	record := catalog.NewRecord(b.Template, scope, rendered)
	b.rendered, b.proposal.Record, b.proposal.Summary = *rendered, &record, rendered.Summary
	return nil
}

// claimRecord lets a create take only a free name, or the team's own tombstone.
func (b *builder) claimRecord() error {
	if b.Action != Create {
		return nil
	}
	existing, err := ReadRecord(b.Tree, b.proposal.Record.Path())
	switch {
	case err != nil || existing == nil:
		return err
	case !existing.Deleted:
		return taken("That name is already in use in %s. Choose another.", b.Environment.Name)
	case existing.Team != b.Team.Name:
		return taken("That name is reserved in %s for data that another team kept. Choose another.", b.Environment.Name)
	}
	b.proposal.Previous = existing
	return nil
}

// previous is the record that the change replaces, empty if there is none.
func (b *builder) previous() catalog.Record {
	if b.proposal.Previous == nil {
		return catalog.Record{}
	}
	return *b.proposal.Previous
}

func (b *builder) read(path string) (*string, error) {
	content, exists, err := b.Tree.ReadFile(path)
	if err != nil || !exists {
		return nil, err
	}
	return &content, nil
}

func (b *builder) changeFiles() error {
	for _, owned := range b.previous().Files {
		old, err := b.read(owned.Path)
		if err != nil {
			return err
		}
		if old != nil {
			if err := b.inspect(owned, *old); err != nil {
				return err
			}
		}
		b.step.Files = append(b.step.Files, gitwriter.FileChange{Path: owned.Path, Old: old})
	}
	for _, file := range b.rendered.Files {
		if i := slices.IndexFunc(b.step.Files, func(c gitwriter.FileChange) bool { return c.Path == file.Path }); i >= 0 {
			b.step.Files[i].New = &file.Content
			continue
		}
		if old, err := b.read(file.Path); err != nil {
			return err
		} else if old != nil {
			return taken("The repository already has a file at %s. Choose another name.", file.Path)
		}
		b.step.Files = append(b.step.Files, gitwriter.FileChange{Path: file.Path, New: &file.Content})
	}
	b.step.Files = slices.DeleteFunc(b.step.Files, func(c gitwriter.FileChange) bool { return c.Old == nil && c.New == nil })
	b.step.Entries = entryEdits(b.previous().Entries, b.rendered.Entries)
	return nil
}

// inspect reads what an owned file holds now, which may not be what the portal wrote.
func (b *builder) inspect(owned catalog.RecordFile, content string) error {
	if catalog.HashContent(content) != owned.SHA256 {
		b.proposal.HandEdited = append(b.proposal.HandEdited, owned.Path)
		b.warn("hand-edit", owned.Path+" was edited outside Countersign, and this change discards that edit.",
			"Read the diff for what would be lost.")
	}
	if extension := path.Ext(owned.Path); extension != ".yaml" && extension != ".yml" {
		return nil
	}
	objects, err := catalog.ParseObjects(owned.Path, content)
	if err != nil {
		return invalid("", "Policy cannot read what is in the repository now: %v. Correct the file in git first.", err)
	}
	b.before = append(b.before, objects...)
	return nil
}

func (b *builder) warn(rule, message, fix string) {
	b.proposal.Warnings = append(b.proposal.Warnings, policy.Finding{Rule: rule, Message: message, Fix: fix})
}

// retainData keeps a name reserved for as long as data lives under it in the cloud.
func (b *builder) retainData() error {
	previous := b.previous()
	inUse := func(identity catalog.Identity) bool {
		return slices.ContainsFunc(b.rendered.Identities, func(i catalog.Identity) bool { return i.Key == identity.Key })
	}
	var retained []catalog.Identity
	for _, identity := range previous.Retained {
		if inUse(identity) {
			b.warn("data-exists", identity.Label+" was kept when its manifest was removed, and may still exist.",
				"If the controller reports that it exists, the platform team must adopt or remove it.")
		} else {
			retained = append(retained, identity)
		}
	}
	for _, identity := range previous.Identities {
		if !identity.HoldsData || inUse(identity) {
			continue
		}
		// The edit may have removed the very setting that keeps the data.
		if len(b.proposal.HandEdited) > 0 {
			return invalid("", "%s was edited outside Countersign, so removing %s might destroy its data. Restore the file with an update first.",
				strings.Join(b.proposal.HandEdited, ", "), identity.Label)
		}
		retained = append(retained, identity)
		b.warn("data-kept", identity.Label+" stays in the cloud with its data, and is no longer managed.",
			"Its name stays reserved for the team.")
	}
	if b.Action == Delete && len(retained) > 0 {
		b.proposal.Record = &catalog.Record{
			Format: catalog.RecordFormat, Name: previous.Name, Template: previous.Template, Version: previous.Version,
			Team: previous.Team, Environment: previous.Environment, Deleted: true,
		}
	}
	if b.proposal.Record != nil {
		b.proposal.Record.Retained = retained
	}
	return nil
}

func (b *builder) changeRecord() (err error) {
	change := gitwriter.FileChange{Path: b.proposal.Subject().Path()}
	if change.Old, err = b.read(change.Path); err != nil {
		return err
	}
	if b.proposal.Record != nil {
		content, err := b.proposal.Record.Marshal()
		if err != nil {
			return err
		}
		change.New = &content
	}
	b.step.Files = append(b.step.Files, change)
	return nil
}

func (b *builder) finish() (err error) {
	p := b.proposal
	p.Change = gitwriter.Change{Repository: b.Repository, Branch: b.Branch, Steps: []gitwriter.Step{b.step}}
	if err := p.Change.Validate(); err != nil {
		return invalid("", "This change cannot be made: %v.", err)
	}
	if p.Files, err = gitwriter.Apply(b.Tree, b.step); err != nil {
		return err
	}
	if len(p.Files) == 0 {
		return ErrUnchanged
	}
	slices.SortStableFunc(p.Files, func(a, b gitwriter.FileDiff) int { return readingOrder(a) - readingOrder(b) })
	subject := p.Subject()
	p.Input = policy.Input{
		Action: string(b.Action), Team: b.Team.Name, Environment: b.Environment.Name, Variables: b.Environment.Variables,
		Template: subject.Template, TemplateVersion: subject.Version, Name: subject.Name,
		Inputs: p.Inputs(), PreviousInputs: p.PreviousInputs(),
		Before: policyObjects(b.before), After: policyObjects(b.rendered.Objects),
	}
	return nil
}

// readingOrder puts the manifests first, then shared files, then the record.
func readingOrder(file gitwriter.FileDiff) int {
	switch {
	case catalog.IsRecordPath(file.Path):
		return 2
	case file.Shared:
		return 1
	}
	return 0
}

func policyObjects(objects []catalog.Object) []policy.Object {
	converted := make([]policy.Object, len(objects))
	for i, object := range objects {
		converted[i] = policy.Object{Path: object.Path, Body: object.Body}
	}
	return converted
}
