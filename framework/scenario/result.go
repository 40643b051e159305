package scenario

import (
	"fmt"
	"slices"

	"github.com/virga-sim/virga/framework/metrics"
)

// A Result is what a run found. Two runs of one scenario and seed give equal results.
type Result struct {
	Name         string
	Seed         int64
	Window       Window
	Metrics      metrics.Values
	Series       metrics.Series
	Requirements []Requirement

	// Modules add the rest.

	Alerts   []string       // what went wrong; the summary leads with these
	Findings []string       // the answer in plain words
	Tables   []Table        // the figures behind it
	Sections map[string]any // further members of the JSON result
}

// A Table is a part of the summary. Its first column names the rows.
type Table struct {
	Header []string
	Rows   [][]string
}

// Alert adds a sentence on something that went wrong.
func (r *Result) Alert(format string, args ...any) {
	r.Alerts = append(r.Alerts, fmt.Sprintf(format, args...))
}

// AddRow adds a row to the table with this header, which is made if it is new.
func (r *Result) AddRow(header []string, cells ...string) {
	at := slices.IndexFunc(r.Tables, func(t Table) bool { return slices.Equal(t.Header, header) })
	if at < 0 {
		at, r.Tables = len(r.Tables), append(r.Tables, Table{Header: header})
	}
	r.Tables[at].Rows = append(r.Tables[at].Rows, cells)
}

// Of returns a reader of the metrics that start with a prefix, such as "load.web".
func (r *Result) Of(prefix string) func(field string) float64 {
	return func(field string) float64 { return r.Metrics.Get(prefix + "." + field) }
}

// Passed reports whether every requirement was met.
func (r *Result) Passed() bool {
	return !slices.ContainsFunc(r.Requirements, func(q Requirement) bool { return !q.Met })
}
