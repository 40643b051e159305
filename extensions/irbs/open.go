package irbs

import (
	"math"
	"math/rand/v2"

	"github.com/virga-sim/virga/framework/sim"
)

// An openLoop sends Poisson arrivals at the profile's rate, whatever becomes of them.
type openLoop struct {
	*load
	random *rand.Rand
	timer  sim.Timer
	span   int
	offset float64 // nanoseconds into the span
}

func (l *openLoop) start() {
	l.timer.Do = func() {
		l.awaitNext()
		l.send(l.load)
	}
	l.awaitNext()
	l.system.engine.Schedule(l.profile.end(), func() {}) // the run lasts as long as the load
}

// awaitNext finds where the area under the rate has grown by an exponential draw, which makes the
// arrivals exact on a ramp too.
func (l *openLoop) awaitNext() {
	area := l.random.ExpFloat64() * 1e9
	for ; l.span < len(l.profile.spans); l.span, l.offset = l.span+1, 0 {
		span := &l.profile.spans[l.span]
		length := float64(span.end - span.start)
		if length == 0 {
			continue
		}
		slope := (span.to - span.from) / length
		rate := span.from + slope*l.offset
		if rest := (rate + span.to) / 2 * (length - l.offset); rest <= area {
			area -= rest
			continue
		}
		l.offset += 2 * area / (rate + math.Sqrt(max(0, rate*rate+2*slope*area)))
		l.system.engine.At(&l.timer, span.start+min(sim.Round(l.offset), span.end-span.start))
		return
	}
}
