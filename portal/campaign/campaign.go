// Package campaign upgrades many resources of one template at once. A campaign opens an ordinary request for each team
// and environment, with an item for each resource.
//
// Start reading at Service.Start. The job in job.go then opens the requests.
package campaign

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/portal/company"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/internal/textutil"
	"countersign/portal/store"
	"countersign/portal/workflow"
)

// Service starts, shows and stops campaigns. It keeps no state of its own.
type Service struct {
	portal  *workflow.Portal
	backend workflow.Backend
	db      *store.DB
}

// New returns the service for a portal whose Options.Features include Register.
func New(p *workflow.Portal) Service {
	return Service{portal: p, backend: p.Backend(), db: p.Backend().DB()}
}

// Campaign is the upgrade of many resources of one template.
type Campaign struct {
	ID       string
	Template string
	Version  int
	// KeepsVersion says that it changes only tags and variables.
	KeepsVersion bool
	Reason       string
	Fields       []company.FieldValue
	Author       workflow.Person
	Stopped      bool
	CreatedAt    time.Time
	// Total counts its resources: Pending are yet to be opened, Skipped are in no request, and ByState has the rest.
	Total, Pending, Skipped int
	ByState                 map[workflow.State]int
}

// Title says what a campaign does to the template that goes by this name.
func Title(template string, version int, keepsVersion bool) string {
	if keepsVersion {
		return "Update the tags and variables of " + template
	}
	return fmt.Sprintf("Upgrade %s to version %d", template, version)
}

// Unfinished counts the resources whose upgrade may yet merge.
func (c Campaign) Unfinished() (n int) {
	if !c.Stopped {
		n = c.Pending
	}
	for state, count := range c.ByState {
		if !state.Finished() {
			n += count
		}
	}
	return n
}

// Start begins a campaign for the matching resources of f.Template that have an upgrade available. Version is the
// template version that the admin previewed. Each request gets the reason and the request fields.
func (s Service) Start(
	ctx context.Context, a workflow.Actor, f workflow.Filter, version int, reason string, fields map[string]string,
) (*Detail, error) {
	if err := workflow.RequireAdmin(a); err != nil {
		return nil, err
	}
	// A campaign on a repository that is only partly read would leave resources out.
	if err := s.portal.Ready(ctx); err != nil {
		return nil, err
	}
	query, err := s.backend.UpgradeQuery(ctx, a, f)
	if err != nil {
		return nil, err
	}
	latest := query.OlderThan[f.Template]
	if latest == 0 {
		return nil, workflow.InvalidField("template", "Choose the template whose resources to upgrade.")
	}
	if version != latest {
		return nil, workflow.Refuse(workflow.Conflict, workflow.ReasonTemplateChanged,
			"The template is now at version %d. Preview its upgrades again.", latest)
	}
	if err := workflow.CheckRequiredText("reason", reason); err != nil {
		return nil, err
	}
	campaign := store.Campaign{
		ID: "cam-" + strings.ToLower(rand.Text()[:10]), Template: f.Template, Version: version, Reason: reason,
		Author: store.Encode(a.Person), CreatedAt: s.portal.Now(),
	}
	err = s.db.Write(ctx, func(tx store.Tx) error {
		resources, err := tx.ResourceLabels(query)
		if err != nil {
			return err
		}
		if len(resources) == 0 {
			return workflow.InvalidField("template", "No matching resource has an upgrade available.")
		}
		campaign.KeepsVersion = !slices.ContainsFunc(resources, func(r store.Resource) bool { return r.Version < version })
		environments := sliceutil.Map(resources, func(r store.Resource) string { return r.Environment })
		campaign.Fields, err = s.backend.CheckFields(fields, environments...)
		if err != nil {
			return err
		}
		items := sliceutil.Map(resources, func(r store.Resource) store.CampaignItem {
			label := company.Where(r.Environment, r.LocationName) + "/" + r.Team + "/" + r.Name
			return store.CampaignItem{CampaignID: campaign.ID, ResourceID: r.ID, Label: label}
		})
		if err := tx.SaveCampaign(campaign, items...); err != nil {
			return err
		}
		return s.backend.AddJob(ctx, tx, jobArgs{Campaign: campaign.ID})
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, a, campaign.ID)
}

// Stop opens no more of a campaign's requests, and cancels those that have not merged.
func (s Service) Stop(ctx context.Context, a workflow.Actor, id string) error {
	if err := workflow.RequireAdmin(a); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx store.Tx) error {
		campaign, err := findCampaign(tx.Reader, id)
		if err != nil {
			return err
		}
		campaign.Stopped = true
		if err := tx.SaveCampaign(campaign); err != nil {
			return err
		}
		const noLimit = -1
		requests, err := tx.Requests(store.RequestQuery{Everything: true, Campaign: id, Unfinished: true}, noLimit)
		if err != nil {
			return err
		}
		for _, request := range requests {
			if err := s.backend.Cancel(ctx, tx, a, request.ID, a.Name+" stopped its campaign."); err != nil {
				return err
			}
		}
		return nil
	})
}

// List returns the last fifty campaigns. Anyone who is signed in may see them.
func (s Service) List(ctx context.Context, _ workflow.Actor) ([]Campaign, error) {
	r := s.db.Read(ctx)
	rows, err := r.Campaigns(workflow.DefaultPageSize)
	if err != nil {
		return nil, err
	}
	campaigns := make([]Campaign, len(rows))
	for i, row := range rows {
		campaigns[i], err = s.campaignOf(r, row)
		if err != nil {
			return nil, err
		}
	}
	return campaigns, nil
}

func findCampaign(r store.Reader, id string) (store.Campaign, error) {
	campaign, err := r.Campaign(textutil.Printable(id))
	if errors.Is(err, store.ErrNotFound) {
		return campaign, workflow.Refuse(workflow.NotFound, workflow.ReasonCampaignNotFound, "There is no such campaign.")
	}
	return campaign, err
}

func (s Service) campaignOf(r store.Reader, row store.Campaign) (Campaign, error) {
	campaign := Campaign{
		ID: row.ID, Template: row.Template, Version: row.Version, Reason: row.Reason, Stopped: row.Stopped,
		CreatedAt: row.CreatedAt.UTC(), ByState: map[workflow.State]int{}, KeepsVersion: row.KeepsVersion,
		Fields: s.portal.Company().RequestFields.Describe(row.Fields),
	}
	counts, err := r.CampaignProgress(row.ID)
	if err != nil {
		return campaign, err
	}
	for _, c := range counts {
		campaign.Total += c.Count
		switch c.State {
		case "pending":
			campaign.Pending = c.Count
		case "skipped":
			campaign.Skipped = c.Count
		default:
			campaign.ByState[workflow.State(c.State)] = c.Count
		}
	}
	err = store.Decode(row.Author, &campaign.Author)
	return campaign, err
}
