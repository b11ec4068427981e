package main

// bug replaces text that occurs once in a file of the product.
type bug struct {
	guarantee              int
	description            string
	file, original, broken string
}

var bugs = []bug{
	{1, "an approval counts although the request was revised after it was read",
		"portal/workflow/review.go", `case !strings.EqualFold(digest, t.Digest):`, `case false:`},
	{1, "a review on the forge counts for whichever commit it was given",
		"portal/workflow/forge_binding.go", `!slices.Contains(binding.Commits, string(entry.commit))`, `false`},
	{1, "a revision keeps the merge request's code",
		"portal/workflow/forge_binding.go", `Code: rand.Text()[:10],`, `Code: (old.Code + rand.Text())[:10],`},
	{1, "approvals outlast a rewritten history or a restore",
		"portal/workflow/incident_reset.go", `t.ResetDue = cause, true`,
		`t.ResetDue = "", false`},
	{1, "a request's commit leaves out one of its items",
		"portal/proposal/set_combine.go", `s.joinParts(parts)`, `s.joinParts(parts[:max(1, len(parts)-1)])`},
	{2, "a reason reaches the forge outside its fence",
		"portal/workflow/forge_description.go", `fence(strings.Join(lines, "\n"))`, `strings.Join(lines, "\n"), false`},
	{3, "policy is not asked again before a merge",
		"portal/workflow/merge_check.go", `t.reevaluate(onMerge)`, `error(nil)`},
	{4, "emails are compared without folding their case",
		"portal/workflow/actor.go", `cases.Fold().String(email)`, `cases.Fold().String("")+email`},
	{4, "whoever revises a request does not become its author",
		"portal/workflow/request_revise.go", `t.authors = withAuthor(t.authors, a.Person)`, ``},
	{5, "jobs that were running at a crash are not started again",
		"portal/store/sqlite.go", `SET state = 'available' WHERE state = 'running'`, `SET state = 'available' WHERE false`},
	{6, "a rebuilt inventory forgets that a file was edited by hand",
		"portal/inventory/rebuild.go", `found.sha256 == owned.SHA256`, `found.sha256 != ""`},
	{7, "a delete destroys data although nobody chose that",
		"portal/proposal/data_protection.go", `Destroy: b.proposal.LiftsProtection(),`, `Destroy: b.Action == Delete,`},
	{8, "a new kustomization file leaves out the manifests that its folder already holds",
		"portal/proposal/kustomize/repository.go", `{ v.walk(dir, yield) }`, `{}`},
	{8, "a create takes the name of a queue that was written by hand",
		"portal/workflow/request_names.go", `len(manifests) == 0`, `len(manifests) >= 0`},
	{9, "a moved manifest is not found, so a delete removes only the record",
		"portal/inventory/locate.go", `if len(outside) == 0 {`, `if len(outside) >= 0 {`},
	{10, "each expiry waits for SecOps",
		"portal/workflow/auto_request.go", `from.autoApprovalRule = rule`, `from.autoApprovalRule = ""`},
	{10, "an inventory that was rebuilt after a forced push sets no timers",
		"portal/inventory/rebuild_store.go", `return last(tx)`,
		`_, _ = tx.SQL().Exec("DELETE FROM alarms"); return last(tx)`},
}
