package share

import (
	"math"
	"slices"
)

type job[T any] struct {
	Ticket
	item T
}

// before orders jobs by when they are done, then by when they came.
func (t Ticket) before(other Ticket) bool {
	return t.tag < other.tag || t.tag == other.tag && t.stamp < other.stamp
}

// heap is a min-heap, typed by hand because container/heap allocates on each push. Four children to
// a node make half the cache misses of two.
type heap[T any] []job[T]

const children = 4

// rise fills a hole with a job, moving it up as far as it belongs, and returns its place.
func (h heap[T]) rise(i int, j job[T]) int {
	for ; i > 0 && j.before(h[(i-1)/children].Ticket); i = (i - 1) / children {
		h[i] = h[(i-1)/children]
	}
	h[i] = j
	return i
}

// pop sinks the hole to the bottom before filling it, which saves comparisons.
func (h *heap[T]) pop() {
	jobs, last := (*h)[:len(*h)-1], (*h)[len(*h)-1]
	*h = jobs
	if len(jobs) == 0 {
		return
	}
	hole := 0
	for first := 1; first < len(jobs); first = children*hole + 1 {
		least := first + earliest(jobs[first:min(first+children, len(jobs))])
		jobs[hole], hole = jobs[least], least
	}
	jobs.rise(hole, last)
}

// earliest compares tags as integers, which order as the floats do and need no branch to pick from.
func earliest[T any](jobs []job[T]) int {
	least, tag := 0, math.Float64bits(jobs[0].tag)
	for i := 1; i < len(jobs); i++ {
		other := math.Float64bits(jobs[i].tag)
		if other == tag && jobs[i].stamp < jobs[least].stamp {
			least = i
		}
		var earlier int
		if other < tag {
			earlier = 1
		}
		least, tag = least+(i-least)&-earlier, min(tag, other)
	}
	return least
}

func (h *heap[T]) filter(drop func(job[T]) bool) {
	*h = slices.DeleteFunc(*h, drop)
	for i, j := range *h {
		h.rise(i, j)
	}
}
