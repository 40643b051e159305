package irbs

import (
	"fmt"
	"math"
	"slices"

	"github.com/virga-sim/virga/framework/metrics"
)

func loadMetrics() metrics.Family[*load] {
	sent := func(l *load) float64 { return l.sent }
	succeeded := func(l *load) float64 { return l.succeeded }
	failed := func(l *load) float64 { return l.failed }
	return metrics.Family[*load]{Prefix: "load.NAME", Metrics: slices.Concat(
		replyMetrics(func(l *load) replies { return replies{l.succeeded, l.failed, l.latencySum} }),
		percentiles(func(l *load) *metrics.Sketch { return l.sketch }),
		[]metrics.Metric[*load]{
			metrics.Rate("sent_rps", "Requests sent a second.", sent).WithSeries(),
			metrics.Final("sent", "Requests sent.", sent),
			metrics.Final("succeeded", "Requests that got a response.", succeeded),
			metrics.Final("failed", "Requests that got an error.", failed),
			metrics.Final("in_flight", "Requests with neither, at the end.", (*load).inFlight).WithSeries(),
		})}
}

func userMetrics() metrics.Family[*load] {
	return metrics.Family[*load]{Prefix: "load.NAME", Metrics: []metrics.Metric[*load]{
		metrics.Rate("users_mean", "Users of a closed loop.", func(l *load) float64 { return l.users.Area(l.system.engine.Now()) }).WithSeries(),
	}}
}

func operationMetrics() metrics.Family[*Endpoint] {
	return metrics.Family[*Endpoint]{Prefix: "operation.NAME", Metrics: slices.Concat(
		replyMetrics(func(e *Endpoint) replies { return e.replies() }),
		percentiles(func(e *Endpoint) *metrics.Sketch { return e.sketch }))}
}

func serviceMetrics() metrics.Family[*service] {
	part := func(name, doc string, nanoseconds func(tally) float64) metrics.Metric[*service] {
		return metrics.Ratio(name+"_mean_ms", doc,
			func(s *service) float64 { return nanoseconds(s.total()) / 1e6 }, func(s *service) float64 { return s.total().succeeded })
	}
	return metrics.Family[*service]{Prefix: "service.NAME", Metrics: append(
		replyMetrics(func(s *service) replies { return s.total().replies() }),
		part("self", "Latency less the time in the services it calls: the sum of the next four.", tally.self),
		part("deferral", "Waiting for a slot.", func(t tally) float64 { return t.deferral }),
		part("cpu", "Computing, and waiting for a core.", func(t tally) float64 { return t.compute }),
		part("network", "Request and response on the link to it.", func(t tally) float64 { return t.network }),
		part("delay", "Its delay.", func(t tally) float64 { return t.wait }),
		metrics.Rate("cpu_cores", "Cores that its own calls keep busy.", (*service).coreSeconds).WithSeries(),
		metrics.Ratio("cpu_pct", "Share of its pods' cores in use, by anyone.",
			func(s *service) float64 { busy, _ := s.podSeconds(); return 100 * busy },
			func(s *service) float64 { _, all := s.podSeconds(); return all }).WithSeries(),
		metrics.Rate("processing_mean", "Calls that hold a slot.", (*service).slotSeconds).WithSeries(),
		metrics.Rate("deferred_mean", "Calls that wait for one.", (*service).deferredSeconds).WithSeries(),
	)}
}

type replies struct{ succeeded, failed, latencySum float64 }

func replyMetrics[T any](of func(T) replies) []metrics.Metric[T] {
	succeeded := func(t T) float64 { return of(t).succeeded }
	return []metrics.Metric[T]{
		metrics.Rate("throughput_rps", "Successes a second.", succeeded).WithSeries(),
		metrics.Ratio("error_pct", "Share of replies that are errors.",
			func(t T) float64 { return 100 * of(t).failed }, func(t T) float64 { return of(t).succeeded + of(t).failed }).WithSeries(),
		metrics.Ratio("latency_mean_ms", "From sending to the response, of successes.",
			func(t T) float64 { return of(t).latencySum / 1e6 }, succeeded).WithSeries(),
	}
}

func percentiles[T any](sketch func(T) *metrics.Sketch) (all []metrics.Metric[T]) {
	for _, rank := range []float64{50, 95, 99} {
		all = append(all, metrics.Final(fmt.Sprintf("latency_p%g_ms", rank), fmt.Sprintf("Latency that %g%% of successes kept within, to 0.1%%.", rank),
			func(t T) float64 { return sketch(t).Milliseconds(rank / 100) }))
	}
	return all
}

func (t tally) self() float64 { return t.network + t.deferral + t.compute + t.wait }

func (t tally) replies() replies { return replies{t.succeeded, t.failed, t.self() + t.away} }

func (s *service) total() (sum tally) {
	for _, e := range s.endpoints {
		sum = tally{
			sum.succeeded + e.succeeded, sum.failed + e.failed,
			sum.network + e.network, sum.deferral + e.deferral, sum.compute + e.compute, sum.wait + e.wait, sum.away + e.away,
		}
	}
	return sum
}

func (s *service) coreSeconds() float64 {
	if s.slots == nil {
		return 0
	}
	return s.slots.CoreSeconds()
}

func (s *service) podSeconds() (busy, all float64) {
	if s.group == nil {
		return math.NaN(), math.NaN()
	}
	return s.group.BusyCoreSeconds(), s.group.CoreSeconds()
}

func (s *service) slotSeconds() float64 { return s.processing.Area(s.system.engine.Now()) }

func (s *service) deferredSeconds() float64 { return s.deferred.gauge.Area(s.system.engine.Now()) }
