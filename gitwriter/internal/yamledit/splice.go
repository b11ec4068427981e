package yamledit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// splice replaces the bytes from start to end with text.
type splice struct {
	start, end int
	text       string
}

// spliced takes splices in the order of the text.
func (d *document) spliced(splices []splice) string {
	var out strings.Builder
	done := 0
	for _, s := range splices {
		start := min(max(s.start, done), len(d.text))
		out.WriteString(d.text[done:start] + s.text)
		done = min(max(s.end, start), len(d.text))
	}
	return out.String() + d.text[done:]
}

// linesAfter adds lines below the line of offset i. It puts a break before each
// one, so that a file without a final newline stays that way.
func (d *document) linesAfter(i int, indent string, lines ...string) splice {
	end := d.lineEnd(i)
	return splice{end, end, d.newline + indent + strings.Join(lines, d.newline+indent)}
}

// withoutLines removes the lines from that of start to that of end.
func (d *document) withoutLines(start, end int) splice {
	if line := d.lineIndex(start); line > 0 && d.lineEnd(end) == len(d.text) {
		return splice{d.lineEnd(d.lines[line-1]), len(d.text), ""}
	}
	return splice{d.lineStart(start), d.nextLine(end), ""}
}

// slot is where a key's value goes: after the colon, and any anchor or tag.
func (d *document) slot(at place) int {
	if end := d.afterProperties(at.value); end != d.start(at.value) {
		return end
	}
	return d.nextToken(d.end(at.key)) + 1
}

// isBare is true of "[]" or "{}" under a block key. It stands for a block with
// no entries, and becomes one again with its first.
func (d *document) isBare(at place) bool {
	return at.key != nil && !at.inFlow() && len(at.value.Content) == 0 &&
		d.at(d.skip(d.body(at.value)+1, blanks)) != '#'
}

// put writes node at a place, under the keys that are missing there.
func (d *document) put(at place, node *yaml.Node) []splice {
	for _, name := range slices.Backward(at.missing) {
		node = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{keyNode(name), node}}
	}
	switch {
	case at.value == nil:
		text := strings.Join(d.layout().block(node), d.newline) + d.newline
		if d.lineStart(len(d.text)) != len(d.text) {
			text = d.newline + text
		}
		return []splice{{len(d.text), len(d.text), text}}
	case len(at.missing) > 0 && at.value.Kind == yaml.MappingNode && !d.isBare(at):
		return d.insert(at.value, entries(at.value), node)
	case at.key == nil:
		return []splice{{d.body(at.value), d.end(at.value), strings.Join(d.layout().block(node), d.newline)}}
	}
	return d.replace(at, node)
}

func (d *document) replace(at place, node *yaml.Node) []splice {
	slot, end := d.slot(at), d.end(at.value)
	old := splice{slot, end, ""}
	if isBlock(at.value) {
		old = splice{d.lineEnd(slot), d.lineEnd(end), ""}
	}
	if isBlock(node) && !at.inFlow() {
		indent, _ := d.indent(d.start(at.key))
		return []splice{old, d.linesAfter(end, indent, d.layout().below(node)...)}
	}
	text := inline(node, at.inFlow())
	if isBlock(at.value) || isOmitted(at.value) {
		return []splice{{slot, slot, " " + text}, old}
	}
	return []splice{{d.body(at.value), end, text}}
}

// insert adds an item to a list, or the one pair of node to a map.
func (d *document) insert(into *yaml.Node, index int, node *yaml.Node) []splice {
	switch isList := into.Kind == yaml.SequenceNode; {
	case isFlow(into) && isList:
		return d.insertInFlow(into, index, inline(node, true))
	case isFlow(into):
		return d.insertInFlow(into, index, inline(node.Content[0], true)+": "+inline(node.Content[1], true))
	case isList:
		node = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}
	}
	start, end := d.span(into, max(index-1, 0))
	indent, _ := d.indent(start)
	if index == 0 {
		// The comments directly above the first item stay with it.
		line := max(d.lineIndex(start)-1, 0)
		for line > 0 && d.at(d.skip(d.lines[line], " \t")) == '#' {
			line--
		}
		end = d.lines[line]
	}
	return []splice{d.linesAfter(end, indent, d.layout().block(node)...)}
}

func (d *document) insertInFlow(into *yaml.Node, index int, text string) []splice {
	count := entries(into)
	if count == 0 {
		inside := d.body(into) + 1
		return []splice{{inside, inside, text}}
	}
	start, end := d.span(into, min(index, count-1))
	indent, ownLine := d.indent(start)
	separator := ", "
	if ownLine {
		separator = "," + d.newline + indent
	}
	switch next := d.nextToken(end); {
	case index < count:
		return []splice{{start, start, text + separator}}
	case !ownLine || d.end(into) <= d.lineEnd(end):
		return []splice{{end, end, separator + text}}
	case d.at(next) == ',':
		return []splice{d.linesAfter(next, indent, text+",")}
	}
	return []splice{{end, end, ","}, d.linesAfter(end, indent, text)}
}

// remove takes one entry out of the list or map at a place.
func (d *document) remove(at place, index int) []splice {
	if isFlow(at.value) {
		return d.removeInFlow(at.value, index)
	}
	lines := d.withoutLines(d.span(at.value, index))
	if entries(at.value) > 1 || at.key == nil {
		return []splice{lines}
	}
	slot := d.slot(at)
	return []splice{{slot, slot, " " + inline(&yaml.Node{Kind: at.value.Kind}, true)}, lines}
}

func (d *document) removeInFlow(from *yaml.Node, index int) []splice {
	var splices []splice
	start, end := d.span(from, index)
	_, ownLine := d.indent(start)
	cut := splice{start, end, ""}
	if next := d.nextToken(end); d.at(next) == ',' {
		cut.end = d.skip(next+1, " \t")
		if index > 0 && index == entries(from)-1 && !ownLine {
			cut = splice{len(strings.TrimRight(d.text[:start], " \t")), next + 1, ""}
		}
	} else if index > 0 {
		_, previous := d.span(from, index-1)
		comma := d.nextToken(previous)
		if d.skip(comma+1, blanks) == start && !ownLine {
			cut.start = comma
		} else {
			splices = append(splices, splice{comma, comma + 1, ""})
		}
	}
	if ownLine && d.nextToken(cut.end) > d.lineEnd(cut.end) {
		cut = d.withoutLines(start, cut.end)
	}
	return append(splices, cut)
}
