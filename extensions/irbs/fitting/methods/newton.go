package methods

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/virga-sim/virga/extensions/irbs/fitting"
)

const (
	longestStep = 2 // in logarithms
	mostJumps   = 3
	// A line search gives up after so many points that are no better.
	patience = 4
)

// Newton is gonum's Newton method with the curvature of Gauss and Newton, which comes free with
// the slopes of the residuals.
type Newton struct{}

// Search implements [fitting.Method].
func (Newton) Search(p *fitting.Problem) {
	descend(p, p.Best())
	var hinted []fitting.Trial
	for i := 0; i < len(p.Hints) && p.IsPoor(); i++ {
		hinted = append(hinted, p.Try(p.Hints[i]))
	}
	slices.SortStableFunc(hinted, func(a, b fitting.Trial) int { return cmp.Compare(a.Error, b.Error) })
	for i := 0; i < min(len(hinted), mostJumps) && p.IsPoor(); i++ {
		descend(p, hinted[i])
	}
	for jump, gained := 0, true; jump < mostJumps && gained && p.IsPoor(); jump++ {
		before := p.Best()
		descend(p, bestOf(p, jumpsFrom(before.Point)))
		gained = p.Best().Error < 0.98*before.Error
	}
}

// jumpsFrom moves each key alone by a large factor.
func jumpsFrom(from []float64) (points [][]float64) {
	for i := range from {
		for _, factor := range []float64{0.1, 4, 30} {
			point := slices.Clone(from)
			point[i] += math.Log(factor)
			points = append(points, point)
		}
	}
	return points
}

// bestOf passes over points that change nothing, since they lead back to where the search has been.
func bestOf(p *fitting.Problem, points [][]float64) fitting.Trial {
	known := p.Best()
	best, least := known, math.Inf(1)
	for _, point := range points {
		if t := p.Try(point); t.Error < least && math.Abs(t.Error-known.Error) > 0.001*known.Error {
			best, least = t, t.Error
		}
	}
	return best
}

// A descent remembers its latest trial and slopes, since gonum asks for value, slope and curvature apart.
type descent struct {
	*fitting.Problem
	asked    []float64
	here     fitting.Trial
	slopes   [][]float64 // of the residuals, for each key; nil until needed
	gradient []float64
	least    float64
	failures int
	arrived  bool
}

func descend(p *fitting.Problem, from fitting.Trial) {
	d := &descent{Problem: p, asked: from.Point, here: from, least: from.Error}
	problem := optimize.Problem{Func: d.value, Grad: d.slope, Hess: d.curvature, Status: func() (optimize.Status, error) {
		if p.Over() || d.failures > patience || d.arrived {
			return optimize.FunctionConvergence, nil
		}
		return optimize.NotTerminated, nil
	}}
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1e-9, Relative: 0.01, Iterations: 2}, MajorIterations: 60}
	// The problem keeps the best point, also when a line search ends in an error.
	_, _ = optimize.Minimize(problem, from.Point, settings, &optimize.Newton{Linesearcher: &optimize.Backtracking{}})
}

func (d *descent) value(point []float64) float64 {
	if !slices.Equal(point, d.asked) {
		d.asked, d.here, d.slopes = slices.Clone(point), d.Try(point), nil
		d.failures++
		if d.here.Error < d.least {
			d.arrived = d.here.Error > 0.998*d.least
			d.least, d.failures = d.here.Error, 0
		}
	}
	return d.here.Error * d.here.Error / 2
}

func (d *descent) slope(into, point []float64) {
	d.value(point)
	if d.slopes == nil {
		d.measureSlopes()
	}
	copy(into, d.gradient)
}

func (d *descent) measureSlopes() {
	at := d.here.Point
	d.gradient = make([]float64, len(at))
	for i := range at {
		step := d.Grain
		if at[i]+step > d.High[i] {
			step = -step
		}
		moved := slices.Clone(at)
		moved[i] += step
		slopes := floats.SubTo(make([]float64, len(d.here.Residuals)), d.Try(moved).Residuals, d.here.Residuals)
		floats.Scale(1/step, slopes)
		d.gradient[i] = d.weighted(slopes, d.here.Residuals)
		if pressed := at[i] <= d.Low[i] && d.gradient[i] > 0 || at[i] >= d.High[i] && d.gradient[i] < 0; pressed {
			clear(slopes)
			d.gradient[i] = 0
		}
		d.slopes = append(d.slopes, slopes)
	}
}

// curvature is damped so that no step is longer than the longest, and keys without effect stay put.
func (d *descent) curvature(into *mat.SymDense, point []float64) {
	d.slope(make([]float64, len(point)), point)
	damping := floats.Norm(d.gradient, 2)/longestStep + 1e-10
	for i := range point {
		for j := range i + 1 {
			into.SetSym(i, j, d.weighted(d.slopes[i], d.slopes[j]))
		}
		into.SetSym(i, i, into.At(i, i)+damping)
	}
}

func (d *descent) weighted(a, b []float64) (mean float64) {
	for i, residual := range d.here.Residuals {
		mean += d.Weight(residual) * a[i] * b[i] / float64(len(a))
	}
	return mean
}
