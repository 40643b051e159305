package traces

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/properties"
)

// An operation is one in the scenario. All its times are in milliseconds.
type operation struct {
	*shape
	cpu, delay lognormal
	steps      [][]*operation
	stepsMS    float64 // the mean time that they take in a simulation
	size       int     // the calls that it leads to, itself included
	observed   int     // the calls that it was made from
}

func (o *operation) meanMS() float64 { return o.cpu.mean + o.delay.mean + o.stepsMS }

// draw returns one latency, as the simulator would without queues.
func (o *operation) draw(r *rand.Rand) float64 {
	latency := o.cpu.draw(r) + o.delay.draw(r)
	for _, step := range o.steps {
		slowest := 0.0
		for _, callee := range step {
			slowest = max(slowest, callee.draw(r))
		}
		latency += slowest
	}
	return latency
}

// stepMS returns the mean of the slowest of some calls, which grows with their spread.
func stepMS(step []*operation, r *rand.Rand) float64 {
	sumOfMeans, size := 0.0, 0
	for _, callee := range step {
		sumOfMeans, size = sumOfMeans+callee.meanMS(), size+callee.size
	}
	if len(step) == 1 || sumOfMeans == 0 {
		return sumOfMeans
	}
	const budget, fewestDraws = 100_000, 100
	var slowests, all float64
	for range max(budget/size, fewestDraws) {
		slowest := 0.0
		for _, callee := range step {
			latency := callee.draw(r)
			slowest, all = max(slowest, latency), all+latency
		}
		slowests += slowest
	}
	return sumOfMeans * slowests / all // the ratio cancels most of the luck of the draws
}

// A lognormal is given by the mean and deviation of its values.
type lognormal struct{ mean, sd float64 }

func lognormalOf(values []float64) lognormal {
	mean, sd := stat.PopMeanStdDev(values, nil)
	if !(sd > mean/1000) {
		sd = 0
	}
	return lognormal{mean, sd}
}

// withMean keeps the shape, unless that would widen it: what is added to a time is no evidence of spread.
func (l lognormal) withMean(mean float64) lognormal {
	if mean < l.mean {
		return lognormal{mean, l.sd * mean / l.mean}
	}
	return lognormal{mean, l.sd}
}

func (l lognormal) draw(r *rand.Rand) float64 {
	if l.sd == 0 {
		return l.mean
	}
	variance := math.Log1p(l.sd / l.mean * l.sd / l.mean)
	return l.mean * math.Exp(math.Sqrt(variance)*r.NormFloat64()-variance/2)
}

// matters reports whether the time is worth a line in the scenario.
func (l lognormal) matters() bool { return l.mean >= 1e-5 }

func (l lognormal) String() string {
	ms := func(value float64) string { return prose.Exact(properties.Significant(value, 4)) + "ms" }
	if l.sd < 1e-5 {
		return ms(l.mean)
	}
	return fmt.Sprintf("lognormal(%s, %s)", ms(l.mean), ms(l.sd))
}
