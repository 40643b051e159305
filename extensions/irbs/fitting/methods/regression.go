package methods

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/virga-sim/virga/extensions/irbs/fitting"
)

// Regression is the IRBS paper's Table 4: least squares with one, two or three kinds of term.
type Regression struct{ Terms int }

// Predict implements [fitting.Predictor].
func (r Regression) Predict(metric string, seen, unseen []fitting.Row) []float64 {
	keys, other := slices.Sorted(maps.Keys(seen[0].Inputs)), partner(metric, seen[0])
	terms := func(row fitting.Row) []float64 {
		all := []float64{row.Load, 1}
		if r.Terms > 1 && !math.IsNaN(row.Time) {
			all[1] = row.Time // the paper has no constant beside it
		}
		for i := 0; r.Terms > 1 && i < len(keys); i++ {
			all = append(all, row.Inputs[keys[i]])
		}
		if r.Terms > 2 {
			all = append(all, row.Measured.Get(other))
		}
		return all
	}
	var inputs [][]float64
	var outputs []float64
	for _, row := range seen {
		if input := terms(row); !floats.HasNaN(input) {
			inputs, outputs = append(inputs, input), append(outputs, row.Measured[metric])
		}
	}
	weights, predictions := leastSquares(inputs, outputs), make([]float64, len(unseen))
	for i, row := range unseen {
		predictions[i] = math.NaN()
		if weights != nil {
			predictions[i] = floats.Dot(weights, terms(row))
		}
	}
	return predictions
}

// partner is the metric that explains another: CPU and bandwidth each other, as in the paper, or else throughput.
func partner(metric string, row fitting.Row) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(row.Measured)), func(name string) bool { return name == metric })
	wanted := []string{".throughput_rps", ".latency_mean_ms"}
	if strings.Contains(metric, ".cpu_") {
		wanted = slices.Insert(wanted, 0, ".outbound_")
	} else if strings.Contains(metric, "bound_") {
		wanted = slices.Insert(wanted, 0, ".cpu_")
	}
	for _, part := range wanted {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, part) }); at >= 0 {
			return names[at]
		}
	}
	return ""
}

// leastSquares gives the smallest weights that fit best, so terms may be constant or outnumber the rows.
func leastSquares(inputs [][]float64, outputs []float64) []float64 {
	if len(inputs) == 0 {
		return nil
	}
	a := mat.NewDense(len(inputs), len(inputs[0]), slices.Concat(inputs...))
	scales := make([]float64, len(inputs[0]))
	for term := range scales {
		scales[term] = 1 / max(mat.Norm(a.ColView(term), 2), 1e-300)
	}
	a.Mul(a, mat.NewDiagDense(len(scales), scales))
	var svd mat.SVD
	if !svd.Factorize(a, mat.SVDThin) || svd.Rank(1e-10) == 0 {
		return nil
	}
	var weights mat.VecDense
	svd.SolveVecTo(&weights, mat.NewVecDense(len(outputs), outputs), svd.Rank(1e-10))
	return floats.MulTo(scales, scales, weights.RawVector().Data)
}
