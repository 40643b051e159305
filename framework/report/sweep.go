package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// How much of a sweep is shown to people. Its CSV files have the rest.
const (
	mostHeadlines    = 6
	mostSweepRows    = 200
	mostTerminalRows = 30
	mostOtherMetrics = 100
	mostChanges      = 3
)

// A Sweep keeps, of the combinations that it is shown, the few that people will see.
type Sweep struct {
	*experiment.Results
	shown   []string // metrics
	chosen  bool     // by the user
	rows    []*experiment.Combination
	curves  curves
	changes []string
	last    *experiment.Combination
	alert   string // of the first combination with any
	alerted int
}

// NewSweep starts a summary that shows these metrics, or else those that the modules and the
// requirements put forward.
func NewSweep(r *experiment.Results, show []string) *Sweep {
	return &Sweep{Results: r, shown: show, chosen: len(show) > 0, curves: newCurves(r.Experiment)}
}

// Add takes the next combination, and drops the metrics from it that will not be shown.
func (s *Sweep) Add(c *experiment.Combination) {
	var wanted []string
	for _, requirement := range c.Requirements {
		wanted = append(wanted, requirement.Metric)
	}
	for _, metric := range append(wanted, c.Headlines...) {
		if !s.chosen && len(s.shown) < mostHeadlines && !slices.Contains(s.shown, metric) {
			s.shown = append(s.shown, metric)
		}
	}
	s.note(c)
	if charted := s.curves.wants(c); charted || len(s.rows) < mostSweepRows {
		kept := &experiment.Combination{Index: c.Index, Values: c.Values, Failed: c.Failed, Diff: s.only(c.Diff), DiffCI95: s.only(c.DiffCI95)}
		kept.Outcome = scenario.Outcome{Metrics: s.only(c.Metrics), CI95: s.only(c.CI95), Labels: c.Labels, Requirements: c.Requirements}
		if len(s.rows) < mostSweepRows {
			s.rows = append(s.rows, kept)
		}
		if charted {
			s.curves.add(kept)
		}
	}
}

func (s *Sweep) others() []string { return s.Metrics[:min(len(s.Metrics), mostOtherMetrics)] }

func (s *Sweep) only(values metrics.Values) metrics.Values {
	kept := metrics.Values{}
	for _, name := range slices.Concat(s.shown, s.others()) {
		if value, has := values[name]; has {
			kept[name] = value
		}
	}
	return kept
}

// note watches for alerts, and for where a label such as the bottleneck changes along a lone axis.
func (s *Sweep) note(c *experiment.Combination) {
	if len(c.Alerts) > 0 {
		s.alerted, s.alert = s.alerted+1, cmp.Or(s.alert, fmt.Sprintf("With %s: %s", s.describe(c), c.Alerts[0]))
	}
	if len(s.Axes) != 1 || c.Runs == 0 {
		return
	}
	for _, label := range slices.Sorted(maps.Keys(c.Labels)) {
		if s.last != nil && s.last.Labels[label] != c.Labels[label] && len(s.changes) <= mostChanges {
			s.changes = append(s.changes, fmt.Sprintf("Between %s and %s, the %s goes from %s to %s.",
				s.describe(s.last), c.Values[0], label, cmp.Or(s.last.Labels[label], "none"), c.Labels[label]))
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
	return fmt.Sprintf("%s, %s each, from seed %d", prose.Count(s.Combinations(), "combination"), prose.Count(s.Runs, "run"), scenario.SeedOf(s.Settings))
}

func (s *Sweep) alerts() (alerts []string) {
	if s.Failed > 0 {
		alerts = append(alerts, fmt.Sprintf("%d of %s failed, and count in no mean.", s.Failed, prose.Count(s.Total, "run")))
	}
	if s.alerted > 0 {
		alerts = append(alerts, s.alert)
	}
	if s.alerted > 1 {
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
	rows := [][]string{nil, nil}
	column := func(name string, cell func(c *experiment.Combination) string) {
		dot := strings.LastIndex(name, ".")
		rows[0], rows[1] = append(rows[0], name[:max(dot, 0)]), append(rows[1], name[dot+1:])
		for i, c := range s.rows {
			if len(rows) == i+2 {
				rows = append(rows, nil)
			}
			rows[i+2] = append(rows[i+2], cell(c))
		}
	}
	for i, axis := range s.Axes {
		column(axis.Key, func(c *experiment.Combination) string { return c.Values[i] })
	}
	for _, metric := range s.shown {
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
		column(label, func(c *experiment.Combination) string { return cmp.Or(c.Labels[label], "-") })
	}
	if slices.ContainsFunc(s.rows, func(c *experiment.Combination) bool { return len(c.Requirements) > 0 }) {
		column("require", func(c *experiment.Combination) string {
			return map[bool]string{true: "met", false: "NOT met"}[len(c.Requirements) > 0 && c.Passed()]
		})
	}
	if s.Failed > 0 {
		column("failed runs", func(c *experiment.Combination) string { return fmt.Sprint(c.Failed) })
	}
	return rows
}

func (s *Sweep) differenceTitle() string {
	return "Difference from " + s.describe(s.rows[0]) + ", in pairs of runs with the same seed:"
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
	if len(s.rows) > 1 {
		paragraphs = append(paragraphs, append([]string{s.differenceTitle()}, lines(true)...))
	}
	return writeParagraphs(w, append(paragraphs, s.method()))
}
