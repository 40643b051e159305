// Package loadtest turns the results of JMeter, Locust and k6 into measurements.
//
// A [Reader] for each tool replays its file into a recording. All else is the same for every tool:
// the recording is cut into the steps of a series, or into the plateaus of its load.
package loadtest

import (
	"math"
	"slices"
	"time"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/draft"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/properties"
)

// Options say how a test becomes rows.
type Options struct {
	Step   time.Duration // of a series; zero to choose one
	Steady bool          // a row for each plateau, and no series
	Open   bool          // the load is a rate, not users
}

// Measurements are a table. An empty cell was not measured.
type Measurements struct {
	Columns []string
	Rows    [][]string
}

// Import measures each file as a test of its own. Several files need [Options.Steady].
func Import(read Reader, paths []string, options Options, remarks *draft.Remarks) (*Measurements, error) {
	var rows []row
	for _, path := range paths {
		var more []row
		t, err := readTest(path, read, options.Open)
		if err == nil && options.Steady {
			more, err = t.steady(read)
		} else if err == nil {
			more, err = t.series(options.Step)
		}
		for _, remark := range t.remarks {
			if len(paths) > 1 {
				remark = path + ": " + remark
			}
			remarks.Add("%s", remark)
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return tabulate(rows), nil
}

// tabulate leaves out the columns in which nothing was measured.
func tabulate(rows []row) *Measurements {
	m := &Measurements{Rows: make([][]string, len(rows))}
	for _, column := range Columns() {
		if !slices.ContainsFunc(rows, func(r row) bool { return r.cell(column) != "" }) {
			continue
		}
		m.Columns = append(m.Columns, column)
		for i, r := range rows {
			m.Rows[i] = append(m.Rows[i], r.cell(column))
		}
	}
	return m
}

// Columns lists the columns that measurements may have.
func Columns() []string {
	return []string{timeColumn, usersColumn, rateColumn, thinkColumn, throughputColumn, latencyColumn, p50Column, p95Column, p99Column, errorColumn}
}

func (r row) cell(column string) string {
	value, measured := r[column]
	if !measured || math.IsNaN(value) {
		return ""
	}
	if column != timeColumn {
		value = properties.Significant(value, 6)
	}
	return prose.Exact(value)
}

// Set gives a column the same value in every row, whether or not it was measured.
func (m *Measurements) Set(column, value string) {
	at := slices.Index(m.Columns, column)
	if at < 0 {
		at, m.Columns = len(m.Columns), append(m.Columns, column)
	}
	for i, cells := range m.Rows {
		m.Rows[i] = slices.Replace(cells, at, min(at+1, len(cells)), value)
	}
}
