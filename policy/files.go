package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/util"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var dataFiles = []string{"data.yaml", "data.yml", "data.json"}

// maxFolderDepth also ends a loop of symbolic links.
const maxFolderDepth = 16

// A folder is the operator's policy as read from disk, in order of path.
type folder struct {
	rules, data []Module
}

// read follows symbolic links and skips hidden names, which is how a
// Kubernetes volume shows each of its files exactly once.
func (f *folder) read(files fs.FS, dir string) error {
	if strings.Count(dir, "/") >= maxFolderDepth {
		return fmt.Errorf("%s: folders nest more than %d deep; look for a link that leads back up", dir, maxFolderDepth)
	}
	entries, err := fs.ReadDir(files, dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := f.readEntry(files, path.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) readEntry(files fs.FS, name string) error {
	info, err := fs.Stat(files, name)
	if err != nil {
		return err
	}
	var list *[]Module
	switch base := strings.ToLower(path.Base(name)); {
	case info.IsDir():
		return f.read(files, name)
	case path.Ext(base) == ".rego":
		list = &f.rules
	case slices.Contains(dataFiles, base):
		list = &f.data
	default:
		return nil
	}
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	*list = append(*list, Module{name, cleanText(string(content))})
	return nil
}

// cleanText makes a file read the same whichever editor saved it.
func cleanText(text string) string {
	// The decoders replace what they cannot read, and return no error.
	text, _, _ = transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// parseData places each data file under its folder's path, as OPA does.
func parseData(files []Module) (map[string]any, error) {
	data := map[string]any{}
	for _, file := range files {
		value, err := parseDataFile(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		if value == nil {
			continue
		}
		for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
			value = map[string]any{path.Base(dir): value}
		}
		if err := mergeData(data, value); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		for _, reserved := range []string{operatorPackage, templatePackage} {
			if _, taken := data[reserved]; taken {
				return nil, fmt.Errorf("%s: data.%s is kept for rules; put settings under another key", file.Path, reserved)
			}
		}
	}
	return data, nil
}

func parseDataFile(file Module) (value any, err error) {
	// OPA's reader lets the later of two equal keys win; this one refuses them.
	if !strings.EqualFold(path.Ext(file.Path), ".json") {
		if err := yaml.Unmarshal([]byte(file.Text), new(any)); err != nil {
			return nil, err
		}
	}
	err = util.Unmarshal([]byte(file.Text), &value)
	return value, err
}

func mergeData(into map[string]any, value any) error {
	fields, ok := value.(map[string]any)
	if !ok {
		return errors.New("the file must hold keys and values")
	}
	for key, field := range fields {
		existing, taken := into[key]
		if !taken {
			into[key] = field
			continue
		}
		nested, isObject := existing.(map[string]any)
		if _, alsoObject := field.(map[string]any); !isObject || !alsoObject {
			return fmt.Errorf("another data file also sets %q; keep one", key)
		}
		if err := mergeData(nested, field); err != nil {
			return err
		}
	}
	return nil
}
