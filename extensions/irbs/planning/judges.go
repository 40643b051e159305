package planning

import (
	"context"
	"math"
	"slices"

	"github.com/virga-sim/virga/extensions/irbs/predict"
	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/properties/input"
)

// The shortfalls of a point at which the scenario cannot be built, and of an open load that is too heavy.
const (
	senseless  = 1e9
	overloaded = 10
)

// build returns a model, or else what the point comes to.
func (p *planner) build(at point) (*predict.Model, *candidate) {
	if p.err == nil {
		p.err = context.Cause(p.ctx)
	}
	if p.err != nil {
		return nil, nil
	}
	model, err := predict.New(p.registry, p.layersAt(at))
	if err != nil && !input.IsProblem(err) {
		p.err = err
		return nil, nil
	} else if err != nil {
		return nil, &candidate{at: at, shortfall: senseless, unbuilt: err}
	}
	return model, nil
}

func (p *planner) judged(at point, values, halves metrics.Values, caution float64) *candidate {
	c := &candidate{at: at, values: values, cost: p.objective.cost(p.Axes, at, values)}
	for _, n := range p.needs {
		c.shortfall += n.shortfall(n.worsened(values, halves, caution))
	}
	if math.IsNaN(c.cost) {
		c.cost = math.Inf(1)
	}
	return c
}

// solve is the quick judge. Where the solver turns out not to apply, it leaves that as the obstacle.
func (p *planner) solve(at point) *candidate {
	model, c := p.build(at)
	if model == nil || p.obstacle != nil {
		return c
	}
	if model.Network.LacksPods() {
		return &candidate{at: at, shortfall: senseless / 2}
	}
	if p.obstacle = model.SteadyObstacle(); p.obstacle != nil {
		return nil
	}
	p.solved++
	c = p.judged(at, p.solverValues(model), nil, 0)
	if load := model.Network.Loads[0]; load.Open {
		if share := c.values.Get("load."+load.Name+".sent_rps") / load.Level; share < 0.999 {
			c.shortfall += overloaded - math.Log(share)
		}
	}
	return c
}

// simulate is the sure judge. It stops once the verdict is clear, and in doubt says no.
func (p *planner) simulate(at point) *candidate {
	if known := slices.IndexFunc(p.simulated, func(c *candidate) bool { return slices.Equal(c.at, at) }); known >= 0 {
		return p.simulated[known]
	}
	goal := predict.Confirming(p.metrics)
	goal.Events = verdictEvents
	if len(p.objective.metrics) == 0 {
		goal.Enough = func(means, halves metrics.Values) bool { return isClear(p.needs, means, halves) }
	}
	return p.runAt(at, goal, 1)
}

func (p *planner) runAt(at point, goal predict.Goal, caution float64) *candidate {
	model, c := p.build(at)
	if model == nil {
		return c
	}
	run, err := model.Simulate(p.ctx, goal)
	if p.err = err; err != nil {
		return nil
	}
	c = p.judged(at, run.Metrics, run.CI95, caution)
	c.run = run
	if run.Overloaded != "" {
		c.shortfall += overloaded
	}
	p.simulated = append(slices.DeleteFunc(p.simulated, func(old *candidate) bool { return slices.Equal(old.at, at) }), c)
	return c
}
