package mec

import (
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/sim"
)

// A script is habits that are written down: each row takes effect at its exact time.
type script struct {
	names []string
	cues  []cue // in order of time
}

type cue struct {
	intent
	at      time.Duration
	place   geo.Coordinates
	point   geo.Point
	moves   bool
	opens   bool
	service string
	step    *Step
	line    int
}

func (s *script) users() int           { return len(s.names) }
func (s *script) name(user int) string { return s.names[user] }
func (s *script) end() time.Duration   { return s.cues[len(s.cues)-1].at }

func (s *script) drive(e *Edge) {
	cues, timer := s.cues, &sim.Timer{}
	timer.Do = func() {
		c := &cues[0]
		cues = cues[1:]
		if len(cues) > 0 {
			e.engine.At(timer, cues[0].at)
		}
		c.play(&e.users[c.user])
	}
	e.engine.At(timer, cues[0].at)
}

func (c *cue) play(u *User) {
	if c.moves && (c.action == invoke || c.action == exit) {
		u.at = c.point // the task is about to end, and so does not migrate
	} else if c.moves {
		u.moveTo(c.point)
	}
	switch {
	case c.action == minimize:
		u.minimize()
	case c.action == exit:
		u.exit()
	case c.opens:
		u.invoke(c.step, Opened)
	case c.action == invoke:
		u.invoke(c.step, Continued)
	}
}
