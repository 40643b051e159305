package share

import "slices"

type job[T any] struct {
	Ticket
	item T
}

// before orders jobs by when they are done, then by when they came.
func (t Ticket) before(other Ticket) bool {
	return t.tag < other.tag || t.tag == other.tag && t.stamp < other.stamp
}

// heap is a binary min-heap. It is typed by hand because container/heap allocates on each push.
type heap[T any] []job[T]

// push reports whether the job is now the first.
func (h *heap[T]) push(j job[T]) bool {
	*h = append(*h, j)
	return h.rise(len(*h)-1, j) == 0
}

func (h heap[T]) rise(i int, j job[T]) int {
	for ; i > 0 && j.before(h[(i-1)/2].Ticket); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = j
	return i
}

// pop sinks the hole to the bottom before filling it, which halves the comparisons.
func (h *heap[T]) pop() {
	jobs, last := *h, len(*h)-1
	*h = jobs[:last]
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		left, right := jobs[child].Ticket, jobs[child+1].Ticket
		var step int
		if right.tag < left.tag {
			step = 1
		}
		if right.tag == left.tag && right.stamp < left.stamp {
			step = 1
		}
		if child += step; child == last {
			break
		}
		jobs[hole], hole = jobs[child], child
	}
	jobs.rise(hole, jobs[last])
}

func (h *heap[T]) filter(drop func(job[T]) bool) {
	*h = slices.DeleteFunc(*h, drop)
	for i, j := range *h {
		h.rise(i, j)
	}
}
