package experiment

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties/input"
)

// A Run is one replication of one combination. It has either an outcome or an error.
type Run struct {
	ID          uuid.UUID
	Replication int // from 0
	Seed        int64
	Outcome     *scenario.Outcome
	Err         error
}

// A Combination sums up the runs with one value of each axis.
type Combination struct {
	Index  int
	Values []string
	// Outcome has the means and intervals of the runs that did not fail, and the findings of the
	// first with the commonest labels.
	scenario.Outcome
	Failed int
	// Diff is how much each metric is above that of the first combination, from pairs of runs with
	// the same seed. It is empty for the first.
	Diff, DiffCI95 metrics.Values
}

// Run reads one run.
func (r *Results) Run(combination, replication int) (run Run, err error) {
	ticket := r.runs[combination*r.Runs+replication]
	run = Run{ID: ticket.id, Replication: replication, Seed: r.seed(combination, replication)}
	if ticket.failure != nil {
		run.Err = *ticket.failure
		return run, nil
	}
	run.Outcome, err = r.store.load(ticket.id)
	return run, err
}

// Combination reads and sums up the runs of a combination, and shows each to visit, if that is set.
func (r *Results) Combination(index int, visit func(Run)) (*Combination, error) {
	c := &Combination{Index: index, Values: r.Values(index)}
	values, differences, votes := samples{}, samples{}, ballot{}
	for replication := range r.Runs {
		run, err := r.Run(index, replication)
		first := Run{}
		if err == nil && index > 0 {
			first, err = r.Run(0, replication)
		}
		if err != nil {
			return nil, err
		}
		if visit != nil {
			visit(run)
		}
		if run.Err != nil {
			c.Failed++
			continue
		}
		votes.add(run.Outcome)
		for name, value := range run.Outcome.Metrics {
			if values.add(name, value); first.Outcome == nil {
				continue
			}
			if base, has := first.Outcome.Metrics[name]; has {
				differences.add(name, value-base)
			}
		}
	}
	c.Outcome = votes.typical()
	c.Metrics, c.CI95 = values.estimate()
	c.Diff, c.DiffCI95 = differences.estimate()
	for i := range c.Requirements {
		c.Requirements[i].Met = c.Requirements[i].Holds(c.Metrics)
	}
	return c, nil
}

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
	if b.runs++; len(run.Alerts) > 0 {
		if b.alerted++; b.alerts == nil {
			b.alerts = run.Alerts
		}
	}
}

func (b *ballot) typical() scenario.Outcome {
	if b.runs == 0 {
		return scenario.Outcome{}
	}
	largest := slices.MaxFunc(b.camps, func(a, b camp) int { return a.runs - b.runs })
	typical := *largest.first
	if typical.Runs, typical.Alerts = b.runs, b.alerts; b.runs == 1 {
		return typical
	}
	if len(typical.Findings) > 0 {
		typical.Findings = append(typical.Findings, fmt.Sprintf("That is the verdict in %d of %d runs; its numbers are those of one.", largest.runs, b.runs))
	}
	if b.alerted > 0 {
		typical.Alerts = append(typical.Alerts, fmt.Sprintf("That was in one run; %d of %d have such alerts.", b.alerted, b.runs))
	}
	return typical
}

// mostFailures is how many kinds of failure [Results.Err] describes.
const mostFailures = 10

// Err describes the runs that failed, with the settings of the first of each kind. It is a problem
// of the input only if no run could be built.
func (r *Results) Err() error {
	if r.Failed == 0 {
		return nil
	}
	var kinds []int // the first run of each
	counts, allRefused := map[*error]int{}, r.Failed == r.Total
	for run, ticket := range r.runs {
		if ticket.failure != nil {
			if counts[ticket.failure]++; counts[ticket.failure] == 1 {
				kinds, allRefused = append(kinds, run), allRefused && input.IsProblem(*ticket.failure)
			}
		}
	}
	if allRefused {
		return *r.runs[0].failure
	}
	lines := []string{fmt.Sprintf("%d of %s failed", r.Failed, prose.Count(r.Total, "run"))}
	for _, run := range kinds[:min(len(kinds), mostFailures)] {
		failure, combination := r.runs[run].failure, run/r.Runs
		with := fmt.Sprintf("%s seed=%d", strings.Join(r.assignments(combination), " "), r.seed(combination, run%r.Runs))
		if others := counts[failure] - 1; others > 0 {
			with += ", and " + prose.Count(others, "other")
		}
		lines = append(lines, fmt.Sprintf("with %s: %v", strings.TrimSpace(with), *failure))
	}
	if len(kinds) > mostFailures {
		lines = append(lines, fmt.Sprintf("and %d more kinds of failure", len(kinds)-mostFailures))
	}
	return errors.New(strings.Join(lines, "\n"))
}
