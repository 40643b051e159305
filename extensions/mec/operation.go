package mec

import (
	"slices"
	"time"
)

// A task is made ready by an operation: a start, a spawn or a migration. A user's operations run
// one after another, that of the task in use first.
type progress uint8

const (
	pending progress = iota
	underWay
	ready
)

// unready returns the task whose operation has the turn, or nil.
func (u *User) unready() *Task {
	if u.task.container != nil && u.task.progress != ready {
		return &u.task
	}
	for i := range u.prefetched {
		if u.prefetched[i].progress != ready {
			return &u.prefetched[i]
		}
	}
	return nil
}

// proceed begins the operation that has the turn, unless it is under way.
func (u *User) proceed() {
	t := u.unready()
	if t == nil {
		return
	}
	if t.progress == underWay {
		if u.coasting && !u.canCoast() {
			u.coasting = false
			u.edge.engine.At(&u.timer, u.due)
		}
		return
	}
	for i := range u.prefetched {
		u.interrupt(&u.prefetched[i])
	}
	c := t.container
	t.progress = underWay
	if c.state == cold {
		boot := t.Service.Start
		t.founds = true
		if t.migrates {
			boot = min(boot, t.Service.Migrate)
		}
		c.start(boot)
	}
	if c.state == warm {
		u.containerIsWarm()
	} else {
		c.waiters = append(c.waiters, u)
	}
}

// interrupt takes the turn from a task that has it. A container that is starting goes on.
func (u *User) interrupt(t *Task) {
	if t.progress != underWay {
		return
	}
	t.progress = pending
	if u.coasting {
		u.coasting = false
	} else if c := t.container; !u.edge.engine.Stop(&u.timer) {
		place := slices.Index(c.waiters, u)
		c.waiters = slices.Delete(c.waiters, place, place+1)
	}
}

func (u *User) containerIsWarm() {
	e, t := u.edge, u.unready()
	switch {
	case t.migrates:
		u.restore(t)
	case t.founds:
		u.finishOperation()
	default:
		u.due = e.engine.Later(t.Service.Spawn)
		u.coasting = u.canCoast()
		if !u.coasting {
			e.kinds[t.Service.ID].spawns.Start(&u.timer)
		}
	}
}

// restore is what remains of a migration once its container is warm.
func (u *User) restore(t *Task) {
	e := u.edge
	rest, afterStart := u.invocation.migrated(t.Service)-e.Now(), max(0, t.Service.Migrate-t.Service.Start)
	if t.founds {
		rest = max(rest, afterStart)
	}
	switch lanes := &e.kinds[t.Service.ID]; rest {
	case t.Service.Migrate:
		lanes.migrations.Start(&u.timer)
	case afterStart:
		lanes.restores.Start(&u.timer)
	default:
		e.engine.After(&u.timer, rest)
	}
}

func (u *User) finishOperation() {
	t := u.unready()
	t.progress = ready
	if t == &u.task {
		u.taskIsReady()
	}
	u.proceed()
}

// remaining returns how long a task that does not migrate would take if it had the turn from now on.
func (u *User) remaining(t *Task) time.Duration {
	c := t.container
	switch {
	case t.progress == ready:
		return 0
	case t.founds || c.state == cold:
		return c.untilWarm()
	case t.progress == underWay && c.state == warm:
		return u.due - u.edge.Now()
	}
	return c.untilWarm() + t.Service.Spawn
}
