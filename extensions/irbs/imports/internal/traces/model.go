package traces

import (
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/stat"
)

// A model makes operations that have the mean latency of the calls that they stand for.
type model struct {
	cpuShare float64
	calls    map[*shape][]*call // wherever in the traces they were made
	shared   map[*shape]*operation
	random   *rand.Rand
}

func newModel(requests []*call, cpuShare float64) *model {
	m := &model{cpuShare: cpuShare, calls: map[*shape][]*call{}, shared: map[*shape]*operation{}, random: rand.New(rand.NewPCG(1, 1))}
	for _, request := range requests {
		m.collect(request)
	}
	return m
}

func (m *model) collect(c *call) {
	m.calls[c.shape] = append(m.calls[c.shape], c)
	for _, step := range c.steps {
		for _, callee := range step {
			m.collect(callee)
		}
	}
}

// sharedBy returns the operation for all calls of the same shape as these, whoever made them.
func (m *model) sharedBy(calls []*call) *operation {
	shape := calls[0].shape
	if m.shared[shape] == nil {
		m.shared[shape] = m.fit(m.calls[shape])
	}
	return m.shared[shape]
}

// ownedBy returns an operation for just these calls.
func (m *model) ownedBy(calls []*call) *operation {
	if len(calls) == len(m.calls[calls[0].shape]) {
		return m.sharedBy(calls)
	}
	return m.fit(calls)
}

// fit makes the operation for calls of one shape. Its own time takes up the difference between what its
// steps took and what they take in a simulation. Where that would be too much, the callees are made to fit.
func (m *model) fit(calls []*call) *operation {
	const mostAdded, mostMissed = 0.25, 0.002
	latency := meanMS(calls, (*call).length)
	o := m.assemble(calls, m.sharedBy)
	added := meanMS(calls, (*call).stepsTime) - o.stepsMS
	if math.Abs(added) > mostAdded*latency || o.stepsMS > (1+mostMissed)*latency {
		o = m.assemble(calls, m.ownedBy) // the callees are faster or slower for this caller than for others
	}
	if o.stepsMS > (1+mostMissed)*latency {
		o = m.assemble(calls, m.withoutSpread) // branches rise and fall together, and simulated ones do not
	}
	return o
}

// withoutSpread returns an operation that always takes the mean time of the calls.
func (m *model) withoutSpread(calls []*call) *operation {
	o := m.assemble(calls, m.withoutSpread)
	o.cpu.sd, o.delay.sd = 0, 0
	return o
}

// assemble makes an operation whose callees come from a function.
func (m *model) assemble(calls []*call, callee func([]*call) *operation) *operation {
	o := &operation{shape: calls[0].shape, steps: callees(calls, callee), size: 1, observed: len(calls)}
	for _, step := range o.steps {
		o.stepsMS += stepMS(step, m.random)
		for _, called := range step {
			o.size += called.size
		}
	}
	cpu, delay := m.ownTimes(calls)
	own := max(0, meanMS(calls, (*call).length)-o.stepsMS)
	o.cpu = cpu.withMean(min(cpu.mean, own))
	o.delay = delay.withMean(own - o.cpu.mean)
	return o
}

// ownTimes splits the time that calls did not spend in their steps.
func (m *model) ownTimes(calls []*call) (cpu, delay lognormal) {
	var cpus, delays, sums []float64
	for _, c := range calls {
		own := ms(c.length() - c.stepsTime())
		computing := min(m.cpuShare*ms(c.busy), own)
		cpus, delays, sums = append(cpus, computing), append(delays, own-computing), append(sums, own)
	}
	cpu, delay = lognormalOf(cpus), lognormalOf(delays)
	// The simulator draws the two apart, which would narrow their sum.
	if apart := math.Hypot(cpu.sd, delay.sd); apart > 0 {
		widening := lognormalOf(sums).sd / apart
		cpu.sd, delay.sd = widening*cpu.sd, widening*delay.sd
	}
	return cpu, delay
}

// callees makes one operation for each shape that is called in sequence, and one for each shape within
// each parallel step.
func callees(calls []*call, operationOf func([]*call) *operation) [][]*operation {
	type group struct {
		shape *shape
		step  int
	}
	groupOf := func(step int, callee *call) group {
		if len(calls[0].steps[step]) == 1 {
			step = -1
		}
		return group{callee.shape, step}
	}
	members := map[group][]*call{}
	for _, c := range calls {
		for i, step := range c.steps {
			for _, callee := range step {
				members[groupOf(i, callee)] = append(members[groupOf(i, callee)], callee)
			}
		}
	}
	made, steps := map[group]*operation{}, make([][]*operation, len(calls[0].steps))
	for i, step := range calls[0].steps {
		for _, callee := range step {
			g := groupOf(i, callee)
			if made[g] == nil {
				made[g] = operationOf(members[g])
			}
			steps[i] = append(steps[i], made[g])
		}
	}
	return steps
}

func ms(d time.Duration) float64 { return float64(d) / 1e6 }

func meanMS(calls []*call, of func(*call) time.Duration) float64 {
	values := make([]float64, len(calls))
	for i, c := range calls {
		values[i] = ms(of(c))
	}
	return stat.Mean(values, nil)
}
