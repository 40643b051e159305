package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Node is a box of a diagram. Use, from 0 to 1, gives its colour; NaN is grey.
type Node struct {
	Name, Detail string
	Use          float64
}

// An Edge is an arrow between two nodes, by their positions. Its Use is like a node's.
type Edge struct {
	From, To int
	Label    []string // lines
	Use      float64
}

const (
	boxWidth, boxHeight    vg.Length = 116, 28
	columnPitch, rowPitch  vg.Length = 132, 60
	margin, room, arrowTip vg.Length = 4, 50, 5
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

// Graph draws nodes in rows from the top, each below those that point to it.
func Graph(labels Labels, nodes []Node, edges []Edge) Figure {
	rows, widest := arrange(len(nodes), edges), 0
	for _, row := range rows {
		widest = max(widest, len(row))
	}
	width, height := vg.Length(widest)*columnPitch+2*room, vg.Length(len(rows)-1)*rowPitch+boxHeight+2*margin
	centres := make([]vg.Point, len(nodes))
	for depth, row := range rows {
		for i, node := range row {
			centres[node] = vg.Point{X: width/2 + (vg.Length(i)-vg.Length(len(row)-1)/2)*columnPitch, Y: height - margin - boxHeight/2 - vg.Length(depth)*rowPitch}
		}
	}
	return Figure{labels.Name, labels.Title, width, height, func(c draw.Canvas) {
		for _, edge := range edges {
			drawEdge(c, edge, centres[edge.From].Add(c.Min), centres[edge.To].Add(c.Min))
		}
		for i, node := range nodes {
			drawNode(c, node, centres[i].Add(c.Min))
		}
	}}
}

// arrange puts each node in the row of its longest path from the top, ignoring edges that close a
// cycle. Within a row, nodes keep the order of a depth-first walk, which keeps families together.
func arrange(n int, edges []Edge) (rows [][]int) {
	var entered, left []int
	var walk func(node int)
	walk = func(node int) {
		if !slices.Contains(entered, node) {
			entered = append(entered, node)
			for _, edge := range edges {
				if edge.From == node {
					walk(edge.To)
				}
			}
			left = append(left, node)
		}
	}
	for node := range n {
		walk(node)
	}
	depth := make([]int, n)
	for i, node := range slices.Backward(left) {
		for _, edge := range edges {
			if edge.From == node && slices.Contains(left[:i], edge.To) {
				depth[edge.To] = max(depth[edge.To], depth[node]+1)
			}
		}
	}
	rows = make([][]int, slices.Max(depth)+1)
	for _, node := range entered {
		rows[depth[node]] = append(rows[depth[node]], node)
	}
	return rows
}

func drawNode(c draw.Canvas, node Node, centre vg.Point) {
	half := vg.Point{X: boxWidth / 2, Y: boxHeight / 2}
	box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path()
	line, fill := shade(node.Use)
	c.SetColor(rgb(fill))
	c.Fill(box)
	c.SetLineStyle(draw.LineStyle{Color: rgb(line), Width: 1})
	c.Stroke(box)
	style := lettering()
	style.XAlign = draw.XCenter
	c.FillText(style, centre.Add(vg.Point{Y: 6}), clip(node.Name, boxWidth-6))
	style.Color, style.Font.Size = rgb(0x57606a), fontSize-1
	c.FillText(style, centre.Add(vg.Point{Y: -5}), clip(node.Detail, boxWidth+8))
}

func drawEdge(c draw.Canvas, edge Edge, from, to vg.Point) {
	line, _ := shade(edge.Use)
	pen := draw.LineStyle{Color: rgb(line), Width: 0.8}
	if !math.IsNaN(edge.Use) {
		pen.Width = 2
	}
	start, end := from.Add(vg.Point{Y: -boxHeight / 2}), to.Add(vg.Point{Y: boxHeight / 2})
	bends := [2]vg.Point{start.Add(vg.Point{Y: -18}), end.Add(vg.Point{Y: 18})}
	heading, text := vg.Point{Y: -arrowTip}, vg.Point{X: end.X + 7, Y: end.Y + 16}
	if drop := from.Y - to.Y; drop < rowPitch/2 || drop > 1.5*rowPitch { // round the side of what lies between
		start, end = from.Add(vg.Point{X: -boxWidth / 2, Y: -5}), to.Add(vg.Point{X: -boxWidth / 2, Y: 5})
		side := min(start.X, end.X) - room
		bends = [2]vg.Point{{X: side, Y: start.Y}, {X: side, Y: end.Y}}
		heading, text = vg.Point{X: arrowTip}, vg.Point{X: end.X - room/2, Y: end.Y + 25}
	}
	base, across := end.Sub(heading), vg.Point{X: heading.Y, Y: heading.X}.Scale(0.6)
	var path vg.Path
	path.Move(start)
	path.CubeTo(bends[0], bends[1], base)
	c.SetLineStyle(pen)
	c.Stroke(path)
	c.FillPolygon(pen.Color, []vg.Point{end, base.Add(across), base.Sub(across)})
	style := lettering()
	style.Color, style.Font.Size = pen.Color, fontSize-1
	for i, words := range edge.Label {
		c.FillText(style, text.Add(vg.Point{Y: 4 - 8*vg.Length(i)}), clip(words, boxWidth))
	}
}
