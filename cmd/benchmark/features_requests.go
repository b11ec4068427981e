package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"countersign/portal/api"
	"countersign/portal/workflow"
)

const reasonGiven = "The checkout service needs it."

var (
	requestID = regexp.MustCompile(`req-[a-z0-9]{10}`)
	// basketForm finds where a basket's page posts to, and which items it says that it shows.
	basketForm = regexp.MustCompile(`(?s)action="(/baskets/\w+)".*?name="items" value="(\w+)"`)
)

// timeRequests takes requests of many items from their preview to their merge. Each round of each route has a team of
// its own, from among those that have no resource yet.
func (r *featureRun) timeRequests() error {
	teams := r.scale.company().teams
	for i := range featureRounds * len(routeNames) {
		team, by := teams[len(teams)-1-i].Name, route(i%len(routeNames))
		if err := r.timeCreating(team, by); err != nil {
			return err
		}
		if err := r.timeImporting(team, by); err != nil {
			return err
		}
	}
	return r.timeRepeatedly(feature{"List those requests", approver, calls(
		r.page("/approvals?show=all"), r.get("/requests"), r.command("request", "list"),
	), fmt.Sprintf("Import %d resources", r.scale.items())})
}

func (r *featureRun) timeCreating(team string, by route) error {
	items, lastName := r.scale.newItems(team)
	draft := api.Draft{Team: team, Environment: "dev", Reason: reasonGiven, Items: items}
	file := filepath.Join(r.dir, "request.json")
	text, err := json.Marshal(draft)
	if err != nil {
		return err
	}
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return err
	}
	var basket []byte
	if by == byPage {
		collect := feature{"Fill a basket, one form at a time", "dev-" + team, calls(r.fillBasket(draft), nil, nil), lastName}
		basket, err = r.time(collect, by)
		if err != nil {
			return err
		}
	}
	address, _ := basketOf(basket)
	_, err = r.time(feature{"Creating many: preview", "dev-" + team, calls(
		r.page(address), postCall(r, "/previews", draft), r.command("request", "preview", "--file", file),
	), lastName}, by)
	if err != nil {
		return err
	}
	return r.timeSubmission("Creating many", by, feature{account: "dev-" + team, shows: lastName, calls: calls(
		r.submitBasket(basket), postCall(r, "/requests", draft), r.command("request", "create", "--file", file),
	)})
}

func (r *featureRun) timeImporting(team string, by route) error {
	account := "dev-" + team
	list, err := callAPI[api.UnmanagedList](r.process, account, http.MethodGet,
		fmt.Sprint("/unmanaged?with_template=true&limit=", r.scale.items()), nil)
	if err != nil {
		return err
	}
	if len(list.Items) != r.scale.items() {
		return fmt.Errorf("team %s has only %d things to import", team, len(list.Items))
	}
	var ids []string
	for _, thing := range list.Items {
		ids = append(ids, thing.ID)
	}
	lastName := list.Items[len(ids)-1].Name
	var draft api.Draft
	chooseAndPreview := func(account string) (_ []byte, err error) {
		draft, err = post[api.Draft](r.process, account, "/unmanaged/draft", api.ImportChoice{IDs: ids})
		if err != nil {
			return nil, err
		}
		draft.Reason = reasonGiven
		return postCall(r, "/previews", draft)(account)
	}
	importThem := slices.Concat([]string{"unmanaged", "import", "--reason", reasonGiven}, ids)
	basket, err := r.time(feature{"Importing many: choose and preview", account, calls(
		r.form("/unmanaged", url.Values{"id": ids}), chooseAndPreview,
		r.command(slices.Concat(importThem, []string{"--preview"})...),
	), lastName}, by)
	if err != nil {
		return err
	}
	return r.timeSubmission("Importing many", by, feature{account: account, shows: lastName, calls: calls(
		r.submitBasket(basket), postCall(r, "/requests", draft), r.command(importThem...),
	)})
}

// timeSubmission submits a request. It then reads and approves it, and checks that all its items merge.
func (r *featureRun) timeSubmission(kind string, by route, submit feature) error {
	lastName := submit.shows
	submit.name, submit.shows = kind+": submit", "req-"
	answer, err := r.time(submit, by)
	if err != nil {
		return err
	}
	id := requestID.FindString(string(answer))
	path := "/requests/" + id
	sent := []request{{ID: id}}
	if err := r.awaitAll(sent, true, func(r request) bool { return r.MergeRequest != nil }); err != nil {
		return err
	}
	_, err = r.time(feature{kind + ": read the request", approver, calls(
		r.page(path), r.get(path), r.command("request", "show", id),
	), lastName}, by)
	if err != nil {
		return err
	}
	stored, err := callAPI[api.RequestRow](r.process, approver, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	if stored.ItemCount != r.scale.items() {
		return fmt.Errorf("%s has %d items", id, stored.ItemCount)
	}
	approve := calls(
		r.form(path, url.Values{"op": {"approve"}, "digest": {stored.Digest}, "revision": {"1"}}),
		postCall(r, path+"/reviews", api.NewReview{Decision: workflow.Approve, Digest: stored.Digest}),
		r.command("review", "approve", id, "--digest", stored.Digest),
	)[by]
	untilMerged := func(account string) ([]byte, error) {
		answer, err := approve(account)
		if err != nil {
			return nil, err
		}
		return answer, r.awaitAll(sent, false, func(r request) bool { return r.State == workflow.Merged })
	}
	_, err = r.time(feature{
		kind + ": approve, until merged", approver, calls(untilMerged, untilMerged, untilMerged), id,
	}, by)
	return err
}

// fillBasket sends each item's form, and returns the basket's page as it is after the last.
func (r *featureRun) fillBasket(draft api.Draft) call {
	return func(account string) (page []byte, err error) {
		id := ""
		for _, item := range draft.Items {
			values := formOf(draft, item)
			values.Set("op", "basket:"+id)
			page, err = r.form("/templates/"+item.Template, values)(account)
			if err != nil {
				return nil, err
			}
			address, _ := basketOf(page)
			id = filepath.Base(address)
		}
		return page, nil
	}
}

func (r *featureRun) submitBasket(page []byte) call {
	address, items := basketOf(page)
	return r.form(address, url.Values{"op": {"submit"}, "items": {items}, "reason": {reasonGiven}})
}

// basketOf reads a basket's page. For any other answer, its results are empty.
func basketOf(page []byte) (address, items string) {
	found := basketForm.FindSubmatch(page)
	if found == nil {
		return "", ""
	}
	return string(found[1]), string(found[2])
}

// formOf fills in the form of a queue or a role, as an item of a draft.
func formOf(draft, item api.Draft) url.Values {
	values := url.Values{
		"team": {draft.Team}, "environment": {draft.Environment}, "reason": {draft.Reason},
		"one-of-in.service_account": {"service_account"},
	}
	for name, value := range item.Inputs {
		rows, isList := value.([]map[string]string)
		if !isList {
			values.Set("in."+name, fmt.Sprint(value))
		}
		for i, row := range rows {
			values.Add("row:in."+name, fmt.Sprint(i))
			for member, text := range row {
				values.Set(fmt.Sprintf("in.%s.%d.%s", name, i, member), text)
			}
		}
	}
	return values
}
