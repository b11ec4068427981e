package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"countersign/policy/builtin"
)

const (
	denyNothing = "deny := set()\n"
	denyAll     = `deny contains {"rule": "r", "message": "m"} if input.name != ""` + "\n"
)

func denyAllAndFile(name, text string) fstest.MapFS {
	return files("main.rego", "package countersign\n"+denyAll, name, text)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

func TestBrokenPolicyDoesNotLoad(t *testing.T) {
	for name, c := range map[string]struct {
		folder   fs.FS
		at, says string
	}{
		"no folder":    {os.DirFS(filepath.Join(t.TempDir(), "missing")), "", "cannot read the policy folder"},
		"empty folder": {files(), "", "no .rego file"},
		"only tests":   {files("a_test.rego", "package a\ntest_a if true"), "", "no file defines deny"},
		"empty file":   {denyAllAndFile("b.rego", ""), "b.rego", "empty module"},
		"misspelt package": {
			files("a.rego", "package countersing\n"+denyAll), "a.rego:1", "only in package countersign",
		},
		"one misspelt package": {
			denyAllAndFile("b.rego", "package countersing\n"+denyAll), "b.rego:1", "only in package countersign",
		},
		"subpackage": {
			denyAllAndFile("b.rego", "package countersign.iam\n"+denyAll), "b.rego:1", "only in package countersign",
		},
		"unused package": {denyAllAndFile("b.rego", "package lib\nviolation contains 1"), "b.rego:1", "uses package lib"},
		"missing deny":   {rules("warn := set()"), "", "no file defines deny"},
		"misspelt deny":  {rules(`denny contains "x"`), "main.rego:2", "nothing uses the rule denny"},
		"one misspelt deny": {
			denyAllAndFile("b.rego", "package countersign\ndenny contains 1"), "b.rego:2", "nothing uses the rule denny",
		},
		"misspelt approvals": {
			rules(denyAll + `approval := [{"group": "a"}]`), "main.rego:3", "nothing uses the rule approval",
		},
		"deny in a test file": {
			denyAllAndFile("b_test.rego", "package countersign\n"+denyAll), "b_test.rego:2", "no effect",
		},
		"old syntax":            {rules(`deny[msg] { msg := "no" }`), "main.rego:2", "Rego v1"},
		"half-converted syntax": {rules(`deny[msg] if { msg := "no" }`), "main.rego:2", "must be a set"},
		"boolean deny":          {rules(`deny if input.name == "x"`), "main.rego:2", "must be a set"},
		"misspelt input": {
			rules(`deny contains input.name if input.enviroment == "prod"`), "main.rego:2", "input.enviroment",
		},
		"misspelt nested input": {
			rules(`deny contains input.name if input.iam.risks[_].severty`), "main.rego:2", "severty",
		},
		"misspelt optional input": {
			rules(`deny contains input.name if input.plan.destory > 0`), "main.rego:2", "input.plan.destory",
		},
		"missing setting": {
			rules(`deny contains input.name if data.settings.quota < 1`), "main.rego:2", "data.settings.quota",
		},
		"string for a finding": {rules(`deny contains "no"`), "main.rego:2", "must be an object"},
		"unknown key": {
			rules(`deny contains {"rule": "r", "msg": input.name}`), "main.rego:2", `unknown key "msg"`,
		},
		"count of zero": {
			rules(denyAll + `approvals contains {"group": "a", "count": 0}`), "main.rego:3", "count must be",
		},
		"broken settings":          {denyAllAndFile("data.yaml", "a: [\n"), "data.yaml", "line"},
		"settings that are a list": {denyAllAndFile("data.yaml", "- a"), "data.yaml", "keys and values"},
		"settings that pose as rule": {
			denyAllAndFile("data.yaml", "countersign: {auto_approve: [x]}"), "data.yaml", "reserved for rules",
		},
		"setting given twice": {
			files("a.rego", "package countersign\n"+denyAll, "data.yaml", "a: {b: 1}", "a/data.json", `{"b": 2}`),
			"data.yaml", "also sets",
		},
		"duplicate setting": {denyAllAndFile("data.yaml", "quota: 1\nquota: 2\n"), "data.yaml", "already"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := loadAlone(c.folder, nil)
			wantError(t, err, c.at, c.says)
		})
	}
}

func TestRulesCannotReachNetworkEnvironmentOrClock(t *testing.T) {
	for _, call := range []string{
		`http.send({})`, `net.lookup_ip_addr("")`, `opa.runtime()`, `time.now_ns()`, `rand.intn("", 2)`, `uuid.rfc4122("")`,
		`io.jwt.decode_verify("", {})`, `json.match_schema({}, {})`, `crypto.x509.parse_and_verify_certificates("")`,
	} {
		t.Run(call, func(t *testing.T) {
			rule := `deny contains {"rule": "r", "message": "m"} if ` + call
			_, err := loadAlone(rules(rule), nil)
			wantError(t, err, "main.rego:2", "is forbidden")
			_, err = loadAlone(rules(denyNothing), queueRules("package template\n"+rule))
			wantError(t, err, "template aws-sqs-queue", "policy.rego:2", "is forbidden")
		})
	}
}

func TestForbiddenBuiltinCannotReplaceAnother(t *testing.T) {
	_, err := loadAlone(rules(`deny contains {"rule": "r", "message": "m"} if upper("a") with upper as uuid.rfc4122`), nil)
	wantError(t, err, "main.rego:2")
}

func TestTemplateCannotReachTheOperatorsRules(t *testing.T) {
	for text, says := range map[string]string{
		"package countersign\n" + denyNothing:                            "belong in package template",
		"package template\nauto_approve contains \"all\"":                "cannot approve automatically",
		"package template\nwarn := data.countersign.deny":                "data.countersign.deny",
		"package template\ndenny contains 1":                             "nothing uses the rule denny",
		"package template\nwarn contains input.name if data.settings.no": "data.settings.no",
	} {
		_, err := loadAlone(builtin.FS, queueRules(text))
		wantError(t, err, "template aws-sqs-queue", "policy.rego:", says)
	}
}

func TestHelperPackagesAndNestedDataLoad(t *testing.T) {
	engine := mustLoad(t, files(
		"main.rego",
		"package countersign\nimport data.lib\n"+`deny contains {"rule": "r", "message": "m"} if lib.banned(input.name)`,
		"lib/lib.rego", "package lib\nbanned(name) if name in data.lib_data.names\nspare := 1",
		"lib_data/data.json", `{"names": ["orders"]}`,
	), nil)
	if d := mustEvaluate(t, engine, queue()); len(d.Deny) != 1 {
		t.Errorf("deny = %v, want one", d.Deny)
	}
}

func TestDocumentedExamplesLoad(t *testing.T) {
	examples := regexp.MustCompile("(?s)```rego\n(.*?)```").
		FindAllStringSubmatch(string(must(os.ReadFile("../docs/guides/write-policy.md"))), -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		if strings.HasPrefix(example[1], "package template") {
			mustEvaluate(t, mustLoad(t, builtin.FS, queueRules(example[1])), queue())
			continue
		}
		if strings.HasPrefix(example[1], "package ours_test") {
			folder := files("ours.rego", examples[0][1], "ours_test.rego", example[1])
			if suites := must(RunTests(t.Context(), Source{Folder: folder}, nil)); !suites.Passed() {
				t.Errorf("the example's test fails: %+v", suites)
			}
			continue
		}
		mustEvaluate(t, must(Load(Source{Folder: files("example.rego", example[1])}, nil)), queue())
	}
}

func TestShippedTemplatesLoadUnderAPolicyWithoutSettings(t *testing.T) {
	in := queue()
	in.Environment = "prod"
	if d := mustEvaluate(t, mustLoad(t, rules(denyNothing), shippedTemplates()), in); len(d.Warn) != 1 {
		t.Errorf("warn = %v, want the dead-letter warning", d.Warn)
	}
}

func TestFilesLoadTheSameHoweverTheyWereSaved(t *testing.T) {
	want := mustLoad(t, builtin.FS, queueRules("package template\n"+denyAll)).Revision()
	for name, save := range map[string]func(string) string{
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string {
			return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
		},
	} {
		folder := shippedFiles()
		for _, file := range folder {
			file.Data = []byte(save(string(file.Data)))
		}
		if got := mustLoad(t, folder, queueRules(save("package template\n"+denyAll))).Revision(); got != want {
			t.Errorf("%s: revision %s, want %s", name, got, want)
		}
	}
}

func TestKubernetesVolumeLoadsOnce(t *testing.T) {
	volume := fstest.MapFS{
		"..data":        {Mode: fs.ModeSymlink, Data: []byte("..2027_01_04")},
		".git/old.rego": {Data: []byte("not Rego")},
	}
	for name, file := range shippedFiles() {
		volume["..2027_01_04/"+name] = file
		volume[name] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("..data/" + name)}
	}
	if got, want := mustLoad(t, volume, nil).Revision(), mustLoad(t, builtin.FS, nil).Revision(); got != want {
		t.Errorf("revision %s, want %s", got, want)
	}
}

func TestRevisionFollowsRulesAndSettings(t *testing.T) {
	seen := map[string]bool{}
	for _, engine := range []*Engine{
		mustLoad(t, rules(denyNothing), nil),
		mustLoad(t, rules(denyAll), nil),
		mustLoad(t, denyAllAndFile("data.yaml", "a: 1"), nil),
		mustLoad(t, denyAllAndFile("data.yaml", "a: 2"), nil),
		mustLoad(t, rules(denyAll), queueRules("package template\n"+denyAll)),
		mustLoad(t, rules(denyAll), map[string][]Module{"other": {{"policy.rego", "package template\n" + denyAll}}}),
	} {
		if seen[engine.Revision()] {
			t.Errorf("policy %d repeats an earlier revision", len(seen))
		}
		seen[engine.Revision()] = true
	}
}

func BenchmarkLoad(b *testing.B) {
	templates := shippedTemplates()
	for b.Loop() {
		mustLoad(b, builtin.FS, templates)
	}
}
