package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	lru "github.com/hashicorp/golang-lru/v2"
)

// Syntax is the role that a span has in its file.
type Syntax string

// maxHighlightedBytes limits the work spent on one line. Longer lines are shown plain.
const maxHighlightedBytes = 1000

// lexer highlights one line of YAML, JSON or HCL. Chroma's own YAML lexer will not do: it needs
// whole files, and importing it loads every other language at start-up.
var lexer = chroma.MustNewLexer(&chroma.Config{Name: "manifest"}, func() chroma.Rules {
	const quoted = `"(?:\\.|[^"\\])*"|'(?:''|[^'])*'`
	values := []chroma.Rule{
		{Pattern: `\s+`, Type: chroma.Text},
		{Pattern: `(?:` + quoted + `)(?=:(?:\s|$))`, Type: chroma.NameTag},
		{Pattern: quoted, Type: chroma.String},
		{Pattern: `(?:true|false|null|-?[0-9]+(?:\.[0-9]+)?)(?=\s*$|[,\]}]|\s+#)`, Type: chroma.Keyword},
		{Pattern: `[-:=](?=\s|$)|[\[\]{},]|[|>][-+0-9]*$|---$`, Type: chroma.Text},
	}
	comment := chroma.Rule{Pattern: `(?<=^|\s)#.*`, Type: chroma.Comment}
	bareKey := chroma.Rule{Pattern: `[^\s"']+(?=:(?:\s|$)|\s+=\s)`, Type: chroma.NameTag}
	bareText := chroma.Rule{Pattern: `\S+(?:\s+[^\s#]\S*)*`, Type: chroma.String}
	restOfLine := chroma.Rule{Pattern: `.+`, Type: chroma.String}
	return chroma.Rules{
		"root":         slices.Concat([]chroma.Rule{comment}, values, []chroma.Rule{bareKey, bareText}),
		"block scalar": slices.Concat(values, []chroma.Rule{restOfLine}),
	}
})

var syntaxes = map[chroma.TokenType]Syntax{
	chroma.NameTag: "key", chroma.String: "string", chroma.Keyword: "constant", chroma.Comment: "comment",
}

// lineToHighlight is all that the spans of a line depend on.
type lineToHighlight struct {
	text          string
	inBlockScalar bool
}

// recentLines saves running the lexer on the lines that a live preview shows again after each key. Its spans are
// shared, so they must never be changed.
var recentLines, _ = lru.New[lineToHighlight, []Span](1024)

// maxRecentLineBytes is the length of the longest line in recentLines.
const maxRecentLineBytes = 160

func highlight(text string, inBlockScalar bool) []Span {
	if len(text) > maxRecentLineBytes {
		return tokenise(text, inBlockScalar)
	}
	spans, found := recentLines.Get(lineToHighlight{text, inBlockScalar})
	if !found {
		text = strings.Clone(text) // Otherwise the line would keep its whole file in memory.
		spans = tokenise(text, inBlockScalar)
		recentLines.Add(lineToHighlight{text, inBlockScalar}, spans)
	}
	return spans
}

// tokenise splits a line into spans. Reviewers must see every byte, so it falls back to plain text unless the
// lexer's tokens add up to exactly the line.
func tokenise(text string, inBlockScalar bool) []Span {
	plain := []Span{{Text: text}}
	if len(text) > maxHighlightedBytes {
		return plain
	}
	options := &chroma.TokeniseOptions{State: "root"}
	if inBlockScalar {
		options.State = "block scalar"
	}
	tokens, err := chroma.Tokenise(lexer, options, text)
	if err != nil || chroma.Stringify(tokens...) != text {
		return plain
	}
	spans := make([]Span, len(tokens))
	for i, token := range tokens {
		spans[i] = Span{Text: token.Value, Syntax: syntaxes[token.Type]}
	}
	return spans
}

// blockScalarHeader matches a line such as "key: |". Its group is the indentation of the key.
var blockScalarHeader = regexp.MustCompile(`^( *(?:- +)*?)(?:- |[^\s#-].*: )[|>][-+0-9]*\s*$`)

// findBlockScalars reports, for each line, whether it is inside a YAML block scalar.
func findBlockScalars(lines []string) []bool {
	const outside = -1
	inside := make([]bool, len(lines))
	headerIndent := outside
	for i, line := range lines {
		inside[i] = headerIndent != outside && (indentOf(line) > headerIndent || strings.TrimSpace(line) == "")
		if inside[i] {
			continue
		}
		headerIndent = outside
		if !strings.ContainsAny(line, "|>") {
			continue // This saves running the pattern on most lines.
		}
		if header := blockScalarHeader.FindStringSubmatch(line); header != nil {
			headerIndent = len(header[1])
		}
	}
	return inside
}
