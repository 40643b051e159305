package methods

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/virga-sim/virga/extensions/irbs/fitting"
)

// Clerc and Kennedy's constriction: how much of its speed a particle keeps, and the pull of each best point.
const (
	inertia = 0.7298
	pull    = 1.49618
)

// SwarmOptions are the keys policy.pso.*.
type SwarmOptions struct {
	Particles int     `key:"particles,positive" max:"1000" default:"20" doc:"Size of the swarm."`
	Spread    float64 `key:"spread,positive" max:"1e5" default:"10" doc:"Particles start up to this factor from the scenario's values."`
	Patience  int     `key:"patience,positive" max:"1000" default:"15" doc:"It stops after so many rounds without a gain."`
}

// Swarm is particle swarm optimization, the IRBS paper's baseline.
type Swarm struct {
	SwarmOptions
	random *rand.Rand
}

type particle struct {
	point, velocity []float64
	best            fitting.Trial
}

// Search implements [fitting.Method].
func (s *Swarm) Search(p *fitting.Problem) {
	swarm := make([]particle, s.Particles)
	for i := range swarm {
		point := slices.Clone(p.Start)
		for key := range point {
			point[key] += math.Log(s.Spread) * (2*s.random.Float64() - 1)
		}
		first := p.Try(point)
		swarm[i] = particle{slices.Clone(first.Point), make([]float64, len(point)), first}
	}
	for !p.Over() && !p.Stalled(s.Patience*s.Particles) {
		for i := range swarm {
			s.move(p, &swarm[i])
		}
	}
}

func (s *Swarm) move(p *fitting.Problem, one *particle) {
	for key, at := range one.point {
		own, all := one.best.Point[key]-at, p.Best().Point[key]-at
		one.velocity[key] = inertia*one.velocity[key] + pull*(s.random.Float64()*own+s.random.Float64()*all)
		one.point[key] += one.velocity[key]
	}
	t := p.Try(one.point)
	copy(one.point, t.Point)
	if t.Error < one.best.Error {
		one.best = t
	}
}
