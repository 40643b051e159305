package properties

import (
	"fmt"
	"math/rand/v2"
	"regexp"

	"gonum.org/v1/gonum/stat"

	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

const maxSamples = 10_000_000

var (
	headingUnit   = regexp.MustCompile(`[_( \[]([^_( \[)\]]+)[)\]]?$`)
	numberAndUnit = regexp.MustCompile(`^(.*\d)?\s*(\D*)$`)
)

// empirical draws from the values in a file of one column. Their unit stands in each cell, or at
// the end of the heading, as in cpu_ms.
func empirical(v *Value, name string) (Distribution, error) {
	path, err := v.File(quotedValue.ReplaceAllString(name, "$1$2$3"))
	if err != nil {
		return Distribution{}, err
	}
	rows, err := table.OpenList(path)
	if err != nil {
		return Distribution{}, err
	}
	defer rows.Close()
	var usualUnit string
	if match := headingUnit.FindStringSubmatch(rows.Heading(0)); match != nil {
		if _, err := v.Dimension.scale(match[1]); err == nil {
			usualUnit = match[1]
		}
	}
	var samples []float64
	var problems input.Problems
	for !problems.Full() && rows.Next() {
		if len(samples) == maxSamples {
			return Distribution{}, rows.Origin().Errorf("the file has more than the limit of %d values", maxSamples)
		}
		sample, err := readSample(rows, v.Rules, usualUnit)
		problems.Add(rows.Origin(), err)
		samples = append(samples, sample)
	}
	if problems.Add(input.Origin{File: path}, rows.Err()); len(problems) > 0 {
		return Distribution{}, problems.Err()
	}
	if len(samples) == 0 {
		return Distribution{}, fmt.Errorf("%s holds no values", path)
	}
	return Distribution{stat.Mean(samples, nil), func(r *rand.Rand) float64 { return samples[r.IntN(len(samples))] }}, nil
}

func readSample(rows *table.Reader, rules Rules, unit string) (float64, error) {
	parts := numberAndUnit.FindStringSubmatch(rows.Text(0))
	number, err := rows.Plain(parts[1])
	if err != nil {
		return 0, fmt.Errorf("%s %w", input.Quote(rows.Text(0)), err)
	}
	if parts[2] != "" {
		unit = parts[2]
	}
	rules.Unlimited = false
	return rules.Quantity(number + unit)
}
