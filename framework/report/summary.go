// Package report writes results: a summary for people, and JSON and CSV for programs.
package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// The summary shows at most so many alerts, and rows of a table.
const mostRows = 15

// Summary writes what went wrong, then the findings, then the figures behind them.
func Summary(w io.Writer, r *scenario.Result) error {
	paragraphs := []string{fmt.Sprintf("%s: %s simulated, seed %d", Printable(r.Name), prose.Seconds(r.Metrics["run.duration_s"]), r.Seed)}
	add := func(lines []string) {
		if len(lines) > 0 {
			paragraphs = append(paragraphs, strings.Join(lines, "\n"))
		}
	}
	var alerts, requirements []string
	for _, alert := range r.Alerts {
		alerts = append(alerts, "! "+alert)
	}
	add(shorten(alerts, mostRows, ""))
	add(r.Findings)
	for _, table := range r.Tables {
		add(shorten(align(append([][]string{table.Header}, table.Rows...)), mostRows+1, "; --json has them all"))
	}
	for _, requirement := range r.Requirements {
		requirements = append(requirements, Requirement(requirement, r))
	}
	add(requirements)
	if len(r.Tables) > 0 {
		add([]string{fmt.Sprintf("Rates and means cover %s to %s, %s.", prose.Time(r.Window.From), prose.Time(r.Window.To), r.Window.Reason)})
	} else {
		add([]string{"The scenario has no hosts, workloads or services; virga new lists examples to start from."})
	}
	_, err := fmt.Fprintln(w, strings.Join(paragraphs, "\n\n"))
	return err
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
	return append(lines[:most-1], fmt.Sprintf("and %d more%s", len(lines)-most+1, hint))
}

// align sets the first column flush left and the others flush right, which text/tabwriter cannot mix.
func align(rows [][]string) []string {
	lines := make([]string, len(rows))
	for column := range rows[0] {
		width := 0
		for _, row := range rows {
			width = max(width, utf8.RuneCountInString(row[column]))
		}
		if width += 2; column == 0 {
			width = 2 - width
		}
		for i, row := range rows {
			lines[i] += fmt.Sprintf("%*s", width, row[column])
		}
	}
	return lines
}
