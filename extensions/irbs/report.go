package irbs

import (
	"fmt"
	"strings"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
)

func reportOn(w *scenario.World, s *System, limits thresholds) {
	var resources []*resource
	w.OnStart.Observe(func(*scenario.World) {
		if resources = s.resources(w, limits); len(resources) > 0 {
			watchAll(w, resources)
		}
	})
	w.OnEnd.Observe(func(r *scenario.Result) {
		if err := s.audit(); err != nil {
			w.Engine.Fail(err)
		}
		verdict, cause := s.judge(resources, r)
		r.Sections["bottleneck"] = verdict
		if len(resources) > 0 {
			r.Findings = append(r.Findings, s.explain(verdict, cause, r)...)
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

// explain puts the verdict into plain words.
func (s *System) explain(verdict Verdict, cause *resource, r *scenario.Result) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	throughput, lead := 0.0, "Next would be"
	for _, l := range s.loads {
		throughput += r.Of("load." + l.name)("throughput_rps")
	}
	switch {
	case cause != nil:
		say("The bottleneck is %s, %s used.", cause, prose.Unit(*verdict.UsedPct, "%"))
		if cause.inWindow && throughput > 0 {
			say("It saturates %s; throughput is %s requests/s.", onset(verdict, cause), prose.Number(throughput))
		} else {
			say("It saturates %s, until %s.", onset(verdict, cause), prose.Time(cause.to))
		}
	case s.engine.Now().Seconds() < windowSeconds:
		say("The run is too short to name a bottleneck: that takes %d s.", windowSeconds)
		lead = "Busiest is"
	default:
		say("Nothing saturates.")
		lead = "First would be"
	}
	if len(verdict.Symptoms) > 0 {
		var names []string
		for _, symptom := range verdict.Symptoms {
			names = append(names, symptom.Where)
		}
		say("The slots of %s are full too, but only as a symptom.", prose.List(names))
	}
	if len(verdict.Next) == 0 {
		return sentences
	}
	next := verdict.Next[0]
	reach := "which is past its threshold already"
	if next.Headroom > 1 && throughput > 0 && (cause == nil || cause.inWindow) {
		reach = "at about " + prose.Rough(throughput*next.Headroom) + " requests/s"
	} else if next.Headroom > 1 {
		reach = "at " + prose.Number(next.Headroom) + " times the traffic"
	}
	say("%s %s, now %s used, %s.", lead, next.resource, prose.Unit(next.UsedPct, "%"), reach)
	return sentences
}

// onset says at what load and time a saturation began.
func onset(verdict Verdict, cause *resource) string {
	var levels []string
	if verdict.Users != nil && *verdict.Users > 0 {
		levels = append(levels, prose.Count(int(*verdict.Users), "user"))
	}
	if verdict.RateRPS != nil && *verdict.RateRPS > 0 {
		levels = append(levels, prose.Number(*verdict.RateRPS)+" arrivals/s")
	}
	when := prose.Time(cause.from) + " into the run"
	if cause.from == 0 {
		when = "from the start"
	}
	if len(levels) == 0 {
		return when
	}
	return "at " + strings.Join(levels, " and ") + ", " + when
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
