package loadtest

import (
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/properties/input"
)

const maxRows = 100_000

// series returns a row for each whole step. A step of zero stands for the usual one.
func (t *test) series(step time.Duration) (rows []row, err error) {
	origin := input.Origin{File: "--step"}
	switch {
	case step == 0:
		step = t.usualStep()
	case step%t.tick != 0:
		return nil, origin.Errorf("must be a multiple of %s for a test this long", t.tick)
	case t.extent.length()/step > maxRows:
		return nil, origin.Errorf("would give more than the limit of %d rows; choose a longer one", maxRows)
	}
	steps := t.steps(step)
	for _, w := range steps {
		measured := t.measure(w)
		measured[timeColumn] = (w.to - t.extent.from).Seconds()
		rows = append(rows, measured)
	}
	t.remarks.Add("The test took %s, which makes %s of %s.", prose.Time(t.extent.length()), prose.Count(len(steps), "step"), prose.Time(steps[0].length()))
	if rest := t.extent.to - steps[len(steps)-1].to; rest > 0 {
		t.remarks.Add("Left out, since it fills no step: the last %s.", prose.Time(rest))
	}
	if think := t.usualThink(); think > 0 {
		t.remarks.Add("Users paused for about %s between requests. The scenario's load needs that as its think time.", prose.Seconds(think/1e3))
	}
	return rows, nil
}

// steps cuts the test into whole steps, or leaves it as one if it is shorter.
func (t *test) steps(step time.Duration) (steps []window) {
	step = min(step, t.extent.length())
	for from := t.extent.from; t.extent.to-from >= step; from += step {
		steps = append(steps, window{from, from + step})
	}
	return steps
}

// usualStep is a round time that makes neither too many rows, nor rows with so few requests that
// they are mostly noise.
func (t *test) usualStep() time.Duration {
	const fewestRows, mostRows, enoughRequests = 20, 200, 50
	rows := min(max(t.sum(t.extent).requests()/enoughRequests, fewestRows), mostRows)
	return t.roundStep(t.extent.length() / time.Duration(rows))
}

func (t *test) roundStep(least time.Duration) time.Duration {
	for _, seconds := range []time.Duration{1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800} {
		if step := seconds * time.Second; step >= least && step%t.tick == 0 {
			return step
		}
	}
	return t.roundUp(least.Truncate(time.Hour) + time.Hour)
}

// usualThink is the median over the steps, since requests that pile up or never end look like pauses.
func (t *test) usualThink() (ms float64) {
	var thinks, requests []float64
	for _, w := range t.steps(t.usualStep()) {
		thinks, requests = append(thinks, t.think(w)), append(requests, t.sum(w).requests())
	}
	stat.SortWeighted(thinks, requests)
	return stat.Quantile(0.5, stat.Empirical, thinks, requests)
}
