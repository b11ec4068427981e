package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"countersign/catalog"
	"countersign/portal"
	"countersign/portal/api"
)

// draftFlags describe a request that is yet to be made. Flags win over the file.
type draftFlags struct {
	answers                         answerFlags
	file, team, environment, reason string
}

func (f *draftFlags) register(cmd *cobra.Command) {
	cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), completeFirst(templateNames)
	cmd.Flags().StringVarP(&f.file, "file", "f", "", "YAML or JSON `file` of the whole request (template, environment, reason, inputs), or - for standard input")
	cmd.Flags().StringVar(&f.team, "team", "", "the owning `team` (default: your only one)")
	cmd.Flags().StringVarP(&f.environment, "environment", "e", "", "the `environment`")
	cmd.Flags().StringVar(&f.reason, "reason", "", "`text` that tells approvers what it is for")
	f.answers.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("file", "inputs")
	completeFlag(cmd, "team", callersTeams)
	completeFlag(cmd, "environment", templateEnvironments)
}

func (f *draftFlags) draft(ctx context.Context, r remote, args []string) (draft api.Draft, err error) {
	if f.file != "" {
		if draft, err = readDraft(r.in, f.file); err != nil {
			return draft, err
		}
	}
	if len(args) > 0 {
		if draft.Template, err = idOf("template", args[0]); err != nil {
			return draft, err
		}
	}
	draft.Team, draft.Environment, draft.Reason = cmp.Or(f.team, draft.Team), cmp.Or(f.environment, draft.Environment), cmp.Or(f.reason, draft.Reason)
	return r.completeDraft(ctx, draft, f.answers)
}

// completeDraft adds the answers from the command line and, to a draft of something new, the caller's team.
func (r remote) completeDraft(ctx context.Context, draft api.Draft, answers answerFlags) (_ api.Draft, err error) {
	template, current := draft.Template, catalog.Answers{}
	switch {
	case draft.Resource != "":
		resource, err := r.Resource(ctx, draft.Resource)
		if err != nil {
			return draft, err
		}
		template, current = resource.Value.Template, resource.Value.Inputs
	case draft.Action == portal.Update || draft.Action == portal.Delete:
		return draft, exitWith(exitInvalid, "Give the id of the resource to %s.", draft.Action)
	case template == "":
		return draft, exitWith(exitUsage, "Name a template. To see them, run: countersign template list")
	case draft.Team == "":
		if draft.Team, err = r.onlyTeam(ctx); err != nil {
			return draft, err
		}
	}
	draft.Inputs, err = answers.changes(ctx, r, template, current, draft.Inputs)
	return draft, err
}

func (r remote) onlyTeam(ctx context.Context) (string, error) {
	me, err := r.Me(ctx)
	switch teams := me.Value.Teams; {
	case err != nil:
		return "", err
	case len(teams) == 0:
		return "", exitWith(exitNotAllowed, "You are in no team, and every resource belongs to one. Ask an admin to add you.")
	case len(teams) > 1:
		return "", exitWith(exitUsage, "You are in several teams (%s). Choose one with --team.", strings.Join(teams, ", "))
	default:
		return teams[0], nil
	}
}

// readDraft reads the body of a request, by the rules for answers.
func readDraft(stdin io.Reader, name string) (draft api.Draft, err error) {
	members, err := readAnswersFile(stdin, name)
	if err != nil {
		return draft, err
	}
	for key, value := range members {
		switch value.(type) {
		case int64, float64, json.Number: // such as a ticket number for a reason
			members[key] = fmt.Sprint(value)
		}
	}
	if _, ok := members["inputs"].(map[string]any); !ok && members["inputs"] != nil {
		return draft, exitWith(exitInvalid, "%s: inputs must be a mapping of names to answers.", name)
	}
	data, err := json.Marshal(members)
	if err != nil {
		return draft, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&draft)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return draft, exitWith(exitInvalid, "%s: %s must be a single %s. Put text in quotes.", name, mismatch.Field, mismatch.Type.Kind())
	} else if err != nil {
		return draft, exitWith(exitInvalid, "%s: %s. Answers go under inputs; for a file of answers alone, use --inputs.", name, strings.TrimPrefix(err.Error(), "json: "))
	}
	return draft, nil
}
