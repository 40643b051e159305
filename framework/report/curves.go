package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// mostPoints is how many values of an axis are charted, evenly picked.
const mostPoints = 200

// curves lays a sweep out for charts: one axis runs along X, and each combination of the others is a curve.
type curves struct {
	*experiment.Experiment
	x       int       // the axis
	numbers []float64 // its values, or nil if they are categories
	unit    string
	points  [][]*experiment.Combination // by curve
}

// newCurves puts on X the longest axis of quantities, or else the longest.
func newCurves(e *experiment.Experiment) curves {
	c := curves{Experiment: e}
	for i, axis := range e.Axes {
		numbers, unit, _ := axis.Numbers()
		if len(numbers) > max(1, len(c.numbers)) {
			c.x, c.numbers, c.unit = i, numbers, unit
		} else if c.numbers == nil && len(axis.Values) > len(e.Axes[c.x].Values) {
			c.x = i
		}
	}
	return c
}

func (c *curves) locate(combination *experiment.Combination) (curve, position int) {
	positions := c.Positions(combination.Index)
	for i, axis := range c.Axes {
		if i != c.x {
			curve = curve*len(axis.Values) + positions[i]
		}
	}
	return curve, positions[c.x]
}

func (c *curves) wants(combination *experiment.Combination) bool {
	if len(c.Axes) == 0 {
		return false
	}
	curve, position := c.locate(combination)
	return curve < figure.MaxCurves && position%(1+(len(c.Axes[c.x].Values)-1)/mostPoints) == 0
}

func (c *curves) add(combination *experiment.Combination) {
	curve, _ := c.locate(combination)
	if curve == len(c.points) {
		c.points = append(c.points, nil)
	}
	c.points[curve] = append(c.points[curve], combination)
}

// legend says what the curves are, and what is left out.
func (c *curves) legend() string {
	var keys []string
	for i, axis := range c.Axes {
		if i != c.x {
			keys = append(keys, axis.Key)
		}
	}
	if len(keys) == 0 {
		return ""
	}
	if all := c.Combinations() / len(c.Axes[c.x].Values); all > len(c.points) {
		return fmt.Sprintf("Colours are the first %d of %d choices of %s.", len(c.points), all, prose.List(keys))
	}
	return "Each colour is a choice of " + prose.List(keys) + "."
}

func (c *curves) nameOf(combination *experiment.Combination) string {
	var choices []string
	for i := range c.Axes {
		if i != c.x {
			choices = append(choices, c.shortKey(i)+" "+combination.Values[i])
		}
	}
	return strings.Join(choices, ", ")
}

// shortKey is the last word of an axis's key, unless another ends the same.
func (c *curves) shortKey(axis int) string {
	key := c.Axes[axis].Key
	word := key[len(ownerOf(key)):]
	if slices.ContainsFunc(c.Axes, func(other experiment.Axis) bool { return other.Key != key && strings.HasSuffix(other.Key, word) }) {
		return key
	}
	return strings.TrimPrefix(word, ".")
}

func (c *curves) chart(metric string) figure.Figure {
	var lines []figure.Curve
	for _, combinations := range c.points {
		line := figure.Curve{Name: c.nameOf(combinations[0]), Marked: true}
		for _, combination := range combinations {
			_, position := c.locate(combination)
			point := figure.Point{X: float64(position), Y: combination.Metrics.Get(metric), Half: combination.CI95[metric]}
			if c.numbers != nil {
				point.X = c.numbers[position]
			}
			line.Points = append(line.Points, point)
		}
		slices.SortStableFunc(line.Points, byX)
		lines = append(lines, line)
	}
	axis := c.Axes[c.x]
	labels := figure.Labels{Name: metric, Title: metric, X: axis.Key, Y: prose.Axis(metric)}
	if c.numbers == nil {
		return figure.Lines(labels, lines, axis.Values...)
	}
	if c.unit != "" {
		labels.X += " (" + c.unit + ")"
	}
	return figure.Lines(labels, lines)
}

func byX(a, b figure.Point) int { return cmp.Compare(a.X, b.X) }

// against charts one metric over another. Each choice of the axes that are no quantities, such as
// a policy, is a curve.
func (c *curves) against(t scenario.Tradeoff) figure.Figure {
	var lines []figure.Curve
	for _, combination := range slices.Concat(c.points...) {
		name := c.nameOf(combination)
		if c.numbers == nil {
			name = combination.Values[c.x]
		}
		at := slices.IndexFunc(lines, func(line figure.Curve) bool { return line.Name == name })
		if at < 0 {
			at, lines = len(lines), append(lines, figure.Curve{Name: name, Marked: true})
		}
		if x, has := combination.Metrics[t.X]; has {
			lines[at].Points = append(lines[at].Points, figure.Point{X: x, Y: combination.Metrics.Get(t.Y), Half: combination.CI95[t.Y]})
		}
	}
	for i, line := range lines {
		slices.SortStableFunc(line.Points, byX)
		if n := len(line.Points); n > 0 { // gaps at both ends start the axis at 0, and keep markers off its edge
			lines[i].Points = slices.Concat([]figure.Point{{Y: math.NaN()}}, line.Points, []figure.Point{{X: 1.05 * line.Points[n-1].X, Y: math.NaN()}})
		}
	}
	return figure.Lines(figure.Labels{Name: t.Y + "-against-" + t.X, Title: t.Title, X: prose.Axis(t.X), Y: prose.Axis(t.Y)}, lines[:min(len(lines), figure.MaxCurves)])
}
