package experiment

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/virga-sim/virga/framework/metrics"
)

// samples keeps a running mean and spread for each metric, by Welford's method.
type samples map[string]*sample

type sample struct{ n, mean, squares float64 }

func (s samples) add(name string, value float64) {
	if s[name] == nil {
		s[name] = &sample{}
	}
	one := s[name]
	one.n++
	gap := value - one.mean
	one.mean += gap / one.n
	one.squares += gap * (value - one.mean)
}

// estimate returns the means, and the half-widths of their Student-t 95% intervals. One value has
// no interval.
func (s samples) estimate() (means, halves metrics.Values) {
	means, halves = metrics.Values{}, metrics.Values{}
	quantiles := map[float64]float64{} // which are slow to find
	for name, one := range s {
		means[name] = one.mean
		if one.n < 2 {
			continue
		}
		if quantiles[one.n] == 0 {
			quantiles[one.n] = distuv.StudentsT{Sigma: 1, Nu: one.n - 1}.Quantile(0.975)
		}
		halves[name] = quantiles[one.n] * math.Sqrt(one.squares/(one.n-1)/one.n)
	}
	return means, halves
}
