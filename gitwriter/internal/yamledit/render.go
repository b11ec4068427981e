package yamledit

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseEntry reads the value of an edit, in a form that can be written at any indentation.
func parseEntry(text string) (*yaml.Node, *value, error) {
	doc, err := parseAnew(text) // it is altered below
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("the entry's value cannot be used: %w", err)
	case doc.root == nil:
		return nil, nil, errors.New("the entry has no value")
	case doc.hasAliases:
		return nil, nil, errors.New("the entry's value may not use aliases")
	}
	tidy(doc.root)
	return doc.root, doc.meaning, nil
}

// tidy keeps each scalar to one line, and drops anchors, which could capture the file's aliases.
func tidy(n *yaml.Node) {
	n.Anchor, n.HeadComment, n.LineComment, n.FootComment = "", "", "", ""
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || strings.ContainsAny(n.Value, lineBreaks) {
		n.Style = n.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	}
	if isOmitted(n) && n.ShortTag() == "!!null" {
		n.Value = "null"
	}
	for _, child := range n.Content {
		tidy(child)
	}
}

// keyNode quotes a key that YAML 1.1 or 1.2 would read as something other than text.
func keyNode(name string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name, Style: yaml.DoubleQuotedStyle}
	if plain, err := yaml.Marshal(name); err == nil && string(plain) == name+"\n" && name != "<<" {
		node.Style = 0
	}
	return node
}

// inline writes a node on one line. Inside brackets, more scalars need quotes.
func inline(n *yaml.Node, inFlow bool) string {
	if inFlow {
		text := inline(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{n}}, false)
		return strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	}
	text, _ := yaml.Marshal(n) // nodes from the parser always encode, and the result is checked
	return strings.TrimSuffix(string(text), "\n")
}

// layout is how far a file indents a map or a list below its key.
type layout struct{ mapIndent, listIndent int }

// layout follows the first examples in the file.
func (d *document) layout() layout {
	found := map[yaml.Kind]int{}
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		for i, child := range n.Content {
			if _, known := found[child.Kind]; !known && n.Kind == yaml.MappingNode && i%2 == 1 && isBlock(child) {
				start, _ := d.span(child, 0)
				found[child.Kind] = start - d.lineStart(start) - (n.Content[i-1].Column - 1)
			}
			visit(child)
		}
	}
	if d.root != nil {
		visit(d.root)
	}
	l := layout{mapIndent: max(found[yaml.MappingNode], 2)}
	l.listIndent = l.mapIndent
	if indent, known := found[yaml.SequenceNode]; known {
		l.listIndent = max(indent, 0)
	}
	return l
}

// block writes a node as lines, starting at column zero.
func (l layout) block(n *yaml.Node) []string {
	if !isBlock(n) {
		return []string{inline(n, false)}
	}
	var lines []string
	for i, child := range n.Content {
		switch {
		case n.Kind == yaml.SequenceNode:
			item := indented(l.block(child), len("- "))
			item[0] = "-" + item[0][1:]
			lines = append(lines, item...)
		case i%2 == 0:
			lines = append(lines, inline(child, false)+":")
		case isBlock(child):
			lines = append(lines, l.below(child)...)
		default:
			lines[len(lines)-1] += " " + inline(child, false)
		}
	}
	return lines
}

// below writes a block as the value of a key at column zero.
func (l layout) below(n *yaml.Node) []string {
	if n.Kind == yaml.SequenceNode {
		return indented(l.block(n), l.listIndent)
	}
	return indented(l.block(n), l.mapIndent)
}

func indented(lines []string, width int) []string {
	for i := range lines {
		lines[i] = strings.Repeat(" ", width) + lines[i]
	}
	return lines
}
