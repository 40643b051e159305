package mec

import (
	"slices"
	"time"

	"github.com/virga-sim/virga/properties"
)

// A Service is a microservice. Several applications may share one, and then share its containers.
type Service struct {
	ID     int
	Name   string
	Memory float64 // bytes of each container
	// What it takes to start a container with its first task, to add a task, and to move one.
	Start, Spawn, Migrate time.Duration

	cpu   properties.Distribution
	calls []string
}

// An App is an application: a workflow of microservices.
type App struct {
	ID    int
	Name  string
	Steps []*Step // in the order of the workflow; users begin at the first
}

// A Step is a place in a workflow.
type Step struct {
	App     *App
	Index   int
	Service *Service
	// Branches are the ways on, the likeliest first. Their chances add up to 1.
	Branches []Branch
	// Path is the steps that follow if the user always takes the likeliest way to a step that is
	// new. Reachable is all that can follow, the soonest first.
	Path, Reachable []*Step
}

// A Branch leads to a step, or with nil to the end of the application.
type Branch struct {
	To     *Step
	Chance float64
}

// next picks a branch by a number from 0 to 1.
func (s *Step) next(draw float64) *Step {
	for _, branch := range s.Branches {
		draw -= branch.Chance
		if draw < 0 {
			return branch.To
		}
	}
	return s.Branches[0].To // only rounding leads here
}

// lookAhead works out Path and Reachable, once all steps have their branches.
func (s *Step) lookAhead() {
	for at := s; ; {
		way := slices.IndexFunc(at.Branches, func(b Branch) bool { return b.To != nil && b.To != s && !slices.Contains(s.Path, b.To) })
		if way < 0 {
			break
		}
		at = at.Branches[way].To
		s.Path = append(s.Path, at)
	}
	seen := []*Step{s}
	for i := 0; i < len(seen); i++ {
		for _, branch := range seen[i].Branches {
			if branch.To != nil && !slices.Contains(seen, branch.To) {
				seen = append(seen, branch.To)
			}
		}
	}
	s.Reachable = seen[1:]
}
