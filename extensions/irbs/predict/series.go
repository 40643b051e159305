package predict

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
)

const (
	// levelGrid is how far apart, as a share, the levels are at which a series is solved.
	levelGrid = 0.03
	// exactLevels is how many steady levels are solved as they are, before those too are rounded.
	exactLevels = 50
	// A short series is the mean of up to so many runs.
	mostSeriesRuns = 20
)

// SolveSeries treats each step between two edges as a steady state at the loads' mean levels. That
// holds while requests are much shorter than the loads' changes.
func (m *Model) SolveSeries(edges []time.Duration) []metrics.Values {
	series, solved := make([]metrics.Values, len(edges)-1), map[string]metrics.Values{}
	for step := range series {
		var key []byte
		for _, load := range m.Network.Loads {
			level, steady := m.system.Level(load.Name, edges[step], edges[step+1])
			load.Level = level
			if !steady || len(solved) > exactLevels {
				load.Level = math.Exp(levelGrid * math.Round(math.Log(level)/levelGrid))
			}
			key = strconv.AppendFloat(append(key, ' '), load.Level, 'g', -1, 64)
		}
		if solved[string(key)] == nil {
			solved[string(key)] = m.Network.Solve()
		}
		series[step] = solved[string(key)]
	}
	return series
}

// SimulateSeries returns some metrics, and the use of every CPU and link, for each step between two
// edges. It averages runs until they have had so many events.
func (m *Model) SimulateSeries(ctx context.Context, edges []time.Duration, wanted []string, events int64) ([]metrics.Values, error) {
	names := slices.DeleteFunc(m.World.Metrics.Names(), func(name string) bool { return !isUse(name) && !slices.Contains(wanted, name) })
	layers, end := m.World.Settings.Layers(), edges[len(edges)-1]
	if duration := m.World.Duration(); duration < end || duration == sim.Never {
		layers = layers.With("duration=" + end.String())
	}
	sums, runs, seeds := make([]meter, len(names)), 0.0, sim.Stream(scenario.SeedOf(m.World.Settings), "series")
	for ; runs < mostSeriesRuns && events > 0; runs++ {
		meters := make([]meter, len(names))
		result, err := m.run(ctx, layers, func(w *scenario.World) { watchEdges(w, edges, names, meters) })
		if err != nil {
			return nil, err
		}
		for i := range sums {
			sums[i].add(meters[i])
		}
		events -= int64(result.Metrics["run.events"])
		layers = layers.With(fmt.Sprint("seed=", seeds.Int64N(1e15)))
	}
	series := make([]metrics.Values, len(edges)-1)
	for step := range series {
		series[step] = metrics.Values{}
		for i, name := range names {
			value := sums[i].between(step, step+1)
			if sums[i].per == nil {
				value /= runs
			}
			if !math.IsNaN(value) {
				series[step][name] = value
			}
		}
	}
	return series, nil
}

func watchEdges(w *scenario.World, edges []time.Duration, names []string, meters []meter) {
	for i, name := range names {
		meters[i] = newMeter(w.Metrics, name)
	}
	read := func() {
		for i := range meters {
			meters[i].read()
		}
	}
	next := 0
	w.Watch(edges[0], func(time.Duration) time.Duration {
		next++
		if next == len(edges) {
			w.EndNow()
			return sim.Never
		}
		read()
		return edges[next]
	})
	w.OnEnd.Observe(func(*scenario.Result) { read() }) // nothing watches the run's last instant
}

func (m *meter) add(other meter) {
	if m.ofs == nil {
		*m = other
		return
	}
	floats.Add(m.ofs, other.ofs)
	floats.Add(m.pers, other.pers)
}
