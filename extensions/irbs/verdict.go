package irbs

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/virga-sim/virga/framework/scenario"
)

// The kinds of bottleneck.
const (
	None        = scenario.None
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

func (p Place) String() string {
	switch {
	case p.Kind == Bandwidth:
		return "the " + p.Direction + " bandwidth of " + p.Where
	case p.Kind == Concurrency:
		return "the concurrency limit of " + p.Where
	case p.Pod != "":
		return "the CPU of " + p.Pod + ", one pod of " + p.Where
	}
	return "the CPU of " + p.Where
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

	cause *resource
}

// An Outlook is how far a resource is from its threshold.
type Outlook struct {
	Place
	UsedPct float64 `json:"used_pct"`
	// Headroom is the factor by which the requests sent can grow until then, if all get that far
	// and use grows in step with them.
	Headroom float64 `json:"headroom"`
	resource *resource
}

// A judge applies the paper's equations 1 to 3 to each resource, and then tells causes from symptoms.
type judge struct {
	*System
	held map[*service]map[any]bool // see usedWhileHolding
	// The slots that each service would need if nothing kept its calls waiting, by Little's law:
	// for the requests that succeed, and for all that are sent.
	needed, wanted map[*service]float64
}

func (s *System) judge(resources []*resource, result *scenario.Result) Verdict {
	j := judge{s, map[*service]map[any]bool{}, s.slotsFor(result, "throughput_rps"), s.slotsFor(result, "sent_rps")}
	verdict := Verdict{Place: Place{Kind: None}, Symptoms: []Place{}, Next: []Outlook{}}
	resources = slices.DeleteFunc(slices.Clone(resources), (*resource).isBlurred)
	var saturated []*resource
	for _, r := range resources {
		if found, ok := r.verdict(r.swing); ok {
			r.saturation, saturated = found, append(saturated, r)
		}
	}
	for _, r := range saturated {
		if slices.ContainsFunc(saturated, func(other *resource) bool { return j.isSymptom(r, other) }) {
			verdict.Symptoms = append(verdict.Symptoms, r.place())
		} else if verdict.cause == nil || r.outweighs(verdict.cause) {
			verdict.cause = r
		}
	}
	if cause := verdict.cause; cause != nil {
		cause.from = cause.onset()
		verdict.Place, verdict.SinceS, verdict.UsedPct = cause.place(), new(cause.from.Seconds()), new(100*cause.worst.utilization())
		verdict.Users, verdict.RateRPS = s.levelAt(cause.from, false), s.levelAt(cause.from, true)
	}
	verdict.Next = append(verdict.Next, j.rank(resources, verdict.cause)...)
	return verdict
}

// onset dates a saturation from a leap in its load soon after its start, unless the load before was
// enough: the moment before a leap is often over the threshold by chance.
func (r *resource) onset() time.Duration {
	if (episode{last: r.read()}).pressure()*r.swing(r.from, r.from+time.Second) >= r.threshold {
		return r.from
	}
	for _, v := range cmp.Or(r.whole, r).visits {
		p := &v.load.profile
		for _, span := range p.spans[p.spanAt(r.from):] {
			if span.start >= r.from+max(windowLength, (r.to-r.from)/4) {
				break
			}
			if span.start == span.end && span.to > 1.2*span.from {
				return span.start
			}
		}
	}
	return r.from
}

// levelAt sums the open loads, or the closed ones. It is nil if there are none.
func (s *System) levelAt(t time.Duration, open bool) (total *float64) {
	for _, l := range s.loads {
		if level := l.profile.levelAt(t); l.profile.open == open {
			if !open {
				level = math.Ceil(level)
			}
			total = new(*cmp.Or(total, new(0.0)) + level)
		}
	}
	return total
}

// outweighs prefers what is saturated in the measuring window, and then what more is asked of. Close
// calls stay with the other, which comes earlier in the order of CPU, pod, bandwidth and slots.
func (r *resource) outweighs(other *resource) bool {
	if r.inWindow != other.inWindow {
		return r.inWindow
	}
	return r.worst.pressure() > 1.005*other.worst.pressure()
}

// waitsFor reports whether r is slots that are held while calls use the other resource.
func (j judge) waitsFor(r, other *resource) bool {
	if r == other || r.kind != Concurrency {
		return false
	}
	owner := r.services[0]
	if j.held[owner] == nil {
		j.held[owner] = j.usedWhileHolding(owner)
	}
	return j.held[owner][other.key()]
}

func (j judge) isSymptom(r, other *resource) bool {
	if together := min(r.to, other.to) - max(r.from, other.from); together < (r.to-r.from)/2 || !j.waitsFor(r, other) || j.waitsFor(other, r) {
		return false
	}
	// Slots that would be full in any case are no symptom of something that still has room.
	owner := r.services[0]
	return other.worst.utilization() > 0.97 || !(j.needed[owner] >= r.threshold*owner.capacity.Level())
}

// rank orders all resources but the cause by their headroom.
func (j judge) rank(resources []*resource, cause *resource) (next []Outlook) {
	for _, r := range resources {
		used, pressure := r.measured.utilization(), r.measured.pressure()
		switch {
		case cause == nil:
			if r.kind == Concurrency { // slots that hold nobody up have room, however full
				pressure = min(pressure, r.threshold)
			}
		case r.key() == cause.key():
			continue
		case !cause.inWindow: // a passing peak, which the window's mean would hide
			used, pressure = r.peak.utilization(), r.peak.pressure()
			if j.waitsFor(r, cause) {
				continue
			}
		case j.waitsFor(r, cause):
			owner := r.services[0]
			used, pressure = j.needed[owner]/owner.capacity.Level(), j.wanted[owner]/owner.capacity.Level()
		}
		if pressure > 1e-9 && !math.IsInf(pressure+used, 1) {
			next = append(next, Outlook{r.place(), 100 * used, r.threshold / pressure, r})
		}
	}
	slices.SortStableFunc(next, func(a, b Outlook) int { return cmp.Compare(a.Headroom, b.Headroom) })
	return next
}

func (s *System) slotsFor(result *scenario.Result, rate string) map[*service]float64 {
	slots := map[*service]float64{}
	for _, l := range s.loads {
		if perSecond := result.Of("load." + l.name)(rate); perSecond > 0 {
			l.unloaded(func(h *hop, share, held float64) { slots[h.endpoint.service] += perSecond * share * held / 1e9 })
		}
	}
	return slots
}
