package irbs

import (
	"cmp"
	"math"
	"slices"

	"github.com/virga-sim/virga/framework/scenario"
)

// The kinds of bottleneck.
const (
	None        = "none"
	CPU         = "cpu"
	Bandwidth   = "bandwidth"
	Concurrency = "concurrency"
)

// A Place names a resource.
type Place struct {
	Kind      string `json:"kind"`
	Where     string `json:"where"`               // such as service.gateway or link.front; empty for None
	Direction string `json:"direction,omitempty"` // of a link
	Pod       string `json:"pod,omitempty"`       // if only one pod is meant
}

// A Verdict names the bottleneck of a run. It is the section "bottleneck" of the result.
type Verdict struct {
	Place
	// When the saturation began, and the load then. Each is nil where it does not apply.
	SinceS  *float64 `json:"since_s"`
	Users   *float64 `json:"users"`
	RateRPS *float64 `json:"rate_rps"`
	UsedPct *float64 `json:"used_pct"`
	// Symptoms are the slots that are full only because something else is saturated.
	Symptoms []Place `json:"symptoms"`
	// Next ranks the other resources by how soon more traffic would saturate them.
	Next []Outlook `json:"next"`
}

// An Outlook is how far a resource is from its threshold.
type Outlook struct {
	Place
	UsedPct float64 `json:"used_pct"`
	// Headroom is the factor by which traffic can grow until then, if use grows in step with it.
	Headroom float64 `json:"headroom"`
	resource *resource
}

// judge applies the paper's equations 1 to 3 to each resource, and then tells causes from symptoms.
func (s *System) judge(resources []*resource, r *scenario.Result) (verdict Verdict, cause *resource) {
	verdict = Verdict{Place: Place{Kind: None}, Symptoms: []Place{}, Next: []Outlook{}}
	var saturated []*resource
	for _, resource := range resources {
		if resource.saturation, resource.saturated = resource.verdict(r.Window); resource.saturated {
			saturated = append(saturated, resource)
		}
	}
	for _, resource := range saturated {
		if slices.ContainsFunc(saturated, resource.isSymptomOf) {
			verdict.Symptoms = append(verdict.Symptoms, resource.place())
		} else if cause == nil || resource.outweighs(cause) {
			cause = resource
		}
	}
	if cause != nil {
		verdict.Place, verdict.SinceS, verdict.UsedPct = cause.place(), new(cause.from.Seconds()), new(100*cause.saturation.utilization)
		for _, l := range s.loads {
			total := &verdict.Users
			level := math.Ceil(l.profile.levelAt(cause.from))
			if l.profile.open {
				total, level = &verdict.RateRPS, l.profile.levelAt(cause.from)
			}
			*total = new(*cmp.Or(*total, new(0.0)) + level)
		}
	}
	verdict.Next = append(verdict.Next, s.rank(resources, cause, r)...)
	return verdict, cause
}

// outweighs prefers what is saturated in the measuring window, then the fuller, then the earlier.
func (r *resource) outweighs(other *resource) bool {
	if r.inWindow != other.inWindow {
		return r.inWindow
	}
	if gap := r.saturation.utilization - other.saturation.utilization; math.Abs(gap) > 0.005 {
		return gap > 0
	}
	return r.pod == nil && r.from < other.from
}

// waitsFor reports whether these are slots that are held while calls use the other resource.
func (r *resource) waitsFor(other *resource) bool {
	return r != other && r.kind == Concurrency && other.holdsUp(r.services[0].reach(map[*service]bool{}))
}

func (r *resource) isSymptomOf(other *resource) bool {
	together := min(r.to, other.to) - max(r.from, other.from)
	return together >= (r.to-r.from)/2 && r.waitsFor(other) && !other.waitsFor(r)
}

// rank orders all resources but the cause by their headroom.
func (s *System) rank(resources []*resource, cause *resource, r *scenario.Result) (next []Outlook) {
	var slotsNeeded map[*service]float64
	for _, resource := range resources {
		used := resource.watcher.utilization()
		switch {
		case cause == nil:
		case resource == cause, resource.kind == CPU && cause.kind == CPU && resource.services[0] == cause.services[0]:
			continue
		case resource.waitsFor(cause): // how full they would be without the wait
			if slotsNeeded == nil {
				slotsNeeded = s.slotsNeeded(r)
			}
			used = slotsNeeded[resource.services[0]] / resource.services[0].capacity.Level()
		case !cause.inWindow: // a passing peak, which the window's mean would hide
			used = resource.peak
		}
		if used > 1e-9 && !math.IsInf(used, 1) {
			next = append(next, Outlook{resource.place(), 100 * used, resource.threshold / used, resource})
		}
	}
	slices.SortStableFunc(next, func(a, b Outlook) int { return cmp.Compare(a.Headroom, b.Headroom) })
	return next
}

// slotsNeeded applies Little's law to the window's throughput and the calls' unloaded times.
func (s *System) slotsNeeded(r *scenario.Result) map[*service]float64 {
	needed := map[*service]float64{}
	for _, l := range s.loads {
		throughput := r.Of("load." + l.name)("throughput_rps")
		l.unloaded(func(s *service, held float64) { needed[s] += throughput * held / 1e9 })
	}
	return needed
}
