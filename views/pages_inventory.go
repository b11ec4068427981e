package views

import (
	"time"

	"countersign/catalog"
	"countersign/portal/campaign"
	"countersign/portal/service"
	"countersign/portal/web/form"
	"countersign/portal/web/urls"
	"countersign/portal/workflow"
)

// InventoryPage lists resources.
type InventoryPage struct {
	ListFrame
	Query          workflow.ResourceFilter
	Resources      workflow.Page[workflow.Resource]
	InvalidRecords []workflow.InvalidRecord
	SkippedFiles   []workflow.SkippedFile
	// Failure says why the list could not be loaded.
	Failure string
}

func (p InventoryPage) intro() string {
	owners := "your teams"
	if p.Actor.SeesAllTeams() {
		owners = "every team"
	} else if len(p.Teams) == 1 {
		owners = "team " + p.Teams[0]
	}
	return "The resources that Countersign manages for " + owners + "."
}

// GraphPage draws a team's resources and the dependencies between them.
type GraphPage struct {
	ListFrame
	Graph workflow.Graph
}

// ExceptionsPage lists the policy rules that are waived for resources.
type ExceptionsPage struct {
	ListFrame
	Exceptions []workflow.Exception
}

// ResourcePage shows one resource.
type ResourcePage struct {
	Frame
	Now      time.Time
	Resource *workflow.ResourceDetail
	// Fields are the template's. They are nil if the catalog no longer has the template.
	Fields  []*catalog.Field
	History []workflow.HistoryEntry
	Env     service.Env
	Access  workflow.AccessList
	// ReceivingTeams are those to which it could be transferred.
	ReceivingTeams []string
	// Fingerprint changes whenever anything that the page shows does.
	Fingerprint string
}

// NoReceivingTeam says why a resource cannot be transferred at all.
const NoReceivingTeam = "No team can receive it, because no other team may use its template " +
	"in the same account, cluster and repository."

func (p ResourcePage) canEdit() bool { return p.Resource.MayChange && p.Resource.Latest > 0 }

func (p ResourcePage) pollURL() string {
	return urls.Fragment(urls.Resource(p.Resource.ID), urls.SeenParam, p.Fingerprint)
}

// formURL is the address of the form that edits, extends, transfers or deletes the resource.
func (p ResourcePage) formURL(form string, query ...string) string {
	return urls.WithQuery(urls.Resource(p.Resource.ID)+"/"+form, query...)
}

// copyURL is the address of a new request's form that starts with the resource's settings.
func (p ResourcePage) copyURL(action workflow.Action) string {
	return urls.WithQuery(urls.Template(p.Resource.Template), "from", p.Resource.ID, "action", string(action))
}

// UpgradesPage lists the resources that have an upgrade available, and the campaigns that upgrade them.
type UpgradesPage struct {
	ListFrame
	Counts    []workflow.OutdatedCount
	Resources workflow.Page[workflow.Resource]
	Campaigns []campaign.Campaign
}

// UpgradePreviewPage shows an admin what a campaign would do.
type UpgradePreviewPage struct {
	ListFrame
	// Outdated counts every matching resource. Previews may hold only some of them.
	Outdated workflow.OutdatedCount
	Previews workflow.Page[campaign.UpgradePreview]
	// Reason is what was typed, and Refusal says why no campaign was started.
	Reason, Refusal string
	ReasonRefused   bool
	Fields          form.RequestFields
}

// PlanRequestPage asks for the request fields of a request to apply a controller's plan.
type PlanRequestPage struct {
	Frame
	Resource      *workflow.ResourceDetail
	Plan, Refusal string
	Fields        form.RequestFields
}

func (p UpgradePreviewPage) isPartial() bool { return len(p.Previews.Items) < p.Outdated.Count }

// CampaignPage shows a campaign's progress and its requests.
type CampaignPage struct {
	Frame
	Campaign *campaign.Detail
	// Requests are those that the viewer may see. Unless State is "", they are only those in that state.
	Requests workflow.Page[workflow.RequestRow]
	State    workflow.State
}

func (f Frame) campaignTitle(c campaign.Campaign) string {
	return campaign.Title(f.templateTitle(c.Template), c.Version, c.KeepsVersion)
}

func (p CampaignPage) stateURL(state workflow.State) string {
	return urls.WithQuery(urls.Campaign(p.Campaign.ID), "state", string(state)) + "#requests"
}
