package fitting

import (
	"math"
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/irbs/predict"
)

// The residuals from which errors are damped. A step of a series is far noisier than a whole test.
const (
	steadyKnee = 0.02
	seriesKnee = 0.3
)

// neighbours is how many steps on either side give a step of a series its scale.
const neighbours = 5

// A cell is one measured value that a fit aims at.
type cell struct {
	row      int
	metric   string
	measured float64
	// scale is what a difference is divided by. With 0, the residual is the logarithm of the ratio.
	scale float64
	// correction is the simulator's value over the solver's, when both were last asked.
	correction float64
}

func (c *cell) residual(predicted float64) float64 {
	switch {
	case math.IsNaN(predicted):
		return 0
	case c.scale > 0:
		return (predicted - c.measured) / c.scale
	}
	return math.Log(max(predicted, 1e-9*c.measured) / c.measured)
}

// fittedMetrics are those that a fit aims at. Tails depend on pauses and bursts that a scenario does
// not have, and would bend its means, so percentiles count only where the mean was not measured.
func (d *Data) fittedMetrics() []string {
	return slices.DeleteFunc(slices.Clone(d.Metrics), func(metric string) bool {
		return predict.IsPercentile(metric) && slices.Contains(d.Metrics, predict.MeanBehind(metric)) ||
			strings.HasSuffix(metric, ".error_pct") && !d.base.Network.CanReject()
	})
}

// headlineMetrics leaves out the shares of errors, whose relative error is large whenever they are small.
func (d *Data) headlineMetrics() []string {
	if others := slices.DeleteFunc(d.fittedMetrics(), func(metric string) bool { return strings.HasSuffix(metric, ".error_pct") }); len(others) > 0 {
		return others
	}
	return d.fittedMetrics()
}

func (d *Data) cellsOf(rows []*Row) (cells []cell) {
	for _, metric := range d.fittedMetrics() {
		overall := meanOf(rows, metric)
		for i, row := range rows {
			c := cell{row: i, metric: metric, measured: row.Measured.Get(metric), correction: 1}
			if strings.HasSuffix(metric, ".error_pct") {
				c.scale = 100
			} else if row.trial.edges != nil {
				// Dividing by a noisy value itself would favour the low ones.
				c.scale = meanOf(rows[max(0, i-neighbours):min(len(rows), i+neighbours+1)], metric) + 0.02*overall
			}
			if c.measured > 0 || c.measured == 0 && c.scale > 0 {
				cells = append(cells, c)
			}
		}
	}
	return cells
}

func meanOf(rows []*Row, metric string) float64 {
	var sum, count float64
	for _, row := range rows {
		if value, measured := row.Measured[metric]; measured {
			sum, count = sum+value, count+1
		}
	}
	return sum / max(1, count)
}

func hasSeries(rows []*Row) bool {
	return slices.ContainsFunc(rows, func(row *Row) bool { return row.trial.edges != nil })
}

func kneeFor(rows []*Row) float64 {
	if hasSeries(rows) {
		return seriesKnee
	}
	return steadyKnee
}
