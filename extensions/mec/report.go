package mec

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

func reportOn(w *scenario.World, e *Edge) {
	var record func(...string)
	var film *replay
	w.OnStart.Observe(func(*scenario.World) {
		if learner, learns := e.policy.(Learner); learns {
			file, _ := learner.Learned()
			w.SaveAtEnd(file, learner.Save)
		}
		record = w.Record("users.csv", "id", "invocations", "wait_ms")
		if record != nil {
			film = startReplay(w, e)
		}
	})
	w.OnEnd.Observe(func(r *scenario.Result) {
		w.Engine.Fail(e.audit())
		for i := 0; record != nil && i < len(e.users); i++ {
			u := &e.users[i]
			record(u.Name(), strconv.Itoa(u.invocations), prose.Exact(float64(u.waited)/1e6))
		}
		e.summarize(r)
		e.explainInputs(w, r)
		if film != nil {
			r.AddPart(film.part)
		}
		r.AddPart(func() scenario.Part { return charts(r) })
		r.AddPart(e.serviceTable)
	})
}

func (e *Edge) summarize(r *scenario.Result) {
	columns := []scenario.Column{
		{Heading: "invocations", Metric: "invocations"},
		{Heading: "wait", Metric: "wait_mean_ms", Headline: true},
		{Heading: "p95", Metric: "wait_p95_ms"},
		{Heading: "memory", Metric: "memory_mean_gib", Headline: true},
		{Heading: "migrations", Metric: "migrations", Headline: true},
		{Heading: "cloud", Metric: "cloud_pct", Headline: true},
		{Heading: "out of range", Metric: "out_of_range_pct", Headline: true},
	}
	r.AddLoneRow("edge", e.set.Policy, columns...)
	if e.jobs != nil {
		r.AddLoneRow("edge", "end to end",
			scenario.Column{Heading: "latency", Metric: "latency_mean_ms", Headline: true},
			scenario.Column{Heading: "p95", Metric: "latency_p95_ms"},
			scenario.Column{Heading: "errors", Metric: "error_pct", Headline: true})
	}
	r.Tradeoffs = append(r.Tradeoffs, scenario.Tradeoff{Title: "Wait against memory", X: "edge.memory_mean_gib", Y: "edge.wait_mean_ms"})
}

// explainInputs says what the edge was made of, and what was left out of the files.
func (e *Edge) explainInputs(w *scenario.World, r *scenario.Result) {
	memory := "unlimited memory"
	if total, limited := r.Metrics["edge.memory_total_gib"]; limited {
		memory = prose.Metric("_gib", total) + " of memory in all"
	}
	r.Note("The edge has %s and %s, with %s.", prose.Count(len(e.users), "user"), prose.Count(len(e.servers), "server"), memory)
	facts := map[string]any{"users": len(e.users), "servers": len(e.servers)}
	r.Sections["edge"] = facts
	if e.set.Sites != "" {
		facts["sites"] = noteTally(r, e.siteTally, "site")
	}
	if e.trace != nil {
		facts["fixes"], facts["impossible_jumps"] = noteTally(r, e.trace.Fixes, "fix"), e.trace.Jumps
		if e.trace.Jumps > 0 {
			r.Note("The trace has %s, across which applications exit.", prose.Count(e.trace.Jumps, "impossible jump"))
		}
		if e.askedUsers > len(e.users) {
			r.Alert("mobility.users asks for %s, but only %s in the trace have a position during the run.",
				prose.Count(e.askedUsers, "user"), prose.Number(float64(len(e.users))))
		}
	}
	if e.set.WarmUp > 0 {
		r.Note("No edge metric counts the first %s, the warm-up.", prose.Time(e.set.WarmUp))
	}
	switch {
	case w.Engine.Now() < e.set.WarmUp:
		r.Alert("The run ended before edge.warm-up did, so the edge has no figures.")
	case e.set.Script == "" && !slices.ContainsFunc(e.users, func(u User) bool { return u.site.Radius > 0 }):
		r.Alert("No site ever covered a user. Check that the sites and the users are in the same place, and edge.radius.")
	}
}

func noteTally(r *scenario.Result, tally geo.Tally, thing string) map[string]any {
	var reasons []string
	leftOut := map[string]int{}
	for _, reason := range tally.Reasons() {
		reasons, leftOut[reason.Why] = append(reasons, prose.Number(float64(reason.Count))+" "+reason.Why), reason.Count
	}
	if len(reasons) == 0 {
		r.Note("Read %s, and left out none.", prose.Count(tally.Read, thing))
	} else {
		r.Note("Read %s, and left out %s.", prose.Count(tally.Read, thing), prose.List(reasons))
	}
	return map[string]any{"read": tally.Read, "left_out": leftOut}
}

func charts(r *scenario.Result) scenario.Part {
	part := scenario.Part{Title: "The edge over time"}
	for _, chart := range [][2]string{
		{"Wait", "wait_mean_ms"}, {"Memory in use", "memory_mean_gib"}, {"Reward, from all unused (0) to all used (100)", "reward_pct"},
		{"Invocations that went to the cloud", "cloud_pct"}, {"Time out of range", "out_of_range_pct"}, {"Latency, end to end", "latency_mean_ms"},
	} {
		part.Figures = append(part.Figures, figure.OverTime(r.Series, chart[0], "edge."+chart[1])...)
	}
	return part
}

func (e *Edge) serviceTable() scenario.Part {
	rows := [][]string{{"microservice", "memory", "start", "spawn", "migrate"}}
	for _, s := range e.services {
		rows = append(rows, []string{s.Name, fmt.Sprint(prose.Number(s.Memory/(1<<20)), " MiB"), prose.Time(s.Start), prose.Time(s.Spawn), prose.Time(s.Migrate)})
	}
	return scenario.Part{Title: "Microservices", Text: "As set, or as drawn for this seed.", Table: rows, Folded: true}
}
