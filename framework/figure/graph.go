package figure

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Node is a box of a diagram. Use, from 0 to 1, gives its colour; NaN is grey.
type Node struct {
	Name, Detail string
	Use          float64
	Round        bool
}

// An Edge is an arrow between two nodes, by their positions.
type Edge struct{ From, To int }

const (
	boxWidth, boxHeight vg.Length = 112, 28
	rowPitch, gap       vg.Length = 50, 12
	margin, arrowTip    vg.Length = 4, 5
)

// shade returns the line and fill colours for a use.
func shade(use float64) (line, fill uint32) {
	switch {
	case use >= 0.9:
		return 0xc62828, 0xfde3e1
	case use >= 0.7:
		return 0xb26a00, 0xfff0cf
	case use >= 0:
		return 0x0072b2, 0xe1f0fa
	}
	return faint, 0xf4f5f7
}

// Shades says in words what the colours of a [Graph] mean.
const Shades = "Blue is under 70% used, amber under 90%, red above that, and grey has no limit."

// Graph draws nodes in rows from the top, each below those that point to it. An edge from a node
// to itself is left out.
func Graph(labels Labels, nodes []Node, edges []Edge) Figure {
	l := arrange(len(nodes), edges)
	return Figure{labels.Name, labels.Title, l.width, l.height, func(c draw.Canvas) {
		c.Push()
		defer c.Pop()
		c.Translate(c.Min)
		for _, route := range l.routes {
			drawRoute(c, l, route)
		}
		for i, node := range nodes {
			drawNode(c, node, l.centres[i])
		}
	}}
}

func drawNode(c draw.Canvas, node Node, centre vg.Point) {
	half := vg.Point{X: boxWidth / 2, Y: boxHeight / 2}
	box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path()
	if node.Round {
		box = nil
		box.Move(centre.Add(vg.Point{X: half.X - half.Y, Y: half.Y}))
		for _, side := range []vg.Point{half.Scale(-1), half} {
			end, bulge := centre.X+side.X-side.Y, centre.X+side.X+side.Y/3
			box.Line(vg.Point{X: end, Y: centre.Y - side.Y})
			box.CubeTo(vg.Point{X: bulge, Y: centre.Y - side.Y}, vg.Point{X: bulge, Y: centre.Y + side.Y}, vg.Point{X: end, Y: centre.Y + side.Y})
		}
	}
	line, fill := shade(node.Use)
	c.SetColor(rgb(fill))
	c.Fill(box)
	c.SetLineStyle(draw.LineStyle{Color: rgb(line), Width: 1})
	c.Stroke(box)
	style := lettering()
	style.XAlign = draw.XCenter
	c.FillText(style, centre.Add(vg.Point{Y: 6}), clip(node.Name, boxWidth-10))
	style.Color, style.Font.Size = rgb(0x57606a), fontSize-1
	c.FillText(style, centre.Add(vg.Point{Y: -5}), clip(node.Detail, boxWidth))
}

func drawRoute(c draw.Canvas, l layout, route []int) {
	// Ahead points from the centre of a box to the side by which the route leaves it.
	ahead := vg.Point{Y: -boxHeight / 2}
	if l.centres[route[1]].Y > l.centres[route[0]].Y {
		ahead.Y = -ahead.Y
	}
	aside := vg.Point{X: max(0, ahead.Y)} // so that a route upwards does not hide one downwards
	at, tip := l.centres[route[0]].Add(ahead).Add(aside), ahead.Scale(2*arrowTip/boxHeight)
	var path vg.Path
	path.Move(at)
	for i, stop := range route[1:] {
		entry, last := l.centres[stop].Sub(ahead), i+2 == len(route)
		if last {
			entry = entry.Add(aside).Sub(tip)
		}
		middle := (at.Y + entry.Y) / 2
		path.CubeTo(vg.Point{X: at.X, Y: middle}, vg.Point{X: entry.X, Y: middle}, entry)
		at = entry
		if !last {
			at = l.centres[stop].Add(ahead)
			path.Line(at)
		}
	}
	c.SetLineStyle(draw.LineStyle{Color: rgb(faint), Width: 0.8})
	c.Stroke(path)
	c.FillPolygon(rgb(faint), []vg.Point{at.Add(tip), at.Add(vg.Point{X: 3}), at.Add(vg.Point{X: -3})})
}
