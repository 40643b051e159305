package fitting

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/virga-sim/virga/extensions/irbs/predict"
	"github.com/virga-sim/virga/extensions/irbs/queueing"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

const timeColumn = "time_s"

// A column of measurements is the time, a key that was set, or a metric that was seen.
type column struct {
	table.Column
	name  string
	field *properties.Field // nil unless it is a key
	think *properties.Knob  // a measured think time is a mean, so the scenario's keeps its shape
}

// A glossary knows what the headings of measurements mean in one scenario.
type glossary struct {
	settings *properties.Settings
	names    []string          // of keys and metrics
	meanings map[string]string // by folded heading; empty for a column to pass over
}

// newGlossary takes renamings of the form HEADING=NAME.
func newGlossary(m *predict.Model, renamings []string) (*glossary, error) {
	g := &glossary{settings: m.World.Settings, meanings: map[string]string{}}
	g.names = slices.Concat([]string{timeColumn}, m.World.Settings.Keys(), m.World.Metrics.Names())
	for _, name := range g.names {
		g.meanings[table.Fold(name)] = name
	}
	plain := plainNames(m.Network)
	for _, heading := range slices.Sorted(maps.Keys(plain)) {
		g.meanings[table.Fold(heading)], g.names = plain[heading], append(g.names, heading)
	}
	for _, renaming := range renamings {
		heading, name, isPair := strings.Cut(renaming, "=")
		meaning, known := g.meaningOf(name)
		if !isPair || !known && strings.TrimSpace(name) != "" {
			return nil, input.Origin{File: "--column"}.Errorf("%s must be HEADING=NAME, with a key or a metric of the scenario or with nothing%s",
				input.Quote(renaming), input.Suggest(strings.ToLower(name), g.names))
		}
		g.meanings[table.Fold(heading)] = meaning
	}
	return g, nil
}

// plainNames are those that will do where a scenario has only one load, or one service that computes.
func plainNames(n *queueing.Network) map[string]string {
	plain := map[string]string{}
	if len(n.Loads) == 1 {
		for heading, field := range map[string]string{
			"users": "users", "rate_rps": "rate", "think_ms": "think", "think_s": "think", "throughput_rps": "throughput_rps", "error_pct": "error_pct",
			"latency_ms": "latency_mean_ms", "latency_s": "latency_mean_ms", "latency_mean_ms": "latency_mean_ms",
			"p50_ms": "latency_p50_ms", "p95_ms": "latency_p95_ms", "p99_ms": "latency_p99_ms",
		} {
			plain[heading] = "load." + n.Loads[0].Name + "." + field
		}
	}
	computing := map[*queueing.Service]bool{}
	n.Walk(func(c *queueing.Call) {
		if c.CPU > 0 {
			computing[c.Service] = true
		}
	})
	for service := range computing {
		if len(computing) == 1 {
			plain["cores"], plain["pods"] = "pod."+service.Pods.Name+".cores", "pod."+service.Pods.Name+".count"
			plain["cpu_cores"], plain["cpu_pct"] = "service."+service.Name+".cpu_cores", "service."+service.Name+".cpu_pct"
		}
	}
	return plain
}

// meaningOf also knows a key with its unit after it, as in service.db.delay_ms.
func (g *glossary) meaningOf(heading string) (name string, known bool) {
	if name, known = g.meanings[table.Fold(heading)]; known {
		return name, true
	}
	for _, dimension := range properties.Dimensions() {
		if unit := dimension.UnitIn(heading); unit != "" {
			name = g.meanings[table.Fold(heading[:strings.LastIndex(heading, unit)])]
			if field, _, isKey := g.settings.Lookup(name); isKey && name != "" && field.Dimension == dimension {
				return name, true
			}
		}
	}
	return "", false
}

func (g *glossary) knows(heading string) bool {
	name, _ := g.meaningOf(heading)
	return name != "" && name != "name" // which a title may well hold
}

// columnsOf also returns the columns that mean nothing to the scenario.
func (g *glossary) columnsOf(rows *table.Reader) (columns []column, unknown []table.Column, err error) {
	for i, heading := range rows.Headings() {
		name, known := g.meaningOf(heading)
		if !known && heading != "" {
			unknown = append(unknown, table.Column(i))
		}
		if name == "" {
			continue
		}
		if slices.ContainsFunc(columns, func(c column) bool { return c.name == name }) {
			return nil, nil, fmt.Errorf("two columns are %s; remove one", name)
		}
		c := column{Column: table.Column(i), name: name}
		if field, _, isKey := g.settings.Lookup(name); isKey {
			c.field = &field
		}
		if knob, unfit := g.settings.Knob(name); unfit == nil && strings.HasSuffix(name, ".think") {
			c.think = &knob
		}
		columns = append(columns, c)
	}
	return columns, unknown, nil
}

func (g *glossary) refuse(heading string) error {
	hint := "; --column " + heading + "=NAME says which it is, and --column " + heading + "= passes it over"
	if meant, near := input.Nearest(strings.ToLower(heading), g.names, 2); near {
		hint = "; did you mean " + meant + "?"
	}
	return fmt.Errorf("the column %s is no key or metric of the scenario%s", input.Quote(heading), hint)
}

// measured reads a metric's cell, in the unit that ends the metric's name.
func (c column) measured(rows *table.Reader) (float64, error) {
	switch {
	case strings.HasSuffix(c.name, "_ms"):
		unit := cmp.Or(properties.Time.UnitIn(rows.Heading(c.Column)), "ms")
		nanoseconds, err := properties.Rules{Dimension: properties.Time}.Cell(rows, c.Column, unit)
		return nanoseconds / 1e6, c.blame(rows, err)
	case strings.HasSuffix(c.name, "_pct"):
		share, err := properties.Rules{Dimension: properties.Percent}.Cell(rows, c.Column, "%")
		return 100 * share, c.blame(rows, err)
	}
	return rows.Number(c.Column, 0, 1e18)
}

// setting reads a key's cell as a scenario would have it, and as a number if it is one.
func (c column) setting(rows *table.Reader) (text string, number float64, err error) {
	text, unit := rows.Text(c.Column), c.field.Dimension.UnitIn(rows.Heading(c.Column))
	if c.field.Dimension == properties.Rate {
		unit = cmp.Or(unit, "/s")
	}
	number, err = c.field.Cell(rows, c.Column, unit)
	if err == nil && c.think != nil {
		return c.think.Text(number), number, nil
	} else if err == nil {
		return c.field.Dimension.Write(number), number, nil
	}
	if c.isLevel() || !strings.ContainsFunc(text, unicode.IsLetter) {
		return "", 0, c.blame(rows, err)
	}
	return text, math.NaN(), nil // a name or a distribution, which building the case will check
}

// isLevel reports whether the column is the users or the rate of a load.
func (c column) isLevel() bool {
	return c.field != nil && strings.HasPrefix(c.name, "load.") && (c.field.Key == "users" || c.field.Key == "rate")
}

func (c column) blame(rows *table.Reader, err error) error {
	if err != nil {
		return fmt.Errorf("%s %w", rows.Heading(c.Column), err)
	}
	return nil
}
