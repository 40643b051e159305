// Package hungarian solves the assignment problem by shortest augmenting paths.
package hungarian

import (
	"math"
	"slices"
)

// A Solver keeps its working memory from one problem to the next. The zero value is ready.
type Solver struct {
	rowPrice, columnPrice, distance []float64
	owner, cameFrom, chosen         []int
	settled                         []bool
}

func reset[T any](list []T, length int, value T) []T {
	list = slices.Grow(list[:0], length)[:length]
	for i := range list {
		list[i] = value
	}
	return list
}

// Match gives each row a column of its own, at the least total cost. Costs are finite, and there
// are no more rows than columns. The next call reuses the answer.
func (s *Solver) Match(costs [][]float64) []int {
	rows, columns := len(costs), len(costs[0])
	s.rowPrice, s.chosen = reset(s.rowPrice, rows, 0), reset(s.chosen, rows, -1)
	s.columnPrice, s.owner = reset(s.columnPrice, columns, 0), reset(s.owner, columns, -1)
	for row := range rows {
		// Each row on the path to a free column takes the column that it was reached for.
		for column := s.pathToFreeColumn(costs, row); column >= 0; {
			taker := s.cameFrom[column]
			s.owner[column] = taker
			s.chosen[taker], column = column, s.chosen[taker]
		}
	}
	return s.chosen
}

// pathToFreeColumn is Dijkstra's search, over costs that the prices keep from being negative.
func (s *Solver) pathToFreeColumn(costs [][]float64, start int) (end int) {
	columns := len(s.owner)
	s.distance, s.settled, s.cameFrom = reset(s.distance, columns, math.Inf(1)), reset(s.settled, columns, false), reset(s.cameFrom, columns, -1)
	reached := 0.0
	for row := start; row >= 0; row = s.owner[end] {
		end = -1
		for column, cost := range costs[row] {
			if s.settled[column] {
				continue
			}
			if through := reached + cost - s.rowPrice[row] - s.columnPrice[column]; through < s.distance[column] {
				s.distance[column], s.cameFrom[column] = through, row
			}
			if end < 0 || s.distance[column] < s.distance[end] {
				end = column
			}
		}
		s.settled[end], reached = true, s.distance[end]
	}
	s.rowPrice[start] += reached
	for column, settled := range s.settled {
		if settled && column != end {
			s.rowPrice[s.owner[column]] += reached - s.distance[column]
			s.columnPrice[column] -= reached - s.distance[column]
		}
	}
	return end
}
