package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Point of a curve may have an interval of Half on either side. A Y that is NaN leaves a gap.
type Point struct{ X, Y, Half float64 }

// A Curve is points in order of X.
type Curve struct {
	Name   string
	Points []Point
	// Marked gives the curve a marker and dashes of its own, so that it shows in print and under an equal one.
	Marked bool
	// Loose leaves the points unjoined, and shows them all.
	Loose bool
}

// markedUpTo is how many points a curve may have and still show each of them.
const markedUpTo = 25

// Lines charts curves. With categories, X counts them from 0 and the points are not joined.
func Lines(labels Labels, curves []Curve, categories ...string) Figure {
	p, legend, whole := newPlot(labels, plotter.Grid{Horizontal: gridLine()}), []entry{}, true
	p.Y.Min, p.Y.Max = 0, 0
	for i, curve := range curves {
		trace := trace{points: thin(curve.Points), entry: penFor(i, curve), joined: len(categories) == 0 && !curve.Loose}
		if len(categories) > 0 {
			trace.shift = 5 * (vg.Length(i) - vg.Length(len(curves)-1)/2)
		}
		p.Add(trace)
		if curve.Name != "" {
			legend = append(legend, trace.entry)
		}
		whole = whole && !slices.ContainsFunc(curve.Points, func(point Point) bool { return point.X != math.Trunc(point.X) })
	}
	if whole && p.X.Max-p.X.Min < 4 { // no tick at two and a half pods
		p.X.Tick.Marker = plot.TickerFunc(func(lo, hi float64) []plot.Tick {
			return slices.DeleteFunc(roundTicks(lo, hi), func(t plot.Tick) bool { return t.Value != math.Trunc(t.Value) })
		})
	}
	p.Y.Max *= 1.06
	if p.Y.Max == p.Y.Min {
		p.Y.Max++
	}
	height := vg.Length(150)
	if len(categories) > 0 {
		height += categorize(p, categories)
	}
	return compose(labels, p, Narrow, height, legend)
}

func penFor(i int, curve Curve) entry {
	pen := entry{name: curve.Name, line: draw.LineStyle{Color: colorOf(i), Width: 1}}
	if !curve.Marked && !curve.Loose {
		return pen
	}
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}, draw.PlusGlyph{}}
	pen.marker = draw.GlyphStyle{Color: colorOf(i), Radius: 1.5 + 1.3*vg.Length(min(i, 1)), Shape: shapes[i%len(shapes)]}
	pen.line.Dashes = [][]vg.Length{nil, {4, 3}, {1, 2}, {6, 2, 1, 2}}[i%4]
	if curve.Loose {
		pen.line.Width = 0
	}
	return pen
}

// categorize names the positions on the X axis, and returns the further height that this needs.
func categorize(p *plot.Plot, categories []string) (more vg.Length) {
	var ticks plot.ConstantTicks
	for i := 0; i < len(categories); i += 1 + len(categories)/16 {
		name := clip(categories[i], 70)
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
		if width := lettering().Width(name); (width+4)*vg.Length(len(categories)) > Narrow-50 {
			p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/5, draw.XRight, draw.YTop
			more = max(more, width/2)
		}
	}
	p.X.Tick.Marker, p.X.Min, p.X.Max = ticks, -0.5, float64(len(categories))-0.5
	return more
}

// thin keeps the lowest and highest point of each stretch, so that no peak is lost.
func thin(points []Point) (kept []Point) {
	const stretches = 120
	if len(points) <= 2*stretches {
		return points
	}
	for stretch := range stretches {
		low := stretch * len(points) / stretches
		high := low
		for i := low; i < (stretch+1)*len(points)/stretches; i++ {
			if points[i].Y < points[low].Y || math.IsNaN(points[low].Y) {
				low = i
			}
			if points[i].Y >= points[high].Y || math.IsNaN(points[high].Y) {
				high = i
			}
		}
		kept = append(kept, points[min(low, high)], points[max(low, high)])
	}
	return kept
}

// A trace is one curve as a plot.Plotter. Those of gonum refuse gaps.
type trace struct {
	points []Point
	entry
	joined bool
	shift  vg.Length
}

func (t trace) DataRange() (xmin, xmax, ymin, ymax float64) {
	xmin, xmax = math.Inf(1), math.Inf(-1)
	for _, point := range t.points {
		xmin, xmax = min(xmin, point.X), max(xmax, point.X)
		if !math.IsNaN(point.Y) {
			ymin, ymax = min(ymin, point.Y), max(ymax, point.Y+point.Half)
		}
	}
	return xmin, xmax, ymin, ymax
}

func (t trace) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	pen := t.line
	var line []vg.Point
	for i, point := range t.points {
		if math.IsNaN(point.Y) {
			continue
		}
		at := vg.Point{X: toX(point.X) + t.shift, Y: toY(point.Y)}
		if top, bottom := toY(point.Y+point.Half), max(toY(point.Y-point.Half), c.Min.Y); top-at.Y > 0.5 {
			c.StrokeLines(draw.LineStyle{Color: pen.Color, Width: 0.6}, []vg.Point{
				{X: at.X - 2, Y: top}, {X: at.X + 2, Y: top}, {X: at.X, Y: top}, {X: at.X, Y: bottom}, {X: at.X - 2, Y: bottom}, {X: at.X + 2, Y: bottom},
			})
		}
		line = append(line, at)
		ends := !t.joined || i+1 == len(t.points) || math.IsNaN(t.points[i+1].Y)
		if t.marker.Shape != nil && (len(t.points) <= markedUpTo || ends && len(line) == 1) {
			c.DrawGlyphNoClip(t.marker, at)
		}
		if ends {
			c.StrokeLines(pen, line)
			line = nil
		}
	}
}
