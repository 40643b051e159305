package irbs

import (
	"sort"
	"time"

	"github.com/virga-sim/virga/framework/sim"
)

// A profile is the level of a load over time: users, or requests a second. It starts at zero, and
// a jump is a span of no length.
type profile struct {
	spans []span
	open  bool
}

// Over a span the level goes in a straight line.
type span struct {
	start, end time.Duration
	from, to   float64
	before     float64 // the area under all earlier spans
}

func (p *profile) end() time.Duration {
	if len(p.spans) == 0 {
		return 0
	}
	return p.spans[len(p.spans)-1].end
}

// rampTo extends the profile to reach a level over a time.
func (p *profile) rampTo(level float64, over time.Duration) {
	next := span{start: p.end(), end: p.end() + min(over, sim.Never-p.end()), to: level}
	if len(p.spans) > 0 {
		last := p.spans[len(p.spans)-1]
		next.from, next.before = last.to, last.areaUntil(last.end)
	}
	if next.from != level || over > 0 {
		p.spans = append(p.spans, next)
	}
}

// holdAt extends the profile by jumping to a level and staying there.
func (p *profile) holdAt(level float64, during time.Duration) {
	p.rampTo(level, 0)
	p.rampTo(level, during)
}

// spanAt returns the first span that ends after t.
func (p *profile) spanAt(t time.Duration) int {
	return sort.Search(len(p.spans), func(i int) bool { return t < p.spans[i].end })
}

func (p *profile) levelAt(t time.Duration) float64 {
	if i := p.spanAt(t); i < len(p.spans) {
		return p.spans[i].levelAt(t)
	}
	return 0
}

func (p *profile) mean(from, to time.Duration) float64 {
	area := func(t time.Duration) float64 {
		if len(p.spans) == 0 {
			return 0
		}
		return p.spans[min(p.spanAt(t), len(p.spans)-1)].areaUntil(min(t, p.end()))
	}
	return (area(to) - area(from)) / float64(to-from)
}

func (s span) levelAt(t time.Duration) float64 {
	return s.from + (s.to-s.from)*float64(t-s.start)/float64(max(1, s.end-s.start))
}

func (s span) areaUntil(t time.Duration) float64 {
	return s.before + (s.from+s.levelAt(t))/2*float64(t-s.start)
}

// plateau returns the longest stretch at the highest level that is held before a limit.
func (p *profile) plateau(limit time.Duration) (from, to time.Duration) {
	peak := 0.0
	for _, s := range p.spans {
		if s.start < limit {
			peak = max(peak, s.to)
		}
	}
	var stretch span
	for _, s := range p.spans {
		if s.from != peak || s.to != peak || peak == 0 {
			stretch.start = s.end
		} else if stretch.end = min(s.end, limit); stretch.end-stretch.start > to-from {
			from, to = stretch.start, stretch.end
		}
	}
	return from, to
}
