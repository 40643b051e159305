package loadtest

import (
	"maps"
	"math"
	"slices"
	"sort"
	"time"
)

const (
	finestTick = 10 * time.Millisecond
	maxTicks   = 100_000
)

// A tally is what ended within some time. Counts are fractional where they were spread over it.
type tally struct {
	succeeded, failed     float64
	succeededMS, failedMS float64 // sums of latencies
	users, readings       float64 // the sum and the count of the readings of the tool's gauge
}

func (t *tally) add(other *tally) {
	t.succeeded += other.succeeded
	t.failed += other.failed
	t.succeededMS += other.succeededMS
	t.failedMS += other.failedMS
	t.users += other.users
	t.readings += other.readings
}

func (t tally) requests() float64 { return t.succeeded + t.failed }

// A window is the time after from, up to and including to. Both count from 1970.
type window struct{ from, to time.Duration }

func (w window) length() time.Duration { return w.to - w.from }

// noTime is the window that any other one covers.
func noTime() window { return window{math.MaxInt64, math.MinInt64} }

func (w *window) cover(other window) { w.from, w.to = min(w.from, other.from), max(w.to, other.to) }

// A timeline gathers tallies in any order. Its ticks grow with the test, so its memory does not.
type timeline struct {
	tick    time.Duration
	tallies map[time.Duration]*tally // by the end of their tick
	ends    []time.Duration          // in order, once finished
}

func newTimeline() timeline {
	return timeline{tick: finestTick, tallies: map[time.Duration]*tally{}}
}

// at returns the tally of the tick that holds an instant.
func (l *timeline) at(instant time.Duration) *tally {
	end := l.roundUp(instant)
	if found := l.tallies[end]; found != nil {
		return found
	}
	if len(l.tallies) == maxTicks {
		l.coarsen()
		return l.at(instant)
	}
	l.tallies[end] = &tally{}
	return l.tallies[end]
}

func (l *timeline) roundUp(instant time.Duration) time.Duration {
	return (instant + l.tick - 1).Truncate(l.tick)
}

func (l *timeline) coarsen() {
	l.finish()
	fine := *l
	*l = timeline{tick: 10 * fine.tick, tallies: map[time.Duration]*tally{}}
	for _, end := range fine.ends {
		if coarse := l.roundUp(end); l.tallies[coarse] == nil {
			l.tallies[coarse] = fine.tallies[end]
		} else {
			l.tallies[coarse].add(fine.tallies[end])
		}
	}
}

// finish readies the timeline to be read.
func (l *timeline) finish() { l.ends = slices.Sorted(maps.Keys(l.tallies)) }

func (l *timeline) sum(w window) (total tally) {
	first := sort.Search(len(l.ends), func(i int) bool { return l.ends[i] > w.from })
	for _, end := range l.ends[first:] {
		if end > w.to {
			break
		}
		total.add(l.tallies[end])
	}
	return total
}
