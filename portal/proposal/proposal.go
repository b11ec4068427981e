// Package proposal turns answers into a change and the policy's input. It needs no
// database, so previews, submissions and offline rendering all agree to the byte.
package proposal

import (
	"errors"
	"fmt"
	"reflect"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/policy"
)

// Action is what a proposal does to its resource.
type Action string

const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Draft is everything that a proposal depends on.
type Draft struct {
	Action Action
	// Template may be nil for a delete, which needs only the record.
	Template    *catalog.Template
	Team        catalog.Team
	Environment catalog.Environment
	// Inputs holds all the answers, also for an update.
	Inputs catalog.Answers
	// Previous is the record that an update or a delete starts from.
	Previous   *catalog.Record
	Repository string
	Branch     string
	Tree       gitwriter.Tree
}

// Proposal is a rendered change. A revision stores it as JSON.
type Proposal struct {
	Summary string `json:"summary"`
	// Previous and Record are the resource before and after; nil where there is none.
	Previous *catalog.Record      `json:"previous"`
	Record   *catalog.Record      `json:"record"`
	Change   gitwriter.Change     `json:"change"`
	Files    []gitwriter.FileDiff `json:"files"`
	// HandEdited lists the owned files that are not as the portal wrote them.
	HandEdited []string `json:"hand_edited,omitempty"`
	// Warnings are the portal's own, shown beside the policy's.
	Warnings []policy.Finding `json:"warnings,omitempty"`
	// Input lacks what only the caller knows: authors, teams, reason, inventory and time.
	Input policy.Input `json:"-"`
}

// InvalidError lists what is wrong with a draft.
type InvalidError struct {
	Fields []catalog.FieldError
	// Taken says that the answers are sound, but the repository already uses the name.
	Taken bool
}

func (e *InvalidError) Error() string { return e.Fields[0].Message }

// ErrUnchanged is the *InvalidError of an update that would leave every file as it is.
var ErrUnchanged error = invalid("inputs", "These answers change nothing.")

func invalid(field, format string, args ...any) *InvalidError {
	return &InvalidError{Fields: []catalog.FieldError{{Field: field, Message: fmt.Sprintf(format, args...)}}}
}

func taken(format string, args ...any) *InvalidError {
	err := invalid("name", format, args...)
	err.Taken = true
	return err
}

// Subject is the record that names the resource, whatever the action.
func (p *Proposal) Subject() *catalog.Record {
	if p.Record != nil {
		return p.Record
	}
	return p.Previous
}

// Inputs are the answers afterwards, and PreviousInputs those before.
func (p *Proposal) Inputs() catalog.Answers         { return inputsOf(p.Record) }
func (p *Proposal) PreviousInputs() catalog.Answers { return inputsOf(p.Previous) }

func inputsOf(record *catalog.Record) catalog.Answers {
	if record == nil || record.Deleted {
		return nil
	}
	return record.Inputs
}

// Outputs are what the requester needs once the change has been applied.
func (p *Proposal) Outputs() []catalog.Output {
	if p.Record == nil {
		return nil
	}
	return p.Record.Outputs
}

// ChangedInputs holds the answers that differ from before, with nil for those removed.
func (p *Proposal) ChangedInputs() catalog.Answers {
	before, after := p.PreviousInputs(), p.Inputs()
	changed := catalog.Answers{}
	for name, value := range after {
		if !reflect.DeepEqual(value, before[name]) {
			changed[name] = value
		}
	}
	for name := range before {
		if _, kept := after[name]; !kept {
			changed[name] = nil
		}
	}
	return changed
}

// Build checks and renders a draft. What a requester can act on is an *InvalidError.
func Build(d Draft) (*Proposal, error) {
	b := builder{Draft: d, proposal: &Proposal{Previous: d.Previous}}
	err := b.build()
	if unusable(err) {
		return nil, invalid("", "The repository cannot take this change: %v. Ask the platform team to correct it.", err)
	}
	if err != nil {
		return nil, err
	}
	return b.proposal, nil
}

func unusable(err error) bool {
	_, badPath := errors.AsType[*gitwriter.PathError](err)
	_, badEntry := errors.AsType[*gitwriter.EntryError](err)
	return badPath || badEntry
}

// ReadRecord returns the record at a path, or nil if there is none.
func ReadRecord(tree gitwriter.Tree, path string) (*catalog.Record, error) {
	content, exists, err := tree.ReadFile(path)
	if err != nil || !exists {
		return nil, err
	}
	record, err := catalog.ParseRecord(content)
	if err == nil && record.Path() != path {
		err = errors.New("it describes another resource")
	}
	if err != nil {
		return nil, invalid("", "The record %s is damaged: %v. Ask the platform team to restore it from the repository's history.", path, err)
	}
	return &record, nil
}
