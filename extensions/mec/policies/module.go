// Package policies holds the built-in edge policies, and the predictor of lookahead. They use only
// what package mec offers to any policy.
package policies

import (
	"math/rand/v2"

	"github.com/virga-sim/virga/extensions/mec"
	"github.com/virga-sim/virga/framework/scenario"
)

// Module registers them.
func Module() scenario.Module {
	return scenario.Module{Name: "edge policies", Policies: []scenario.Policy{
		mec.Policies.Stateless("on-demand", "Starts each microservice when it is invoked, on the nearest covering server with room.", mec.OnDemand{}),
		mec.Policies.Define("prefetch-next", "Also prefetches the next microservice there.",
			func(*rand.Rand) mec.Policy { return &Prefetcher{Ahead: 1} }),
		mec.Policies.Define("prefetch-all", "Also prefetches there all that remain of the workflow.",
			func(*rand.Rand) mec.Policy { return &Prefetcher{Ahead: All} }),
		scenario.DefineWithOptions(mec.Policies, "dyna-q", "Learns how many microservices to prefetch, as the paper does.", NewDynaQ).Needing("app"),
		scenario.DefineWithOptions(mec.Policies, "mcapp-im", "Matches the workflow to servers every slot. It does not prefetch, and ignores coverage.", NewMCAPP).Needing("app"),
		scenario.DefineWithOptions(mec.Policies, "lookahead", "Holds what the predictor expects, where the wait saved is worth the memory.", NewLookahead).Needing("app"),
		mec.Predictors.Define("markov", "Learns what users do after each microservice, and where they go from each place and heading.",
			func(*rand.Rand) mec.Predictor { return &Markov{} }),
	}}
}
