package sim

import "time"

// A Lane holds timers that all wait the same time. They fall due in the order in which they came,
// so only the first needs a place in the engine's queue.
type Lane struct {
	engine *Engine
	delay  time.Duration
	head   Timer // stands in for the first entry
	ring   []laneEntry
	first  int
	length int
}

type laneEntry struct {
	timer *Timer
	at    time.Duration
	order int64
}

// stale entries belong to timers that were stopped or armed anew.
func (entry *laneEntry) stale() bool { return entry.timer.order != entry.order }

// Lane returns the lane for a delay.
func (e *Engine) Lane(delay time.Duration) *Lane {
	if e.lanes == nil {
		e.lanes = map[time.Duration]*Lane{}
	}
	if e.lanes[delay] == nil {
		lane := &Lane{engine: e, delay: max(0, delay), ring: make([]laneEntry, 4)}
		lane.head = Timer{Do: lane.fire, Background: true}
		e.lanes[delay] = lane
	}
	return e.lanes[delay]
}

// Start arms the timer as [Engine.After] would with the lane's delay, in constant time.
func (l *Lane) Start(t *Timer) {
	e := l.engine
	at := e.Later(l.delay)
	if t.Phase != Normal || t.leaf != 0 || at == Never {
		e.At(t, at)
		return
	}
	if l.length == len(l.ring) {
		l.ring = append(l.ring, l.ring...) // two laps of the ring hold every entry in order
	}
	e.arm(t)
	l.ring[(l.first+l.length)&(len(l.ring)-1)] = laneEntry{t, at, t.order}
	if l.length++; l.length == 1 {
		l.armHead()
	}
}

func (l *Lane) armHead() {
	entry := &l.ring[l.first]
	l.head.order = entry.order
	l.engine.queue.set(&l.head, entry.at)
}

func (l *Lane) fire() {
	entry := l.ring[l.first]
	l.first = (l.first + 1) & (len(l.ring) - 1)
	if l.length--; l.length > 0 {
		l.armHead()
	}
	if entry.stale() {
		l.engine.events--
		return
	}
	l.engine.disarm(entry.timer)
	entry.timer.Do()
}
