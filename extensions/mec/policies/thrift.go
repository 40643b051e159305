package policies

import (
	"time"

	"github.com/virga-sim/virga/extensions/mec"
)

const (
	// Containers should take at most so many times the memory that the tasks in use would on their own.
	usualMemory = 1.4
	mostMarkup  = 1.15
	markupGain  = 0.1
)

// thrift sets the rent of a container for a slot. The price is for an average container, and for
// the time that a task in use is seen to last. It is marked up where users are too far apart to share.
type thrift struct {
	perByte          float64 // seconds of waiting
	markup           float64
	tasks, taskSlots float64
	slot             time.Duration // the latest in which a position was read
	unshared         float64       // bytes of the tasks in use then
}

func newThrift(e *mec.Edge, price float64) thrift {
	var starts, memory float64
	for _, service := range e.Services() {
		starts, memory = starts+service.Start.Seconds(), memory+service.Memory
	}
	return thrift{perByte: price * starts / memory, markup: 1, tasks: 5, taskSlots: 10}
}

func (t *thrift) rent(service *mec.Service) float64 {
	return t.markup * t.perByte * service.Memory * min(1, t.tasks/t.taskSlots)
}

func (t *thrift) observe(s *mec.Situation) {
	if s.Event.Invokes() {
		t.tasks++
	}
	if s.Event != mec.Moved || s.User.Step() == nil {
		return
	}
	if slot := s.Edge.Now() / s.Edge.Slot(); slot != t.slot {
		t.adjustMarkup(s.Edge)
		t.slot, t.unshared = slot, 0
	}
	t.taskSlots++
	t.unshared += s.User.Step().Service.Memory
}

func (t *thrift) adjustMarkup(e *mec.Edge) {
	if t.unshared > 0 {
		t.markup = min(max(t.markup+markupGain*(e.Memory()/t.unshared-usualMemory), 1), mostMarkup)
	}
}
