package proposal

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"countersign/catalog"
	"countersign/policy"
	"countersign/portal/internal/textutil"
)

// builder holds the state of one call of Build. Its stages fill in the proposal.
type builder struct {
	Draft
	ctx      context.Context
	proposal *Proposal
	// rendered is what the change writes, and claims are the names that those files use. Both are empty for a delete.
	rendered catalog.Rendered
	claims   []catalog.Claim
	// currentFiles are the resource's files as the repository has them now, and currentObjects are the objects in them.
	// writtenFiles are the same files as the portal wrote them, before any edits by hand.
	currentFiles, writtenFiles []catalog.File
	currentObjects             []catalog.Object
	// toRecord is a hand-written manifest that the change records as it is. toRewrite is one that the change replaces with
	// the template's output for the first time. Both are nil for most changes.
	toRecord, toRewrite *handWrittenManifest
	// shared is nil unless the resource owns only some documents of a hand-written file.
	shared *sharedManifest
	// recordOnly is true if the change alters only the record.
	recordOnly bool
	// namesakes is nil until the name is known.
	namesakes *Namesakes
	// vacantPath is a path that is known to have neither a record nor a tombstone, or "".
	vacantPath string
	// interimStates are what the repository holds after each step except the last.
	interimStates []resourceState
}

func (b *builder) build() error {
	stages := []func() error{
		// Check the draft against what is in the repository.
		b.checkTerms,
		b.checkRequester,
		b.readCurrentFiles,
		b.checkHandChanges,
		b.findManifestToImport,
		b.checkImportedSettings,
		b.decideOnHandWritten,
		b.checkPlanApproval,
		// Make the new files and the new record.
		b.render,
		b.checkTransfer,
		b.checkNameIsFree,
		b.setLifetime,
		b.setService,
		b.setExceptions,
		b.applyDataChoice,
		b.saveOverridesInTombstone,
		// Work out the steps that lead to them.
		b.addPreparationSteps,
		b.addTransferStep,
		b.addObserveStep,
		b.buildChange,
	}
	if b.Rollback != nil {
		stages = []func() error{b.readCurrentFiles, b.rollBack, b.buildChange}
	}
	for _, stage := range stages {
		if err := stage(); err != nil {
			return err
		}
	}
	b.setPolicyInput()
	return nil
}

// previous returns the record that the change replaces. It is empty if there is none.
func (b *builder) previous() catalog.Record {
	if b.proposal.Previous == nil {
		return catalog.Record{}
	}
	return *b.proposal.Previous
}

func (b *builder) warn(rule, message, fix string) {
	b.proposal.Warnings = append(b.proposal.Warnings, policy.Finding{Rule: rule, Message: message, Fix: fix})
}

// render renders the template, unless the change does not need that, and sets the new record.
func (b *builder) render() error {
	switch {
	case b.Action == Delete:
		b.proposal.Summary = fmt.Sprintf("Removes %s from %s.", b.Previous.Name, b.Environment.Name)
		return nil
	case b.toRecord != nil:
		return b.recordManifest()
	case b.proposal.Record != nil:
		return nil // keepRecord has carried the old record over.
	}
	lifecycle, err := b.lifecycle()
	if err != nil {
		return err
	}
	b.keepNamespace(lifecycle)
	scope, rendered, err := b.renderSettings(b.Inputs, lifecycle)
	if err != nil {
		return err
	}
	if b.Action == Update {
		if err := b.compareWithPrevious(scope, rendered); err != nil {
			return err
		}
	}
	if b.toRewrite != nil {
		if err := b.checkRewrite(rendered); err != nil {
			return err
		}
	}
	if err := b.verifyNamesAndIDs(scope, rendered); err != nil {
		return err
	}
	return b.setRecord(catalog.NewRecord(b.Template, scope, rendered), scope, rendered)
}

// setRecord completes the new record with what its objects grant and the names that they use, and puts it in the
// proposal.
func (b *builder) setRecord(record catalog.Record, scope catalog.Scope, rendered *catalog.Rendered) error {
	record.Adopted = b.adoptedPath()
	record.Moves = b.pathMoves()
	if err := b.recordIAM(&record, rendered.Objects); err != nil {
		return err
	}
	// Also hold the names as the manifests spell them, because another template may make the same thing and still write
	// its identities differently.
	if b.adoptedPath() == "" {
		b.claims = rendered.Claims()
	} else {
		b.claims = b.claimsOf(rendered.Files)
	}
	for _, claim := range b.claims {
		if claim.InCloud() {
			within := b.Environment.Name
			if claim.Global {
				within = "*"
			}
			record.Identities = append(record.Identities, catalog.Identity{
				Key: "name/" + within + "/" + claim.Key, Label: claim.Label,
			})
		}
	}
	b.rendered = *rendered
	b.proposal.Record = &record
	b.proposal.Summary = rendered.Summary
	b.proposal.Resources = scope.Resources
	return nil
}

func (b *builder) checkSettings(
	inputs catalog.Answers, lifecycle catalog.Lifecycle,
) (catalog.Answers, []catalog.FieldError) {
	template := b.Template.WithChoices(b.Environment, b.heldSettings()...)
	if lifecycle.Imported {
		return template.CheckImport(inputs)
	}
	return template.Check(inputs)
}

// heldSettings returns what the resource has now, according to its record and to its hand-written manifest.
func (b *builder) heldSettings() (held []catalog.Answers) {
	if b.Action == Update {
		upgraded, _ := b.Template.Upgrade(b.Previous.Version, b.Previous.Inputs) // compareWithPrevious reports a failure.
		held = append(held, upgraded)
	}
	for _, manifest := range []*handWrittenManifest{b.toRecord, b.toRewrite} {
		if manifest != nil {
			held = append(held, manifest.Answers)
		}
	}
	return held
}

// renderSettings resolves some settings and renders the template with them.
func (b *builder) renderSettings(
	inputs catalog.Answers, lifecycle catalog.Lifecycle,
) (catalog.Scope, *catalog.Rendered, error) {
	scope, err := b.resolveSettings(inputs, lifecycle)
	if err != nil {
		return scope, nil, err
	}
	name, _ := scope.Inputs["name"].(string)
	if err := b.findNamesakes(name); err != nil {
		return scope, nil, err
	}
	scope.Qualifier = b.namesakes.Qualifier
	overrides, err := b.overrides(name)
	if err != nil {
		return scope, nil, err
	}
	newNames, err := b.newUniqueNames(cmp.Or(overrides.Name, name))
	if err != nil {
		return scope, nil, err
	}
	scope.Overrides = overrides.WithNames(newNames)
	if b.Action == Update {
		scope.RemovedAnswers = b.Template.RemovedAnswers(b.previous(), scope.Inputs)
		scope.AddedAnswers = b.addedAnswers(scope)
	}
	if err := b.applyConventions(&scope); err != nil {
		return scope, nil, conventionRefusal(err)
	}
	rendered, err := b.Template.Render(scope)
	if errors.As(err, new(*catalog.ConventionLimitError)) {
		return scope, nil, conventionRefusal(err)
	}
	if refusal, ok := errors.AsType[catalog.RequesterError](err); ok {
		return scope, nil, invalid("", "%s.", textutil.Capitalise(refusal.Error()))
	}
	if err != nil {
		return scope, nil, invalid("", "The template cannot render these settings: %v", err)
	}
	if err := checkObjectNames(overrides, rendered.Objects); err != nil {
		return scope, nil, err
	}
	if err := b.followMoves(rendered); err != nil {
		return scope, nil, err
	}
	return scope, rendered, b.keepAdoptedPath(rendered)
}

// addedAnswers lists the settings of an update that add something new to a resource that was imported. What they add
// must be created, and not imported.
func (b *builder) addedAnswers(scope catalog.Scope) []string {
	if !scope.Lifecycle.Imported || scope.Lifecycle.Observe {
		return nil
	}
	previous := b.previous()
	if b.toRewrite != nil {
		previous.Inputs = b.toRewrite.Answers
	}
	if b.isTransfer() || IsMidTransfer(previous) {
		previous.AddedAnswers = nil // By now those things exist, so the new objects must import them too.
	}
	return b.Template.AddedAnswers(previous, scope.Inputs)
}

// compareWithPrevious refuses an update that changes an immutable setting or the name. If the update also upgrades the
// template, it works out the upgrade's own diff.
func (b *builder) compareWithPrevious(scope catalog.Scope, rendered *catalog.Rendered) error {
	oldSettings, err := b.Template.Upgrade(b.Previous.Version, b.Previous.Inputs)
	if err != nil {
		return invalid("", "The resource cannot be edited: %v.", err)
	}
	original := oldSettings
	if b.toRewrite != nil {
		original = b.settingsInManifest(scope.Inputs)
	}
	if problems := b.Template.CheckImmutable(original, scope.Inputs); len(problems) > 0 {
		return &InvalidError{Fields: problems}
	}
	if rendered.Name != b.Previous.Name {
		return invalid("name", "A resource keeps its name. Request a new one, then delete this one.")
	}
	companyChanged := b.Conventions.ChangesApplyTo(b.Template, *b.Previous, b.Team, b.Environment) && !b.isTransfer()
	if b.Previous.Version == b.Template.Version && !companyChanged {
		return nil
	}
	upgrade := &Upgrade{From: b.Previous.Version, To: b.Template.Version, Inputs: oldSettings}
	b.proposal.Upgrade = upgrade
	unedited, upgraded, err := b.renderSettings(oldSettings, scope.Lifecycle)
	if _, needsSettings := errors.AsType[*InvalidError](err); needsSettings {
		return nil
	}
	if err != nil {
		return err
	}
	upgrade.Inputs = unedited.Inputs
	upgrade.Files = diffFiles(b.writtenFiles, upgraded.Files)
	upgrade.Edits = diffFiles(upgraded.Files, rendered.Files)
	return nil
}
