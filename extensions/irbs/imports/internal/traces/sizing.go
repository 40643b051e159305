package traces

import "math"

// slowestRate keeps the run short where traces are few and far apart.
const slowestRate = 0.1

// A summary is what the traces say about the load as a whole.
type summary struct {
	requests     int
	meanMS, rate float64
}

func summarize(requests []*call) summary {
	s := summary{requests: len(requests), meanMS: meanMS(requests, (*call).length), rate: 1}
	starts := interval{requests[0].start, requests[0].start}
	for _, request := range requests {
		starts = interval{min(starts.start, request.start), max(starts.end, request.start)}
	}
	if starts.length() > 0 {
		s.rate = max(float64(len(requests)-1)/starts.length().Seconds(), slowestRate)
	}
	return s
}

// runSeconds is long enough for the mean latency to settle, and for a verdict.
func runSeconds(mix []portion, rate float64) int {
	const requests, mostCalls, shortest = 50_000, 5e6, 20
	var calls, slowestMS float64
	for _, p := range mix {
		calls, slowestMS = calls+p.share*float64(p.size), max(slowestMS, p.meanMS())
	}
	return int(math.Ceil(max(min(requests, mostCalls/calls)/rate, 20*slowestMS/1e3, shortest)))
}

// coresFor gives each service so many cores that calls hardly wait for one. Whatever waiting there was
// is already part of the traced times.
func coresFor(mix []portion, rate float64) map[string]float64 {
	const headroom = 4
	cores, widest := map[string]float64{}, map[string]float64{}
	for _, p := range mix {
		p.addBusyCores(cores, p.share*rate)
		for service, calls := range p.callsAtOnce() {
			widest[service] = max(widest[service], calls)
		}
	}
	for service, busy := range cores {
		cores[service] = widest[service] + math.Ceil(headroom*busy)
	}
	return cores
}

func (o *operation) addBusyCores(byService map[string]float64, rate float64) {
	byService[o.service] += rate * o.cpu.mean / 1e3
	for _, step := range o.steps {
		for _, callee := range step {
			callee.addBusyCores(byService, rate)
		}
	}
}

// callsAtOnce returns the most calls that one request has each service compute at a time.
func (o *operation) callsAtOnce() map[string]float64 {
	most := map[string]float64{o.service: 1}
	for _, step := range o.steps {
		together := map[string]float64{}
		for _, callee := range step {
			for service, calls := range callee.callsAtOnce() {
				together[service] += calls
				most[service] = max(most[service], together[service])
			}
		}
	}
	return most
}
