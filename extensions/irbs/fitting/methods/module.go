// Package methods holds the built-in ways to fit a scenario, and the predictors that they are
// compared with. They use only what package fitting offers to anyone.
package methods

import (
	"math/rand/v2"

	"github.com/virga-sim/virga/extensions/irbs/fitting"
	"github.com/virga-sim/virga/framework/scenario"
)

// Module registers them. Their options are part only of a scenario that sets one.
func Module() scenario.Module {
	return scenario.Module{Name: "fitting methods", Policies: []scenario.Policy{
		fitting.Predictors.Stateless("regression-1", "A straight line in the load.", Regression{Terms: 1}),
		fitting.Predictors.Stateless("regression-2", "Linear in the load and the time; for steady states, in the load and the other keys.", Regression{Terms: 2}),
		fitting.Predictors.Stateless("regression-3", "That, and another metric that was measured in the same row.", Regression{Terms: 3}),
		fitting.Predictors.Stateless("usl", "Gunther's Universal Scalability Law, for throughput and mean latency.", USL{}),
		scenario.DefineWithOptions(fitting.Methods, "pso", "A swarm of particles.",
			func(o SwarmOptions, random *rand.Rand) fitting.Method { return &Swarm{o, random} }).Needing("fit"),
		scenario.DefineWithOptions(fitting.Methods, "policy-gradient", "The IRBS paper's actor-critic.",
			func(o GradientOptions, random *rand.Rand) fitting.Method {
				return &PolicyGradient{GradientOptions: o, random: random}
			}).Needing("fit"),
		fitting.Methods.Stateless(fitting.DefaultMethod, "Damped Gauss-Newton steps, with jumps out of a poor fit.", Newton{}),
	}}
}
