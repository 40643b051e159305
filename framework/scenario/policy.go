package scenario

import (
	"math/rand/v2"
	"strings"

	"github.com/virga-sim/virga/properties"
)

// A PolicyKind is a decision that policies of type T make. A setting names one with the tag
// names:"KIND".
type PolicyKind[T any] string

// A Policy is a named way to make one kind of decision.
type Policy struct {
	Kind, Name, Doc string
	Options         properties.Schema
	create          func(*properties.Settings, *rand.Rand) any
}

// Define names a policy. Each owner in each run gets a fresh one, with a random stream of its own.
func (k PolicyKind[T]) Define(name, doc string, create func(*rand.Rand) T) Policy {
	return DefineWithOptions(k, name, doc, func(_ struct{}, random *rand.Rand) T { return create(random) })
}

// Stateless names a policy that keeps no state, so that one value serves every owner and run.
func (k PolicyKind[T]) Stateless(name, doc string, policy T) Policy {
	return k.Define(name, doc, func(*rand.Rand) T { return policy })
}

// DefineWithOptions names a policy that reads the keys policy.NAME.* into a tagged struct.
func DefineWithOptions[Options, T any](kind PolicyKind[T], name, doc string, create func(Options, *rand.Rand) T) Policy {
	name = strings.ToLower(name)
	schema := properties.SchemaOf[Options]("policy." + name)
	return Policy{string(kind), name, doc, schema, func(settings *properties.Settings, random *rand.Rand) any {
		options := properties.Decode[Options](settings, schema.Prefix)
		if len(options) == 0 { // they need a kind that the scenario lacks
			options = properties.Decode[Options](properties.Layers{}.Resolve([]properties.Schema{schema}, nil), schema.Prefix)
		}
		return create(options[0], random)
	}}
}

// Needing keeps the policy's options out of scenarios that declare no thing of a kind.
func (p Policy) Needing(kind string) Policy {
	p.Options = p.Options.Needing(kind)
	return p
}

// New makes the named policy for an owner, such as "datacenter.main". It is the zero T if there is
// no such policy, which a setting with a names tag has already been refused for.
func (k PolicyKind[T]) New(w *World, name, owner string) (policy T) {
	for _, defined := range w.registry.policies {
		if defined.Kind == string(k) && defined.Name == name {
			policy, _ = defined.create(w.Settings, w.Stream(owner+"."+string(k))).(T)
		}
	}
	return policy
}

// Names returns those of all policies of the kind.
func (k PolicyKind[T]) Names(r *Registry) (names []string) {
	for _, defined := range r.policies {
		if defined.Kind == string(k) {
			names = append(names, defined.Name)
		}
	}
	return names
}

func (p Policy) sharesOptionsWith(other Policy) bool {
	return p.Name == other.Name && len(p.Options.Fields) == len(other.Options.Fields)
}
