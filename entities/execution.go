package entities

import (
	"fmt"
	"math"
)

const (
	instructionsPerMI = 1e6
	// coreSlack forgives the rounding in sums of fractional cores.
	coreSlack = 1e-10
)

// Submit gives the pod a cloudlet. One that can never run there fails before Submit returns.
func (p *Pod) Submit(c *Cloudlet) Handle {
	c.begin(p, p.engine.Now())
	handle := c.Handle()
	p.group.cloud.cloudlets++
	switch {
	case !c.IsSized():
		p.end(c, Unsized)
	case !p.onHost():
		p.end(c, NoPod)
	case p.queue == nil:
		p.run(c)
	case c.Cores > p.Widest():
		p.end(c, TooWide)
	default:
		c.status = Waiting
		p.queue.push(c)
		p.scanLater()
	}
	return handle
}

// Widest returns the most cores that a cloudlet may ask for here. A pod that shares has no limit.
func (p *Pod) Widest() float64 {
	if p.queue == nil {
		return math.Inf(1)
	}
	return p.widest + coreSlack
}

// Cloudlets returns how many cloudlets are running or waiting.
func (p *Pod) Cloudlets() int { return p.share.Len() + p.queue.Len() }

// Backlog returns the MI that remain of those cloudlets, summed over their cores.
func (p *Pod) Backlog() float64 {
	backlog := p.share.Backlog() / instructionsPerMI
	if p.queue != nil {
		backlog += p.queue.backlog
	}
	return backlog
}

func (p *Pod) run(c *Cloudlet) {
	c.status, c.started = Running, p.engine.Now()
	c.ticket = p.share.Add(c, c.Length*instructionsPerMI, c.Cores)
	if c.Meter != nil {
		c.Meter.change(p.share.Served(), c.Cores)
	}
	if p.busy < p.cores {
		p.setBusy(p.share.Busy())
	}
}

func (p *Pod) finishNext() { p.end(p.share.Next(), Finished) }

// end takes a cloudlet off the pod, wherever it is, and tells its owner.
func (p *Pod) end(c *Cloudlet, status Status) {
	switch c.status {
	case Running:
		p.share.Remove(c.ticket, c.Cores)
		if c.Meter != nil {
			c.Meter.change(p.share.Served(), -c.Cores)
		}
		if p.share.Asked() < p.cores {
			p.setBusy(p.share.Asked())
		}
	case Waiting:
		p.queue.remove(c)
	}
	cloud := p.group.cloud
	cloud.cloudlets--
	if p.queue != nil {
		p.scanLater()
	}
	c.status = status
	cloud.OnFinish.Emit(c)
	c.end(status)
	if p.state == PodLeaving {
		p.stopIfDrained()
	}
}

// scanLater has the scheduler asked once all finishes and arrivals of this instant are in.
func (p *Pod) scanLater() {
	if p.queue.Len() > 0 && !p.queue.scan.Pending() {
		p.engine.After(&p.queue.scan, 0)
	}
}

func (p *Pod) startWaiting() {
	for p.queue.Len() > 0 {
		choice, chosen := p.group.scheduler.Next(p.queue, p.cores-p.share.Asked()+coreSlack)
		if !chosen {
			return
		}
		if choice.cloudlet == nil || choice.cloudlet.pod != p || choice.cloudlet.status != Waiting {
			p.engine.Fail(fmt.Errorf("the scheduler of pod %s chose a cloudlet that is not waiting there", p.Name()))
			return
		}
		p.queue.remove(choice.cloudlet)
		p.run(choice.cloudlet)
	}
}
