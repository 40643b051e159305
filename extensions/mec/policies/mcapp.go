package policies

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/virga-sim/virga/extensions/mec"
	"github.com/virga-sim/virga/extensions/mec/policies/internal/hungarian"
)

// noRoom is the cost of a server that cannot take a component: more than any other, yet finite.
const noRoom = 1e9

// MCAPPOptions are the keys policy.mcapp-im.*.
type MCAPPOptions struct {
	Distance   time.Duration `key:"distance" max:"1h" default:"500ms" doc:"Cost of each kilometre between a component and the user."`
	Traffic    time.Duration `key:"traffic" max:"1h" default:"100ms" doc:"Cost of each kilometre between a component and the next."`
	Relocation float64       `key:"relocation" max:"1000" default:"1" doc:"Weight of the time that a migration takes."`
	Servers    int           `key:"servers,positive" max:"1000" default:"16" doc:"How many of the nearest servers are candidates, besides those that already run a component."`
}

// MCAPP is our adaptation of MCAPP-IM. A user's components are the microservice in use and those
// that follow. All are given a server, but only the first runs, so only its server is acted on.
type MCAPP struct {
	MCAPPOptions
	solver  hungarian.Solver
	servers []mec.Nearby
	running map[*mec.Service][]*mec.Server // and some that no longer do
	costs   [][]float64                    // in seconds, by component and server
}

// NewMCAPP returns the policy.
func NewMCAPP(options MCAPPOptions, _ *rand.Rand) mec.Policy {
	return &MCAPP{MCAPPOptions: options, running: map[*mec.Service][]*mec.Server{}}
}

// Decide implements [mec.Policy].
func (p *MCAPP) Decide(s *mec.Situation) mec.Decision {
	u, current := s.User, s.User.Server()
	if !s.Event.Invokes() && (current == nil || s.Event != mec.Moved) {
		return mec.Decision{Server: current}
	}
	p.gatherCandidates(s)
	components := min(1+len(u.Step().Path), len(p.servers)) // a matching has a server for each
	p.costs = slices.Grow(p.costs[:0], components)[:components]
	p.price(u, 0, u.Step().Service, current)
	for i, step := range u.Step().Path[:components-1] {
		p.price(u, i+1, step.Service, nil)
	}
	placed := p.solver.Match(p.costs)
	for p.improve(placed) {
	}
	if p.costs[0][placed[0]] >= noRoom {
		return mec.Decision{}
	}
	chosen, service := p.servers[placed[0]].Server, u.Step().Service
	if !slices.Contains(p.running[service], chosen) {
		p.running[service] = append(p.running[service], chosen)
	}
	return mec.Decision{Server: chosen}
}

// gatherCandidates leaves out far servers, unless a container there could make up for the distance.
func (p *MCAPP) gatherCandidates(s *mec.Situation) {
	u := s.User
	p.servers = s.Edge.Nearest(p.servers[:0], u.At(), p.Servers)
	add := func(server *mec.Server) {
		if !slices.ContainsFunc(p.servers, func(near mec.Nearby) bool { return near.Server == server }) {
			p.servers = append(p.servers, mec.Nearby{Server: server, Distance: server.At.Distance(u.At())})
		}
	}
	addRunning := func(service *mec.Service) {
		p.running[service] = slices.DeleteFunc(p.running[service], func(server *mec.Server) bool { return !server.Runs(service) })
		for _, server := range p.running[service] {
			if p.Distance.Seconds()*(server.At.Distance(u.At())-p.servers[0].Distance)/1000 < service.Start.Seconds() {
				add(server)
			}
		}
	}
	if u.Server() != nil {
		add(u.Server())
	}
	addRunning(u.Step().Service)
	for _, step := range u.Step().Path {
		addRunning(step.Service)
	}
}

// price fills in a component's row: the cost of running or of relocating it, and of its distance.
func (p *MCAPP) price(u *mec.User, component int, service *mec.Service, runsOn *mec.Server) {
	row := p.costs[component][:0]
	for _, near := range p.servers {
		cost := p.Distance.Seconds() * near.Distance / 1000
		switch {
		case near.Server == runsOn:
		case !near.Admits(service):
			cost = noRoom
		case runsOn != nil:
			cost += p.Relocation * service.Migrate.Seconds()
		default:
			cost += u.Wait(mec.Prefetch{Service: service, Server: near.Server}).Seconds()
		}
		row = append(row, cost)
	}
	p.costs[component] = row
}

// improve is a round of the local search: each component in turn moves to the server that suits it
// best, now with the traffic to its neighbours in the workflow. It may share that server.
func (p *MCAPP) improve(placed []int) (moved bool) {
	perMetre := p.Traffic.Seconds() / 1000
	for component, row := range p.costs {
		total := func(server int) float64 {
			cost := row[server]
			for _, other := range [...]int{component - 1, component + 1} {
				if other >= 0 && other < len(placed) {
					cost += perMetre * p.servers[server].At.Distance(p.servers[placed[other]].At)
				}
			}
			return cost
		}
		least := total(placed[component]) - 1e-6 // a gain must be more than rounding, or the search might circle
		for server := range row {
			if row[server] < least && total(server) < least {
				placed[component], least, moved = server, total(server), true
			}
		}
	}
	return moved
}
