package irbs

import (
	"fmt"
	"math"
	"time"

	"github.com/virga-sim/virga/framework/sim"
)

// maxInstantReplies is how many replies in a row may take no time before a loop counts as stuck.
const maxInstantReplies = 1_000_000

// A closedLoop is users who each wait for a reply before they send again. That is the paper's
// feedback from the queues to the input controller.
type closedLoop struct {
	*load
	think           demand
	pauseAfterError time.Duration
	crowd           []*user
	active          int // the first so many of the crowd
	span            int // of the profile
	control         sim.Timer
	atOnce          *sim.Lane
	instantReplies  int
}

type user struct {
	loop     *closedLoop
	timer    sim.Timer
	number   int
	awaiting bool // a reply
}

func (l *closedLoop) start() {
	l.control, l.atOnce = sim.Timer{Do: l.follow, Phase: sim.Early}, l.system.engine.Lane(0)
	l.follow()
}

// follow keeps the users at the profile's level, rounded up, and waits for that to change.
func (l *closedLoop) follow() {
	engine := l.system.engine
	target, next := l.active, sim.Never
	for l.span < len(l.profile.spans) {
		span := l.profile.spans[l.span]
		change := int(span.to) - target
		if change == 0 {
			l.span++
			continue
		}
		change /= max(change, -change)
		if span.end > engine.Now() {
			// On the way up a user comes as the level leaves a whole number; on the way down one
			// goes as it reaches one.
			if at := span.timeOf(float64(min(target, target+change))); at > engine.Now() {
				next = at
				break
			}
			target += change
		} else {
			target = int(span.to)
		}
	}
	l.resize(target)
	engine.At(&l.control, next)
}

func (l *closedLoop) resize(target int) {
	engine := l.system.engine
	for len(l.crowd) < target {
		u := &user{loop: l, number: len(l.crowd)}
		u.timer.Do, l.crowd = u.send, append(l.crowd, u)
	}
	for ; l.active < target; l.active++ {
		if u := l.crowd[l.active]; !u.awaiting {
			l.atOnce.Start(&u.timer)
		}
	}
	for ; l.active > target; l.active-- {
		engine.Stop(&l.crowd[l.active-1].timer) // a request under way still gets its reply
	}
	l.users.Set(engine.Now(), float64(target))
}

func (u *user) send() {
	u.awaiting = true
	u.loop.send(u)
}

func (u *user) replied(c *call) {
	l, engine := u.loop, c.engine
	u.awaiting = false
	l.replied(c)
	switch {
	case u.number >= l.active:
	case c.failure != nil:
		engine.After(&u.timer, max(l.pauseAfterError, sim.Round(l.think.draw())))
	case l.think.start(engine, &u.timer):
		l.instantReplies = 0
	case c.latency() > 0:
		l.instantReplies = 0
		u.send()
	default:
		l.instantReplies++
		if l.instantReplies > maxInstantReplies+10*l.active {
			engine.Fail(fmt.Errorf("the requests of load %s take no time, so the clock cannot advance; give it a think time", l.name))
		}
		engine.After(&u.timer, 0)
	}
}

// timeOf returns when a span that rises or falls is at a level.
func (s span) timeOf(level float64) time.Duration {
	return s.start + time.Duration(math.Round(float64(s.end-s.start)*(level-s.from)/(s.to-s.from)))
}
