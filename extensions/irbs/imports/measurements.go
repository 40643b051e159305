package imports

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/loadtest"
	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

// measure imports load tests.
func (j *job) measure(read loadtest.Reader) (product, error) {
	options, err := j.loadTestOptions()
	if err != nil {
		return product{}, err
	}
	columns, err := j.constantColumns()
	if err != nil {
		return product{}, err
	}
	measured, err := loadtest.Import(read, j.files, options, &j.remarks)
	if err != nil {
		return product{}, err
	}
	for _, column := range columns {
		measured.Set(column.name, column.value)
	}
	var text strings.Builder
	table := report.NewCSV(&text, measured.Columns...)
	for _, cells := range measured.Rows {
		table.Row(cells...)
	}
	err = table.Flush()
	return product{file: "measurements.csv", textIn: anywhere(text.String()), measurements: records(measured)}, err
}

func (j *job) loadTestOptions() (options loadtest.Options, err error) {
	options = loadtest.Options{Steady: j.steady || len(j.files) > 1, Open: j.open}
	if options.Steady && !j.steady {
		j.remarks.Add("Each file is a test of its own, so the rows are steady states, as with --steady.")
	}
	if j.step == "" {
		return options, nil
	}
	origin := input.Origin{File: "--step"}
	options.Step, err = properties.Rules{Dimension: properties.Time, Positive: true}.Duration(j.step)
	switch {
	case err != nil:
		return options, origin.Errorf("%v", err)
	case options.Step%time.Second != 0:
		return options, origin.Errorf("must be whole seconds")
	case options.Steady:
		return options, origin.Errorf("is for a time series, which takes one file and no --steady")
	}
	return options, nil
}

// records are the rows for JSON, with numbers as numbers, and without what was not measured.
func records(measured *loadtest.Measurements) (all []map[string]any) {
	for _, cells := range measured.Rows {
		record := map[string]any{}
		for i, cell := range cells {
			if number, err := strconv.ParseFloat(cell, 64); err == nil && math.Abs(number) <= math.MaxFloat64 {
				record[measured.Columns[i]] = number
			} else if cell != "" {
				record[measured.Columns[i]] = cell
			}
		}
		all = append(all, record)
	}
	return all
}
