package catalog

import (
	"slices"

	"cel.dev/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"countersign/catalog/internal/expr"
	"countersign/catalog/internal/source"
	"countersign/catalog/strictyaml"
)

// maxFiles is how many files one change may touch, its record included.
const maxFiles = 200

// renderPlan is the compiled form of everything in template.yaml that Render uses.
type renderPlan struct {
	lets    expr.Lets
	summary *expr.Text
	// files are the steps that write files.
	files []step
	// steps are all the steps, including files, in the order in which they run.
	steps []step
	// reads are the fields that its expressions read.
	reads []expr.Read
	// flagsReadByFiles has a lifecycle flag set if one of the files reads it.
	flagsReadByFiles Lifecycle
	// outputUses describe the outputs that have a key.
	outputUses []OutputUse
	// statusRules are the template's own rules for reading the status of objects.
	statusRules []statusRule
	// dataIdentities are the steps of the identities that have holds_data.
	dataIdentities []step
	// identityVariables are the environment's variables that the identities read.
	identityVariables []string
	// references are the fields that have x-reference.
	references []referenceField
	// referencesAreText is set for a bundle, which only passes the answer to a reference on to a part.
	referencesAreText bool
	// usedKinds are the kinds of identity that are listed under "uses".
	usedKinds []string
}

// step is one compiled item of "files", "entries", "identities" or another list in template.yaml. It renders once for
// each turn of its loop in which its condition holds.
type step struct {
	node      *yaml.Node
	location  string
	loop      *expr.Loop
	condition *expr.Text
	render    func(*rendering) error
	reads     []expr.Read
}

// planCompiler compiles the lists of template.yaml into steps, and reports mistakes to the file.
type planCompiler struct {
	source.File
	template *Template
	folder   *source.Folder
	env      expr.Env
}

func (t *Template) compilePlan(folder *source.Folder, root *yaml.Node, keys map[string]*yaml.Node) {
	file := folder.File(templateFile)
	t.plan.referencesAreText = keys["parts"] != nil
	env, err := t.expressionEnv(file)
	if err != nil {
		file.Errorf(root, "%v", err)
		return
	}
	for name, value := range file.Pairs(keys["let"]) {
		env = env.Let(name, value)
	}
	r := planCompiler{file, t, folder, env}
	p := &t.plan
	p.lets = env.Lets()
	if keys["parts"] != nil {
		r.compileParts(keys)
		return
	}
	p.files = r.compileSteps(keys["files"], []string{"source", "path"}, nil, planCompiler.compileFile)
	entries := r.compileSteps(keys["entries"], []string{"path", "key"},
		[]string{"add", "set", "seed", "keep", "for", "as"},
		planCompiler.compileEntry)
	identities := r.compileSteps(keys["identities"], []string{"kind", "scope", "name", "label"},
		[]string{"ignore_case", "holds_data", "ephemeral_data", "address", "for", "as"}, planCompiler.compileIdentity)
	others := slices.Concat(
		r.compileSteps(keys["uses"], []string{"kind", "scope", "name", "field", "access"},
			[]string{"loose", "ignore_case", "label", "for", "as"}, planCompiler.compileUse),
		r.compileSteps(keys["outputs"], []string{"label"}, slices.Concat([]string{"value", "for", "as"}, outputUseKeys),
			planCompiler.compileOutput),
		r.compileSteps(keys["projects"], []string{"dir"}, []string{"name"}, planCompiler.compileProject),
		r.compileSteps(keys["status"], []string{"apiVersion", "kind"},
			slices.Concat([]string{"name", "namespace", "for", "as"}, statusRuleKeys), planCompiler.compileStatus),
		r.compileExports(keys["exports"]),
	)
	p.summary = env.RecordingReads(&p.reads).String(keys["summary"])
	p.identityVariables = variablesReadBy(identities)
	p.steps = slices.Concat(identities, p.files, entries, others)
	for _, s := range p.steps {
		p.reads = append(p.reads, s.reads...)
	}
	t.ForRequester = readsRequester(p.reads)
	t.checkTypedNames(file, keys["inputs"])
	r.analyzeLifecycle(keys["inputs"], entries, identities, others)
	if len(p.files)+len(entries) >= maxFiles {
		file.Errorf(root, "with its record, the template writes more than the limit of %d files; split it", maxFiles)
	}
}

// expressionEnv declares the variables that the template's expressions can read, with their types.
func (t *Template) expressionEnv(file source.File) (expr.Env, error) {
	objects := expr.ObjectTypes{}
	environment := map[string]*cel.Type{"name": cel.StringType}
	for _, v := range t.Variables {
		environment[v.Name] = cel.StringType
	}
	variables := map[string]*cel.Type{
		"inputs":      t.plan.celType(objects, "inputs", &Field{Kind: KindGroup, Fields: t.Fields}),
		"team":        objects.Define("team", map[string]*cel.Type{"name": cel.StringType, "namespace": cel.StringType}),
		"environment": objects.Define("environment", environment),
		"lifecycle":   defineLifecycle(objects, t.Fields),
	}
	if t.conventions.name == nameAsVariable {
		variables["cloud_name"] = cel.StringType
	}
	if len(t.uniqueNames) > 0 {
		variables["unique_names"] = objects.Define("unique_names", t.uniqueNameTypes())
	}
	location := objects.Define("location", map[string]*cel.Type{"name": cel.StringType})
	requester := defineRequester(objects)
	env, err := expr.NewEnv(file, objects, variables)
	// A bundle could only pass the person on as a setting, which anyone could then edit.
	if !t.plan.referencesAreText {
		env = env.WithFallback("requester", requester)
	}
	// A template may have its own "location", as those for Azure often do.
	return env.WithFallback("location", location), err
}

// celType returns the CEL type of a field's answer, and defines the object types that it needs.
func (p *renderPlan) celType(objects expr.ObjectTypes, path string, f *Field) *cel.Type {
	switch f.Kind {
	case KindString:
		if f.Reference != nil {
			return p.defineReference(objects, f)
		}
		return cel.StringType
	case KindInteger:
		return cel.IntType
	case KindNumber:
		return cel.DoubleType
	case KindBoolean:
		return cel.BoolType
	case KindList:
		return cel.ListType(p.celType(objects, path+"[]", f.Item))
	case KindMap:
		return cel.MapType(cel.StringType, p.celType(objects, path+"[]", f.Item))
	case KindGroup:
		members := map[string]*cel.Type{}
		for _, member := range f.Fields {
			members[member.Name] = p.celType(objects, path+"."+member.Name, member)
		}
		return objects.Define(path, members)
	}
	return cel.DynType // The schema has a mistake, which has already been reported.
}

type stepKeys = map[string]*yaml.Node

// compileSteps compiles each item of a list. It handles the keys that all steps share ("if", "for" and "as"), and calls
// read for the rest.
func (r planCompiler) compileSteps(
	list *yaml.Node, required, optional []string, read func(planCompiler, stepKeys) func(*rendering) error,
) (steps []step) {
	for _, n := range r.List(list) {
		keys := r.Keys(n, required, append(optional, "if"))
		if slices.ContainsFunc(required, func(key string) bool { return keys[key] == nil }) {
			continue
		}
		s := step{node: n, location: r.Location(n)}
		inner := r
		inner.env = r.env.RecordingReads(&s.reads)
		if keys["for"] != nil && keys["as"] != nil {
			s.loop, inner.env = inner.env.Loop(keys["for"], keys["as"])
		} else if keys["for"] != nil || keys["as"] != nil {
			r.Errorf(n, "for and as go together; give the list in for, and a name for each item in as")
		}
		s.condition = inner.env.Condition(keys["if"])
		s.render = read(inner, keys)
		steps = append(steps, s)
	}
	return steps
}

func (r planCompiler) compileTexts(list *yaml.Node) (texts []*expr.Text) {
	for _, n := range r.List(list) {
		texts = append(texts, r.env.String(n))
	}
	return texts
}

func (r planCompiler) compileEntry(keys stepKeys) func(*rendering) error {
	entry := Entry{Op: EntryAdd, Keep: r.Bool(keys["keep"])}
	if keys["set"] != nil {
		entry.Op = EntrySet
	}
	if (keys["add"] == nil) == (keys["set"] == nil) {
		r.Errorf(keys["path"], "an entry needs either add, for an item of a list, or set, for the value of a key")
	}
	if seed := keys["seed"]; !strictyaml.IsNull(seed) && seed.Kind != yaml.MappingNode {
		r.Errorf(seed, "write the seed as a mapping, not as text")
	}
	target := r.env.String(keys["path"])
	key := r.compileTexts(keys["key"])
	if len(key) == 0 {
		r.Errorf(keys["key"], "list the keys that lead to the entry, as in [resources]")
	}
	value := r.env.Node(keys[string(entry.Op)])
	seed := r.env.Node(keys["seed"])
	return func(out *rendering) error { return out.addEntry(entry, target, key, value, seed) }
}

func (r planCompiler) compileProject(keys stepKeys) func(*rendering) error {
	dir := r.env.String(keys["dir"])
	name := r.env.String(keys["name"])
	return func(out *rendering) error { return out.addProject(dir, name) }
}
