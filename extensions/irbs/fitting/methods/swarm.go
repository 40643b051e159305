package methods

import (
	"cmp"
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
	Patience  int     `key:"patience,positive" max:"1000" default:"20" doc:"It stops after so many rounds without a gain."`
}

// Swarm is particle swarm optimization, the IRBS paper's baseline. Particles follow their neighbours in
// a ring, since a swarm that follows one leader settles in the first valley.
type Swarm struct {
	SwarmOptions
	random *rand.Rand
}

type particle struct {
	point, velocity []float64
	best            fitting.Trial
}

// Search implements [fitting.Method].
func (s *Swarm) Search(p *fitting.Problem) { attempts(p, s.fly) }

func (s *Swarm) fly(p *attempt) {
	swarm := make([]particle, s.Particles)
	for i := range swarm {
		point := slices.Clone(p.Start)
		for key := range point {
			point[key] += math.Log(s.Spread) * (2*s.random.Float64() - 1)
		}
		first := p.try(point)
		swarm[i] = particle{slices.Clone(first.Point), make([]float64, len(point)), first}
	}
	for p.goesOn(s.Patience * s.Particles) {
		for i := range swarm {
			left, right := swarm[(i+len(swarm)-1)%len(swarm)].best, swarm[(i+1)%len(swarm)].best
			leader := slices.MinFunc([]fitting.Trial{swarm[i].best, left, right}, func(a, b fitting.Trial) int { return cmp.Compare(a.Error, b.Error) })
			s.move(p, &swarm[i], leader.Point)
		}
	}
}

func (s *Swarm) move(p *attempt, one *particle, leader []float64) {
	for key, at := range one.point {
		own, shared := one.best.Point[key]-at, leader[key]-at
		one.velocity[key] = inertia*one.velocity[key] + pull*(s.random.Float64()*own+s.random.Float64()*shared)
		one.point[key] += one.velocity[key]
	}
	t := p.try(one.point)
	copy(one.point, t.Point)
	if t.Error < one.best.Error {
		one.best = t
	}
}
