package irbs

import (
	"fmt"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
)

func reportOn(w *scenario.World, s *System, limits thresholds) {
	var resources []*resource
	w.OnStart.Observe(func(*scenario.World) { resources = s.watch(w, limits) })
	w.OnEnd.Observe(func(r *scenario.Result) {
		if err := s.audit(); err != nil {
			w.Engine.Fail(err)
		}
		verdict := s.judge(resources, r)
		r.Sections["bottleneck"] = verdict
		if len(resources) > 0 {
			r.Findings = append(r.Findings, s.explain(verdict, r)...)
		}
		s.alert(r, w.Duration() == sim.Never)
		s.tabulate(r)
	})
}

// audit checks that each request without a reply is still under way.
func (s *System) audit() error {
	found := map[*load]float64{}
	for c := range s.calls.All() {
		if c.stage == idle {
			continue
		}
		switch caller := c.caller.(type) {
		case *load:
			found[caller]++
		case *user:
			found[caller.loop.load]++
		}
	}
	for _, l := range s.loads {
		if found[l] != l.inFlight() {
			return fmt.Errorf("the books of load %s do not balance: %g requests have no reply, but %g are under way", l.name, l.inFlight(), found[l])
		}
	}
	return nil
}

func (s *System) alert(r *scenario.Result, ranToRest bool) {
	for _, service := range s.services {
		for _, failure := range service.failures {
			if failure.count > 0 {
				r.Alert("%s failed: %s.", prose.Count(failure.count, "call"), failure.reason)
			}
		}
	}
	for _, l := range s.loads {
		if ranToRest && l.inFlight() > 0 {
			r.Alert("%s of load.%s never got a reply: they wait for slots or capacity that nothing will free.", prose.Count(int(l.inFlight()), "request"), l.name)
		} else if of := r.Of("load." + l.name); l.inFlight() > 0 && of("throughput_rps") == 0 && !(of("error_pct") > 0) {
			r.Alert("No request of load.%s got a reply in the window: they are very slow, or wait for one another's slots.", l.name)
		}
	}
	for _, link := range s.links {
		if !link.used {
			r.Alert("link.%s carries nothing, because %s never calls %s.", link.Name, link.from, link.to)
		}
	}
}

func (s *System) tabulate(r *scenario.Result) {
	milliseconds := func(value float64) string { return prose.Seconds(value / 1000) }
	for _, l := range s.loads {
		of := r.Of("load." + l.name)
		r.AddRow([]string{"load", "requests/s", "errors", "mean", "p95", "p99", "in flight"}, l.name,
			prose.Number(of("throughput_rps")), prose.Unit(of("error_pct"), "%"), milliseconds(of("latency_mean_ms")),
			milliseconds(of("latency_p95_ms")), milliseconds(of("latency_p99_ms")), prose.Number(of("in_flight")))
	}
	for _, service := range s.services {
		of := r.Of("service." + service.name)
		r.AddRow([]string{"service", "calls/s", "errors", "CPU", "own ms", "= deferral", "+ CPU", "+ network", "+ delay"}, service.name,
			prose.Number(of("throughput_rps")), prose.Unit(of("error_pct"), "%"), prose.Unit(of("cpu_pct"), "%"), prose.Number(of("self_mean_ms")),
			prose.Number(of("deferral_mean_ms")), prose.Number(of("cpu_mean_ms")), prose.Number(of("network_mean_ms")), prose.Number(of("delay_mean_ms")))
	}
	for _, link := range s.links {
		of := r.Of("link." + link.Name)
		r.AddRow([]string{"link", "inbound", "used", "outbound", "used"}, link.Name,
			prose.Unit(of("inbound_mbps"), " Mbps"), prose.Unit(of("inbound_pct"), "%"), prose.Unit(of("outbound_mbps"), " Mbps"), prose.Unit(of("outbound_pct"), "%"))
	}
}
