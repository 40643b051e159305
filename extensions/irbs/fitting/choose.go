package fitting

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/virga-sim/virga/extensions/irbs/queueing"
)

const (
	// probe is the share by which a key is moved to see what it does.
	probe = 0.2
	// A key is determined if doubling it moves the residuals by this much in a way that no other can.
	distinct = 0.02
	// The candidates that are tried, by the solver and by simulation.
	mostSolved, mostSimulated = 40, 12
)

// candidates are the demands and delays that a request meets, those that matter most first.
func (d *Data) candidates() (all dials) {
	type ranked struct {
		key  string
		rank int
		size float64
	}
	var keys []ranked
	network := d.base.Network
	network.Walk(func(c *queueing.Call) {
		owner, delayRank := "service."+c.Service.Name, 3
		if c.Operation != "" {
			owner = "operation." + c.Operation
		}
		if pods := c.Service.Pods; c.CPU > 0 {
			keys, delayRank = append(keys, ranked{owner + ".cpu", 0, c.CPU / (pods.Count * pods.Cores * pods.Speed)}), 2
		}
		if c.CPU > 0 || c.Delay > 0 {
			keys = append(keys, ranked{owner + ".delay", delayRank, c.Delay})
		}
		if c.Link != nil {
			keys = append(keys, ranked{owner + ".response", 4, c.Response}, ranked{owner + ".request", 5, c.Request})
		}
	})
	if d.lacksThink() {
		keys = append(keys, ranked{key: "load." + network.Loads[0].Name + ".think", rank: 1})
	}
	slices.SortStableFunc(keys, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, cmp.Compare(b.size, a.size)) })
	for _, k := range keys {
		if dial, unfit := d.dialFor(k.key); unfit == nil && !all.has(k.key) {
			all = append(all, dial)
		}
	}
	return all
}

// choose frees the keys that the data determine. What a key does depends on what saturates, so it
// first fits them all, roughly. It returns the values to go on from, and the keys that it left alone.
func (s *search) choose(ctx context.Context, method Method) (values []float64, leftAlone []string, err error) {
	all, most := s.data.candidates(), mostSimulated
	if s.bySolver {
		most = mostSolved
	}
	s.dials = all[:min(len(all), most)]
	if len(s.dials) == 0 {
		return nil, nil, errors.New("the scenario has no cpu or delay to fit; name keys with --free")
	}
	loose, history, err := s.run(ctx, method, s.dials.starts())
	if err != nil {
		return nil, nil, err
	}
	effects, err := s.effects(ctx, loose)
	if err != nil {
		return nil, nil, err
	}
	fewer := *s
	fewer.dials = nil
	var kept [][]float64
	for i, effect := range effects {
		if i == 0 || slices.Min(ownEffects(append(kept, effect))) >= distinct {
			kept, fewer.dials, values = append(kept, effect), append(fewer.dials, s.dials[i]), append(values, loose[i])
		}
	}
	values, fewerHistory, err := fewer.run(ctx, method, values)
	if err != nil {
		return nil, nil, err
	}
	// Keys that cannot be told apart may still all be wrong, by more than one of them can make up.
	if last(fewerHistory) <= 1.2*last(history)+0.002 {
		s.dials = fewer.dials
	} else {
		values = loose
	}
	for _, d := range all {
		if !s.dials.has(d.Key) {
			leftAlone = append(leftAlone, d.Key)
		}
	}
	values, err = s.addFriction(ctx, method, values)
	return values, leftAlone, err
}

func last(history []float64) float64 { return history[len(history)-1] }

// effects has for each key how the residuals move as it grows by its own size, or by a telling one.
func (s *search) effects(ctx context.Context, values []float64) (effects [][]float64, err error) {
	here, err := s.residuals(ctx, values)
	share := probe
	if s.bySolver {
		share = probe / 10
	}
	for i := 0; err == nil && i < len(values); i++ {
		moved := slices.Clone(values)
		moved[i] += share * s.dials[i].size(values[i])
		var there []float64
		if there, err = s.residuals(ctx, moved); err == nil {
			floats.Sub(there, here)
			floats.Scale(1/share, there)
			effects = append(effects, there)
		}
	}
	return effects, err
}

// ownEffects has for each key the length of the part of its effect that the others cannot mimic.
func ownEffects(effects [][]float64) []float64 {
	products := mat.NewSymDense(len(effects), nil)
	for i := range effects {
		for j := range i + 1 {
			products.SetSym(i, j, floats.Dot(effects[i], effects[j]))
		}
		products.SetSym(i, i, products.At(i, i)*(1+1e-10)+1e-12) // so that it has an inverse
	}
	var inverse mat.Dense
	_ = inverse.Inverse(products) // it complains of a poor condition, which is what is being measured
	own := make([]float64, len(effects))
	for i := range own {
		own[i] = 1 / math.Sqrt(math.Abs(inverse.At(i, i)))
	}
	return own
}
