package loadtest

import (
	"math"
	"time"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/properties/input"
)

// shortestPlateau keeps the single steps of a ramp from passing for steady states.
const shortestPlateau = 10 * time.Second

func percentileColumns() map[string]float64 {
	return map[string]float64{p50Column: 0.5, p95Column: 0.95, p99Column: 0.99}
}

// steady returns a row for each plateau of the load.
func (t *test) steady(read Reader) (rows []row, err error) {
	plateaus := t.plateaus()
	if len(plateaus) == 0 {
		return nil, input.Origin{File: t.path}.Errorf("the load never holds steady for %s; import this file alone, without --steady, as a time series",
			prose.Time(shortestPlateau))
	}
	// Percentiles take a second reading, since a sketch for each tick would not fit in memory.
	again := newRecording(plateaus)
	if err := read(t.path, again); err != nil {
		return nil, err
	}
	var times, thinks []string
	for i, w := range plateaus {
		measured := t.measure(w)
		for column, quantile := range percentileColumns() {
			measured[column] = again.sketches[i].Milliseconds(quantile)
		}
		if t.users != nil {
			measured[thinkColumn] = t.think(w)
		}
		if measured[thinkColumn] > 0 {
			thinks = append(thinks, prose.Seconds(measured[thinkColumn]/1e3))
		}
		rows = append(rows, measured)
		times = append(times, prose.Time(w.from-t.extent.from)+" to "+prose.Time(w.to-t.extent.from))
	}
	t.remarks.List("Each row is a plateau of the load, less its first tenth", times)
	t.remarks.List("Users paused between requests, which think_ms gives by Little's law", thinks)
	return rows, nil
}

// plateaus finds the times in which the load holds steady. The start of each is left to settle.
func (t *test) plateaus() (found []window) {
	step, shortest := t.roundStep(t.extent.length()/3600), min(shortestPlateau, t.extent.length()/2)
	if t.users == nil { // the load is inferred from the requests, so it takes more to tell
		step = t.usualStep()
		shortest = max(shortest, min(3*step, t.extent.length()/2))
	}
	steps := t.steps(step)
	for len(steps) > 0 {
		n := t.countLevel(steps)
		level, settled := steps[:n], steps[n/10:n]
		if n >= 10 && n < len(steps) {
			settled = settled[:len(settled)-1] // the load may have begun to change in it
		}
		plateau := spanning(settled)
		if spanning(level).length() >= shortest && t.sum(plateau).requests() > 0 && t.load(plateau) > 0 {
			found = append(found, plateau)
		}
		steps = steps[n:]
	}
	return found
}

// countLevel counts the steps from the first on that have the same load.
func (t *test) countLevel(steps []window) (n int) {
	for n = 1; n < len(steps); n++ {
		sofar := spanning(steps[:n])
		load, tolerance := t.load(sofar), 0.01
		if t.users == nil {
			// Four deviations of the difference between two Poisson counts.
			tolerance += min(0.5, 4*math.Sqrt(float64(n+1)/t.sum(sofar).requests()))
		}
		if math.Abs(t.load(steps[n])-load) > tolerance*load {
			break
		}
	}
	return n
}

func spanning(steps []window) window { return window{steps[0].from, steps[len(steps)-1].to} }
