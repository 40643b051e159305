// Package planning finds the most load, or the least capacity, that meets a scenario's requirements.
package planning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/virga-sim/virga/extensions/irbs/predict"
	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

const (
	maxAxes         = 4
	mostCorrections = 3
	// A simulation that only has to say yes or no stops after so many events.
	verdictEvents      = 4_000_000
	confirmationEvents = 30_000_000
	// The bottleneck is judged on ten seconds.
	shortestConfirmation = 12 * time.Second
)

// A Question is what to plan. Without an objective, one key is maximized if it is a load's, and else minimized.
type Question struct {
	Layers    properties.Layers
	Axes      []Axis
	Objective string
	Maximize  bool
}

// A candidate is a point, and how it did.
type candidate struct {
	at        point
	values    metrics.Values
	shortfall float64
	cost      float64
	run       *predict.Run // nil if it was solved
	unbuilt   error        // why the scenario makes no sense there
}

func (c *candidate) meets() bool { return c.shortfall == 0 }

type planner struct {
	Question
	ctx       context.Context
	registry  *scenario.Registry
	objective objective
	needs     []need
	metrics   []string // that the needs and the objective use

	obstacle    error          // to the solver
	corrections metrics.Values // the simulator's values over the solver's
	simulated   []*candidate
	solved      int
	err         error
}

// A Plan is the answer. If it does not meet the requirements, it is what came closest.
type Plan struct {
	*planner
	*candidate
}

// Find searches with the solver where that applies, and settles on a plan by simulation.
func Find(ctx context.Context, registry *scenario.Registry, q Question) (*Plan, error) {
	p := &planner{Question: q, ctx: ctx, registry: registry, corrections: metrics.Values{}}
	if err := p.prepare(); err != nil {
		return nil, err
	}
	var best *candidate
	if p.obstacle == nil {
		best = p.searchBySolver()
	}
	if p.obstacle != nil {
		best = p.scan(0, make(point, len(p.Axes)), 3, p.simulate)
	}
	if p.err == nil {
		best = p.confirm(best)
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Plan{p, best}, best.unbuilt
}

func (p *planner) layersAt(at point) properties.Layers {
	layers := p.Layers
	for i, axis := range p.Axes {
		layers = layers.WithFlag("--vary", axis.Key+"="+axis.text(at[i]))
	}
	return layers
}

// prepare checks the question at the corners of the ranges. At least one of them must make a scenario.
func (p *planner) prepare() error {
	if len(p.Axes) == 0 || len(p.Axes) > maxAxes {
		return input.Origin{File: "--vary"}.Errorf("must name from 1 to %d keys, as in --vary pod.web.count=1..40", maxAxes)
	}
	var model *predict.Model
	var unbuilt error
	for corner := 0; corner < 1<<len(p.Axes); corner++ {
		at := make(point, len(p.Axes))
		for i, axis := range p.Axes {
			at[i] = (corner >> i & 1) * (axis.count - 1)
			if slices.IndexFunc(p.Axes, func(a Axis) bool { return a.Key == axis.Key }) < i {
				return input.Origin{File: "--vary"}.Errorf("%s must be varied once", axis.Key)
			}
		}
		if err := p.registry.Resolve(p.layersAt(at)).Err(); err != nil {
			return err
		}
		if built, err := predict.New(p.registry, p.layersAt(at)); err != nil {
			unbuilt = cmp.Or(unbuilt, err)
		} else if model == nil || model.SteadyObstacle() != nil {
			model = built
		}
	}
	if model == nil {
		return unbuilt
	}
	return p.understand(model)
}

func (p *planner) understand(model *predict.Model) (err error) {
	origin := input.Origin{File: map[bool]string{false: "--minimize", true: "--maximize"}[p.Maximize]}
	if p.Objective == "" {
		p.Objective, p.Maximize, err = usualObjective(p.Axes)
	}
	if err == nil {
		p.objective, err = parseObjective(p.Objective, p.Maximize, p.Axes, model.World.Metrics.Names())
	}
	if err != nil {
		return origin.Errorf("%v", err)
	}
	if len(model.World.Requirements()) == 0 && len(p.objective.metrics) == 0 {
		return input.Origin{File: p.Layers.Path()}.Errorf("there is nothing to meet; add a line such as require.fast = load.web.latency_p99_ms <= 250")
	}
	p.needs, p.metrics = needsOf(model.World), slices.Clone(p.objective.metrics)
	for _, n := range p.needs {
		p.metrics = append(p.metrics, n.Metric)
	}
	if p.obstacle = model.SteadyObstacle(); p.obstacle == nil {
		values := p.solverValues(model)
		if at := slices.IndexFunc(p.metrics, func(metric string) bool { return math.IsNaN(values.Get(metric)) }); at >= 0 && model.Network.Loads[0].Level > 0 {
			p.obstacle = errors.New("it does not know " + p.metrics[at])
		}
	}
	return nil
}

// searchBySolver corrects the solver by a simulation of what it found, until it finds the same again.
func (p *planner) searchBySolver() (best *candidate) {
	grid := []int{65, 65, 17, 5}[len(p.Axes)-1]
	for range mostCorrections {
		found := p.scan(0, make(point, len(p.Axes)), grid, p.solve)
		if p.err != nil || p.obstacle != nil || best != nil && slices.Equal(found.at, best.at) {
			break
		}
		best = p.simulate(found.at)
		for _, metric := range p.metrics {
			if best == nil || best.run == nil || best.run.Overloaded != "" {
				break
			}
			if ratio := best.values.Get(metric) / found.values.Get(metric); ratio > 0 && !math.IsInf(ratio, 1) {
				p.corrections[metric] = cmp.Or(p.corrections[metric], 1) * ratio
			}
		}
	}
	if p.err != nil || p.obstacle != nil {
		return nil
	}
	return p.polish(best, p.simulate)
}

// confirm simulates to the full precision. Should that overturn a close verdict, it looks around again.
func (p *planner) confirm(best *candidate) *candidate {
	goal := predict.Confirming(p.metrics)
	goal.AtLeast, goal.Events = shortestConfirmation, confirmationEvents
	confirmed := map[string]*candidate{}
	try := func(at point) *candidate {
		if confirmed[fmt.Sprint(at)] == nil {
			confirmed[fmt.Sprint(at)] = p.runAt(at, goal, 0)
		}
		return confirmed[fmt.Sprint(at)]
	}
	c := try(best.at)
	if c != nil && best.meets() && !c.meets() {
		return p.polish(c, try)
	}
	return c
}

func (p *planner) solverValues(model *predict.Model) metrics.Values {
	values := model.Solve()
	solved := maps.Clone(values)
	for _, metric := range p.metrics {
		value := solved.Get(metric)
		if predict.IsPercentile(metric) {
			value = solved.Get(predict.MeanBehind(metric)) // until a simulation has told how far above that it lies
		}
		values[metric] = value * cmp.Or(p.corrections[metric], 1)
	}
	return values
}
