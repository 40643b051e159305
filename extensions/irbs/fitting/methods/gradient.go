package methods

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/virga-sim/virga/extensions/irbs/fitting"
)

// The state has the mean residuals of so many groups of cells.
const stateGroups = 8

// GradientOptions are the keys policy.policy-gradient.*.
type GradientOptions struct {
	Alpha    float64 `key:"alpha,positive" max:"1" default:"0.1" doc:"Learning rate."`
	Gamma    float64 `key:"gamma" max:"1" default:"0.99" doc:"Discount of later rewards."`
	Steps    int     `key:"steps,positive" max:"1000" default:"3" doc:"K, the actions between two updates."`
	Patience int     `key:"patience,positive" max:"10000" default:"100" doc:"It stops after so many updates without a gain."`
}

// PolicyGradient is Algorithm 1 of the IRBS paper. An action multiplies each free key, and its
// reward is the fall in the error. The actor is a normal distribution whose mean is linear in the
// state, and the critic is linear too.
type PolicyGradient struct {
	GradientOptions
	random *rand.Rand
	actor  [][]float64 // theta, for each key
	critic []float64   // theta v
}

type move struct {
	state, noise []float64
	reward       float64
}

// Search implements [fitting.Method].
func (g *PolicyGradient) Search(p *fitting.Problem) { attempts(p, g.train) }

// train begins with nothing learned, which would only lead back into the same valley. Each round of
// steps sets out from the best point so far.
func (g *PolicyGradient) train(p *attempt) {
	g.critic, g.actor = make([]float64, 1+stateGroups), nil
	for range p.Start {
		g.actor = append(g.actor, make([]float64, len(g.critic)))
	}
	stride := 0.5
	for p.goesOn(g.Patience * g.Steps) {
		from := p.best
		here, moves := from, make([]move, g.Steps)
		for i := range moves {
			moves[i], here = g.act(p, here, stride)
			moves[i].reward /= max(from.Error, 1e-9)
		}
		g.learn(moves, floats.Dot(g.critic, stateOf(here)))
		// Actions grow bolder while they pay, and finer while they do not.
		if p.best.Error < from.Error {
			stride = min(1.3*stride, 1)
		} else {
			stride = max(0.93*stride, p.Grain)
		}
	}
}

// stateOf is equation 4, as the direction in which the model misses the measurements.
func stateOf(t fitting.Trial) []float64 {
	state := make([]float64, 1+stateGroups)
	for i, residual := range t.Residuals {
		state[1+i*stateGroups/len(t.Residuals)] += residual
	}
	floats.Scale(1/max(floats.Norm(state, 2), 1e-12), state)
	state[0] = 1
	return state
}

// act is equations 5 to 7. Adding to a logarithm multiplies the key.
func (g *PolicyGradient) act(p *attempt, from fitting.Trial, stride float64) (move, fitting.Trial) {
	m, point := move{state: stateOf(from)}, slices.Clone(from.Point)
	for key, weights := range g.actor {
		m.noise = append(m.noise, g.random.NormFloat64())
		point[key] += stride * (floats.Dot(weights, m.state) + m.noise[key])
	}
	to := p.try(point)
	m.reward = from.Error - to.Error
	return m, to
}

// learn is lines 11 to 15, from the critic's value of the last state.
func (g *PolicyGradient) learn(moves []move, future float64) {
	for _, m := range slices.Backward(moves) {
		future = m.reward + g.Gamma*future
		advantage := math.Tanh(future - floats.Dot(g.critic, m.state)) // one wild step must not undo what was learned
		for key, weights := range g.actor {
			floats.AddScaled(weights, g.Alpha*advantage*m.noise[key], m.state)
		}
		floats.AddScaled(g.critic, g.Alpha*advantage, m.state)
	}
}
