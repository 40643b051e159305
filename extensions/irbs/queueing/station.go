package queueing

import (
	"math"
	"sort"
)

// negligible is a weight, beside that of the likeliest queue length, that no longer counts.
const negligible = 1e-15

// A station is a resource that calls queue for: pods, one direction of a link, or slots.
type station struct {
	parts      float64 // that do not help each other out
	servers    float64 // in each part
	contention float64
	// straggler is set for pods under contention and a blind balancer. One that falls behind gets
	// slower still, until it holds the queues of all and sets their pace.
	straggler     *station
	crowding      float64 // for each further server that is busy
	sources       float64 // the most calls that slots further up let in
	calls         float64 // that take one of these slots, for each request of the network
	visits, width float64 // that a request can make here: in all, and at once

	demand  float64 // seconds for each request of the network, with nobody else there
	wait    float64 // further seconds for each request
	slowing float64 // by what factor contention and crowding lengthen the servers' work
}

// stretch is the time that work takes here, for each second that it would take alone.
func (s *station) stretch() float64 {
	if s == nil || s.demand == 0 {
		return 1
	}
	return 1 + s.wait/s.demand
}

// solve finds the wait, for so many sources that each spend some time away between two requests.
// What one spends at the other parts is time away from this one.
func (s *station) solve(sources, away float64) {
	excess := func(stay float64) float64 { return s.parts*s.stayAtPart(sources, away+stay-stay/s.parts) - stay }
	gap := excess(s.demand)
	s.wait = max(0, gap)
	if s.parts > 1 && gap > 0 {
		s.wait = root(excess, s.demand, s.demand+gap, gap) - s.demand
	}
	if one := s.straggler; one != nil {
		one.demand = s.demand
		others := s.demand - s.demand/one.parts
		s.wait = max(s.wait, others+one.stayAtPart(sources, away+others)-s.demand)
	}
}

// stayAtPart solves the birth-death chain of one part, outwards from its likeliest state.
func (s *station) stayAtPart(sources, away float64) float64 {
	away = max(away, 1e-12*s.demand)
	busy := func(n float64) float64 { return min(n, s.servers) }
	leaving := func(n float64) float64 {
		return busy(n) * s.parts / (s.demand * (1 + s.contention*max(0, n-s.servers)) * (1 + s.crowding*max(0, busy(n)-1)))
	}
	odds := func(n float64) float64 { return max(0, sources-n) / away / leaving(n+1) } // of n + 1 calls against n

	// Under contention there can be a second, collapsed peak. A system that starts empty finds the first.
	bound := 1
	for odds(float64(bound)) >= 1 {
		bound *= 2
	}
	peak := float64(sort.Search(bound, func(n int) bool { return odds(float64(n)) < 1 }))

	var calls, flow, working float64
	add := func(n, weight float64) {
		calls, flow, working = calls+weight*n, flow+weight*leaving(n), working+weight*busy(n)
	}
	for n, weight := peak, 1.0; weight > negligible || n <= 1 && weight > 0; n, weight = n+1, weight*odds(n) {
		add(n, weight)
		if n > peak && odds(n) > 1 {
			break // the valley before that second peak
		}
	}
	for n, weight := peak, 1.0; n > 0 && weight > negligible; n-- {
		weight /= odds(n - 1)
		add(n-1, weight)
	}
	if flow == 0 {
		s.slowing = 1
		return s.demand / s.parts
	}
	s.slowing = working * s.parts / (flow * s.demand)
	return calls / flow
}

// root finds where a falling function is zero, by the Illinois rule. It is above zero at low.
func root(f func(float64) float64, low, high, atLow float64) float64 {
	atHigh := f(high)
	for range 60 {
		if atHigh == 0 || math.Abs(high-low) < 1e-12*high || atHigh*atLow > 0 {
			break
		}
		next := high - atHigh*(high-low)/(atHigh-atLow)
		atNext := f(next)
		if atNext*atHigh < 0 {
			low, atLow = high, atHigh
		} else {
			atLow /= 2
		}
		high, atHigh = next, atNext
	}
	return high
}
