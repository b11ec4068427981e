package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"countersign/portal/web/diff"
)

func spanText(line diff.Line, keep func(diff.Span) bool) (joined string) {
	for _, span := range line.Spans {
		if keep(span) {
			joined += span.Text
		}
	}
	return joined
}

func allSpans(diff.Span) bool { return true }

func TestLinesAddUpToBothFiles(t *testing.T) {
	t.Parallel()
	pieces := []string{
		"\n", "\n", "\n", "key: ", "  ", "- ", "|", "# ", `"`, "'", "é", "\r", "\u202e", "12", "word",
		"{", "\\", "\xff", "\t",
	}
	random := rand.New(rand.NewPCG(1, 2))
	randomText := func() (s string) {
		for range random.IntN(30) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 1000 {
		head, tail := randomText(), randomText()
		before, after := head+randomText()+tail, head+randomText()+tail
		if before == after {
			continue // All of it would be one gap.
		}
		var old, now string
		for _, line := range diff.Lines(before, after, 1000) {
			whole := spanText(line, allSpans)
			if !line.Unterminated {
				whole += "\n"
			}
			if line.Kind != diff.Added && line.Old == strings.Count(old, "\n")+1 {
				old += whole
			}
			if line.Kind != diff.Removed && line.New == strings.Count(now, "\n")+1 {
				now += whole
			}
		}
		if old != before || now != after {
			t.Fatalf("the diff of %q and %q reads back as %q and %q", before, after, old, now)
		}
	}
}

func TestOnlyChangedWordsAreMarked(t *testing.T) {
	t.Parallel()
	lines := diff.Lines("action: sqs:SendMessage\n", "action: sqs:DeleteQueue\n", 3)
	changed := func(span diff.Span) bool { return span.Changed }
	got := []string{spanText(lines[0], changed), spanText(lines[1], changed)}
	if !slices.Equal(got, []string{"SendMessage", "DeleteQueue"}) {
		t.Errorf("marked %q", got)
	}
}

func TestDistantLinesAreCounted(t *testing.T) {
	t.Parallel()
	var before string
	for i := range 20 {
		before += fmt.Sprintf("- %d\n", i+1)
	}
	var got []string
	for _, line := range diff.Lines(before, strings.Replace(before, "- 10\n", "- 10\n- new\n", 1), 1) {
		got = append(got, fmt.Sprint(line.Kind, " ", line.Old, line.New, line.Skipped))
	}
	want := []string{"gap 0 0 9", "same 10 10 0", "added 0 11 0", "same 11 12 0", "gap 0 0 9"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyCommentsLookLikeComments(t *testing.T) {
	t.Parallel()
	// The last line has the same text as the one in the block, but is a comment.
	file := "# one\na: \"x # no\" # two\nb: x#no\nc:\n  - d: |-\n      # no\n    e: 1 # three\n      # no\n"
	var comments []string
	for _, line := range diff.Lines("", file, 3) {
		if comment := spanText(line, func(span diff.Span) bool { return span.Syntax == "comment" }); comment != "" {
			comments = append(comments, comment)
		}
	}
	if want := []string{"# one", "# two", "# three", "# no"}; !slices.Equal(comments, want) {
		t.Errorf("comments are %q, want %q", comments, want)
	}
}

func TestAVeryLongChangeTakesFewRowsAndShowsEveryByte(t *testing.T) {
	t.Parallel()
	numbers := strings.Repeat("- 1\n", 50_000)
	rows := diff.Lines("list:\nend: 1\n", "list:\n"+numbers+"end: 1\n", 1000)
	var added string
	counted := 0
	for _, row := range rows {
		if row.Kind == diff.Added {
			added += spanText(row, allSpans) + "\n"
			counted += 1 + row.ExtraLines
		}
	}
	if len(rows) != 3 || added != numbers || counted != 50_000 {
		t.Errorf("%d rows show %d bytes in %d lines", len(rows), len(added), counted)
	}
}
