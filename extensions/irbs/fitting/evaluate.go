package fitting

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/virga-sim/virga/extensions/irbs/predict"
	"github.com/virga-sim/virga/framework/metrics"
)

// The events up to which a short series is simulated again, to average out its chance.
const (
	confirmingSeriesEvents = 5_000_000
	roughSeriesEvents      = 1
)

// An oracle answers for one trial: with one set of values, or one for each step of a series.
type oracle func(context.Context, *trial, *predict.Model) (answer, error)

type answer struct {
	steps []metrics.Values
	doubt string
}

// A Prediction is what the scenario gives for one row.
type Prediction struct {
	metrics.Values
	Doubt string // why it is less sure than usual
}

func solve(_ context.Context, t *trial, m *predict.Model) (answer, error) {
	if t.edges != nil {
		return answer{steps: m.SolveSeries(t.edges)}, nil
	}
	return answer{steps: []metrics.Values{m.Solve()}}, nil
}

func (d *Data) simulator(goal predict.Goal, seriesEvents int64) oracle {
	return func(ctx context.Context, t *trial, m *predict.Model) (answer, error) {
		if t.edges != nil {
			steps, err := m.SimulateSeries(ctx, t.edges, slices.Concat(d.Metrics, headlines(m)), seriesEvents)
			return answer{steps: steps}, err
		}
		run, err := m.Simulate(ctx, goal)
		if err != nil {
			return answer{}, err
		}
		return answer{[]metrics.Values{run.Metrics}, run.Doubt(goal)}, nil
	}
}

func (d *Data) confirming() oracle {
	return d.simulator(predict.Confirming(d.Metrics), confirmingSeriesEvents)
}
func (d *Data) rough() oracle { return d.simulator(predict.Rough(d.Metrics), roughSeriesEvents) }

// headlines are the metrics that are predicted whether they were measured or not.
func headlines(m *predict.Model) (names []string) {
	for _, load := range m.Network.Loads {
		for _, field := range []string{"throughput_rps", "latency_mean_ms", "error_pct"} {
			names = append(names, "load."+load.Name+"."+field)
		}
	}
	return names
}

// Predict simulates every row.
func (d *Data) Predict(ctx context.Context) ([]Prediction, error) {
	return d.evaluate(ctx, d.confirming(), d.Rows, nil)
}

// evaluate asks an oracle about the trials of some rows, on all cores, under further assignments.
func (d *Data) evaluate(ctx context.Context, ask oracle, rows []*Row, sets []string) ([]Prediction, error) {
	answers := map[*trial]*answer{}
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, row := range rows {
		if answers[row.trial] != nil || running.Err() != nil {
			continue
		}
		into := &answer{}
		answers[row.trial] = into
		workers.Go(func() error {
			m, err := predict.New(d.registry, row.trial.layers.WithFlag("--free", sets...))
			if err == nil {
				*into, err = ask(running, row.trial, m)
			}
			return err
		})
	}
	if err := cmp.Or(workers.Wait(), context.Cause(ctx)); err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(rows))
	for i, row := range rows {
		predictions[i] = Prediction{answers[row.trial].steps[row.step], answers[row.trial].doubt}
	}
	return predictions, nil
}

// obstacle says why the solver cannot stand in for the simulator on these data, or is nil.
func (d *Data) obstacle() error {
	for i, row := range d.Rows {
		if i > 0 && row.trial == d.Rows[i-1].trial {
			continue
		}
		why := row.trial.model.SteadyObstacle()
		if row.trial.edges != nil {
			why = row.trial.model.Obstacle()
		}
		if why != nil {
			return why
		}
	}
	return nil
}
