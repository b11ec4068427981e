package catalog_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"golang.org/x/text/unicode/norm"

	"countersign/catalog"
)

func hclFolder(source string) fstest.MapFS {
	return withFiles(folder(renderForm+"files:\n  - {source: main.tf, path: out/main.tf}", ""), map[string]string{"main.tf": source})
}

func renderHCL(t *testing.T, source, given string) (*catalog.Rendered, error) {
	t.Helper()
	template := must(catalog.LoadTemplate(hclFolder(source), "thing"))(t)
	return template.Render(checked(t, template, answers(t, "name: a\n"+given)))
}

// hclCases also go through the real formatters, in the e2e test.
var hclCases = map[string]struct{ source, given, want string }{
	"values keep their type, and null drops": {`
locals {
  text = countersign("inputs.text")
  count = countersign("inputs.count")
  flag = countersign("inputs.flag")
  kept = null

  zones = [countersign("inputs.disk.zone"), var.zone, countersign("-inputs.ratio")]
  rules = countersign("inputs.rules")
  labels = countersign("labels")
  policy = jsonencode(countersign("inputs.tags"))
}`, "text: 012345670123\nrules: [{port: 1}, {port: 2, note: x}]", `locals {
  text  = "012345670123"
  count = 1209600
  kept  = null

  zones = [var.zone, -356136738]
  rules = [
    {
      port = 1
    },
    {
      note = "x"
      port = 2
    },
  ]
  labels = {
    z = "payments-a"
    a = "b"
  }
}
`},
	"markers stand inside the author's code": {`
locals {
  a = "arn:${var.partition}:${countersign("inputs.text")}${var.suffix}"
  b = coalesce(countersign("inputs.disk.zone"), lower(countersign("inputs.name")))
  c = var.on ? countersign("inputs.count") : 2 * (countersign("true") ? 1 + var.n : 0)
  d = [for z in countersign("inputs.zones") : upper(z)]
  e = "${countersign("''")}${var.n}"
  f = "${countersign("inputs.name")}-$${literal}"
  g = module.all[countersign("inputs.name")].arn
}`, "text: ${x}$\nzones: [p]", `locals {
  a = "arn:${var.partition}:$${x}\u0024${var.suffix}"
  b = coalesce(null, lower("a"))
  c = var.on ? 1209600 : 2 * (1 + var.n)
  d = [for z in ["p"] : upper(z)]
  e = tostring(var.n)
  f = "a-$${literal}"
  g = module.all["a"].arn
}
`},
	"blocks are kept, dropped, repeated and named": {`
## About the file

# Private
## Dropped with its block
resource "a" "b" {
  countersign_if = "inputs.flag"
}
## About each
dependency "each" {
  countersign_for   = "inputs.zones"
  countersign_as    = "zone"
  countersign_if    = "zone != 'skip'"
  countersign_label = "'in_' + zone"

  path = "../${countersign("zone")}" # private
  empty { a = countersign("inputs.text") }
}`, "zones: [p, skip, q]", `# About the file

# About each
dependency "in_p" {
  path = "../p"

  empty {}
}

dependency "in_q" {
  path = "../q"

  empty {}
}
`},
	"conditions and loops choose among code": {`
locals {
  a = countersign("inputs.flag") ? var.a : null
  b = countersign("!has(inputs.flag)") ? var.b : null
  c = [for zone in countersign("inputs.zones") : dependency[countersign("zone")].id if countersign("zone != 'q'")]
  d = [for rule in countersign("inputs.rules") : countersign("rule.port")]
  e = [{ countersign_if = "false" }, <<-EOT
    as ${var.written}
  EOT
  ]
}`, "zones: [p, q]", `locals {
  b = var.b
  c = [dependency["p"].id]
  e = [
    <<-EOT
    as ${var.written}
  EOT
    ,
  ]
}
`},
	"answers merge into objects, and groups into blocks": {`
module "m" {
  source = "./m"
  countersign_merge = "inputs.disk"
  tags = {
    ## Who pays
    "cost/team" = countersign("team.name")
    (countersign("full")) = 1
    countersign_merge = "inputs.tags"
  }
}`, "disk: {zone: z}\ntags: {for: a, 'a b': c, x: d}", `module "m" {
  source = "./m"
  zone   = "z"
  tags = {
    # Who pays
    "cost/team" = "payments"
    payments-a  = 1
    "a b"       = "c"
    "for"       = "a"
    x           = "d"
  }
}
`},
	"a file saved on Windows": {"\uFEFFlocals {\r\n  a = countersign(<<CEL\r\ninputs.name +\r\n\"b\"\r\nCEL\r\n)\r\n}\r\n", "", "locals {\n  a = \"ab\"\n}\n"},
}

func TestHCLRenders(t *testing.T) {
	for name, c := range hclCases {
		t.Run(name, func(t *testing.T) {
			equal(t, []catalog.File{{Path: "out/main.tf", Content: c.want}}, must(renderHCL(t, c.source, c.given))(t).Files)
		})
	}
}

func TestHCLFaultsNameTheLineAndTheFix(t *testing.T) {
	for want, source := range map[string]string{
		`did you mean "name"?`:           `a = countersign("inputs.nmae")`,
		"write a fixed string":           `a = countersign("inputs.${x}")`,
		"a marker takes one string":      `a = f(countersign("a", "b"))`,
		"not valid HCL":                  `a = = 1`,
		"HCL has no ${{ }}":              `a = "${{ inputs.name }}"`,
		"in a heredoc":                   "a = <<EOT\n${countersign(\"inputs.name\")}\nEOT\n",
		"beside %{":                      `a = "%{ if true }${countersign("inputs.name")}%{ endif }"`,
		"cannot be part of a text":       `a = "x${countersign("inputs.zones")}"`,
		"true or false":                  `a = countersign("inputs.name") ? 1 : 2`,
		`did you mean "countersign_if"?`: `a { countersign_iff = "true" }`,
		"countersign_if has no meaning":  `countersign_if = "true"`,
		"go together":                    `a { countersign_for = "inputs.zones" }`,
		"give the block one":             `a { countersign_label = "inputs.name" }`,
		"would choose the arguments":     `a { countersign_merge = "inputs.tags" }`,
		"needs a mapping":                `a = { countersign_merge = "inputs.name" }`,
	} {
		_, err := catalog.LoadTemplate(hclFolder("first = 1\n"+source), "thing")
		wantError(t, err, "thing/main.tf:2: ", want)
	}
}

func TestHCLRenderRefuses(t *testing.T) {
	const labelled = "a \"fixed\" {}\na \"b\" { countersign_label = \"inputs.text\" }"
	for _, c := range []struct{ source, given, want string }{
		{`a = "x${countersign("inputs.text")}"`, "", "no value to put in the text"},
		{`a = { own = countersign("inputs.text"), countersign_merge = "inputs.tags" }`, "tags: {own: x}", `"own" is already set`},
		{`a = { K = 1, (countersign("inputs.text")) = 2 }`, `text: "\u212A"`, "is already set"},
		{`a = countersign("inputs.tags")`, `tags: {"e\u0301": x, "\u00E9": x}`, "is already set"},
		{labelled, `text: 'b" {} c "d'`, "a label must start with a letter"},
		{labelled, "text: fixed", `a "fixed" would be made twice`},
	} {
		_, err := renderHCL(t, c.source, c.given)
		wantError(t, err, "thing/main.tf:", c.want)
	}
	_, err := renderHCL(t, "## Header\n\na { countersign_if = \"false\" }", "")
	wantError(t, err, "writes nothing")
	_, err = renderHCL(t, "a {\ncountersign_for = \"inputs.zones\"\ncountersign_as = \"z\"\nb = countersign(\"inputs.text\")\n}",
		"zones: ["+strings.Repeat("x, ", 300)+"]\ntext: "+strings.Repeat("x", 60_000))
	wantError(t, err, "5 MiB")
}

func TestHCLGivesObjectsForPolicy(t *testing.T) {
	objects := must(catalog.ParseObjects("a.hcl", "\uFEFF"+`resource "aws_iam_role" "this" {
  name   = "a$${b}"
  fixed  = jsonencode({ Action = ["s3:*"] })
  partly = jsonencode({ Resource = var.arn })
  keyed  = { (var.key) = 1 }
  inline { n = [-1, 0.5, null, "${var.x}y"] }
}
inputs = { a = 1, "a" = (true) }`))(t)
	unknown := func(source string) object { return object{"$expression": source} }
	equal(t, []catalog.Object{
		{Path: "a.hcl", Body: object{"block": "", "labels": []any{}, "attributes": object{"inputs": object{"a": true}}, "blocks": []any{}}},
		{Path: "a.hcl", Body: object{
			"block": "resource", "labels": []any{"aws_iam_role", "this"},
			"attributes": object{
				"name": "a${b}", "fixed": "{\n  \"Action\": [\n    \"s3:*\"\n  ]\n}\n", "keyed": unknown("{ (var.key) = 1 }"),
				"partly": object{"$expression": "jsonencode({ Resource = var.arn })", "jsonencode": object{"Resource": unknown("var.arn")}},
			},
			"blocks": []any{object{"block": "inline", "labels": []any{}, "attributes": object{"n": []any{int64(-1), 0.5, nil, unknown(`"${var.x}y"`)}}, "blocks": []any{}}},
		}},
	}, objects)
	_, err := catalog.ParseObjects("a.tf", "a = 1\na = 2")
	wantError(t, err, "a.tf: line 2", "not valid HCL")
}

const everywhereInHCL = `locals {
  placed = {
    value  = countersign("inputs.text")
    inside = "${countersign("inputs.text")}${countersign("inputs.text")}${upper("x")}${countersign("inputs.text")}"
    keys   = countersign("inputs.tags")
    merged = { countersign_merge = "inputs.tags" }
    nested = [{ (countersign("inputs.text")) = countersign("inputs.zones") }]
    json   = jsonencode([countersign("inputs.text")])
  }
}`

// placed is what everywhereInHCL should evaluate to, but for its JSON. HCL puts all text in normal form C.
func placed(text string) object {
	inside, text := norm.NFC.String(text+text+"X"+text), norm.NFC.String(text)
	return object{"value": text, "inside": inside, "keys": object{text: text}, "merged": object{text: text}, "nested": []any{object{text: []any{text}}}, "json": []any{text}}
}

func readPlaced(t *testing.T, data []byte) (got object) {
	t.Helper()
	var inner any
	equal(t, nil, json.Unmarshal(data, &got))
	equal(t, nil, json.Unmarshal([]byte(got["json"].(string)), &inner))
	got["json"] = inner
	return got
}

func placeInHCL(t *testing.T, template *catalog.Template, text string) *catalog.Rendered {
	t.Helper()
	s := checked(t, template, catalog.Answers{"name": "a", "text": text, "zones": []any{text}, "tags": object{text: text}})
	rendered := must(template.Render(s))(t)
	record := must(catalog.ParseRecord(must(catalog.NewRecord(template, s, rendered).Marshal())(t)))(t)
	edited := must(template.Render(checked(t, template, template.Merge(record.Inputs, catalog.Answers{"flag": true}))))(t)
	equal(t, rendered.Files, edited.Files)
	return rendered
}

func TestAnyTextReadsBackFromHCLAndKeepsTheShape(t *testing.T) {
	template := must(catalog.LoadTemplate(hclFolder(everywhereInHCL), "thing"))(t)
	functions := &hcl.EvalContext{Functions: map[string]function.Function{"upper": stdlib.UpperFunc, "jsonencode": stdlib.JSONEncodeFunc}}
	for text := range awkwardTexts(500) {
		rendered := placeInHCL(t, template, text)
		content := rendered.Files[0].Content
		equal(t, content, string(hclwrite.Format([]byte(content))))
		equal(t, false, strings.ContainsFunc(content, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }))

		file, problems := hclsyntax.ParseConfig([]byte(content), "", hcl.InitialPos)
		body := file.Body.(*hclsyntax.Body)
		if problems.HasErrors() || len(body.Attributes) != 0 || len(body.Blocks) != 1 || len(body.Blocks[0].Body.Attributes) != 1 {
			t.Fatalf("%q gave %v:\n%s", text, problems, content)
		}
		value, problems := body.Blocks[0].Body.Attributes["placed"].Expr.Value(functions)
		equal(t, nil, problems)
		equal(t, placed(text), readPlaced(t, must(ctyjson.Marshal(value, value.Type()))(t)))
		equal(t, value.GetAttr("value").AsString(), rendered.Objects[0].Body["attributes"].(object)["placed"].(object)["value"].(string))
		if t.Failed() {
			t.Fatalf("%q gave:\n%s", text, content)
		}
	}
}

func terragruntTemplate(t *testing.T, inputs string) *catalog.Template {
	files := withFiles(folder(renderForm+"files:\n  - {source: unit.hcl, path: terragrunt.hcl}", ""), map[string]string{"unit.hcl": "inputs = " + inputs})
	return must(catalog.LoadTemplate(files, "thing"))(t)
}

func TestTextThatTerragruntWouldEvaluateIsRefused(t *testing.T) {
	const pairs = `{ text = countersign("inputs.text"), zones = countersign("inputs.zones"), tags = countersign("inputs.tags") }`
	plain, merged := terragruntTemplate(t, pairs), terragruntTemplate(t, "merge(local.all, "+pairs+")")
	for _, given := range []string{"zones: ['%{ if true }x%{ endif }']", "tags: {a: '$${b}'}", "tags: {'${1}': b}"} {
		for _, template := range []*catalog.Template{plain, merged} {
			_, err := template.Render(checked(t, template, answers(t, "name: a\n"+given)))
			wantError(t, err, "on its way through Terragrunt")
		}
	}
	must(plain.Render(checked(t, plain, answers(t, "name: a\ntext: '%{ if true }x%{ endif }'\nzones: ['home/${aws:username}/*']"))))(t)
}
