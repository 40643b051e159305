package entities

import (
	"fmt"
	"math/rand/v2"

	"github.com/virga-sim/virga/entities/internal/mintree"
	"github.com/virga-sim/virga/framework/scenario"
)

// A Balancer chooses the pod for a request, among those with a free slot. There is always one.
type Balancer interface {
	Choose(pods OpenPods) int
}

// Balancers is the kind under which a [Balancer] is registered.
const Balancers scenario.PolicyKind[Balancer] = "balancer"

// Slots limits how many requests each running pod of a group serves at once.
type Slots struct {
	group    *PodGroup
	balancer Balancer
	limit    int
	all      []*Seat      // by member
	running  []*Seat      // the positions that a balancer sees
	open     []*Seat      // those of the running that have a free slot, in no order
	loads    mintree.Tree // by position; built when a balancer first asks for the least
	stale    bool
}

// A Seat is the slots on one pod.
type Seat struct {
	Pod      *Pod
	Meter    Meter // for the cloudlets of those who hold the slots
	taken    int
	position int // in running, or -1
	openAt   int // in open, while it is there
}

// NewSlots gives each member of a group so many slots.
func NewSlots(group *PodGroup, each int, balancer Balancer) *Slots {
	s := &Slots{group: group, limit: each, balancer: balancer, stale: true}
	group.OnChange.Observe(func(*Pod) { s.stale = true })
	return s
}

// Pods returns how many pods are running.
func (s *Slots) Pods() int {
	if s.stale {
		s.refresh()
	}
	return len(s.running)
}

// Take claims a slot on the pod that the balancer chooses. It returns nil if none is free.
func (s *Slots) Take() *Seat {
	if s.Pods() == 0 || len(s.open) == 0 {
		return nil
	}
	chosen := s.balancer.Choose(OpenPods{s})
	if !(OpenPods{s}).IsOpen(chosen) {
		s.group.cloud.engine.Fail(fmt.Errorf("the balancer chose pod %d of group %s, which has no free slot", chosen, s.group.name))
		return nil
	}
	seat := s.running[chosen]
	seat.Pod.holds++
	seat.taken++
	if seat.taken == s.limit {
		last := s.open[len(s.open)-1]
		s.open[seat.openAt], last.openAt = last, seat.openAt
		s.open = s.open[:len(s.open)-1]
	}
	s.reindex(seat)
	return seat
}

// Release frees a slot.
func (s *Slots) Release(seat *Seat) {
	seat.Pod.holds--
	seat.taken--
	if seat.position >= 0 {
		if seat.taken == s.limit-1 {
			seat.openAt, s.open = len(s.open), append(s.open, seat)
		}
		s.reindex(seat)
	}
	if seat.Pod.state == PodLeaving {
		seat.Pod.stopIfDrained()
	}
}

// CoreSeconds returns the CPU time on all the seats' meters.
func (s *Slots) CoreSeconds() (total float64) {
	for _, seat := range s.all {
		total += seat.Meter.CoreSeconds(seat.Pod)
	}
	return total
}

func (s *Slots) reindex(seat *Seat) {
	if s.loads != nil {
		s.loads.Set(seat.position, float64(seat.taken))
	}
}

func (s *Slots) refresh() {
	for _, pod := range s.group.pods[len(s.all):] {
		s.all = append(s.all, &Seat{Pod: pod})
	}
	s.running, s.open, s.loads, s.stale = s.running[:0], s.open[:0], nil, false
	for _, seat := range s.all {
		seat.position = -1
		if seat.Pod.state != PodRunning {
			continue
		}
		seat.position, s.running = len(s.running), append(s.running, seat)
		if seat.taken < s.limit {
			seat.openAt, s.open = len(s.open), append(s.open, seat)
		}
	}
}

// OpenPods is what a balancer may know of the running pods, which are numbered from 0.
type OpenPods struct{ slots *Slots }

// Len returns how many pods are running, with a free slot or without.
func (o OpenPods) Len() int { return len(o.slots.running) }

// Pod describes a pod.
func (o OpenPods) Pod(i int) PodView { return o.slots.running[i].Pod }

// Taken returns how many of a pod's slots are taken.
func (o OpenPods) Taken(i int) int { return o.slots.running[i].taken }

// IsOpen reports whether a pod has a free slot.
func (o OpenPods) IsOpen(i int) bool { return uint(i) < uint(o.Len()) && o.Taken(i) < o.slots.limit }

// From returns the first open pod from i onwards, going round.
func (o OpenPods) From(i int) int {
	if o.IsOpen(i) {
		return i
	}
	// Walk on while that is shorter than looking at every open pod.
	n, open := o.Len(), o.slots.open
	for ahead := range min(len(open), n) {
		if o.IsOpen((i + ahead) % n) {
			return (i + ahead) % n
		}
	}
	nearest := n
	for _, seat := range open {
		nearest = min(nearest, (seat.position+n-i%n)%n)
	}
	return (i + nearest) % n
}

// Random returns any open pod, each as likely as the others.
func (o OpenPods) Random(random *rand.Rand) int {
	return o.slots.open[random.IntN(len(o.slots.open))].position
}

// FewestTaken returns the first of the pods with the fewest slots taken.
func (o OpenPods) FewestTaken() int {
	s := o.slots
	if s.loads == nil {
		s.loads = mintree.New(o.Len(), func(i int) float64 { return float64(o.Taken(i)) })
	}
	fewest, _ := s.loads.FirstAtMost(s.loads.Min())
	return fewest
}
