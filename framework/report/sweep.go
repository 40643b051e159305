package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// How much of a sweep is shown to people. Its CSV files have the rest.
const (
	mostSweepRows    = 200
	mostTerminalRows = 30
	mostChanges      = 3
)

// A Sweep keeps, of the combinations that it is shown, the few that people will see.
type Sweep struct {
	*experiment.Results
	headlines
	rows      []*experiment.Combination
	curves    curves
	changes   []string
	last      *experiment.Combination
	quoted    []string // the alerts of the first and the last combination with any
	alerted   int
	tradeoffs []scenario.Tradeoff
}

// NewSweep starts a summary that shows these metrics, or else those that the modules and the
// requirements put forward.
func NewSweep(r *experiment.Results, show []string) *Sweep {
	return &Sweep{Results: r, headlines: newHeadlines(r, show), curves: newCurves(r.Experiment)}
}

// Add takes the next combination.
func (s *Sweep) Add(c *experiment.Combination) {
	s.consider(c)
	s.note(c)
	if s.tradeoffs == nil {
		s.tradeoffs = c.Tradeoffs
	}
	charted := s.curves.wants(c)
	if !charted && len(s.rows) == mostSweepRows {
		return
	}
	kept := *c
	kept.Diff, kept.DiffCI95 = s.only(c.Diff), s.only(c.DiffCI95)
	kept.Outcome = scenario.Outcome{Metrics: s.only(c.Metrics), CI95: s.only(c.CI95), Labels: c.Labels, Requirements: c.Requirements, Runs: c.Runs}
	if len(s.rows) < mostSweepRows {
		s.rows = append(s.rows, &kept)
	}
	if charted {
		s.curves.add(&kept)
	}
}

// note watches for alerts, and for where a label such as the bottleneck changes along a lone axis.
func (s *Sweep) note(c *experiment.Combination) {
	if len(c.Alerts) > 0 {
		s.quoted = append(s.quoted[:min(s.alerted, 1)], fmt.Sprintf("With %s: %s", s.describe(c), c.Alerts[0]))
		s.alerted++
	}
	if len(s.Axes) != 1 || len(c.Labels) == 0 {
		return
	}
	for _, label := range slices.Sorted(maps.Keys(c.Labels)) {
		if s.last != nil && s.last.Labels[label] != c.Labels[label] && len(s.changes) <= mostChanges {
			s.changes = append(s.changes, fmt.Sprintf("Between %s and %s, the %s goes from %s to %s.",
				s.describe(s.last), c.Values[0], label, cmp.Or(s.last.Labels[label], scenario.None), c.Labels[label]))
		}
	}
	s.last = c
}

func (s *Sweep) describe(c *experiment.Combination) string {
	var parts []string
	for i, axis := range s.Axes {
		parts = append(parts, axis.Key+" = "+c.Values[i])
	}
	return cmp.Or(strings.Join(parts, ", "), "the scenario as it is")
}

func (s *Sweep) extent() string {
	return fmt.Sprintf("%s, %s each, from seed %d", prose.Count(s.Combinations(), "combination"), prose.Count(s.Runs, "run"), s.Seed)
}

func (s *Sweep) alerts() (alerts []string) {
	if s.Failed > 0 {
		alerts = append(alerts, fmt.Sprintf("%d of %s failed, and count in no mean.", s.Failed, prose.Count(s.Total, "run")))
	}
	if s.rows[0].Runs == 0 {
		alerts = append(alerts, "The first combination failed, so there are no differences from it.")
	}
	alerts = append(alerts, s.quoted...)
	if s.alerted > len(s.quoted) {
		alerts = append(alerts, fmt.Sprintf("%d combinations have such alerts; --json lists them.", s.alerted))
	}
	return alerts
}

func (s *Sweep) findings() []string {
	if len(s.changes) > mostChanges {
		return nil // there is no simple story to tell
	}
	return s.changes
}

// table words the means, or their differences from the first combination. Its header has two rows.
func (s *Sweep) table(differences bool) [][]string {
	rows := make([][]string, 2+len(s.rows))
	column := func(name string, cell func(c *experiment.Combination) string) {
		owner := ownerOf(name)
		rows[0], rows[1] = append(rows[0], owner), append(rows[1], strings.TrimPrefix(name, owner+"."))
		for i, c := range s.rows {
			rows[i+2] = append(rows[i+2], cell(c))
		}
	}
	for i, axis := range s.Axes {
		column(axis.Key, func(c *experiment.Combination) string { return c.Values[i] })
	}
	for _, metric := range s.shown() {
		column(metric, func(c *experiment.Combination) string {
			if !differences {
				return estimate(metric, c.Metrics, c.CI95)
			} else if c.Diff[metric] > 0 {
				return "+" + estimate(metric, c.Diff, c.DiffCI95)
			}
			return estimate(metric, c.Diff, c.DiffCI95)
		})
	}
	if differences {
		return slices.Delete(rows, 2, 3)
	}
	for _, label := range s.Labels {
		column(label, func(c *experiment.Combination) string {
			if c.Agreeing < c.Runs {
				return fmt.Sprintf("%s (%d of %d)", c.Labels[label], c.Agreeing, c.Runs)
			}
			return cmp.Or(c.Labels[label], "-")
		})
	}
	if slices.ContainsFunc(s.rows, func(c *experiment.Combination) bool { return len(c.Requirements) > 0 }) {
		column("require", func(c *experiment.Combination) string {
			if len(c.Requirements) > 0 && c.Passed() {
				return "met"
			}
			return "NOT met"
		})
	}
	if s.Failed > 0 {
		column("failed runs", func(c *experiment.Combination) string { return fmt.Sprint(c.Failed) })
	}
	return rows
}

func (s *Sweep) hasDifferences() bool { return len(s.rows) > 1 && s.rows[0].Runs > 0 }

func (s *Sweep) differenceTitle() string {
	title := "Difference from " + s.describe(s.rows[0])
	if s.AxisOf("seed") < 0 {
		title += ", in pairs of runs with the same seed"
	}
	return title + ":"
}

func (s *Sweep) method() []string {
	if s.Runs > 1 {
		return []string{intervalNote}
	}
	return []string{"Each number is from one run; --runs N gives confidence intervals."}
}

// Summary writes the sweep for a terminal.
func (s *Sweep) Summary(w io.Writer) error {
	lines := func(differences bool) []string {
		table := s.table(differences)
		lines := align(table[:min(len(table), mostTerminalRows+2)])
		if len(table) > len(lines) {
			lines = append(lines, "and more; --out and --json have them all")
		}
		return lines
	}
	paragraphs := [][]string{{scenario.NameOf(s.Settings) + ": " + s.extent()}, flagged(s.alerts()), s.findings(), lines(false)}
	if s.hasDifferences() {
		paragraphs = append(paragraphs, append([]string{s.differenceTitle()}, lines(true)...))
	}
	return writeParagraphs(w, append(paragraphs, s.method()))
}
