package figure

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A layout places a graph in rows, after Sugiyama. An edge that skips rows gets a stop in each, so
// that it passes between the boxes. Stops are numbered after the nodes.
type layout struct {
	width, height vg.Length
	centres       []vg.Point
	routes        [][]int // for each edge: its ends and the stops between
}

func arrange(nodes int, edges []Edge) (l layout) {
	depth := depths(nodes, edges)
	for _, edge := range edges {
		if edge.From == edge.To {
			continue
		}
		route, step := []int{edge.From}, cmp.Compare(depth[edge.To], depth[edge.From])
		for row := depth[edge.From] + step; row != depth[edge.To]; row += step {
			route, depth = append(route, len(depth)), append(depth, row)
		}
		l.routes = append(l.routes, append(route, edge.To))
	}
	rows, above := make([][]int, slices.Max(depth)+1), make([][]int, len(depth))
	for place, row := range depth {
		rows[row] = append(rows[row], place)
	}
	for _, route := range l.routes {
		for i := range len(route) - 1 {
			upper, lower := route[i], route[i+1]
			if depth[upper] > depth[lower] {
				upper, lower = lower, upper
			}
			above[lower] = append(above[lower], upper)
		}
	}
	l.centres, l.height = make([]vg.Point, len(depth)), vg.Length(len(rows)-1)*rowPitch+boxHeight+2*margin
	for i, row := range rows {
		l.placeRow(row, nodes, above, l.height-margin-boxHeight/2-vg.Length(i)*rowPitch)
	}
	for i := range l.centres {
		l.centres[i].X += l.width / 2
	}
	return l
}

// placeRow centres a row on 0, in the order of the mean position of what is above each member.
func (l *layout) placeRow(row []int, nodes int, above [][]int, y vg.Length) {
	pull := func(place int) (mean vg.Length) {
		for _, upper := range above[place] {
			mean += l.centres[upper].X / vg.Length(len(above[place]))
		}
		return mean
	}
	slices.SortStableFunc(row, func(a, b int) int { return cmp.Compare(pull(a), pull(b)) })
	var end vg.Length
	for _, place := range row {
		width := gap
		if place < nodes {
			width += boxWidth
		}
		l.centres[place], end = vg.Point{X: end + width/2, Y: y}, end+width
	}
	for _, place := range row {
		l.centres[place].X -= end / 2
	}
	l.width = max(l.width, end, Narrow+gap)
}

// mostInRow keeps a diagram within the width of a page.
const mostInRow = 4

// depths puts each node in the first row with room below all that point to it, ignoring the edges
// that close a cycle.
func depths(nodes int, edges []Edge) []int {
	entered, depth := make([]bool, nodes), make([]int, nodes)
	var left []int // each after all that it points to
	var walk func(node int)
	walk = func(node int) {
		if !entered[node] {
			entered[node] = true
			for _, edge := range slices.Backward(edges) { // so that the first callee ends up first
				if edge.From == node {
					walk(edge.To)
				}
			}
			left = append(left, node)
		}
	}
	for node := range nodes {
		walk(node)
	}
	slices.Reverse(left)
	filled := map[int]int{}
	for i, node := range left {
		for filled[depth[node]] == mostInRow {
			depth[node]++
		}
		filled[depth[node]]++
		for _, edge := range edges {
			if edge.From == node && slices.Contains(left[i+1:], edge.To) {
				depth[edge.To] = max(depth[edge.To], depth[node]+1)
			}
		}
	}
	return depth
}
