package workflow

import (
	"context"
	"errors"
	"slices"

	"countersign/gitwriter"
	"countersign/policy"
	"countersign/policy/access"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/inventory"
	"countersign/portal/store"
)

// Request returns a request that the actor may see.
func (p *Portal) Request(ctx context.Context, a Actor, id string) (request *Request, err error) {
	err = p.withVisibleRequest(ctx, a, id, func(r store.Reader, req *loadedRequest) error {
		request, err = p.describeRequest(r, a, req)
		return err
	})
	if err != nil {
		return nil, err
	}
	return request, nil
}

// withVisibleRequest calls read with a request that the actor may see. All of read's queries see the same moment.
func (p *Portal) withVisibleRequest(
	ctx context.Context, a Actor, id string, read func(store.Reader, *loadedRequest) error,
) error {
	return p.db.Snapshot(ctx, func(r store.Reader) error {
		req, err := loadRequest(r, id)
		if err != nil {
			return err
		}
		if err := req.maySee(r, a); err != nil {
			return err
		}
		return read(r, req)
	})
}

// describeRequest gathers everything that the request's page shows.
func (p *Portal) describeRequest(r store.Reader, a Actor, req *loadedRequest) (*Request, error) {
	events, err := timelinePage(r, req.ID, "")
	if err != nil {
		return nil, err
	}
	request := &Request{
		Repository: req.Repository, TargetBranch: req.targetBranch(), Authors: req.authors, Reason: req.reason,
		Fields:   p.Company().RequestFields.Describe(req.fields()),
		Timeline: events.Items, EarlierEvents: events.Next, Can: req.permissions(a),
		Reviews: sliceutil.Map(req.reviews, func(r activeReview) Review { return r.Review }),
	}
	request.Items, err = p.describeItems(r, req)
	if err != nil {
		return nil, err
	}
	request.Effects = wholeEffects(req.proposal, request.Items)
	request.Progress = wholeProgress(request.Items)
	if len(request.Items) == 1 {
		request.Terms = request.Items[0].Terms
	}
	request.Can.Comment = req.mayComment(r, a) == nil
	request.Can.Confirm = p.mayConfirm(req, a) == nil
	if err := p.describeEmergency(r, a, req, request); err != nil {
		return nil, err
	}
	request.StepsMerged = req.Step - 1
	if req.step.Landed != "" {
		request.StepsMerged++
	}
	request.Comments, err = r.CountNotes(req.ID, commentKinds)
	if err != nil {
		return nil, err
	}
	request.Revisions, err = req.revisions(r)
	if err != nil {
		return nil, err
	}
	request.Plan, err = req.planWithText(r)
	if err != nil {
		return nil, err
	}
	request.RequestRow, err = p.requestRow(req.Request, req.step)
	if err != nil {
		return request, err
	}
	if req.state().Finished() {
		return request, nil
	}
	if err := p.flagLeavers(r, &request.RequestRow); err != nil {
		return nil, err
	}
	request.Since, err = req.changesSinceRead(r, a)
	if err != nil {
		return nil, err
	}
	return request, p.addRelated(r, a, req, request)
}

// describeItems describes each item, with its own decision and how far it has got.
func (p *Portal) describeItems(r store.Reader, req *loadedRequest) ([]Item, error) {
	decisions, steps := []policy.Decision{req.decision}, []store.Step{req.step}
	if req.ItemCount > 1 {
		results, err := r.ItemResults(req.ID)
		if err == nil {
			err = store.Decode(results, &decisions)
		}
		if err != nil {
			return nil, err
		}
	}
	var err error
	if req.Step > 1 {
		steps, err = r.Steps(req.ID)
		if err != nil {
			return nil, err
		}
	}
	var items []Item
	for i, stored := range req.items() {
		item := p.describeItem(stored.Proposal, decisions[i])
		item.Number = i + 1
		item.Policy.Access = item.Policy.Access.In(tenseOf(req.state()))
		item.Landed = stored.lastStep <= req.Step && steps[stored.lastStep-1].Landed != ""
		if item.Landed {
			item.Progress, err = p.itemProgress(r, stored, steps[stored.lastStep-1].Landed)
		} else if !req.state().Finished() {
			item.Expiry, err = p.expiryChange(r, stored.Proposal)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// requestRow describes a request from its row and its current step, without loading its revision.
func (p *Portal) requestRow(stored store.Request, step store.Step) (RequestRow, error) {
	row := RequestRow{
		ID: stored.ID, Action: Action(stored.Action), State: State(stored.State),
		Template: stored.Template, Name: stored.Name,
		Team: stored.Team, Environment: stored.Environment, Location: stored.Location,
		Resource: stored.ResourceID, ItemCount: stored.ItemCount, Title: stored.Title,
		Step: stored.Step, Risk: Risks[stored.Risk], Campaign: stored.CampaignID, Via: Via(stored.Via),
		Revision: stored.Revision, Digest: stored.Digest, Blocked: stored.Blocked, Bypass: stored.Bypass,
		AwaitsPlan: stored.AwaitsPlan && !State(stored.State).Finished(),
		Landed:     gitwriter.SHA(step.Landed), CreatedAt: stored.CreatedAt.UTC(), UpdatedAt: stored.ActiveAt.UTC(),
	}
	var authors []Person
	err := errors.Join(
		store.Decode(stored.Authors, &authors),
		store.Decode(stored.Decision, &row.Policy),
		store.Decode(stored.RequiredApprovals, &row.RequiredApprovals),
		store.Decode(stored.Assignee, &row.Assignee),
	)
	if err != nil {
		return RequestRow{}, err
	}
	row.BetweenSteps = row.State == Approved && step.Landed != ""
	row.Requester = authors[0]
	row.Emergency, err = EmergencyOf(stored)
	if err != nil {
		return RequestRow{}, err
	}
	row.AwaitsEmergencyReview = row.Emergency.awaitsReview(row.State, step)
	if row.State != Merged {
		row.Landed = ""
	}
	row.Policy.Access = row.Policy.Access.In(tenseOf(row.State))
	if row.AwaitsPlan {
		// No rule has approved it yet.
		row.Policy.Automatic = ""
	}
	row.Explanation = explainState(row, stored.Cause, p.obstacleOf(stored, step))
	if step.MRURL != "" {
		row.MergeRequest = &MergeRequest{URL: step.MRURL, Branch: step.Branch, External: step.MRNumber != 0}
		if !row.MergeRequest.External {
			// The portal's address may have changed since.
			row.MergeRequest.URL = p.pageURL(row.ID)
		}
	}
	return row, nil
}

// tenseOf says whether to describe a request's grants as proposed or as made.
func tenseOf(state State) access.Tense {
	if state == Merged {
		return access.Merged
	}
	return access.Proposed
}

// addRelated adds the open requests that are best reviewed with this one, and the resources of
// other teams that it reaches. It leaves out what the actor may not see.
func (p *Portal) addRelated(r store.Reader, a Actor, req *loadedRequest, request *Request) error {
	var reached, reaching []inventory.Dependency
	for _, item := range req.items() {
		more, err := inventory.Dependencies(r, item.resourceID, item.After())
		if err != nil {
			return err
		}
		reached = append(reached, more...)
		names, addresses := addedNames(item.Change.Repository, item.Before(), item.After())
		more, err = inventory.Dependents(r, item.resourceID, names, addresses)
		if err != nil {
			return err
		}
		reaching = append(reaching, more...)
	}
	reached, reaching = req.distinctOthers(reached), req.distinctOthers(reaching)
	needs, err := p.visibleRows(r, a, requestsAmong(reached))
	if err != nil {
		return err
	}
	request.Needs = slices.DeleteFunc(needs, func(row RequestRow) bool {
		return row.Action == Update || row.Action == Delete
	})
	others := slices.DeleteFunc(relations(a, reached), func(other Relation) bool {
		return other.Team == req.Owner || !other.Visible
	})
	request.Reaches = others[:min(len(others), MaxPageSize)]
	request.NeededBy, err = p.visibleRows(r, a, requestsAmong(reaching))
	return err
}

// distinctOthers keeps one of each dependency, and none on the request's own items.
func (req *loadedRequest) distinctOthers(dependencies []inventory.Dependency) []inventory.Dependency {
	seen := map[string]bool{}
	return slices.DeleteFunc(dependencies, func(d inventory.Dependency) bool {
		repeated := seen[d.Owner]
		seen[d.Owner] = true
		return repeated || d.RequestID == req.ID
	})
}

func (p *Portal) visibleRows(r store.Reader, a Actor, ids []string) ([]RequestRow, error) {
	stored, err := r.RequestsByID(ids)
	stored = slices.DeleteFunc(stored, func(request store.Request) bool {
		return (&loadedRequest{Request: request}).maySee(r, a) != nil
	})
	if err != nil {
		return nil, err
	}
	if len(stored) == 0 {
		return nil, nil
	}
	return p.requestRows(r, stored)
}
