package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"countersign/catalog/internal/expr"
	"countersign/catalog/internal/tree"
)

// Render makes a resource's files and entries. Equal scopes give equal bytes.
func (t *Template) Render(s Scope) (*Rendered, error) {
	name, _ := s.Inputs["name"].(string)
	if err := cmp.Or(checkName("name", name), checkName("team's name", s.Team.Name), checkName("environment's name", s.Environment.Name)); err != nil {
		return nil, err
	}
	out := &rendering{Rendered: Rendered{Name: name}, template: t, scope: s}
	out.run = t.plan.env.Run(map[string]any{
		"inputs":      map[string]any(s.Inputs),
		"team":        expr.Lookup(out.teamField),
		"environment": expr.Lookup(out.variable),
	})
	for _, step := range slices.Concat(t.plan.identities, t.plan.files, t.plan.entries, t.plan.outputs) {
		out.at = step.at
		holds, err := step.condition.Holds(out.run)
		if holds {
			err = step.render(out)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(out.summarize(), out.checkWhole()); err != nil {
		return nil, err
	}
	slices.SortFunc(out.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(out.Objects, func(a, b Object) int { return cmp.Compare(a.Path, b.Path) })
	return new(out.Rendered), nil
}

// rendering is a Rendered being made.
type rendering struct {
	Rendered
	template *Template
	scope    Scope
	run      *expr.Run
	// at is the file and line of the current step.
	at string
}

func (out *rendering) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", out.at, fmt.Errorf(format, args...))
}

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

// variable reads from the environment, which need only set what these answers use.
func (out *rendering) variable(name string) (string, error) {
	environment := out.scope.Environment
	if name == "name" {
		return environment.Name, nil
	}
	if value, ok := out.Variables[name]; ok {
		return value, nil
	}
	variables := out.template.Variables
	v := variables[slices.IndexFunc(variables, func(v Variable) bool { return v.Name == name })]
	value := strings.TrimSpace(environment.Variables[name])
	switch {
	case value == "" && v.Default != nil:
		value = *v.Default
	case value == "":
		return "", fmt.Errorf("the environment %s does not set the variable %s; set it to: %s", environment.Name, name, v.Description)
	case !utf8.ValidString(value) || v.pattern != nil && !v.pattern.MatchString(value):
		return value, fmt.Errorf("the variable %s of the environment %s has the wrong form; set it to: %s", name, environment.Name, v.Description)
	}
	if out.Variables == nil {
		out.Variables = map[string]string{}
	}
	out.Variables[name] = value
	return value, nil
}

func (out *rendering) path(text *expr.Text) (string, error) {
	path, err := text.Vetted(out.run, vetPathPart)
	if err != nil {
		return "", err
	}
	if err := checkPath(path); err != nil {
		return "", out.errorf("%w", err)
	}
	return path, nil
}

func (out *rendering) strings(texts ...*expr.Text) ([]string, error) {
	values := make([]string, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = text.String(out.run); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (out *rendering) addFile(target *expr.Text, manifest expr.Node) error {
	value, err := manifest.Eval(out.run)
	documents, _ := value.([]any)
	if len(documents) == 0 {
		return err
	}
	path, err := out.path(target)
	if err != nil {
		return err
	}
	texts := make([]string, len(documents))
	for i, document := range documents {
		if tree.Depth(document) > tree.MaxDepth {
			return out.errorf("%s is nested deeper than the limit of %d levels; flatten it", path, tree.MaxDepth)
		}
		texts[i] = tree.YAML(document)
		if object, ok := newObject(path, document); ok {
			out.Objects = append(out.Objects, object)
			if err := out.addObjectIdentity(object); err != nil {
				return err
			}
		}
	}
	out.Files = append(out.Files, File{Path: path, Content: strings.Join(texts, "---\n")})
	return nil
}

func (out *rendering) addEntry(entry Entry, target *expr.Text, key []*expr.Text, valueNode, seedNode expr.Node) error {
	value, err := valueNode.Eval(out.run)
	if value == nil || err != nil {
		return err
	}
	if entry.Value = tree.YAML(value); strings.Count(entry.Value, "\n") == 1 {
		entry.Value = strings.TrimSuffix(entry.Value, "\n")
	}
	if entry.Path, err = out.path(target); err != nil {
		return err
	}
	if entry.Key, err = out.strings(key...); err != nil {
		return err
	}
	seed, err := seedNode.Eval(out.run)
	if seed != nil {
		entry.Seed = tree.YAML(seed)
	}
	out.Entries = append(out.Entries, entry)
	return err
}

func (out *rendering) addOutput(label, value *expr.Text) error {
	texts, err := out.strings(label, value)
	if err == nil {
		out.Outputs = append(out.Outputs, Output{Label: texts[0], Value: texts[1]})
	}
	return err
}

func (out *rendering) addCloudIdentity(kind string, parts []*expr.Text, label *expr.Text, ignoreCase, holdsData bool) error {
	values, err := out.strings(parts...)
	if err != nil {
		return err
	}
	if name := &values[len(values)-1]; ignoreCase {
		*name = cases.Fold().String(*name)
	}
	identity := Identity{Key: identityKey(kind, values...), HoldsData: holdsData}
	if identity.Label, err = label.String(out.run); err != nil {
		return err
	}
	return out.addIdentity(identity)
}

func (out *rendering) addObjectIdentity(o Object) error {
	if o.APIVersion == "" || o.Kind == "" || o.Name == "" {
		return nil
	}
	group, _, found := strings.Cut(o.APIVersion, "/")
	if !found {
		group = ""
	}
	environment := out.scope.Environment.Name
	return out.addIdentity(Identity{
		Key:   identityKey("kubernetes", environment, group, o.Kind, o.Namespace, o.Name),
		Label: fmt.Sprintf("Kubernetes %s %s in %s", o.Kind, strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"), environment),
	})
}

// identityKey escapes each part, so that no two lists of parts give one key.
func identityKey(kind string, parts ...string) string {
	for _, part := range parts {
		kind += "/" + url.PathEscape(part)
	}
	return kind
}

func (out *rendering) addIdentity(identity Identity) error {
	if slices.ContainsFunc(out.Identities, func(other Identity) bool { return other.Key == identity.Key }) {
		return out.errorf("%s would be made twice; give each a name of its own", identity.Label)
	}
	out.Identities = append(out.Identities, identity)
	return nil
}

func (out *rendering) summarize() error {
	out.Summary = fmt.Sprintf("%s %s for %s in %s.", out.template.Title, out.Name, out.scope.Team.Name, out.scope.Environment.Name)
	if out.template.plan.summary == nil {
		return nil
	}
	summary, err := out.template.plan.summary.String(out.run)
	out.Summary = strings.Join(strings.Fields(summary), " ")
	return err
}

// checkWhole checks what no single step can: the total size, and paths that clash.
func (out *rendering) checkWhole() error {
	if len(out.Files)+len(out.Entries) == 0 {
		return errors.New("the template writes nothing for these answers; check its conditions")
	}
	var (
		paths []string
		size  int
	)
	for _, f := range out.Files {
		paths, size = append(paths, f.Path), size+len(f.Content)
	}
	for _, e := range out.Entries {
		paths, size = append(paths, e.Path), size+len(e.Value)+len(e.Seed)
	}
	if size > tree.MaxBytes {
		return errors.New("the output is larger than the limit of 5 MiB; give fewer or shorter answers")
	}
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
