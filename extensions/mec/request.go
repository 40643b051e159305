package mec

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/extensions/irbs"
	"github.com/virga-sim/virga/framework/sim"
)

// referenceMIPS is the core on which a microservice's cpu time is measured.
const referenceMIPS = 1000

// A job is what the invocations of one microservice do once they have their task.
type job struct {
	draws *rand.Rand
	calls []*irbs.Endpoint
}

type stage uint8

const (
	answered  stage = iota
	stalled         // its task is not ready
	computing       // on the container's pod, or in the cloud
	calling
)

// A request is the work of a user's latest invocation: CPU time, then calls to the cloud. All its
// methods do nothing on nil, which is what users have if no microservice does work.
type request struct {
	user     *User
	job      *job
	stage    stage
	cloudlet entities.Cloudlet
	meter    entities.Meter
	timer    sim.Timer
	calls    []*irbs.Endpoint // still to be made
	call     irbs.Request
	replied  func(irbs.Reply)
}

func newRequest(u *User) *request {
	r := &request{user: u}
	r.cloudlet = entities.Cloudlet{Cores: 1, Meter: &r.meter, Done: r.computed}
	r.timer.Do, r.replied = r.goOn, r.takeReply
	return r
}

func (r *request) begin() {
	if r != nil {
		service := r.user.step.Service
		r.job, r.stage = &r.user.edge.jobs[service.ID], stalled
		r.cloudlet.Length, r.calls = service.cpu.Draw(r.job.draws)/1e9*referenceMIPS, r.job.calls
	}
}

// resume runs what is left of the CPU work on the task's pod.
func (r *request) resume() {
	if r != nil && r.stage == stalled {
		r.stage, r.meter = computing, entities.Meter{}
		r.user.task.container.pod.Submit(&r.cloudlet)
	}
}

// resumeInCloud runs it after a delay, on a core like the servers' that nobody shares.
func (r *request) resumeInCloud(delay time.Duration) {
	if r != nil && r.stage == stalled {
		e := r.user.edge
		r.stage = computing
		e.engine.After(&r.timer, sim.Round(float64(delay)+r.cloudlet.Length/e.set.MIPS*1e9))
	}
}

// pause takes the CPU work off its pod. What has been done is part of the state that migrates.
func (r *request) pause() {
	if r != nil && r.stage == computing {
		pod := r.cloudlet.Pod()
		r.cloudlet.Length = max(0, r.cloudlet.Length-r.meter.CoreSeconds(pod)*pod.MIPS())
		r.stage = stalled
		r.cloudlet.Handle().Cancel()
	}
}

func (r *request) computed(c *entities.Cloudlet) {
	if c.Status() == entities.Finished {
		r.goOn()
	}
}

// goOn follows the CPU work, and each round trip to the cloud.
func (r *request) goOn() {
	r.stage = calling
	if len(r.calls) == 0 {
		r.end(true)
		return
	}
	r.call, r.calls = r.calls[0].Call(r.replied), r.calls[1:]
}

func (r *request) takeReply(reply irbs.Reply) {
	switch e := r.user.edge; {
	case r.stage != calling || errors.Is(reply.Err, irbs.ErrCancelled): // it is for an abandoned request
	case reply.Err != nil:
		r.end(false)
	case r.user.Server() == nil:
		r.goOn()
	default:
		e.engine.After(&r.timer, e.set.CloudRoundTrip)
	}
}

// abandon is for a user who goes on, or exits, without an answer.
func (r *request) abandon() {
	if r != nil && r.stage != answered {
		r.end(false)
		r.user.edge.engine.Stop(&r.timer)
		r.cloudlet.Handle().Cancel()
		r.call.Cancel()
	}
}

func (r *request) end(succeeded bool) {
	e, began := r.user.edge, r.user.invocation.began
	r.stage = answered
	if !e.counts(began) {
		return
	}
	if !succeeded {
		e.counted.unanswered++
		return
	}
	e.counted.answered++
	e.counted.latency += float64(e.Now() - began)
	e.latencies.Add(e.Now() - began)
}
