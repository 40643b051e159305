package mec

import (
	"time"
)

// An invocation is a user's wait for the microservice in use. The wait is booked in full when it
// begins, so that it counts even if the user or the run does not see it out. Only under a limit on
// starts is that an estimate, which stays open until it can be corrected.
type invocation struct {
	began, booked time.Duration
	moved         time.Duration // when the task last began to migrate
	open          bool
}

// migrated returns the earliest that the latest migration can be over.
func (i *invocation) migrated(service *Service) time.Duration { return i.moved + service.Migrate }

// beginInvocation has the user's step served by a server, or with nil by the cloud.
func (u *User) beginInvocation(s *Server) {
	e := u.edge
	u.invocation = invocation{began: e.Now(), open: true}
	e.ledger().invocations++
	if e.counts(e.Now()) {
		u.invocations++
	}
	u.request.begin()
	if s == nil {
		e.ledger().inCloud++
		u.endWait(e.set.CloudWait)
		u.request.resumeInCloud(e.set.CloudWait)
		return
	}
	u.useTaskOn(s)
	switch {
	case u.task.progress == ready:
		u.taskIsReady()
	case u.task.container.isHeldUp():
		u.book(u.remaining(&u.task))
	default:
		u.closeWait()
	}
}

func (u *User) book(wait time.Duration) {
	more := wait - u.invocation.booked
	u.invocation.booked = wait
	if u.edge.counts(u.invocation.began) {
		u.waited += more
		u.edge.counted.wait += float64(more)
	}
}

func (u *User) endWait(wait time.Duration) {
	e := u.edge
	u.book(wait)
	u.invocation.open = false
	e.waitsEnded++
	if e.counts(u.invocation.began) {
		e.waits.Add(wait)
	}
}

// closeWait ends a wait that is still open, at what it comes to.
func (u *User) closeWait() {
	if u.invocation.open {
		u.endWait(u.edge.Now() - u.invocation.began + u.remaining(&u.task))
	}
}

func (u *User) taskIsReady() {
	u.closeWait()
	if e := u.edge; u.task.migrates && e.counts(u.invocation.moved) {
		e.counted.migrated++
		e.counted.migrating += float64(e.Now() - u.invocation.moved)
	}
	u.request.resume()
}
