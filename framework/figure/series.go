package figure

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/prose"
)

// mostSeries is how many series share a chart.
const mostSeries = 5

// TimeAxis returns the label and the unit of an axis that reaches a time.
func TimeAxis(end time.Duration) (label string, unit time.Duration) {
	switch {
	case end >= 96*time.Hour:
		return "time (days)", 24 * time.Hour
	case end >= 3*time.Hour:
		return "time (h)", time.Hour
	case end >= time.Second:
		return "time (s)", time.Second
	}
	return "time (ms)", time.Millisecond
}

// OverTime charts the series whose names match a pattern such as load.*.throughput_rps, or the
// highest of them if they are many, among which the series of a featured thing, such as service.db,
// always counts. It returns no figure if they are all zero.
func OverTime(series metrics.Series, title, pattern string, featured ...string) []Figure {
	peaks, matches := map[int]float64{}, []int{}
	for i, name := range series.Names {
		if matched, _ := path.Match(pattern, name); matched {
			peaks[i] = slices.MaxFunc(series.Values[i], cmp.Compare)
			if peaks[i] > 0 { // in this order NaN is least
				matches = append(matches, i)
				if slices.Contains(featured, name[:strings.LastIndex(name, ".")]) {
					peaks[i] = math.Inf(1)
				}
			}
		}
	}
	if len(matches) == 0 {
		return nil
	}
	if len(matches) > mostSeries {
		title += fmt.Sprintf(" (%d of %s)", mostSeries, prose.Number(float64(len(matches))))
		slices.SortStableFunc(matches, func(a, b int) int { return cmp.Compare(peaks[b], peaks[a]) })
		matches = matches[:mostSeries]
	}
	axis, unit := TimeAxis(series.Ends[len(series.Ends)-1])
	prefix, suffix, _ := strings.Cut(pattern, "*")
	var curves []Curve
	for _, i := range matches {
		curve, start := Curve{Name: strings.TrimSuffix(strings.TrimPrefix(series.Names[i], prefix), suffix)}, time.Duration(0)
		for step, end := range series.Ends {
			// A value is the mean of its whole step, so it is drawn level across it.
			for _, at := range []time.Duration{start, end} {
				curve.Points = append(curve.Points, Point{X: float64(at) / float64(unit), Y: series.Values[i][step]})
			}
			start = end
		}
		curves = append(curves, curve)
	}
	return []Figure{Lines(Labels{strings.Replace(pattern, ".*", "", 1), title, axis, prose.Axis(pattern)}, curves)}
}
