package planning

import (
	"math"
	"slices"

	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// chartPoints is how many positions the solver's curve has.
const chartPoints = 40

// charts shows each requirement along each key, with the other keys as planned.
func (p *Plan) charts() scenario.Part {
	part := scenario.Part{Title: "Planned capacity"}
	for i, axis := range p.Axes {
		var solved []*candidate
		for k := 0; axis.number != nil && p.obstacle == nil && k <= chartPoints; k++ {
			// Up to twice the plan, so that the end of a wide range does not squeeze it into a corner.
			if c := p.solve(p.at.with(i, min(axis.count-1, 2*p.at[i]+4)*k/chartPoints)); c != nil && c.values != nil {
				solved = append(solved, c)
			}
		}
		for _, n := range p.needs {
			if n.Name != "" && axis.number != nil {
				part.Figures = append(part.Figures, p.chart(i, n, solved))
			}
		}
	}
	return part
}

func (p *Plan) chart(axis int, n need, solved []*candidate) figure.Figure {
	a, low, high := p.Axes[axis], math.Inf(1), math.Inf(-1)
	curve := func(name string, loose bool, candidates ...*candidate) figure.Curve {
		line := figure.Curve{Name: name, Loose: loose}
		for _, c := range candidates {
			if x, y := a.number(c.at[axis]), c.values.Get(n.Metric); slices.Equal(c.at.with(axis, p.at[axis]), p.at) && !(y > 4*n.Limit && n.Limit > 0 && c != p.candidate) {
				line.Points, low, high = append(line.Points, figure.Point{X: x, Y: y}), min(low, x), max(high, x)
			}
		}
		return line
	}
	curves := []figure.Curve{curve("simulated", true, p.simulated...), curve("plan", true, p.candidate), curve("solver", false, solved...)}
	if len(solved) == 0 {
		curves = curves[:2]
	}
	curves = append(curves, figure.Curve{Name: "limit", Points: []figure.Point{{X: low, Y: n.Limit}, {X: high, Y: n.Limit}}})
	return figure.Lines(figure.Labels{Name: n.Name + "-" + a.Key, Title: "require." + n.Name, X: a.Key, Y: prose.Axis(n.Metric)}, curves)
}
