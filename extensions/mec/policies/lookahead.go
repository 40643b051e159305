package policies

import (
	"math"
	"math/rand/v2"

	"github.com/virga-sim/virga/extensions/mec"
)

// LookaheadOptions are the keys policy.lookahead.*.
type LookaheadOptions struct {
	Price     float64 `key:"price" max:"1000" default:"0.2" doc:"What memory is worth: holding an average container for a slot, in average starts. Less buys a shorter wait with more memory."`
	Migration float64 `key:"migration" max:"1000" default:"0.3" doc:"Weight of the time that a migration takes, against that of waiting."`
}

// Lookahead weighs, for each task, the wait that it is expected to save against the memory that it
// takes. Tasks share containers, so it gathers users on the servers that already run what they need.
type Lookahead struct {
	LookaheadOptions
	predictor mec.Predictor
	perByte   float64 // the price in seconds of waiting, for a slot
	wishes    []mec.Prefetch
	stays     []float64 // for each covering server, the chance that it still does in a slot
}

// NewLookahead returns the policy. It is ready once it has been prepared.
func NewLookahead(options LookaheadOptions, _ *rand.Rand) mec.Policy {
	return &Lookahead{LookaheadOptions: options}
}

// Prepare implements [mec.Preparer].
func (p *Lookahead) Prepare(e *mec.Edge) error {
	var starts, memory float64
	for _, service := range e.Services() {
		starts, memory = starts+service.Start.Seconds(), memory+service.Memory
	}
	p.predictor, p.perByte = e.NewPredictor(), p.Price*starts/memory
	return nil
}

// Decide implements [mec.Policy].
func (p *Lookahead) Decide(s *mec.Situation) (d mec.Decision) {
	u, forecast := s.User, p.predictor.Predict(s)
	if s.Event == mec.Lost {
		return d
	}
	covering := s.Edge.Covering(u.At())
	p.stays = p.stays[:0]
	for _, near := range covering {
		margin := (near.Radius - near.At.Distance(forecast.At)) / max(1, forecast.Spread)
		p.stays = append(p.stays, 0.5+0.5*margin/math.Sqrt(0.5+margin*margin))
	}
	if s.Event.Invokes() || u.Phase() == mec.Active && u.Server() != nil && !u.Server().Covers(u.At()) {
		d.Server = p.place(s, covering)
	}
	p.wishes = p.wishes[:0]
	for _, next := range forecast.Next {
		if server := p.prefetch(s, next, covering); server != nil {
			p.wishes = append(p.wishes, mec.Prefetch{Service: next.Service, Server: server})
		}
	}
	d.Prefetch = p.wishes
	return d
}

func (p *Lookahead) place(s *mec.Situation, covering []mec.Nearby) (best *mec.Server) {
	service, least := s.User.Step().Service, math.Inf(1)
	for i, near := range covering {
		if !near.Admits(service) {
			continue
		}
		cost := p.Migration * service.Migrate.Seconds() * (1 - p.stays[i])
		if s.Event.Invokes() {
			cost += s.User.Wait(mec.Prefetch{Service: service, Server: near.Server}).Seconds()
		}
		if !near.Runs(service) {
			cost += p.perByte * service.Memory
		}
		if !near.Fits(service) {
			cost += 2 * p.perByte * service.Memory
		}
		if cost < least {
			best, least = near.Server, cost
		}
	}
	return best
}

func (p *Lookahead) prefetch(s *mec.Situation, next mec.Chance, covering []mec.Nearby) (best *mec.Server) {
	service, least := next.Service, math.Inf(1)
	rent := 0.0
	for i, near := range covering {
		if !near.Fits(service) {
			continue
		}
		inUse, others := near.Tasks(service)
		holds := s.User.Holds(mec.Prefetch{Service: service, Server: near.Server})
		if holds {
			others--
		}
		r := p.perByte * service.Memory / float64(1+others)
		if inUse > 0 {
			r = 0
		}
		cost := r + next.Probability*p.Migration*service.Migrate.Seconds()*(1-p.stays[i])
		if !holds {
			cost += 0.02 * next.Probability * service.Start.Seconds()
		}
		if cost < least {
			best, least, rent = near.Server, cost, r
		}
	}
	if rent > next.Probability*service.Start.Seconds() {
		return nil
	}
	return best
}
