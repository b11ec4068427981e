package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"countersign/catalog/internal/expr"
	"countersign/catalog/internal/tree"
)

// Render produces a resource's files, entries and everything else in Rendered. Equal scopes give equal bytes.
func (t *Template) Render(s Scope) (*Rendered, error) {
	if t.IsBundle() {
		return nil, fmt.Errorf("%s is a bundle, which has no files of its own", t.Name)
	}
	name, _ := s.Inputs["name"].(string)
	if err := t.checkScope(name, s); err != nil {
		return nil, err
	}
	out := &rendering{Rendered: Rendered{Name: name}, template: t, scope: s}
	if err := out.applyOverrides(); err != nil {
		return nil, err
	}
	out.useCloudNameAsInput()
	if err := out.bindReferences(); err != nil {
		return nil, err
	}
	if err := out.runSteps(t.plan.steps); err != nil {
		return nil, err
	}
	if len(out.Files)+len(out.Entries) == 0 && !s.Lifecycle.Removing {
		return nil, errors.New("the template writes nothing for these settings; check its conditions")
	}
	if err := out.checkUserNames(); err != nil {
		return nil, err
	}
	if err := out.summarize(); err != nil {
		return nil, err
	}
	out.showCloudName()
	if err := out.addVariants(); err != nil {
		return nil, err
	}
	if len(s.Tags) > 0 && (out.carriesTags || t.conventions.mayCarryTags) {
		out.Tags = s.Tags
	}
	slices.SortStableFunc(out.Objects, func(a, b Object) int { return cmp.Compare(a.Path, b.Path) })
	return new(out.Rendered), nil
}

// MissingFromScopeError is the cause of an error from Render if the Scope lacks a variable or a referenced resource.
// The template itself may then be correct.
type MissingFromScopeError struct{ error }

// checkScope refuses names that are unsafe in a path, and a lifecycle that the template does not support.
func (t *Template) checkScope(name string, s Scope) error {
	if err := checkName("name", name); err != nil {
		return err
	}
	if err := checkName("team's name", s.Team.Name); err != nil {
		return err
	}
	if err := checkName("environment's name", s.Environment.Name); err != nil {
		return err
	}
	return t.checkLifecycle(s.Lifecycle)
}

// rendering is the state of one run of a template's steps. The steps add their results to the embedded Rendered.
type rendering struct {
	Rendered
	template *Template
	scope    Scope
	// inputs are the answers, with each reference bound to its resource.
	inputs map[string]any
	run    *expr.Run
	// location is the file and line of the current step.
	location string
	// fixedPath, unless empty, is the path of the only file. The entries are then fixed too; see applyOverrides.
	fixedPath string
	// objectsOnly saves work in ReadManifest. It skips the text and paths of YAML files, the entries, and the identities
	// of Kubernetes objects.
	objectsOnly bool
	// carriesTags says that a file has had a place for the scope's tags.
	carriesTags bool
	// items are what the steps of a bundle produce.
	items []Item
}

// runSteps runs steps, and then checks the files that they have produced.
func (out *rendering) runSteps(steps []step) error {
	variables := map[string]any{
		"inputs":       out.inputs,
		"team":         expr.Lookup(out.teamField),
		"environment":  expr.Lookup(out.environmentField),
		"lifecycle":    out.lifecycleFields(),
		"unique_names": expr.Lookup(out.uniqueName),
	}
	if out.template.conventions.name == nameAsVariable {
		variables["cloud_name"] = out.cloudName()
	}
	out.run = out.template.plan.lets.Run(variables)
	out.run.SetFallback("location", map[string]any{"name": out.scope.Environment.Location})
	out.run.SetFallback("requester", expr.Lookup(out.requesterField))
	for _, step := range steps {
		out.location = step.location
		_, err := step.loop.Each(out.run, func() error {
			holds, err := step.condition.Holds(out.run)
			if err != nil {
				return err
			}
			if !holds {
				return nil
			}
			return step.render(out)
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(out.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return out.checkSizeAndPaths()
}

func (out *rendering) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", out.location, fmt.Errorf(format, args...))
}

// teamField returns team.name or team.namespace.
func (out *rendering) teamField(name string) (string, error) {
	team := out.scope.Team
	if name == "name" {
		return team.Name, nil
	}
	if !isSafeName(team.Namespace) {
		return "", fmt.Errorf("the team %s has no valid namespace; set one in the portal's configuration", team.Name)
	}
	return team.Namespace, nil
}

// environmentField returns environment.NAME, and adds it to the variables that were read. Variables are checked only
// when they are read, so an environment needs to set only those that these answers use.
func (out *rendering) environmentField(name string) (string, error) {
	environment := out.scope.Environment
	if name == "name" {
		return environment.Name, nil
	}
	if value, ok := out.Variables[name]; ok {
		return value, nil
	}
	variables := out.template.Variables
	v := variables[slices.IndexFunc(variables, func(v Variable) bool { return v.Name == name })]
	value := environment.Variables[name]
	if name == "partition" {
		if err := environment.CheckPartition(); err != nil {
			return "", fmt.Errorf("in the environment %s, %w", environment.Name, err)
		}
		value = environment.Partition()
	}
	value = strings.TrimSpace(value)
	switch {
	case value == "" && v.Default != nil:
		value = *v.Default
	case value == "":
		return "", MissingFromScopeError{fmt.Errorf("the environment %s does not set the variable %s; set it to: %s",
			environment.Name, name, v.Description)}
	case !utf8.ValidString(value) || !v.Accepts(value):
		// The value goes with the error, so that has() sees the variable as set and cannot hide the mistake.
		return value, fmt.Errorf("the variable %s of the environment %s has the wrong form; set it to: %s", name,
			environment.Name, v.Description)
	}
	if out.Variables == nil {
		out.Variables = map[string]string{}
	}
	out.Variables[name] = value
	return value, nil
}

// evalPaths returns the template's path for a file, and the path that the file really has.
func (out *rendering) evalPaths(text *expr.Text) (own, moved string, err error) {
	if out.fixedPath != "" {
		return out.fixedPath, out.fixedPath, nil
	}
	own, err = out.evalPath(text)
	return own, out.scope.moved(own), err
}

func (out *rendering) evalPath(text *expr.Text) (string, error) {
	path, err := text.CheckedString(out.run, checkPathValue)
	if err != nil {
		return "", err
	}
	if err := checkPath(path); err != nil {
		return "", out.errorf("%w", err)
	}
	return path, nil
}

func (out *rendering) evalStrings(texts ...*expr.Text) ([]string, error) {
	values := make([]string, len(texts))
	for i, text := range texts {
		var err error
		values[i], err = text.String(out.run)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (out *rendering) addEntry(entry Entry, target *expr.Text, key []*expr.Text, valueNode, seedNode expr.Node) error {
	if out.objectsOnly || out.fixedPath != "" {
		return nil
	}
	value, err := valueNode.Eval(out.run)
	if err != nil {
		return err
	}
	if value == nil {
		return nil
	}
	entry.Value = tree.YAML(out.scope.movedProjectEntry(value))
	if strings.Count(entry.Value, "\n") == 1 {
		entry.Value = strings.TrimSuffix(entry.Value, "\n")
	}
	entry.Path, err = out.evalPath(target)
	if err != nil {
		return err
	}
	entry.Key, err = out.evalStrings(key...)
	if err != nil {
		return err
	}
	seed, err := seedNode.Eval(out.run)
	if err != nil {
		return err
	}
	if seed != nil {
		entry.Seed = tree.YAML(seed)
	}
	out.Entries = append(out.Entries, out.scope.movedEntries(entry)...)
	return nil
}

func (out *rendering) addOutput(label, value *expr.Text) error {
	texts, err := out.evalStrings(label, value)
	if err != nil {
		return err
	}
	out.Outputs = append(out.Outputs, Output{Label: texts[0], Value: texts[1]})
	return nil
}

func (out *rendering) addProject(dir, name *expr.Text) (err error) {
	var project Project
	project.Dir, err = dir.CheckedString(out.run, checkPathValue)
	if err != nil {
		return err
	}
	if name != nil {
		project.Name, err = name.String(out.run)
		if err != nil {
			return err
		}
	}
	project = out.scope.movedProject(project)
	if err := project.validate(); err != nil {
		return out.errorf("%w", err)
	}
	if slices.Contains(out.Projects, project) {
		return out.errorf("the project in %s is listed twice; remove one", project.Dir)
	}
	out.Projects = append(out.Projects, project)
	return nil
}

func (out *rendering) summarize() error {
	out.Summary = fmt.Sprintf("%s %s for %s in %s.", out.template.Title, out.Name, out.scope.Team.Name,
		out.scope.Environment.Name)
	if out.template.plan.summary == nil {
		return nil
	}
	summary, err := out.template.plan.summary.String(out.run)
	out.Summary = strings.Join(strings.Fields(summary), " ")
	return err
}

// checkSizeAndPaths checks what no single step can: the total size, and whether two paths clash.
func (out *rendering) checkSizeAndPaths() error {
	if len(out.Files)+len(out.Entries) >= maxFiles {
		return fmt.Errorf("with its record, the output is more than the limit of %d files and entries; give fewer settings",
			maxFiles)
	}
	var (
		paths []string
		size  int
	)
	for _, f := range out.Files {
		paths = append(paths, f.Path)
		size += len(f.Content)
	}
	for _, e := range out.Entries {
		paths = append(paths, e.Path)
		size += len(e.Value) + len(e.Seed)
	}
	if size > tree.MaxBytes {
		return errors.New("the output is larger than the limit of 5 MiB; give fewer or shorter settings")
	}
	// Two paths clash if they differ only in case, or if one is a folder of the other.
	for i, f := range out.Files {
		for _, other := range paths[i+1:] {
			a, b := strings.ToLower(f.Path)+"/", strings.ToLower(other)+"/"
			if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
				return fmt.Errorf("the paths %s and %s clash; give each file a path of its own", f.Path, other)
			}
		}
	}
	return nil
}

// optionalText evaluates a node as text, and returns "" for null.
func optionalText(run *expr.Run, node expr.Node) (string, error) {
	value, err := node.Eval(run)
	text, _ := tree.Text(value)
	return text, err
}
