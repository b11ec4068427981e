package catalog

import (
	"io/fs"
	"path"
	"slices"

	"cel.dev/cel-go/cel"
	"go.yaml.in/yaml/v3"

	"countersign/catalog/internal/expr"
	"countersign/catalog/internal/source"
	"countersign/catalog/internal/tree"
)

// maxFiles is how many files one change may touch, its record included.
const maxFiles = 200

// plan is the compiled part of a template that says what to render.
type plan struct {
	env        expr.Env
	summary    *expr.Text
	files      []step
	entries    []step
	identities []step
	outputs    []step
}

// step is one item of files, entries, identities or outputs.
type step struct {
	at        string
	condition *expr.Text
	render    func(*rendering) error
}

type planReader struct {
	source.File
	folder *source.Folder
	env    expr.Env
}

func (t *Template) readPlan(folder *source.Folder, root *yaml.Node, keys map[string]*yaml.Node) {
	file := folder.File(templateFile)
	env, err := t.declarations(file)
	if err != nil {
		file.Errorf(root, "%v", err)
		return
	}
	for name, value := range file.Pairs(keys["let"]) {
		env = env.Let(name, value)
	}
	r := planReader{file, folder, env}
	t.plan = plan{
		env:        env,
		summary:    env.String(keys["summary"]),
		files:      r.steps(keys["files"], []string{"source", "path"}, nil, r.file),
		entries:    r.steps(keys["entries"], []string{"path", "key"}, []string{"add", "set", "seed", "keep"}, r.entry),
		identities: r.steps(keys["identities"], []string{"kind", "scope", "name", "label"}, []string{"ignore_case", "holds_data"}, r.identity),
		outputs:    r.steps(keys["outputs"], []string{"label", "value"}, nil, r.output),
	}
	if len(t.plan.files)+len(t.plan.entries) >= maxFiles {
		file.Errorf(root, "with its record, the template writes more than the limit of %d files; split it", maxFiles)
	}
}

// declarations types what expressions can see.
func (t *Template) declarations(file source.File) (expr.Env, error) {
	objects := expr.Objects{}
	environment := map[string]*cel.Type{"name": cel.StringType}
	for _, v := range t.Variables {
		environment[v.Name] = cel.StringType
	}
	return expr.NewEnv(file, objects, map[string]*cel.Type{
		"inputs":      celType(objects, "inputs", &Field{Kind: KindGroup, Fields: t.Fields}),
		"team":        objects.Define("team", map[string]*cel.Type{"name": cel.StringType, "namespace": cel.StringType}),
		"environment": objects.Define("environment", environment),
	})
}

func celType(objects expr.Objects, path string, f *Field) *cel.Type {
	switch f.Kind {
	case KindString:
		return cel.StringType
	case KindInteger:
		return cel.IntType
	case KindNumber:
		return cel.DoubleType
	case KindBoolean:
		return cel.BoolType
	case KindList:
		return cel.ListType(celType(objects, path+"[]", f.Item))
	case KindMap:
		return cel.MapType(cel.StringType, celType(objects, path+"[]", f.Item))
	case KindGroup:
		members := map[string]*cel.Type{}
		for _, member := range f.Fields {
			members[member.Name] = celType(objects, path+"."+member.Name, member)
		}
		return objects.Define(path, members)
	}
	return cel.DynType // the schema has a problem, which is already reported
}

type stepKeys = map[string]*yaml.Node

func (r planReader) steps(list *yaml.Node, required, optional []string, read func(stepKeys) func(*rendering) error) (steps []step) {
	for _, n := range r.List(list) {
		keys := r.Keys(n, required, append(optional, "if"))
		if !slices.ContainsFunc(required, func(key string) bool { return keys[key] == nil }) {
			steps = append(steps, step{at: r.At(n), condition: r.env.Condition(keys["if"]), render: read(keys)})
		}
	}
	return steps
}

func (r planReader) file(keys stepKeys) func(*rendering) error {
	target, name := r.env.String(keys["path"]), path.Clean(r.String(keys["source"]))
	if extension := path.Ext(keys["path"].Value); extension != ".yaml" && extension != ".yml" {
		r.Errorf(keys["path"], "the output is YAML; end the path with .yaml")
	}
	if _, err := fs.Stat(r.folder.FS, name); err != nil {
		known, _ := fs.Glob(r.folder.FS, "*.y*ml")
		r.Errorf(keys["source"], "the template's folder has no file %q; %s", name, source.Suggest(name, known))
		return nil
	}
	manifest := r.folder.File(name)
	documents := r.env.In(manifest).Sequence(manifest.Documents())
	return func(out *rendering) error { return out.addFile(target, documents) }
}

func (r planReader) texts(list *yaml.Node) (texts []*expr.Text) {
	for _, n := range r.List(list) {
		texts = append(texts, r.env.String(n))
	}
	return texts
}

func (r planReader) entry(keys stepKeys) func(*rendering) error {
	entry := Entry{Op: EntryAdd, Keep: r.Bool(keys["keep"])}
	if keys["set"] != nil {
		entry.Op = EntrySet
	}
	if (keys["add"] == nil) == (keys["set"] == nil) {
		r.Errorf(keys["path"], "an entry needs either add, for an item of a list, or set, for the value of a key")
	}
	if seed := keys["seed"]; !tree.IsNull(seed) && seed.Kind != yaml.MappingNode {
		r.Errorf(seed, "write the seed as a mapping, not as text")
	}
	target, key := r.env.String(keys["path"]), r.texts(keys["key"])
	if len(key) == 0 {
		r.Errorf(keys["key"], "list the keys that lead to the entry, as in [resources]")
	}
	value, seed := r.env.Node(keys[string(entry.Op)]), r.env.Node(keys["seed"])
	return func(out *rendering) error { return out.addEntry(entry, target, key, value, seed) }
}

func (r planReader) identity(keys stepKeys) func(*rendering) error {
	kind, label := r.String(keys["kind"]), r.env.String(keys["label"])
	if !isSafeName(kind) {
		r.Errorf(keys["kind"], "the kind must be a fixed word, such as aws-sqs-queue")
	}
	parts := append(r.texts(keys["scope"]), r.env.String(keys["name"]))
	ignoreCase, holdsData := r.Bool(keys["ignore_case"]), r.Bool(keys["holds_data"])
	return func(out *rendering) error { return out.addCloudIdentity(kind, parts, label, ignoreCase, holdsData) }
}

func (r planReader) output(keys stepKeys) func(*rendering) error {
	label, value := r.env.String(keys["label"]), r.env.String(keys["value"])
	return func(out *rendering) error { return out.addOutput(label, value) }
}
