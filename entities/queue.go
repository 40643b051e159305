package entities

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/virga-sim/virga/entities/internal/mintree"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
)

// A Scheduler chooses the next waiting cloudlet to start on a pod, and is asked again until it
// chooses none. Running cloudlets share the pod's cores if they ask for more than it has. One
// scheduler serves all pods of a group.
type Scheduler interface {
	Next(waiting *Queue, freeCores float64) (Queued, bool)
}

// Schedulers is the kind under which a [Scheduler] is registered.
const Schedulers scenario.PolicyKind[Scheduler] = "scheduler"

// Sharing marks a scheduler that starts every cloudlet at once, however wide. Its pods keep no queue.
type Sharing interface {
	Scheduler
	SharesCores()
}

// Queued is what a scheduler may know of a waiting cloudlet.
type Queued struct {
	Length, Cores float64
	Submitted     time.Duration
	cloudlet      *Cloudlet
}

// A Queue is the cloudlets that wait on one pod, in order of arrival.
type Queue struct {
	cloudlets []*Cloudlet // nil where one has left
	head      int
	length    int
	backlog   float64
	widths    mintree.Tree // built when a scheduler first searches by width
	scan      sim.Timer
}

// Len returns how many cloudlets wait.
func (q *Queue) Len() int {
	if q == nil {
		return 0
	}
	return q.length
}

// First returns the cloudlet that has waited longest. A scheduler never sees an empty queue.
func (q *Queue) First() Queued { return q.at(q.head) }

// FirstWithin returns the earliest cloudlet that needs no more than so many cores, in logarithmic time.
func (q *Queue) FirstWithin(cores float64) (Queued, bool) {
	if first := q.First(); first.Cores <= cores {
		return first, true
	}
	if q.widths == nil {
		q.widths = mintree.New(cap(q.cloudlets), q.width)
	}
	if place, ok := q.widths.FirstAtMost(min(cores, math.MaxFloat64)); ok {
		return q.at(place), true
	}
	return Queued{}, false
}

// All lists the waiting cloudlets.
func (q *Queue) All() iter.Seq[Queued] {
	return func(yield func(Queued) bool) {
		for place := q.head; place < len(q.cloudlets); place++ {
			if q.cloudlets[place] != nil && !yield(q.at(place)) {
				return
			}
		}
	}
}

func (q *Queue) at(place int) Queued {
	c := q.cloudlets[place]
	return Queued{c.Length, c.Cores, c.submitted, c}
}

func (q *Queue) width(place int) float64 {
	if place >= len(q.cloudlets) || q.cloudlets[place] == nil {
		return math.Inf(1)
	}
	return q.cloudlets[place].Cores
}

func (q *Queue) push(c *Cloudlet) {
	if len(q.cloudlets) == cap(q.cloudlets) {
		q.compact()
	}
	c.place, q.cloudlets = int32(len(q.cloudlets)), append(q.cloudlets, c)
	q.length++
	q.backlog += c.Length * c.Cores
	q.reindex(int(c.place))
}

// compact closes the gaps, and leaves at least as much room as is in use.
func (q *Queue) compact() {
	room := cap(q.cloudlets)
	q.cloudlets = slices.Grow(slices.DeleteFunc(q.cloudlets, func(c *Cloudlet) bool { return c == nil }), max(4, q.length))
	q.head = 0
	if cap(q.cloudlets) != room {
		q.widths = nil
	}
	for place, c := range q.cloudlets {
		c.place = int32(place)
	}
	for place := range room {
		q.reindex(place)
	}
}

func (q *Queue) remove(c *Cloudlet) {
	q.cloudlets[c.place] = nil
	q.reindex(int(c.place))
	q.backlog -= c.Length * c.Cores
	q.length--
	if q.length == 0 {
		q.cloudlets, q.head, q.backlog = q.cloudlets[:0], 0, 0
	}
	for q.length > 0 && q.cloudlets[q.head] == nil {
		q.head++
	}
}

func (q *Queue) reindex(place int) {
	if q.widths != nil {
		q.widths.Set(place, q.width(place))
	}
}
