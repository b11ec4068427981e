package catalog

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"countersign/catalog/internal/hcltree"
	"countersign/catalog/internal/tree"
)

// checkTerragruntInputs refuses text that would not reach Terraform as it is written.
// Terragrunt hands over a list or map as JSON, which Terraform reads as HCL once more,
// and of the template sequences in it escapes only a plain ${ in a value.
// The source of an expression counts as such text, since what it gives is not known.
func checkTerragruntInputs(o Object) error {
	if path.Ext(o.Path) != ".hcl" || o.Body["block"] != "" {
		return nil
	}
	inputs, _ := tree.At(o.Body, "attributes", "inputs").(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if _, isText := inputs[name].(string); (!isText || name == hcltree.ExpressionKey) && isReadAgain(inputs[name]) {
			return fmt.Errorf("text in the input %.64q would be evaluated on its way through Terragrunt; "+
				"in a list or map, remove %%{ and $${ from values, and %%{ and ${ from keys", name)
		}
	}
	return nil
}

func isReadAgain(value any) bool {
	switch v := value.(type) {
	case string:
		return strings.Contains(v, "%{") || strings.Contains(v, "$${")
	case []any:
		return slices.ContainsFunc(v, isReadAgain)
	case map[string]any:
		for key, item := range v {
			if strings.Contains(key, "${") || strings.Contains(key, "%{") || isReadAgain(item) {
				return true
			}
		}
	}
	return false
}
