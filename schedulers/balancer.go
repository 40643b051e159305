package schedulers

import (
	"math/rand/v2"

	"github.com/virga-sim/virga/entities"
)

// RoundRobin takes pods in turn.
type RoundRobin struct{ next int }

// Choose implements [entities.Balancer].
func (r *RoundRobin) Choose(pods entities.OpenPods) int {
	if r.next >= pods.Len() {
		r.next = 0
	}
	chosen := pods.From(r.next)
	r.next = chosen + 1
	return chosen
}

// Random takes any pod.
type Random struct{ Random *rand.Rand }

// Choose implements [entities.Balancer].
func (r Random) Choose(pods entities.OpenPods) int { return pods.Random(r.Random) }

// LeastLoaded takes the pod that serves the fewest requests.
type LeastLoaded struct{}

// Choose implements [entities.Balancer].
func (LeastLoaded) Choose(pods entities.OpenPods) int { return pods.FewestTaken() }

// Sampling holds the options of the policies that compare a few random pods.
type Sampling struct {
	Choices int `key:"choices,positive" default:"2" max:"1000" doc:"How many pods are drawn and compared, with replacement."`
}

// Least draws pods and returns the one with the lowest load, the first on a tie.
func (s Sampling) Least(draw func() int, load func(pod int) float64) int {
	best := draw()
	for range s.Choices - 1 {
		if other := draw(); load(other) < load(best) {
			best = other
		}
	}
	return best
}

// PowerOfTwo takes the least loaded of a few random pods.
type PowerOfTwo struct {
	Sampling
	Random *rand.Rand
}

// Choose implements [entities.Balancer].
func (p PowerOfTwo) Choose(pods entities.OpenPods) int {
	return p.Least(func() int { return pods.Random(p.Random) }, func(pod int) float64 { return float64(pods.Taken(pod)) })
}
