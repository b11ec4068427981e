package audit

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"countersign/portal/store"
)

// These mark the last row of an export and of an evidence report. A file without that row was cut off.
const (
	endOfCSV    = "end_of_export"
	endOfReport = "end_of_report"
)

// CSVContentType is the media type of what StartCSV writes.
const CSVContentType = "text/csv; charset=utf-8"

// StartCSV starts a file for a spreadsheet, with a row of column names. Pass other people's text through [Cell].
func StartCSV(w io.Writer, columns []string) (*csv.Writer, error) {
	// Excel reads a file as UTF-8 only if it starts with a byte order mark.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return nil, err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	return out, out.Write(columns)
}

// EndOfReport returns the last row of an evidence report, which [Copy] looks for.
func EndOfReport(columns, rows int) []string {
	end := make([]string, columns)
	end[1], end[2] = endOfReport, fmt.Sprintf("Rows above: %d", rows)
	return end
}

var csvColumns = []string{
	"seq", "time_utc", "kind", "actor", "actor_id", "request", "revision", "team", "environment", "template", "name",
	"digest", "policy_revision", "commit", "hash", "note",
}

// WriteCSV writes the events that a search finds, up to head and oldest first, for a spreadsheet.
func WriteCSV(w io.Writer, search store.EventSearch, head store.Event) error {
	out, err := StartCSV(w, csvColumns)
	if err != nil {
		return err
	}
	count := 0
	for after := int64(0); ; {
		events, err := search.After(after, head.Seq, exportBatch)
		if err != nil {
			return err
		}
		for _, event := range events {
			if err := out.Write(csvRow(event)); err != nil {
				return err
			}
			after = event.Seq
		}
		count += len(events)
		if len(events) < exportBatch {
			break
		}
	}
	end := make([]string, len(csvColumns))
	end[slices.Index(csvColumns, "kind")] = endOfCSV
	// Released versions of the CLI look for these very words. See lastLine.
	end[slices.Index(csvColumns, "note")] = fmt.Sprintf("This file lists %d of the chain's %d events.", count, head.Seq)
	return out.WriteAll([][]string{end})
}

func csvRow(e store.FoundEvent) []string {
	var revision string
	if e.Revision > 0 {
		revision = strconv.Itoa(e.Revision)
	}
	return []string{
		strconv.FormatInt(e.Seq, 10), e.At.UTC().Format(time.DateTime), Cell(e.Kind), Cell(e.ActorName),
		Cell(e.ActorID), Cell(e.RequestID),
		revision, Cell(e.Team), Cell(e.Environment), Cell(e.Template), Cell(e.Name),
		Cell(e.Digest), Cell(e.PolicyRevision), Cell(e.CommitSHA), Cell(e.Hash), Cell(ReadableNote(e.Event)),
	}
}

const months = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|" +
	"january|february|march|april|june|july|august|september|october|november|december"

var (
	// looksLikeFormula matches the start of a formula. Where the list separator is a semicolon, Excel starts new cells and
	// rows even inside quoted text, so it also looks after semicolons, tabs and line ends.
	looksLikeFormula = regexp.MustCompile(`(^|[;\t\n])([\p{Zs}\p{Cf}"]*[-=+@－＝＋＠])`)
	// looksLikeValue matches text that Excel would turn into a number, a date or a boolean.
	looksLikeValue = regexp.MustCompile(`(?i)^(\t|\n|\s*(\.?\d[-+\d\s.,:/%e]*|true|false|(\d+[- ])?(` + months +
		`)[- ]?\d+|\d+[- ](` + months + `))$)`)
	// directionControls would make a spreadsheet show the text around them in another order.
	directionControls = regexp.MustCompile(`[\x{202A}-\x{202E}\x{2066}-\x{2069}]`)
	lineEnds          = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Cell escapes text for a spreadsheet, so that it stays text. It adds an apostrophe wherever the text would otherwise
// be taken as a formula or a value, and spells out the characters that would reorder it.
func Cell(text string) string {
	text = directionControls.ReplaceAllStringFunc(lineEnds.Replace(text), func(control string) string {
		return fmt.Sprintf("%U", []rune(control))
	})
	if strings.ContainsAny(text, "-=+@－＝＋＠") {
		text = looksLikeFormula.ReplaceAllString(text, "$1'$2")
	}
	if looksLikeValue.MatchString(text) {
		text = "'" + text
	}
	// Excel spills a cell of more than 32,767 UTF-16 units into new rows. A line end is written as two units.
	const limit = 32_000
	units := 0
	for i, r := range text {
		units += utf16.RuneLen(r)
		if r == '\n' {
			units++
		}
		if units > limit {
			return text[:i] + "… [cut to fit a cell]"
		}
	}
	return text
}
