package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"
)

// printer is the one way by which text from a portal reaches a terminal or a log. What it
// is given either stays within one line or stands behind a margin, and never controls anything.
type printer struct {
	w io.Writer
	// columns is zero unless w is a terminal that knows its width.
	columns  int
	terminal bool
	colour   bool
	// err is the first failure to write.
	err error
}

func newPrinter(w io.Writer) *printer {
	p := &printer{w: w}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal, p.colour = true, os.Getenv("NO_COLOR") == "" && showsColour()
		p.columns, _, _ = term.GetSize(int(file.Fd()))
	}
	return p
}

// showsColour is false in the old console of Windows, which would print the escapes.
func showsColour() bool {
	kind := os.Getenv("TERM")
	return kind != "dumb" && (runtime.GOOS != "windows" || kind != "" || os.Getenv("WT_SESSION") != "")
}

// textStyle is the parameter of an SGR sequence.
type textStyle string

const (
	unstyled    textStyle = ""
	styleBold   textStyle = "1"
	styleRed    textStyle = "31"
	styleGreen  textStyle = "32"
	styleYellow textStyle = "33"
)

// emit takes text that is already harmless.
func (p *printer) emit(style textStyle, text string) {
	if p.colour && style != unstyled {
		text = "\x1b[" + string(style) + "m" + text + "\x1b[0m"
	}
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.w, text)
	}
}

// line prints exactly one line, indented as the format is. Begin the format with words of your own.
func (p *printer) line(format string, args ...any) { p.styled(unstyled, format, args...) }

func (p *printer) styled(style textStyle, format string, args ...any) {
	indent := format[:len(format)-len(strings.TrimLeft(format, " "))]
	p.emit(style, indent+oneLine(fmt.Sprintf(format, args...)))
}

func (p *printer) blank() { p.emit(unstyled, "") }

func (p *printer) heading(format string, args ...any) {
	p.blank()
	p.styled(styleBold, format, args...)
}

// ownText prints lines that come from this program or the user's own files.
func (p *printer) ownText(text string) {
	for line := range strings.Lines(text) {
		p.emit(unstyled, visible(strings.TrimSuffix(line, "\n")))
	}
}

const (
	quoteMargin = "  │ "
	// foldMargin starts the rest of a line of a file, where a + or a - would otherwise mislead.
	foldMargin  = "  ↪ "
	marginWidth = 4
)

// quote prints someone's prose.
func (p *printer) quote(text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		p.behindMargin(unstyled, strings.TrimRight(line, "\r\n"), quoteMargin)
	}
}

// behindMargin folds a long line itself, as the terminal would put the rest in front of the margin.
func (p *printer) behindMargin(style textStyle, line, continuation string) {
	margin := quoteMargin
	for _, part := range fold(visible(line), p.columns-marginWidth) {
		p.emit(style, margin+part)
		margin = continuation
	}
}

// table aligns rows, and keeps each cell within its place.
func (p *printer) table(indent string, rows ...[]string) {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneLine(cell)
		}
		fmt.Fprintln(columns, indent+strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // A strings.Builder takes everything.
	for line := range strings.Lines(aligned.String()) {
		p.emit(unstyled, strings.TrimRight(line, " \n"))
	}
}

// fact is a labelled value.
type fact struct{ label, value string }

// facts leaves out those without a value.
func (p *printer) facts(facts ...fact) {
	var rows [][]string
	for _, f := range facts {
		if f.value != "" {
			rows = append(rows, []string{f.label, f.value})
		}
	}
	p.table("  ", rows...)
}

// json prints a JSON document with the same value, and nearly always the same bytes.
func (p *printer) json(document []byte) {
	p.emit(unstyled, visibleJSON(strings.TrimSpace(string(document))))
}
