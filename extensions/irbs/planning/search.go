package planning

import (
	"cmp"
	"slices"
)

// innerGrid is enough for the last of several axes, which is scanned for every position of the others.
const innerGrid = 5

// A judge tells how a point does. It is nil once the search has failed.
type judge func(point) *candidate

// beats prefers what meets the needs, then the lower cost, then the smaller values. Of two that fall
// short it prefers the nearer, which leads a search towards a narrow window.
func (c *candidate) beats(other *candidate) bool {
	if other == nil || c == nil {
		return c != nil
	}
	return cmp.Or(cmp.Compare(c.shortfall, other.shortfall), cmp.Compare(c.cost, other.cost), slices.Compare(c.at, other.at)) < 0
}

// consider returns the better of a candidate and a point, which is not tried if it could not win.
func (p *planner) consider(best *candidate, at point, try judge) *candidate {
	if best != nil && best.meets() && len(p.objective.metrics) == 0 {
		if hope := (candidate{at: at, cost: p.objective.cost(p.Axes, at, nil)}); !hope.beats(best) {
			return best
		}
	}
	if c := try(at); c.beats(best) {
		return c
	}
	return best
}

// scan looks along an axis at a grid of so many positions, and then ever closer around the best.
// Each position stands for the best of all later axes.
func (p *planner) scan(axis int, from point, grid int, try judge) (best *candidate) {
	count := p.Axes[axis].count
	look := func(position int) {
		switch at := from.with(axis, position); {
		case position < 0 || position >= count:
		case axis == len(p.Axes)-1:
			best = p.consider(best, at, try)
		default:
			if c := p.scan(axis+1, at, grid, try); c.beats(best) {
				best = c
			}
		}
	}
	looks := grid
	if axis > 0 && axis == len(p.Axes)-1 {
		looks = min(grid, innerGrid)
	}
	step := max(1, (count+looks-3)/(looks-1))
	if p.Axes[axis].number == nil {
		step = 1
	}
	for position := 0; position < count-1; position += step {
		look(position)
	}
	look(count - 1)
	for best != nil && step > 1 {
		step = (step + 1) / 2
		centre := best.at[axis]
		look(centre - step)
		look(centre + step)
	}
	return best
}

// polish moves along each axis in strides that double while they gain, and then halve down to its grain.
func (p *planner) polish(best *candidate, try judge) *candidate {
	for axis, a := range slices.Backward(p.Axes) {
		stride, growing := a.grain(best.at[axis]), true
		for a.number != nil && stride >= a.grain(best.at[axis]) {
			before := best
			for _, position := range []int{best.at[axis] - stride, best.at[axis] + stride} {
				if position = min(max(position, 0), a.count-1); best == before && position != best.at[axis] {
					best = p.consider(best, best.at.with(axis, position), try)
				}
			}
			// Short of the needs, a small stride may be lost in the noise.
			growing = growing && (best != before && best.meets() == before.meets() || !best.meets() && stride < a.count/8)
			if growing {
				stride *= 2
			} else {
				stride /= 2
			}
		}
	}
	return best
}
