package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"countersign/policy/builtin"
)

// Module is one Rego file.
type Module struct{ Path, Text string }

// Load compiles a policy together with each template's own rules, which are keyed by the template's name.
//
// The shipped rules, the company's and each template's are compiled apart, and share only the data. So none of them
// can redefine a name that another uses.
func Load(source Source, templates map[string][]Module) (*Engine, error) {
	engine, err := load(source, templates)
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	return engine, nil
}

func load(source Source, templates map[string][]Module) (*Engine, error) {
	e := &Engine{source: source, templates: map[string]*ruleSet{}, timeLimit: TimeLimit}
	hash := sha256.New()
	data, err := e.readOperatorRules(hash)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		modules := normalizeModules(templates[name])
		if len(modules) == 0 {
			continue
		}
		e.templates[name], err = parseRuleSet(name, modules)
		if err != nil {
			return nil, inTemplate(name, err)
		}
		hashFiles(hash, name, modules)
	}

	settingsErr := e.applySettings(data)
	disableErr := e.applyDisable(data)
	if err := errors.Join(settingsErr, disableErr); err != nil {
		return nil, err
	}
	shared := newPolicyData(data)
	if e.shipped != nil {
		e.shipped.skipPassedSettingsCheck(shared)
	}
	for _, set := range e.ruleSets() {
		if err := set.compile(shared); err != nil {
			return nil, inTemplate(set.template, err)
		}
	}
	if err := e.checkOwnOutputs(); err != nil {
		return nil, err
	}

	for _, change := range e.changedSettings {
		fmt.Fprintf(hash, "setting %q %q\n", change.Name, change.Value)
	}
	for _, id := range e.disabled {
		fmt.Fprintf(hash, "disabled %q\n", id)
	}
	e.revision = hex.EncodeToString(hash.Sum(nil))
	return e, nil
}

// readOperatorRules parses the shipped rules and the company's. It returns the content of both their data files.
func (e *Engine) readOperatorRules(hash io.Writer) (data map[string]any, err error) {
	data = map[string]any{}
	if !e.source.WithoutShipped {
		e.shipped, data, err = readFolder(builtin.FS, "shipped/", hash)
		if err != nil {
			return nil, err
		}
	}
	if e.source.Folder == nil {
		if e.shipped == nil {
			return nil, errors.New("the shipped rules are left out, and no policy folder was given")
		}
		return data, nil
	}
	var ownData map[string]any
	e.own, ownData, err = readFolder(e.source.Folder, "", hash)
	if err != nil {
		return nil, err
	}
	if e.shipped != nil {
		if err := checkOverlap(e.shipped, e.own, settingsIn(data), settingsIn(ownData)); err != nil {
			return nil, err
		}
	}
	return data, mergeData(data, ownData)
}

// readFolder parses a folder's rules and data files, and writes them to the hash under a label.
func readFolder(files fs.FS, label string, hash io.Writer) (*ruleSet, map[string]any, error) {
	var folder policyFolder
	if err := folder.readDir(files, "."); err != nil {
		return nil, nil, fmt.Errorf("cannot read the policy folder: %w", err)
	}
	data, err := parseDataFiles(folder.dataFiles)
	if err != nil {
		return nil, nil, err
	}
	hashFiles(hash, label, slices.Concat(folder.regoFiles, folder.dataFiles))
	set, err := parseRuleSet("", folder.regoFiles)
	return set, data, err
}

// checkOwnOutputs refuses a company's folder that decides nothing, which is what a wrong path or mount looks like.
func (e *Engine) checkOwnOutputs() error {
	switch {
	case e.own == nil:
		return nil
	case len(e.own.files) == 0:
		return fmt.Errorf("the policy folder has no .rego file; add one with rules in package %s", operatorPackage)
	case e.shipped == nil && e.own.outputLocations[denyRule] == nil:
		return fmt.Errorf("no file defines %s in package %s; to deny nothing, write `%[1]s := set()`",
			denyRule, operatorPackage)
	case len(e.own.outputLocations) == 0:
		return fmt.Errorf("no file defines any of %s in package %s", strings.Join(outputRules, ", "), operatorPackage)
	}
	return nil
}

// inTemplate adds a template's name to an error, unless the name is empty.
func inTemplate(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("template %s: %w", name, err)
}

// normalizeModules returns a copy that is sorted by path and has normalized text, so that the same rules always give
// the same revision.
func normalizeModules(modules []Module) []Module {
	normalized := make([]Module, len(modules))
	for i, module := range modules {
		normalized[i] = Module{Path: module.Path, Text: normalizeText(module.Text)}
	}
	slices.SortFunc(normalized, func(a, b Module) int { return strings.Compare(a.Path, b.Path) })
	return normalized
}

// hashFiles writes every file but the tests to the hash. The label tells apart files of the same name.
func hashFiles(hash io.Writer, label string, files []Module) {
	for _, file := range files {
		if !isTestFile(file) {
			fmt.Fprintf(hash, "%q %q %q\n", label, file.Path, file.Text)
		}
	}
}
