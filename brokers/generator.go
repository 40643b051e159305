package brokers

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
)

// A generator draws the jobs of a workload that has no file.
type generator struct {
	workloadSettings
	lengths, widths, gaps *rand.Rand
	made                  int
	at                    time.Duration
	fraction              float64 // of a nanosecond, carried so that rounding does not add up
}

func newGenerator(w *scenario.World, set workloadSettings) *generator {
	return &generator{
		workloadSettings: set,
		lengths:          w.Stream(set.Key("length")), widths: w.Stream(set.Key("cores")), gaps: w.Stream(set.Key("interval")),
	}
}

func (g *generator) next(job *Job) (bool, error) {
	if g.made == g.Count {
		return false, nil
	}
	width := &g.Cores[g.made%len(g.Cores)]
	job.At, job.Length, job.Cores = g.at, g.Length.Draw(g.lengths), width.Draw(g.widths)
	if !width.IsConstant() {
		job.Cores = max(1, math.Round(job.Cores))
	}
	g.made++
	gap := g.Interval.Draw(g.gaps) + g.fraction
	step := min(sim.Round(gap), sim.Never-g.at)
	g.at, g.fraction = g.at+step, gap-float64(step)
	return true, nil
}
