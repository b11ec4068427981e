package proposal

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"countersign/catalog"
	"countersign/policy"
)

// AcceptLossesField is the field of the errors that go away if the requester accepts what a rewrite loses.
const AcceptLossesField = "accept_losses"

// RuleSettingsLost is the rule of the warning that lists what a rewrite loses.
const RuleSettingsLost = "settings-lost"

// HandWritten describes the hand-written manifest that a change records or rewrites.
type HandWritten struct {
	Path string `json:"path"`
	// Content is the file that the change records as it is. It is empty if the change rewrites the file.
	Content string `json:"content,omitempty"`
	// Rewritten is true if the template's output replaces the file for the first time, so that Unexpressed is lost.
	Rewritten bool `json:"rewritten,omitempty"`
	// Unexpressed are the file's settings that the template cannot express.
	Unexpressed []catalog.Setting `json:"unexpressed,omitempty"`
}

// Losses returns the values that the change removes from a hand-written manifest, or replaces in it.
func (h *HandWritten) Losses() []catalog.Setting {
	if h == nil || !h.Rewritten {
		return nil
	}
	return h.Unexpressed
}

// TouchesHandWritten reports whether the change discards or takes over something that was written in git by hand.
func (p *Proposal) TouchesHandWritten() bool {
	return len(p.HandEdits) > 0 || p.RecordEdited || p.HandWritten != nil
}

// UnacceptedLosses returns an error if the change loses values that the requester has not agreed to lose. Build does
// not refuse such a change itself, so that a preview can show what there is to accept.
func (p *Proposal) UnacceptedLosses() []catalog.FieldError {
	losses := p.HandWritten.Losses()
	if len(losses) == 0 || p.Terms.AcceptLosses {
		return nil
	}
	message := fmt.Sprintf("This rewrites %s from the template, which cannot express %s. Accept losing these, "+
		"or make the change in git instead.", p.HandWritten.Path, settingPaths(losses))
	return []catalog.FieldError{{Field: AcceptLossesField, Message: message}}
}

func settingPaths(settings []catalog.Setting) string {
	const shown = 20
	var paths []string
	for _, setting := range settings[:min(len(settings), shown)] {
		paths = append(paths, setting.Path)
	}
	list := strings.Join(paths, ", ")
	if len(settings) > shown {
		list += fmt.Sprintf(" and %d more", len(settings)-shown)
	}
	return list
}

// handWrittenManifest is a hand-written file, with the settings that would make the template produce it.
type handWrittenManifest struct {
	catalog.File
	objects []catalog.Object
	*catalog.ManifestMatch
}

// readManifest is matchManifest for content that must all be the resource's.
func (b *builder) readManifest(file catalog.File, answers catalog.Answers) (*handWrittenManifest, error) {
	m, err := b.matchManifest(file, answers, func(catalog.Reference) bool { return true })
	if err == nil && len(m.ExtraObjects) > 0 {
		return nil, holdsOthers(m)
	}
	return m, err
}

func holdsOthers(m *handWrittenManifest) error {
	return nameTaken("%s also holds a %s that is not part of this resource. Move that to a file of its own in git first.",
		m.Path, m.ExtraObjects[0].Kind)
}

// matchManifest works out a hand-written file's settings. The answers that are passed in are only compared with them.
// The settings refer only to resources for which mayRefer is true.
func (b *builder) matchManifest(
	file catalog.File, answers catalog.Answers, mayRefer func(catalog.Reference) bool,
) (*handWrittenManifest, error) {
	objects, err := catalog.ObjectsOf(file)
	if err != nil {
		return nil, invalid("", "The manifest cannot be read: %v. Correct the file in git first.", err)
	}
	var lookupErr error
	lookup := func(reference catalog.Reference) (catalog.Resource, bool, error) {
		if !mayRefer(reference) {
			return catalog.Resource{}, false, nil
		}
		resource, problem, err := b.findResource(reference)
		lookupErr = errors.Join(lookupErr, err)
		return resource, problem == "" && err == nil, err
	}
	scope := catalog.Scope{Team: b.Team, Environment: b.Environment, Inputs: answers}
	match, err := b.Template.ReadManifest(scope, []catalog.File{file}, lookup)
	switch {
	case lookupErr != nil:
		return nil, lookupErr
	case err != nil:
		return nil, nameTaken("%s uses that name, but is no %s that Countersign can read: %v.", file.Path,
			b.Template.Title, err)
	}
	return &handWrittenManifest{file, objects, match}, nil
}

// decideOnHandWritten decides what an update does to an imported manifest that is still as it was written by hand. It
// leaves the file alone unless the settings change, the resource is transferred, or the requester asks for a rewrite.
func (b *builder) decideOnHandWritten() error {
	previous := b.previous()
	if b.Action != Update || !previous.HandWritten {
		if b.Terms.AcceptLosses {
			return invalid(AcceptLossesField, "Only the first edit of an imported manifest can lose settings. Leave this out.")
		}
		return nil
	}
	file, exists := b.handWrittenFile()
	if !exists {
		return nil
	}
	oldSettings, err := b.Template.Upgrade(previous.Version, previous.Inputs)
	if err != nil {
		return invalid("", "The resource cannot be edited: %v.", err)
	}
	if b.isTransfer() || b.Terms.AcceptLosses || b.Terms.Manage || !b.sameSettings(oldSettings) {
		return b.startRewrite(file, oldSettings)
	}
	// An update that changes neither settings nor terms asks for an upgrade, or for the record to follow a hand edit.
	changesTerms := b.Terms.TTL != "" || b.Terms.OnExpiry != "" || len(b.Terms.Exceptions) > 0
	onlyRefreshes := !changesTerms && b.service() == previous.Service && len(b.currentFiles) > 0
	switch {
	case onlyRefreshes && len(b.proposal.HandEdits) > 0:
		b.toRecord, err = b.readManifest(file, oldSettings)
		return err
	case onlyRefreshes && previous.Version != b.Template.Version:
		return invalid(AcceptLossesField, "%s is still as it was written by hand, and an upgrade would rewrite it. "+
			"Its team can edit it, and accept what would be lost.", file.Path)
	}
	b.keepRecord(file)
	return nil
}

// handWrittenFile returns the manifest as it is now or, if someone has removed it, as it was imported.
func (b *builder) handWrittenFile() (catalog.File, bool) {
	if len(b.currentFiles) > 0 {
		return b.currentFiles[0], true
	}
	for _, file := range b.previous().Files {
		if content, found := b.Inventory.Written(file); found {
			return catalog.File{Path: file.Path, Content: content}, true
		}
	}
	return catalog.File{}, false
}

// sameSettings reports whether the update leaves the settings as they were. A default does not count as a change,
// because a form sends one for each setting that the manifest lacks.
func (b *builder) sameSettings(oldSettings catalog.Answers) bool {
	lifecycle := catalog.Lifecycle{Imported: b.Previous.Imported}
	before, missing := b.checkSettings(oldSettings, lifecycle)
	after, problems := b.checkSettings(b.Inputs, lifecycle)
	return reflect.DeepEqual(before, after) && slices.Equal(missing, problems)
}

// keepRecord carries the old record over, for a change to only its lifetime, its exceptions or its service.
func (b *builder) keepRecord(file catalog.File) {
	record := b.previous()
	record.Lifetime, record.Exceptions = nil, nil
	b.proposal.Record = &record
	b.proposal.Summary = "Leaves " + file.Path + " as it was written by hand."
	if len(b.currentFiles) == 0 {
		b.proposal.Summary = "Puts " + file.Path + " back as it was imported."
	}
	objects, _ := catalog.ObjectsOf(file) // It has been parsed before, when it was imported or just now.
	b.rendered = catalog.Rendered{
		Files: []catalog.File{file}, Objects: objects, Entries: record.Entries, Identities: record.Identities,
		Watch: record.Objects,
	}
	b.claims = b.claimsOf(b.rendered.Files)
	b.leaveFilesAlone()
}

// leaveFilesAlone marks a change that writes no new manifest, and therefore discards no hand edit.
func (b *builder) leaveFilesAlone() {
	b.recordOnly = len(b.currentFiles) > 0
	b.proposal.HandEdits = nil
	b.proposal.Warnings = slices.DeleteFunc(b.proposal.Warnings, func(w policy.Finding) bool {
		return w.Rule == ruleHandEdit
	})
}

// recordManifest makes the record for a hand-written file, and leaves the file as it is.
func (b *builder) recordManifest() error {
	m := b.toRecord
	cannotImport := func(err error) error { return invalid("name", "%s cannot be imported: %v.", m.Path, err) }
	scope, rendered, err := m.AsRendered(m.File)
	if err != nil {
		return cannotImport(err)
	}
	content, err := contentInStages(m)
	if err != nil {
		return cannotImport(err)
	}
	if b.shares(m.Path) {
		for stage, text := range content {
			content[stage] = catalog.JoinDocuments(catalog.SplitDocuments(text))
		}
	}
	if err := b.keepAdoptedPath(rendered); err != nil {
		return err
	}
	if err := b.findNamesakes(rendered.Name); err != nil {
		return err
	}
	scope.Qualifier = b.namesakes.Qualifier
	record := catalog.NewRecord(b.Template, scope, rendered).WithStages(m.File, content)
	record.HandWritten = true
	// Policy must check everything in an import, and whatever a hand edit has changed since one. So it is shown the files
	// as they were last recorded, which are known to parse.
	b.currentObjects, _ = catalog.ObjectsOf(b.writtenFiles...)
	b.leaveFilesAlone()
	b.proposal.HandWritten = &HandWritten{Path: m.Path, Content: m.Content, Unexpressed: m.LostValues}
	rendered.Summary = fmt.Sprintf("Records %s as the %s %s of team %s. The file does not change.", m.Path,
		b.Template.Title, record.Name, b.Team.Name)
	if b.Action == Import {
		what := "what " + m.Path + " defines"
		if b.shares(m.Path) {
			what = "these objects in " + m.Path + ", but not the others there"
		}
		b.warn("import", "Team "+b.Team.Name+" can then change or delete "+what+".",
			"Check that it belongs to that team.")
	} else {
		b.warn("hand-edit-recorded", m.Path+" was edited outside Countersign, and its record now follows that edit.",
			"Read the file.")
	}
	return b.setRecord(record, scope, rendered)
}

// startRewrite reads the hand-written file that the template's output is about to replace.
func (b *builder) startRewrite(file catalog.File, oldSettings catalog.Answers) error {
	m, err := b.readManifest(file, oldSettings)
	if err != nil {
		return err
	}
	for _, field := range m.Unsupported {
		if field.Immutable != "" {
			return invalid("", "The template does not offer the value that %s has for %s, which cannot be changed. "+
				"Make the change in git instead.", m.Path, field.Title)
		}
	}
	b.toRewrite = m
	return nil
}

// checkRewrite refuses a rewrite that would rename something in the cloud, whatever the requester has accepted.
// Otherwise it notes what the rewrite loses.
func (b *builder) checkRewrite(rendered *catalog.Rendered) error {
	m := b.toRewrite
	if catalog.IsTerragruntUnit(m.Path) {
		if err := b.checkUnitRewrite(m, rendered); err != nil {
			return err
		}
	}
	written := catalog.ClaimsOf(rendered.Files)
	for _, object := range m.objects {
		remains := slices.ContainsFunc(rendered.Objects, func(o catalog.Object) bool {
			return o.Kind == object.Kind && o.Name == object.Name
		})
		for _, claim := range object.Claims() {
			isKept := slices.ContainsFunc(written, func(c catalog.Claim) bool { return c.Clashes(claim) })
			if remains && claim.InCloud() && !isKept {
				return invalid("",
					"The template would give the %s another name, which would replace it. Make the change in git instead.",
					claim.Label)
			}
		}
	}
	// A transfer is meant to change the namespace, so that is not a loss.
	lost := slices.DeleteFunc(slices.Clone(m.LostValues), func(s catalog.Setting) bool {
		return b.isTransfer() && s.Path == "metadata.namespace"
	})
	b.proposal.HandWritten = &HandWritten{Path: m.Path, Rewritten: true, Unexpressed: lost}
	if len(lost) > 0 {
		b.warn(RuleSettingsLost, "It loses these settings of "+m.Path+": "+settingPaths(lost)+".",
			"Check that they are not needed.")
	}
	return nil
}

// settingsInManifest returns the values that immutable settings must keep in a rewrite. A setting that the manifest
// does not show can still be chosen freely.
func (b *builder) settingsInManifest(asked catalog.Answers) catalog.Answers {
	answers := catalog.Answers{}
	for _, field := range b.Template.Fields {
		answers[field.Name] = b.toRewrite.Answers[field.Name]
		if answers[field.Name] == nil {
			answers[field.Name] = asked[field.Name]
		}
	}
	return answers
}
