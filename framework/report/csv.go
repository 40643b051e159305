package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/prose"
)

// A CSV writes rows that a spreadsheet will not take for formulas.
type CSV struct{ writer *csv.Writer }

// NewCSV starts a table with its header.
func NewCSV(w io.Writer, columns ...string) CSV {
	table := CSV{csv.NewWriter(w)}
	table.Row(columns...)
	return table
}

// Row writes a row. An error is kept for [CSV.Flush].
func (c CSV) Row(cells ...string) {
	for i, cell := range cells {
		if cell != "" && strings.IndexByte("=+-@\t\r", cell[0]) >= 0 {
			if _, err := strconv.ParseFloat(cell, 64); err != nil {
				cells[i] = "'" + cell
			}
		}
	}
	_ = c.writer.Write(cells)
}

// Flush writes what is buffered, and returns the first error.
func (c CSV) Flush() error {
	c.writer.Flush()
	return c.writer.Error()
}

// Series writes a row for each step, at the time when the step ends.
func Series(w io.Writer, series metrics.Series) error {
	table := NewCSV(w, append([]string{"time_s"}, series.Names...)...)
	for step, end := range series.Ends {
		row := []string{prose.ExactSeconds(end)}
		for _, values := range series.Values {
			row = append(row, prose.Exact(values[step]))
		}
		table.Row(row...)
	}
	return table.Flush()
}
