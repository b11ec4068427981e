package main

import (
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"time"
)

// table has a row for each measure, in the order in which they were first taken.
type table struct {
	columns []string
	rows    []row
}

type row struct {
	measure string
	cells   []string
	// figures holds the number in each cell that has one, by its column.
	figures map[int]float64
}

func (t *table) addColumn(title string) { t.columns = append(t.columns, title) }

// add fills the measure's next cell.
func (t *table) add(measure, cell string) {
	log.Printf("%s: %s", measure, cell)
	r := t.rowOf(measure)
	r.cells = append(r.cells, cell)
}

func (t *table) rowOf(measure string) *row {
	i := slices.IndexFunc(t.rows, func(r row) bool { return r.measure == measure })
	if i < 0 {
		i = len(t.rows)
		t.rows = append(t.rows, row{measure: measure, figures: map[int]float64{}})
	}
	return &t.rows[i]
}

// addFigure fills the measure's next cell with a number that addRatio can use.
func addFigure[T ~int64](t *table, measure string, value T, format func(T) string) {
	r := t.rowOf(measure)
	r.figures[len(r.cells)] = float64(value)
	t.add(measure, format(value))
}

// addRatio adds a column that divides one column by another, for the measures that have a figure in both.
func (t *table) addRatio(title string, dividend, divisor int) {
	t.addColumn(title)
	for i := range t.rows {
		r := &t.rows[i]
		r.cells = append(r.cells, make([]string, len(t.columns)-len(r.cells))...)
		if r.figures[dividend] > 0 && r.figures[divisor] > 0 {
			r.cells[len(r.cells)-1] = fmt.Sprintf("%.2f", r.figures[dividend]/r.figures[divisor])
		}
	}
}

func (t *table) print(out io.Writer) {
	fmt.Fprintf(out, "\n| measure | %s |\n|---|%s\n", strings.Join(t.columns, " | "),
		strings.Repeat("---|", len(t.columns)))
	for _, r := range t.rows {
		fmt.Fprintf(out, "| %s | %s |\n", r.measure, strings.Join(r.cells, " | "))
	}
}

type samples []time.Duration

func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)-1)*p/100]
}

func (s samples) median() time.Duration { return s.percentile(50) }

// timeEach calls do the given number of times, one after another, and returns how long each call took.
func timeEach(times int, do func(i int) error) (taken samples, err error) {
	for i := range times {
		started := time.Now()
		if err := do(i); err != nil {
			return nil, err
		}
		taken = append(taken, time.Since(started))
	}
	return taken, nil
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
func seconds(d time.Duration) string      { return fmt.Sprintf("%.2f s", d.Seconds()) }
func mebibytes(bytes int64) string        { return fmt.Sprintf("%d MiB", bytes>>20) }

func kilobytes(bytes int64) string { return fmt.Sprintf("%.1f KB", float64(bytes)/1000) }
