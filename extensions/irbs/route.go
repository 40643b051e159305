package irbs

import (
	"slices"
	"strings"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/properties"
)

// maxFanOut limits the calls that one request leads to.
const maxFanOut = 100_000

// A hop is a call as planned: names are resolved once, before the run.
type hop struct {
	endpoint *Endpoint
	link     *entities.Link // nil if the call is free
	steps    [][]*hop       // the endpoint's calls, then the rest of the chain
}

// A planner turns the names in calls and chains into hops.
type planner struct {
	system  *System
	calls   map[*Endpoint]callSteps
	section map[*Endpoint]*properties.Section
	fanOut  map[*Endpoint]int // of those that are planned
	path    []string          // the endpoints that are being planned
}

// plan resolves an endpoint's calls, and first those of all that it calls.
func (p *planner) plan(e *Endpoint) {
	if _, planned := p.fanOut[e]; planned {
		return
	}
	p.fanOut[e], p.path = 0, append(p.path, e.name)
	fanOut := 1
	for _, names := range p.calls[e] {
		var step []*hop
		for _, name := range names {
			callee := p.system.endpoints[name]
			if callee == nil {
				continue // it has been refused
			}
			p.plan(callee)
			if p.fanOut[callee] == 0 {
				cycle := slices.Concat(p.path[slices.Index(p.path, name):], []string{name})
				p.section[e].Refuse("calls", "the calls go round in a cycle and would never end: %s", strings.Join(cycle, " -> "))
				continue
			}
			step, fanOut = append(step, p.hop("service."+e.service.name, callee)), fanOut+p.fanOut[callee]
		}
		e.steps = append(e.steps, step)
	}
	if fanOut > maxFanOut {
		p.section[e].Refuse("calls", "one request would lead to more than the limit of %d calls", maxFanOut)
		e.steps, fanOut = nil, 1
	}
	e.direct = hop{endpoint: e, steps: e.steps}
	p.fanOut[e], p.path = fanOut, p.path[:len(p.path)-1]
}

// hop plans a call from the service or load with a key, such as load.web.
func (p *planner) hop(from string, to *Endpoint) *hop {
	h := &hop{endpoint: to, steps: to.steps}
	ends := [2]string{from, "service." + to.service.name}
	p.system.arrows = append(p.system.arrows, ends)
	if link := p.system.between[ends]; link != nil {
		h.link, link.used = link.Link, true
	}
	return h
}

// chain plans a request from a load through endpoints, each of which calls the next last of all.
func (p *planner) chain(load *properties.Section, names []string) *hop {
	var first, last *hop
	fanOut := 0
	for _, name := range names {
		endpoint := p.system.endpoints[name]
		if endpoint == nil {
			return nil
		}
		fanOut += p.fanOut[endpoint]
		if fanOut > maxFanOut {
			load.Refuse("chain", "one request would lead to more than the limit of %d calls", maxFanOut)
			return nil
		}
		if first == nil {
			first = p.hop(load.Key(""), endpoint)
			last = first
			continue
		}
		next := p.hop("service."+last.endpoint.service.name, endpoint)
		last.steps, last = append(slices.Clip(last.steps), []*hop{next}), next
	}
	return first
}
