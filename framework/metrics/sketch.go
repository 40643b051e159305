package metrics

import (
	"math"
	"time"

	"github.com/DataDog/sketches-go/ddsketch"
	"github.com/DataDog/sketches-go/ddsketch/mapping"
	"github.com/DataDog/sketches-go/ddsketch/store"
)

// accuracy is the largest relative error of a percentile.
const accuracy = 0.001

// A Sketch gives the percentiles of the durations seen within the window, in bounded memory.
type Sketch struct {
	set    *Set
	sketch *ddsketch.DDSketch
	// The sketch's own parts. Going to them directly takes half the time of its Add.
	mapping           *mapping.CubicallyInterpolatedMapping
	bins              *store.DenseStore
	shortest, longest time.Duration
}

// NewSketch returns a sketch that follows the set's window.
func (s *Set) NewSketch() *Sketch {
	cubic, _ := mapping.NewCubicallyInterpolatedMapping(accuracy) // fails only for an accuracy outside (0, 1)
	bins := store.NewDenseStore()
	return &Sketch{set: s, sketch: ddsketch.NewDDSketch(cubic, bins, store.NewDenseStore()), mapping: cubic, bins: bins, shortest: math.MaxInt64}
}

// Add notes one duration.
func (s *Sketch) Add(d time.Duration) {
	if s.set.measuring {
		s.shortest, s.longest = min(s.shortest, d), max(s.longest, d)
		s.bins.AddWithCount(s.mapping.Index(float64(max(d, 1))), 1)
	}
}

// Milliseconds returns a quantile, such as 0.99, or NaN if nothing was seen.
func (s *Sketch) Milliseconds(quantile float64) float64 {
	count := s.sketch.GetCount()
	// The library rounds a rank down, which would hide the tail of a small sample.
	rank := math.Ceil(quantile*count - 1e-9)
	nanoseconds, err := s.sketch.GetValueAtQuantile(min(1, (rank-0.5)/(count-1)))
	if err != nil {
		return math.NaN()
	}
	if nanoseconds < 1.5 { // the bin that zero shares with one
		return float64(s.shortest) / 1e6
	}
	return min(max(nanoseconds, float64(s.shortest)), float64(s.longest)) / 1e6
}
