package catalog

import (
	"errors"
	"io/fs"
)

// The signatures below let other packages compile until the code behind them lands.

var errPending = errors.New("catalog: not implemented yet")

type Catalog struct{}

func Load(fs.FS) (*Catalog, error)                           { return nil, errPending }
func LoadTemplate(fs.FS, string) (*Template, error)          { return nil, errPending }
func (c *Catalog) Templates() []*Template                    { panic(errPending) }
func (c *Catalog) Template(string) (*Template, bool)         { panic(errPending) }
func ParseAnswers([]byte) (Answers, error)                   { return nil, errPending }
func (t *Template) Check(Answers) (Answers, []FieldError)    { panic(errPending) }
func (t *Template) Merge(base, changes Answers) Answers      { panic(errPending) }
func (t *Template) CheckImmutable(a, b Answers) []FieldError { panic(errPending) }
func (t *Template) Render(Scope) (*Rendered, error)          { return nil, errPending }
func ParseObjects(path, content string) ([]Object, error)    { return nil, errPending }
func (r Record) Marshal() (string, error)                    { return "", errPending }
func ParseRecord(string) (Record, error)                     { return Record{}, errPending }
