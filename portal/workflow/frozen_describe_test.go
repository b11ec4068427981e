package workflow_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"countersign/catalog"
	"countersign/portal/accessreview"
	"countersign/portal/audit"
	"countersign/portal/campaign"
	. "countersign/portal/portaltest"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

func asJSON(t *testing.T, answers catalog.Answers) []byte {
	text, err := json.Marshal(answers)
	Must(t, err)
	return text
}

// describeRequests lists what was stored, and none of the wording that a release may change.
func describeRequests(t *testing.T, w *World) string {
	out := &strings.Builder{}
	for _, row := range allRequests(t, w) {
		r := w.Request(row.ID)
		fmt.Fprintf(out, "%s: %s %s %s of %s in %s, by %s, is %s\n", r.ID, r.Action, r.Template, r.Name, r.Team,
			r.Environment, r.Requester.Email, r.State)
		fmt.Fprintf(out, "  answers %s, landed %q, plan %q\n", asJSON(t, r.Inputs), r.Landed, r.Plan.Seen())
		for number := 1; number <= r.Revision; number++ {
			revision, err := w.DB.Read(t.Context()).Revision(r.ID, number)
			Must(t, err)
			fmt.Fprintf(out, "  revision %d %s %q\n", number, revision.Digest, revision.Reason)
		}
		for _, file := range r.Files {
			if file.New != nil {
				fmt.Fprintf(out, "  writes %s %.6x\n", file.Path, sha256.Sum256([]byte(*file.New)))
			}
		}
		for _, seats := range r.RequiredApprovals {
			fmt.Fprintf(out, "  has %d of %d from %s\n", len(seats.FilledBy), seats.Count, seats.Group)
		}
		for _, review := range r.Reviews {
			fmt.Fprintf(out, "  review %s by %s %q\n", review.Verdict, review.Reviewer.ID, review.Comment)
		}
		for _, event := range r.Timeline {
			fmt.Fprintf(out, "  %s %s by %s %q\n", event.At.Format(time.RFC3339Nano), event.Kind, event.Actor, event.Note)
		}
		describeRequestAdditions(t, out, w, r)
	}
	reviews, err := accessreview.New(w.Portal).List(t.Context(), Admin)
	Must(t, err)
	for _, review := range reviews {
		fmt.Fprintf(out, "access review %q by %s, of %d\n", review.Title, review.Author.Name, review.Total)
	}
	describeOtherAdditions(t, out, w)
	events := w.Events()
	fmt.Fprintf(out, "the audit chain ends at %s\n", audit.Cite(events[len(events)-1]))
	return out.String()
}

func describeIfSet(out io.Writer, name, value string) {
	if value != "" {
		fmt.Fprintf(out, "  %s %s\n", name, value)
	}
}

// describeRequestAdditions lists what version 1 could not store. It prints nothing for data that has none of it.
func describeRequestAdditions(t *testing.T, out io.Writer, w *World, r *workflow.Request) {
	describeIfSet(out, "location", r.Location)
	describeIfSet(out, "campaign", r.Campaign)
	describeIfSet(out, "via", string(r.Via))
	for _, field := range r.Fields {
		fmt.Fprintf(out, "  field %s %q\n", field.Name, field.Value)
	}
	if r.ItemCount > 1 {
		for _, item := range r.Items {
			fmt.Fprintf(out, "  item %s: %s %s %s in service %q, answers %s\n", item.Resource, item.Action, item.Template,
				item.Name, item.Service, asJSON(t, item.Inputs))
		}
	}
	if r.BetweenSteps {
		fmt.Fprintf(out, "  has merged step %d\n", r.Step)
	}
	if r.Emergency != nil {
		fmt.Fprintf(out, "  emergency of %v at %s\n", r.Emergency.OnCall, r.Emergency.At.UTC().Format(time.RFC3339))
	}
	for _, review := range r.Reviews {
		if account := review.Reviewer.Account; account != nil {
			fmt.Fprintf(out, "  reviewed in %s by %s at %s\n", account.Channel, account.ID, account.Service)
		}
	}
	reader := w.DB.Read(t.Context())
	steps, err := reader.Steps(r.ID)
	Must(t, err)
	for _, step := range steps {
		if thread := step.Thread; thread.Binding.Code != "" {
			fmt.Fprintf(out, "  approval code %s for %v, handled %v\n", thread.Binding.Code, thread.Binding.Commits,
				thread.Handled)
		}
	}
	if message, err := reader.SlackMessage(r.ID, frozenSlackChannel); !errors.Is(err, store.ErrNotFound) {
		Must(t, err)
		describeIfSet(out, "Slack message", message.MessageID)
	}
}

// describeOtherAdditions is like describeRequestAdditions, for what belongs to no request.
func describeOtherAdditions(t *testing.T, out io.Writer, w *World) {
	campaigns, err := campaign.New(w.Portal).List(t.Context(), Admin)
	Must(t, err)
	for _, c := range campaigns {
		fmt.Fprintf(out, "campaign %s: %s %d, of %d, %v\n", c.ID, c.Template, c.Version, c.Total, c.ByState)
		for _, field := range c.Fields {
			fmt.Fprintf(out, "  field %s %q\n", field.Name, field.Value)
		}
	}
	for _, b := range allBaskets(t, w) {
		fmt.Fprintf(out, "basket %s of %s in %s, %q, %v\n", b.ID, b.Team, b.Environment, b.Reason, b.Fields)
		for _, item := range b.Items {
			fmt.Fprintf(out, "  item %s: %s, answers %s\n", item.Key, item.Draft.Template, asJSON(t, item.Draft.Inputs))
		}
	}
	links, err := w.DB.Read(t.Context()).ConfirmedLinks()
	Must(t, err)
	for _, link := range links {
		fmt.Fprintf(out, "%s has linked %s in %s: %s at %s\n", link.PersonID, link.AccountName, link.Channel,
			link.AccountID, link.Service)
	}
}

func describeResources(t *testing.T, w *World) string {
	out := &strings.Builder{}
	for _, removed := range []bool{false, true} {
		page, err := w.Portal.Resources(t.Context(), Admin, workflow.ResourceFilter{Removed: removed})
		Must(t, err)
		for _, entry := range page.Items {
			r := w.Resource(entry.ID)
			fmt.Fprintf(out, "%s: %s %d %s of %s in %s\n", r.ID, r.Template, r.Version, r.Name, r.Team, r.Environment)
			if !removed { // A tombstone holds none.
				fmt.Fprintf(out, "  answers %s\n", asJSON(t, r.Inputs))
			}
			fmt.Fprintf(out, "  removed %v, keeping %d; edited %v; uses %d, used by %d\n", r.Removed, len(r.Kept), r.Edited,
				len(r.Uses), len(r.UsedBy))
			if r.ExpiresAt != nil {
				fmt.Fprintf(out, "  expires %s\n", r.ExpiresAt.UTC().Format(time.RFC3339))
			}
			describeIfSet(out, "location", r.Location)
			describeIfSet(out, "service", r.Service)
			for _, file := range r.Files {
				fmt.Fprintf(out, "  owns %s\n", file.Path)
			}
		}
	}
	return out.String()
}
