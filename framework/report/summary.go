// Package report writes results: a summary for people, and JSON and CSV for programs.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// The summary shows at most so many alerts, and rows of a table.
const mostRows = 15

// Summary writes what went wrong, then the findings, then the figures behind them.
func Summary(w io.Writer, r *scenario.Result) error {
	var requirements []string
	paragraphs := [][]string{{r.Name + ": " + extent(r)}, flagged(r.Alerts), r.Findings}
	for _, table := range r.Tables {
		paragraphs = append(paragraphs, shorten(align(cells(table, r)), mostRows+1, "; --json has them all"))
	}
	for _, requirement := range r.Requirements {
		requirements = append(requirements, Requirement(requirement, r))
	}
	return writeParagraphs(w, append(paragraphs, requirements, method(r)))
}

// Summary writes a page for a terminal, without its parts.
func (p *Page) Summary(w io.Writer) error {
	paragraphs := [][]string{{p.Title + ": " + p.Extent}, flagged(p.Alerts), p.Findings}
	for _, table := range p.Tables {
		paragraphs = append(paragraphs, shorten(align(table), mostTerminalRows+1, "; --json has them all"))
	}
	return writeParagraphs(w, append(paragraphs, p.Notes))
}

func flagged(alerts []string) (lines []string) {
	for _, alert := range alerts {
		lines = append(lines, "! "+alert)
	}
	return shorten(lines, mostRows, "")
}

func writeParagraphs(w io.Writer, paragraphs [][]string) error {
	var text strings.Builder
	for _, lines := range paragraphs {
		if len(lines) > 0 && text.Len() > 0 {
			text.WriteString("\n")
		}
		for _, line := range lines {
			text.WriteString(Printable(line) + "\n")
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func extent(r *scenario.Result) string {
	simulated := prose.Seconds(r.Metrics["run.duration_s"])
	if r.Runs > 1 {
		return fmt.Sprintf("%s of %s, from seed %d", prose.Count(r.Runs, "run"), simulated, r.Seed)
	}
	return fmt.Sprintf("%s simulated, seed %d", simulated, r.Seed)
}

const intervalNote = "Numbers are means over the runs; ± is half of the 95% confidence interval."

// method says what the figures cover.
func method(r *scenario.Result) []string {
	if len(r.Tables) == 0 {
		return []string{"The scenario has no hosts, workloads, services or applications; virga new lists examples to start from."}
	}
	notes := append(slices.Clip(r.Notes), fmt.Sprintf("Rates and means cover %s to %s, %s.", prose.Time(r.Window.From), prose.Time(r.Window.To), r.Window.Reason))
	if r.Runs > 1 {
		notes = append(notes, intervalNote)
	}
	return notes
}

// cells words a table: its header, then its rows.
func cells(table scenario.Table, r *scenario.Result) [][]string {
	rows := [][]string{{table.Kind}}
	for _, column := range table.Columns {
		rows[0] = append(rows[0], column.Heading)
	}
	for _, name := range table.Rows {
		row := []string{name}
		for _, column := range table.Columns {
			row = append(row, estimate(table.Metric(name, column), r.Metrics, r.CI95))
		}
		rows = append(rows, row)
	}
	return rows
}

func estimate(metric string, means, halves metrics.Values) string {
	return prose.Interval(metric, means.Get(metric), halves.Get(metric))
}

// Requirement says how one requirement came out.
func Requirement(q scenario.Requirement, r *scenario.Result) string {
	outcome, seen := "is NOT met", "it has no value"
	if q.Met {
		outcome = "is met"
	}
	if value, ok := r.Metrics[q.Metric]; ok {
		seen = fmt.Sprintf("it is %.8g", value)
	}
	return fmt.Sprintf("require.%s %s: %s, and %s.", q.Name, outcome, q.Condition, seen)
}

// Printable replaces the characters in users' text that a terminal would act on.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func shorten(lines []string, most int, hint string) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most-1:most-1], fmt.Sprintf("and %d more%s", len(lines)-most+1, hint))
}

// align sets the first column flush left and the others flush right, which text/tabwriter cannot mix.
func align(rows [][]string) []string {
	lines := make([]string, len(rows))
	for column := range rows[0] {
		width := 0
		for _, row := range rows {
			width = max(width, utf8.RuneCountInString(row[column]))
		}
		width += 2
		if column == 0 {
			width = 2 - width
		}
		for i, row := range rows {
			lines[i] += fmt.Sprintf("%*s", width, row[column])
		}
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
