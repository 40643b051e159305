package fitting

import (
	"context"
	"math"
	"slices"

	"github.com/virga-sim/virga/extensions/irbs/queueing"
)

// saturating returns the most CPU time or bytes that a key can hold, given the throughputs. It is 0
// for any other key.
func (s *search) saturating(key string) (most float64) {
	busiest, throughput := s.rows[0], 0.0
	for _, row := range s.rows {
		sum := 0.0
		for _, load := range row.trial.model.Network.Loads {
			sum += row.Measured["load."+load.Name+".throughput_rps"]
		}
		if sum > throughput {
			busiest, throughput = row, sum
		}
	}
	capacity, calls := math.Inf(1), 0.0
	network := busiest.trial.model.Network
	visits := network.Visits()
	network.Walk(func(c *queueing.Call) {
		if pods := c.Service.Pods; pods != nil && key == keyOf(c, "cpu") {
			capacity, calls = 1e9*pods.Count*pods.Cores*pods.Speed, calls+visits[c]
		} else if c.Link != nil && (key == keyOf(c, "request") || key == keyOf(c, "response")) {
			capacity, calls = c.Link.Bandwidth/8, calls+visits[c]
		}
	})
	if calls*throughput == 0 {
		return 0
	}
	return capacity / calls / throughput
}

// firstGuess is where the solver would go, although it does not quite describe the scenario. It is
// nil if it cannot even guess.
func (s *search) firstGuess(ctx context.Context, from []float64) []float64 {
	if s.bySolver || slices.ContainsFunc(s.rows, func(row *Row) bool { return !row.trial.model.Network.IsOneCrowd() }) {
		return nil
	}
	rough := *s
	rough.bySolver, rough.history = true, new([]float64)
	guess, _, _ := rough.run(ctx, s.data.method(DefaultMethod), from) // the search proper will meet any error again
	return guess
}
