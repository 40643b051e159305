package policies

import (
	"math"

	"github.com/virga-sim/virga/extensions/mec"
)

// All is as far ahead as any workflow goes.
const All = math.MaxInt

// A Prefetcher holds so many of the steps that can follow, beside the task in use, for as long as
// that server covers the user.
type Prefetcher struct {
	Ahead  int
	wishes []mec.Prefetch
}

// Decide implements [mec.Policy].
func (p *Prefetcher) Decide(s *mec.Situation) mec.Decision {
	server := s.Usual()
	if server == nil || !server.Covers(s.User.At()) {
		return mec.Decision{}
	}
	steps := s.User.Step().Reachable
	p.wishes = tasksFor(p.wishes[:0], steps[:min(p.Ahead, len(steps))], server)
	return mec.Decision{Server: server, Prefetch: p.wishes}
}

func tasksFor(into []mec.Prefetch, steps []*mec.Step, server *mec.Server) []mec.Prefetch {
	for _, step := range steps {
		into = append(into, mec.Prefetch{Service: step.Service, Server: server})
	}
	return into
}
