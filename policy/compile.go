package policy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
)

// The Rego packages that hold the operator's rules, which are the shipped ones and the company's, and a template's.
const (
	operatorPackage = "countersign"
	templatePackage = "template"
)

// The output rules are the only ones whose values the engine reads. Each is a set.
const (
	denyRule        = "deny"
	warnRule        = "warn"
	approvalsRule   = "approvals"
	autoApproveRule = "auto_approve"
)

var outputRules = []string{denyRule, warnRule, approvalsRule, autoApproveRule}

func isOutputRule(name string) bool { return slices.Contains(outputRules, name) }

// clockBuiltins read the clock, although OPA does not mark them as nondeterministic.
var clockBuiltins = []string{
	"crypto.x509.parse_and_verify_certificates", "crypto.x509.parse_and_verify_certificates_with_options",
}

// capabilities leaves out the builtins that use the network, the environment, the clock or randomness, so that the same
// input always gets the same decision.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	c := ast.CapabilitiesForThisVersion()
	c.Builtins = slices.DeleteFunc(slices.Clone(c.Builtins), isForbidden)
	c.AllowNet = []string{}
	return c
})

func isForbidden(builtin *ast.Builtin) bool {
	return builtin.Nondeterministic || slices.Contains(clockBuiltins, builtin.Name)
}

// policyData is what Rego sees as data: the content of the data files, with the settings. All the rule sets share it.
type policyData struct {
	values map[string]any
	store  storage.Store
}

func newPolicyData(values map[string]any) policyData {
	store := inmem.NewFromObjectWithOpts(values, inmem.OptReturnASTValuesOnRead(true))
	return policyData{values: values, store: store}
}

// A ruleSet is the shipped rules, the company's or one template's. It is parsed first, and compiled later.
type ruleSet struct {
	// template is empty unless the rules are a template's.
	template string
	// pkg is the Rego package that holds the output rules.
	pkg   string
	files []Module
	// modules holds the parsed files by path, without the tests.
	modules map[string]*ast.Module
	// skipped is the path of a module that is known to give nothing, and so is not compiled. It is usually "".
	skipped string

	data policyData
	// query returns an object with a key for each output rule that is defined. See outputQuery.
	query rego.PreparedEvalQuery
	// outputLocations says where each output rule is first defined. One that no file defines is absent.
	outputLocations map[string]*ast.Location
}

// parseRuleSet parses and checks a template's files or, if its name is empty, those of a policy folder.
func parseRuleSet(template string, files []Module) (_ *ruleSet, err error) {
	s := &ruleSet{template: template, pkg: templatePackage, files: files}
	if template == "" {
		s.pkg = operatorPackage
	}
	s.modules, err = parseAndCheck(s.pkg, files)
	return s, err
}

// compile prepares the rules for evaluation. Test files are not compiled.
func (s *ruleSet) compile(data policyData) (err error) {
	compiler := ast.NewCompiler().WithCapabilities(capabilities())
	modules := maps.Clone(s.modules)
	delete(modules, s.skipped)
	compiler.Compile(modules)
	if compiler.Failed() {
		return addHint(compiler.Errors)
	}
	s.data = data
	s.outputLocations = map[string]*ast.Location{}
	var outputs []*ast.Rule
	for _, rule := range sortedRules(compiler.Modules) {
		name := ruleName(rule)
		if !isOutputRule(name) {
			continue
		}
		outputs = append(outputs, rule)
		if s.outputLocations[name] == nil {
			s.outputLocations[name] = rule.Location
		}
	}
	unusedErr := checkUnused(compiler, s.pkg, outputs)
	referencesErr := checkReferences(compiler, s.pkg, data.values)
	if err := errors.Join(unusedErr, referencesErr); err != nil {
		return err
	}
	s.query, err = rego.New(
		rego.Query(s.outputQuery()),
		rego.Compiler(compiler),
		rego.Store(data.store),
		rego.Capabilities(capabilities()),
		rego.StrictBuiltinErrors(true),
	).PrepareForEval(context.Background())
	return err
}

// settingsCheckFile is the shipped file that checks the settings. It reads no input, and no other file uses its rules.
const settingsCheckFile = "settings.rego"

// skipPassedSettingsCheck runs the shipped check of the settings. If they pass, no request needs to run it again.
func (s *ruleSet) skipPassedSettingsCheck(data policyData) {
	check := &ruleSet{pkg: s.pkg, modules: map[string]*ast.Module{settingsCheckFile: s.modules[settingsCheckFile]}}
	if check.compile(data) != nil {
		return // Compiling the whole set reports it.
	}
	output, err := check.evaluate(context.Background(), ast.NewObject(), nil)
	if err == nil && len(output.deny) == 0 {
		s.skipped = settingsCheckFile
	}
}

// outputQuery returns a query such as {"deny": [v | v := data.countersign.deny]}. Each value is wrapped in a list, so
// that a rule which is undefined for a request gives an empty list, and we can say which rule it was.
func (s *ruleSet) outputQuery() string {
	var fields []string
	for _, name := range outputRules {
		if s.outputLocations[name] != nil {
			fields = append(fields, fmt.Sprintf("%q: [v | v := data.%s.%s]", name, s.pkg, name))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// parseAndCheck returns the modules by path, without the tests. Its error lists the problems of all the files.
func parseAndCheck(pkg string, files []Module) (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	var problems []error
	for _, file := range files {
		module, err := parseModule(file)
		switch {
		case err != nil:
			problems = append(problems, addHint(err))
		case modules[file.Path] != nil:
			problems = append(problems, fmt.Errorf("%s: the file is given twice", file.Path))
		case isTestFile(file):
			problems = append(problems, checkTestFile(module))
		default:
			problems = append(problems, checkModule(module, pkg))
			modules[file.Path] = module
		}
	}
	return modules, errors.Join(problems...)
}

func parseModule(file Module) (*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities()}
	return ast.ParseModuleWithOpts(file.Path, file.Text, options)
}

func isTestFile(file Module) bool { return strings.HasSuffix(file.Path, "_test.rego") }

// addHint adds advice to OPA's errors about old syntax and about forbidden builtins. OPA gives these no code of their
// own, so they can only be told by their wording.
func addHint(err error) error {
	message := err.Error()
	if strings.Contains(message, "keyword is required") {
		return fmt.Errorf("%w\nRules must be in Rego v1; `opa fmt --v0-v1 --write` converts older ones", err)
	}
	for _, builtin := range ast.DefaultBuiltins {
		if isForbidden(builtin) && strings.Contains(message, "undefined function "+builtin.Name) {
			return fmt.Errorf("%w\n%s is forbidden: rules have no network, environment, "+
				"clock or randomness (the time is in input.time)", err, builtin.Name)
		}
	}
	return err
}

// sortedRules lists the modules' rules in order of file and line.
func sortedRules(modules map[string]*ast.Module) []*ast.Rule {
	var rules []*ast.Rule
	for _, module := range modules {
		rules = append(rules, module.Rules...)
	}
	slices.SortFunc(rules, func(a, b *ast.Rule) int { return a.Location.Compare(b.Location) })
	return rules
}

func ruleName(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

func packageName(module *ast.Module) string {
	return strings.TrimPrefix(module.Package.Path.String(), "data.")
}

// errorAt returns an error that starts with a file and a line.
func errorAt(at *ast.Location, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", at.File, at.Row, fmt.Sprintf(format, args...))
}
