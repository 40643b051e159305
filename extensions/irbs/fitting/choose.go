package fitting

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/virga-sim/virga/extensions/irbs/queueing"
)

const (
	// probe is the share by which a key is moved to see what it does.
	probe = 0.2
	// A key is determined if doubling it moves the residuals by this much in a way that no other can.
	distinct = 0.02
	// The candidates that are tried, by the solver and by simulation.
	mostSolved, mostSimulated = 40, 6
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
		delayRank := 3
		if pods := c.Service.Pods; c.CPU > 0 {
			keys, delayRank = append(keys, ranked{keyOf(c, "cpu"), 0, c.CPU / (pods.Count * pods.Cores * pods.Speed)}), 2
		}
		if c.CPU > 0 || c.Delay > 0 {
			keys = append(keys, ranked{keyOf(c, "delay"), delayRank, c.Delay})
		}
		if c.Link != nil {
			keys = append(keys, ranked{keyOf(c, "response"), 4, c.Response}, ranked{keyOf(c, "request"), 5, c.Request})
		}
	})
	if d.lacksThink() {
		keys = append(keys, ranked{key: "load." + network.Loads[0].Name + ".think", rank: 1})
	}
	slices.SortStableFunc(keys, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, cmp.Compare(b.size, a.size)) })
	for _, k := range keys {
		dial, unfit := d.dialFor(k.key)
		if unfit == nil && !all.has(k.key) {
			all = append(all, dial)
		} else if unfit != nil && k.size > 0 && !slices.Contains(d.Keys, k.key) {
			d.note("%v. It was not fitted.", unfit)
		}
	}
	return all
}

func keyOf(c *queueing.Call, field string) string {
	if c.Operation != "" {
		return "operation." + c.Operation + "." + field
	}
	return "service." + c.Service.Name + "." + field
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
	loose, withAll, err := s.run(ctx, method, s.dials.starts())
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
	values, withFewer, err := fewer.run(ctx, method, values)
	if err != nil {
		return nil, nil, err
	}
	// Keys that cannot be told apart may still all be wrong, by more than one of them can make up.
	if withFewer <= 1.2*withAll+0.002 {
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
