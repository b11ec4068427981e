package main

// bug replaces text that occurs once in a file of the product.
type bug struct {
	guarantee           int
	what                string
	file, sound, broken string
}

var bugs = []bug{
	{1, "an approval counts although the request was revised after it was read",
		"portal/review.go", `case !strings.EqualFold(digest, t.Digest):`, `case false:`},
	{2, "a reason reaches the forge outside its fence",
		"portal/describe.go", `fence(strings.Join(lines, "\n"))`, `strings.Join(lines, "\n")`},
	{3, "policy is not asked again before a merge",
		"portal/merge.go", `t.decideAgain("merge")`, `error(nil)`},
	{4, "emails are compared without folding their case",
		"portal/actor.go", `cases.Fold().String(email)`, `cases.Fold().String("")+email`},
	{4, "whoever revises a request does not become its author",
		"portal/revise.go", `t.authors = withAuthor(t.authors, a.Person)`, ``},
	{5, "jobs that were running at a crash are not started again",
		"portal/store/sqlite.go", `SET state = 'available' WHERE state = 'running'`, `SET state = 'available' WHERE false`},
	{6, "a rebuilt inventory forgets that a file was edited by hand",
		"portal/inventory/rebuild.go", `ok && catalog.HashContent(content) == owned.hash`, `ok && owned.hash != ""`},
	{7, "a delete destroys data although nobody chose that",
		"portal/proposal/data.go", `case b.Terms.Destroy:`, `case b.Action == Delete:`},
}
