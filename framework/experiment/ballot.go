package experiment

import (
	"fmt"
	"maps"
	"slices"

	"github.com/virga-sim/virga/framework/scenario"
)

// A ballot finds what the runs of a combination have to say in common.
type ballot struct {
	camps         []camp // one for each set of labels
	runs, alerted int
	alerts        []string // of the first run with any
}

type camp struct {
	first *scenario.Outcome
	runs  int
}

func (b *ballot) add(run *scenario.Outcome) {
	at := slices.IndexFunc(b.camps, func(c camp) bool { return maps.Equal(c.first.Labels, run.Labels) })
	if at < 0 {
		at, b.camps = len(b.camps), append(b.camps, camp{first: run})
	}
	b.camps[at].runs++
	b.runs++
	if len(run.Alerts) > 0 {
		b.alerted++
		if b.alerts == nil {
			b.alerts = run.Alerts
		}
	}
}

// typical returns the first run of the largest camp, and its size. Runs that found nothing win
// only with half of the votes, since those that found something may differ on what.
func (b *ballot) typical() (scenario.Outcome, int) {
	if b.runs == 0 {
		return scenario.Outcome{}, 0
	}
	weight := func(c camp) int {
		if 2*c.runs < b.runs && slices.Contains(slices.Collect(maps.Values(c.first.Labels)), scenario.None) {
			return 0
		}
		return c.runs
	}
	largest := slices.MaxFunc(b.camps, func(a, b camp) int { return weight(a) - weight(b) })
	typical := *largest.first
	typical.Runs, typical.Alerts = b.runs, b.alerts
	if b.runs == 1 {
		return typical, largest.runs
	}
	if len(typical.Findings) > 0 {
		typical.Findings = append(typical.Findings, fmt.Sprintf("That is the verdict in %d of %d runs; its numbers are those of one.", largest.runs, b.runs))
	}
	if b.alerted > 0 {
		typical.Alerts = append(typical.Alerts, fmt.Sprintf("That was in one run; %d of %d have such alerts.", b.alerted, b.runs))
	}
	return typical, largest.runs
}
