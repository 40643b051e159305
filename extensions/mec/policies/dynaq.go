package policies

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/virga-sim/virga/extensions/mec"
)

// DynaQOptions are the keys policy.dyna-q.*.
type DynaQOptions struct {
	Alpha    float64     `key:"alpha" max:"1" default:"0.1" doc:"Learning rate."`
	Gamma    float64     `key:"gamma" max:"1" default:"0.9" doc:"Discount of later rewards."`
	Epsilon  float64     `key:"epsilon" max:"1" default:"0.2" doc:"Chance of a random action."`
	K        int         `key:"k,positive" max:"1000" default:"3" doc:"Rings into which a server's coverage is cut."`
	Planning int         `key:"planning" max:"1000" default:"5" doc:"Remembered steps that are replayed after each real one."`
	Hops     int         `key:"hops,positive" max:"10" default:"1" doc:"The neighbourhood: the servers that cover the user, and with each further hop those that overlap them."`
	Low      float64     `key:"low" default:"0.25" doc:"Users for each server of the neighbourhood up to which traffic is low."`
	Medium   float64     `key:"medium" default:"0.5" doc:"Likewise for medium traffic."`
	Tables   SavedTables `key:"tables" doc:"The dyna-q.json of an earlier run, to start from."`
}

// DynaQ is Algorithm 2 of the paper. At each invocation it chooses how many successors to hold on
// the user's server, by the table of the application and the traffic.
type DynaQ struct {
	DynaQOptions
	random   *rand.Rand
	apps     []*mec.App
	tables   [][len(traffics)]table // by application
	episodes []episode              // by user
	wishes   []mec.Prefetch
	// For the search of a neighbourhood.
	found    []*mec.Server
	foundIn  []int // by server: the search that last found it
	searches int
}

var traffics = [...]string{"low", "medium", "high"}

// An episode is one user's way through one application.
type episode struct {
	table  *table
	taken  choice  // its row is nil if the user has no application
	reward float64 // since then, in seconds
	server *mec.Server
}

// NewDynaQ returns the policy. It is ready once it has been prepared.
func NewDynaQ(options DynaQOptions, random *rand.Rand) mec.Policy {
	return &DynaQ{DynaQOptions: options, random: random}
}

// Prepare implements [mec.Preparer].
func (p *DynaQ) Prepare(e *mec.Edge) error {
	if p.Low > p.Medium {
		return errors.New("policy.dyna-q.low must not be above policy.dyna-q.medium")
	}
	p.apps, p.tables = e.Apps(), make([][len(traffics)]table, len(e.Apps()))
	p.episodes, p.foundIn = make([]episode, len(e.Users())), make([]int, len(e.Servers()))
	return p.load()
}

// Decide implements [mec.Policy].
func (p *DynaQ) Decide(s *mec.Situation) mec.Decision {
	episode := &p.episodes[s.User.ID]
	episode.reward += s.Reward.Seconds()
	switch s.Event {
	case mec.Moved, mec.Minimized:
		episode.server = s.Usual()
		return mec.Decision{Server: episode.server, Keep: true, InOrder: true}
	case mec.Exited, mec.Lost:
		p.learn(episode, nil)
		return mec.Decision{}
	case mec.Opened:
		p.learn(episode, nil)
		episode.table, episode.server = &p.tables[s.User.Step().App.ID][p.traffic(s)], nil
	}
	step, server := s.User.Step(), s.Usual()
	at := state{Step: step.Index, Held: held(s.User), Ring: p.ring(s.User, cmp.Or(episode.server, server))}
	row := episode.table.row(at, step, p.K)
	p.learn(episode, row)
	episode.taken, episode.server = choice{row, row.choose(p.Epsilon, p.random)}, server
	if server == nil {
		return mec.Decision{}
	}
	p.wishes = tasksFor(p.wishes[:0], step.Path[:at.Held+episode.taken.action], server)
	return mec.Decision{Server: server, Prefetch: p.wishes, InOrder: true}
}

// learn is lines 5 to 12 of Algorithm 1. The next state is nil for the exit.
func (p *DynaQ) learn(e *episode, next *row) {
	if e.taken.row != nil {
		e.table.remember(e.taken, e.reward, next)
		e.taken.update(p.Alpha, p.Gamma)
		for range p.Planning {
			e.table.recall(p.random).update(p.Alpha, p.Gamma)
		}
	}
	e.taken, e.reward = choice{}, 0
}

// held returns the block of the MDP: how many successors in a row are prefetched.
func held(u *mec.User) int {
	path := u.Step().Path
	for i, step := range path {
		if !slices.ContainsFunc(u.Prefetched(), func(t mec.Task) bool { return t.Service == step.Service }) {
			return i
		}
	}
	return len(path)
}

// ring returns the distance of the MDP: from 0 to k - 1 within the server's coverage, and else k.
func (p *DynaQ) ring(u *mec.User, server *mec.Server) int {
	if server == nil {
		return p.K
	}
	return int(float64(p.K) * min(1, server.At.Distance(u.At())/server.Radius))
}

// traffic grades the load around the user, as a place in traffics.
func (p *DynaQ) traffic(s *mec.Situation) int {
	p.searches++
	p.found = p.found[:0]
	users := 0
	visit := func(server *mec.Server) {
		if p.foundIn[server.ID] != p.searches {
			p.foundIn[server.ID], p.found, users = p.searches, append(p.found, server), users+server.Users()
		}
	}
	for _, near := range s.Edge.Covering(s.User.At()) {
		visit(near.Server)
	}
	for hop, done := 1, 0; hop < p.Hops; hop++ {
		for end := len(p.found); done < end; done++ {
			for _, neighbour := range s.Edge.Neighbours(p.found[done]) {
				visit(neighbour)
			}
		}
	}
	switch load := float64(users) / float64(len(p.found)); {
	case load <= p.Low:
		return 0
	case load <= p.Medium:
		return 1
	}
	return 2
}
