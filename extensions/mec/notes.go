package mec

import (
	"slices"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// explainInputs says what the edge was made of, and what was left out of the files.
func (e *Edge) explainInputs(r *scenario.Result) {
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
	}
	if uncovered := r.Metrics["edge.uncovered_pct"]; uncovered > 0 {
		r.Note("Users were outside all coverage at %s of their positions.", prose.Metric("_pct", uncovered))
	}
	if e.set.WarmUp > 0 {
		r.Note("The edge's own metrics leave out its warm-up, up to %s.", prose.Time(e.set.WarmUp))
	}
}

// mostlyUncovered is the percentage of positions from which coverage is worth an alert.
const mostlyUncovered = 40

// alert names what makes the figures mean less than they seem to.
func (e *Edge) alert(r *scenario.Result) {
	if e.Now() < e.set.WarmUp {
		r.Alert("The run ended before edge.warm-up did, so the edge has no figures.")
	}
	if uncovered := r.Metrics["edge.uncovered_pct"]; uncovered > mostlyUncovered {
		r.Alert("No site covered the users at %s of their positions, and they did nothing there. Check edge.radius, and that sites and users are in the same place.",
			prose.Metric("_pct", uncovered))
	}
	if e.askedUsers > len(e.users) {
		r.Alert("mobility.users asks for %s, but only %s in the trace have a position during the run.",
			prose.Count(e.askedUsers, "user"), prose.Number(float64(len(e.users))))
	}
	if e.trace != nil && e.trace.End() < e.Now()-2*e.set.Slot {
		r.Alert("The trace ends at %s, and the empty rest of the run dilutes the mean memory. Shorten duration, or remove it.", prose.Time(e.trace.End()))
	}
	if largest := e.Largest(); !slices.ContainsFunc(e.servers, func(s Server) bool { return s.memory >= largest.Memory }) {
		r.Alert("No server has the memory for a container of %s, so it always runs in the cloud.", largest.Name)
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
