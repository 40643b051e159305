package methods

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/optimize"

	"github.com/virga-sim/virga/extensions/irbs/fitting"
)

// USL is the Universal Scalability Law: N users get N / (a + b (N - 1) + c N (N - 1)) requests a
// second. It knows no other key, so each combination of those gets a law of its own.
type USL struct{}

// Predict implements [fitting.Predictor].
func (USL) Predict(metric string, seen, unseen []fitting.Row) []float64 {
	isLatency := strings.HasSuffix(metric, ".latency_mean_ms")
	applies := strings.HasPrefix(metric, "load.") && (isLatency || strings.HasSuffix(metric, ".throughput_rps"))
	predictions := make([]float64, len(unseen))
	var cycle func(users float64) float64
	for i, row := range unseen {
		if !applies || math.IsNaN(row.Think) {
			predictions[i] = math.NaN()
			continue
		}
		if cycle == nil || !maps.Equal(row.Inputs, unseen[i-1].Inputs) {
			alike := slices.DeleteFunc(slices.Clone(seen), func(other fitting.Row) bool { return !maps.Equal(other.Inputs, row.Inputs) })
			if len(alike) == 0 {
				alike = seen
			}
			cycle = fitLaw(alike, metric, isLatency)
		}
		predictions[i] = row.Load / cycle(row.Load)
		if isLatency {
			predictions[i] = max(0, 1000*(cycle(row.Load)-row.Think))
		}
	}
	return predictions
}

// fitLaw returns the seconds of a user's cycle. Its coefficients are squares, and so never negative.
func fitLaw(rows []fitting.Row, metric string, isLatency bool) func(users float64) float64 {
	var users, cycles []float64
	for _, row := range rows {
		cycle := row.Load / row.Measured[metric]
		if isLatency {
			cycle = row.Measured[metric]/1000 + row.Think
		}
		if cycle > 0 && !math.IsInf(cycle, 1) {
			users, cycles = append(users, row.Load), append(cycles, cycle)
		}
	}
	if len(cycles) == 0 {
		return func(float64) float64 { return math.NaN() }
	}
	shortest, most := slices.Min(cycles), slices.Max(users)
	law := func(x []float64, n float64) float64 {
		return shortest * (x[0]*x[0] + x[1]*x[1]*(n-1)/most + x[2]*x[2]*n*(n-1)/most/most)
	}
	miss := func(x []float64) (sum float64) {
		for i, n := range users {
			sum += math.Pow(law(x, n)/cycles[i]-1, 2)
		}
		return sum
	}
	best, _ := optimize.Minimize(optimize.Problem{Func: miss}, []float64{1, 1, 1}, nil, &optimize.NelderMead{SimplexSize: 0.5}) // it always has a best point
	return func(n float64) float64 { return law(best.X, n) }
}
