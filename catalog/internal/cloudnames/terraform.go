package cloudnames

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"countersign/catalog/internal/hcltree"
	"countersign/catalog/internal/tree"
)

var resourceStart = regexp.MustCompile(`(?m)^resource\b`)

// InTerraform finds the literal names of a file's resources.
func InTerraform(content string) (names []Name) {
	if content = decoded(content); !strings.Contains(content, "resource") {
		return nil
	}
	body, err := hcltree.Parse(content)
	if err == nil {
		return inBody(body)
	}
	// A mistake in one block must not hide those after it.
	for _, text := range resourceStart.Split(content, -1)[1:] {
		body, _ := hcltree.Parse("resource" + text)
		names = append(names, inBody(body)...)
	}
	return names
}

func inBody(body *hclsyntax.Body) (names []Name) {
	for _, block := range body.Blocks {
		if block.Type != "resource" || len(block.Labels) == 0 || block.Body == nil {
			continue
		}
		names = append(names, find("terraform/"+block.Labels[0], func(place string) string {
			attribute, ok := block.Body.Attributes[place]
			if !ok {
				return ""
			}
			value, _ := hcltree.Scalar(attribute.Expr)
			return tree.TextAt(value)
		})...)
	}
	return names
}
