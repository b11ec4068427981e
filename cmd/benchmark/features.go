package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"countersign/catalog"
	"countersign/portal/api"
)

// featureRounds is how often each feature is timed by each route. The table has the median.
const featureRounds = 3

// measureFeatures times the features through the pages, the API and the CLI, on a company of the usual size and on one
// that has ten times as much of everything.
func (b benchmark) measureFeatures(ctx context.Context) error {
	var runs [2]*featureRun
	var peaks [2]int64
	for i, s := range []scale{1, 10} {
		runs[i] = &featureRun{scale: s, binary: b.binary, taken: map[featureRoute]samples{}}
		used, err := runs[i].measure(ctx, filepath.Join(b.scratch, fmt.Sprint("features-", s)))
		if err != nil {
			return fmt.Errorf("with %d teams: %w", s.teams(), err)
		}
		peaks[i] = used.peak
	}
	results := table{columns: routeNames[:]}
	for _, name := range runs[0].names {
		cells := make([]string, len(routeNames))
		for by := range cells {
			key := featureRoute{name, route(by)}
			if runs[0].taken[key] != nil {
				usual, large := runs[0].taken[key].median().Seconds(), runs[1].taken[key].median().Seconds()
				cells[by] = fmt.Sprintf("%.0f / %.0f (%.1f)", usual*1000, large*1000, large/usual)
			}
		}
		results.rows = append(results.rows, row{measure: name, cells: cells})
	}
	results.print(os.Stdout)
	fmt.Printf("\nMilliseconds at the usual size / at ten times that (their ratio). Peak resident memory: %s / %s.\n",
		mebibytes(peaks[0]), mebibytes(peaks[1]))
	return nil
}

func (r *featureRun) measure(ctx context.Context, dir string) (memoryUse, error) {
	log.Printf("generating a company of %d teams", r.scale.teams())
	queue, err := r.scale.generate(ctx, r.binary, dir)
	if err != nil {
		return memoryUse{}, err
	}
	r.process, err = startPortal(ctx, r.binary, dir, "--config", configPath(dir))
	if err != nil {
		return memoryUse{}, err
	}
	defer r.stop()
	if err := r.timeReading(queue); err != nil {
		return memoryUse{}, err
	}
	if err := r.timeRequests(); err != nil {
		return memoryUse{}, err
	}
	return r.readMemory()
}

// calls lists a feature's calls by page, by API and by CLI.
func calls(page, api, cli call) [len(routeNames)]call { return [...]call{page, api, cli} }

// timeReading times the features that change nothing.
func (r *featureRun) timeReading(queue string) error {
	lastTeam := r.scale.company().teams[r.scale.teams()-1].Name
	developer := "dev-" + lastTeam
	quarter := "from=" + quarterFrom + "&to=" + quarterTo
	role := api.Draft{
		Template: "aws-iam-role", Team: lastTeam, Environment: "dev", Reason: reasonGiven,
		Inputs: catalog.Answers{"name": "typed", "service_account": "typed"},
	}
	roleForm := formOf(role, role)
	roleForm.Set("op", "preview")
	// These fill caches, which is what makes the first call slower.
	for _, f := range []feature{
		{"The first list of upgrades after a start", "admin", calls(nil, r.get("/upgrades"), nil), `"items"`},
		{"The first list of what is unmanaged after a start", approver, calls(nil, r.get("/unmanaged"), nil), "app-00"},
	} {
		if _, err := r.time(f, byAPI); err != nil {
			return err
		}
	}
	return r.timeRepeatedly(
		feature{"Who am I", developer, calls(nil, r.get("/me"), r.command("whoami")), lastTeam},
		feature{"The catalog", developer, calls(
			r.page("/"), r.get("/templates"), r.command("template", "list"),
		), "aws-sqs-queue"},
		feature{"The catalog, as an admin", "admin", calls(
			r.page("/"), r.get("/templates"), r.command("template", "list"),
		), "aws-sqs-queue"},
		feature{"Preview one role", developer, calls(
			r.form("/templates/aws-iam-role", roleForm), postCall(r, "/previews", role),
			r.command("request", "preview", "aws-iam-role", "-e", "dev", "--set", "name=typed",
				"--set", "service_account=typed", "--reason", reasonGiven),
		), "aws-iam-role-typed.yaml"},
		feature{"The inventory of all teams", approver, calls(
			r.page("/resources"), r.get("/resources"), r.command("resource", "list"),
		), "alerts-"},
		feature{"How much each team manages", approver, calls(
			nil, r.get("/unmanaged/teams"), r.command("unmanaged", "teams"),
		), lastTeam},
		feature{"A page of what is unmanaged", approver, calls(
			r.page("/unmanaged"), r.get("/unmanaged?with_template=true"), r.command("unmanaged", "list", "--with-template"),
		), "payments-app-15-jobs"},
		feature{"Search what is unmanaged", approver, calls(
			r.page("/unmanaged?q="+lastTeam+"-app-07"), r.get("/unmanaged?q="+lastTeam+"-app-07"),
			r.command("unmanaged", "list", "--search", lastTeam+"-app-07"),
		), lastTeam + "-app-07-jobs"},
		feature{"Who can reach a queue", approver, calls(
			r.page("/resources/"+queue), r.get("/resources/"+queue+"/access"), r.command("resource", "access", queue),
		), lastTeam + "-app-19"},
		feature{"A page of the evidence report", "auditor", calls(
			r.page("/audit/report?"+quarter), r.get("/audit/report?"+quarter), nil,
		), "req-p000000049"},
		feature{"The evidence report of a quarter, as CSV", "auditor", calls(
			r.page("/audit/report/export?"+quarter), r.get("/audit/report?format=csv&"+quarter),
			r.command("audit", "report", "--from", quarterFrom, "--to", quarterTo),
		), fmt.Sprintf("req-p%09d", r.scale.merges()-1)},
	)
}

func (r *featureRun) timeRepeatedly(features ...feature) error {
	for _, f := range features {
		for i := range featureRounds * len(routeNames) {
			by := route(i % len(routeNames))
			if f.calls[by] == nil {
				continue
			}
			if _, err := r.time(f, by); err != nil {
				return err
			}
		}
	}
	return nil
}
