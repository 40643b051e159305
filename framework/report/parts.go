package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

// A report has at most so many charts beyond those that modules or the user chose.
const mostOtherCharts = 24

// RunPage lays out the report of a run, or of the means of several.
func RunPage(r *scenario.Result, settings *properties.Settings) *Page {
	p := &Page{Title: r.Name, Extent: extent(r), Alerts: shorten(r.Alerts, mostRows, ""), Findings: r.Findings, Notes: method(r)}
	for _, requirement := range r.Requirements {
		if sentence := Requirement(requirement, r); requirement.Met {
			p.Notes = append(p.Notes, sentence)
		} else {
			p.Alerts = append(slices.Clip(p.Alerts), sentence)
		}
	}
	if r.Runs > 1 {
		p.Notes = append(p.Notes, "Charts and diagrams show the first run.")
	}
	for _, table := range r.Tables {
		p.Tables = append(p.Tables, cells(table, r))
	}
	for _, part := range r.Parts {
		p.add(part())
	}
	p.add(otherSeries(r, p.Figures()))
	all := [][]string{{"metric", "value"}}
	for _, metric := range slices.Sorted(maps.Keys(r.Metrics)) {
		all = append(all, []string{metric, estimate(metric, r.Metrics, r.CI95)})
	}
	p.add(scenario.Part{Title: "All metrics", Table: all, Folded: true})
	p.AddSettings(settings)
	return p
}

// otherSeries charts whatever no module has, so that a new series needs no code to be seen.
func otherSeries(r *scenario.Result, drawn []figure.Figure) scenario.Part {
	part, seen := scenario.Part{Title: "Series"}, map[string]bool{}
	for _, name := range r.Series.Names {
		pattern := name
		if words := strings.SplitN(name, ".", 3); len(words) == 3 {
			pattern = words[0] + ".*." + words[2]
		}
		if seen[pattern] || len(part.Figures) == mostOtherCharts {
			continue
		}
		seen[pattern] = true
		kind, _, _ := strings.Cut(name, ".")
		for _, chart := range figure.OverTime(r.Series, kind+": "+prose.Axis(pattern), pattern) {
			if slices.ContainsFunc(drawn, func(f figure.Figure) bool { return f.Name == chart.Name }) {
				part.Title, part.Folded = "Other series", true
			} else {
				part.Figures = append(part.Figures, chart)
			}
		}
	}
	return part
}

// AddSettings ends the page with the scenario.
func (p *Page) AddSettings(settings *properties.Settings) {
	set, defaults := [][]string{{"key", "value"}}, [][]string{{"key", "default"}}
	for _, setting := range settings.All() {
		if setting.IsDefault() {
			defaults = append(defaults, []string{setting.Key, setting.Text})
		} else {
			set = append(set, []string{setting.Key, cmp.Or(p.varied[setting.Key], setting.Text)})
		}
	}
	p.add(scenario.Part{Title: "Settings", Table: set, Folded: len(set) > 60})
	p.add(scenario.Part{Title: "Settings left at their defaults", Table: defaults, Folded: true})
}

// Page lays out the report of the sweep.
func (s *Sweep) Page() *Page {
	p := &Page{Title: scenario.NameOf(s.Settings), Extent: s.extent(), Alerts: s.alerts(), Findings: s.findings(), Notes: s.method(), varied: map[string]string{}}
	for _, axis := range s.Axes {
		p.varied[axis.Key] = "varied over " + strings.Join(axis.Values, "; ")
	}
	main, others := s.charts()
	p.add(main)
	results := scenario.Part{Title: "Results", Table: oneHeader(s.table(false))}
	if len(s.rows) < s.Combinations() {
		results.Text = "These are the first combinations; sweep.csv has them all."
	}
	p.add(results)
	if s.hasDifferences() {
		p.add(scenario.Part{Title: "Differences", Text: s.differenceTitle(), Table: oneHeader(s.table(true))})
	}
	p.add(others)
	p.AddSettings(s.Settings)
	return p
}

func (s *Sweep) charts() (main, others scenario.Part) {
	if len(s.curves.points) == 0 {
		return main, others
	}
	main, others = scenario.Part{Title: "Curves", Text: s.curves.legend()}, scenario.Part{Title: "Other metrics that change", Folded: true}
	if s.Runs > 1 {
		main.Text += " Whiskers are 95% confidence intervals, where those are large enough to see."
	}
	for _, t := range s.tradeoffs {
		if s.varies[t.X] && s.varies[t.Y] {
			main.Figures = append(main.Figures, s.curves.against(t))
		}
	}
	shown := s.shown()
	for _, metric := range shown {
		if s.varies[metric] || s.chosen {
			main.Figures = append(main.Figures, s.curves.chart(metric))
		} else if value, has := s.baseline[metric]; has {
			main.Text += " " + metric + " stays at " + prose.Metric(metric, value) + "."
		}
	}
	for _, metric := range s.others() {
		if s.varies[metric] && len(others.Figures) < mostOtherCharts && !slices.Contains(shown, metric) {
			others.Figures = append(others.Figures, s.curves.chart(metric))
		}
	}
	return main, others
}

func oneHeader(table [][]string) [][]string {
	for i, prefix := range table[0] {
		table[1][i] = strings.TrimSpace(prefix + "\n" + table[1][i])
	}
	return table[1:]
}
