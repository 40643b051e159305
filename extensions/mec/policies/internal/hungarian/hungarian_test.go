package hungarian

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/tests/seeded"
)

func cheapestByTryingAll(costs [][]float64, taken []int) float64 {
	if len(taken) == len(costs) {
		return 0
	}
	least := math.Inf(1)
	for column, cost := range costs[len(taken)] {
		if !slices.Contains(taken, column) {
			least = min(least, cost+cheapestByTryingAll(costs, append(taken, column)))
		}
	}
	return least
}

func TestNoOtherMatchingIsCheaper(t *testing.T) {
	var solver Solver
	seeded.Check(t, func(t *rapid.T) {
		columns := rapid.IntRange(1, 7).Draw(t, "columns")
		cost := rapid.Map(rapid.IntRange(0, 12), func(n int) float64 { return float64(n) })
		costs := rapid.SliceOfN(rapid.SliceOfN(cost, columns, columns), 1, columns).Draw(t, "costs")
		matching, total := solver.Match(costs), 0.0
		for row, column := range matching {
			total += costs[row][column]
			if slices.Index(matching, column) != row {
				t.Fatalf("%v uses a column twice", matching)
			}
		}
		if want := cheapestByTryingAll(costs, nil); total != want {
			t.Fatalf("%v costs %v, want %v", matching, total, want)
		}
	})
}
