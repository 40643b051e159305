package fitting

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/extensions/irbs/predict"
	"github.com/virga-sim/virga/properties/table"
)

func (d *Data) addSeries(records []record) error {
	slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.at, b.at) })
	edges, err := edgesOf(records)
	if err != nil {
		return err
	}
	sets := append(assignments(records[0].settings, false), "measure.from=", "measure.to=")
	for _, s := range records[0].settings {
		if s.isLevel() {
			sets = slices.Concat(d.reshaped(s), sets, []string{"duration=", strings.TrimSuffix(s.name, s.field.Key) + "stages=" + stages(records, s.name, edges)})
		}
	}
	t, err := d.trialOf(records[0].origin.String(), records[0].origin, sets, edges)
	for step := 0; err == nil && step < len(records); step++ {
		r := records[step]
		if measured := len(r.measured); measured > 0 {
			maps.DeleteFunc(r.measured, func(metric string, _ float64) bool { return predict.IsPercentile(metric) })
			if len(r.measured) < measured {
				d.note("The percentiles of a series are not used.")
			}
		}
		d.addRow(r, &Row{Load: t.model.Level(edges[step], edges[step+1]), Time: edges[step+1].Seconds(), trial: t, step: step})
	}
	return err
}

// edgesOf takes each time for the end of a step. If the first is 0, they are the beginnings.
func edgesOf(records []record) ([]time.Duration, error) {
	if len(records) < 2 {
		return nil, errors.New("a series needs at least two rows with the same settings; without time_s, each row is a steady state")
	}
	first := records[1].at - records[0].at
	edges, shift := []time.Duration{max(0, records[0].at-first)}, time.Duration(0)
	if records[0].at == 0 || records[0].at >= table.UnixTimes {
		edges[0], shift = 0, first-records[0].at
	}
	for i, r := range records {
		if i > 0 && r.at == records[i-1].at {
			return nil, r.origin.Errorf("line %d has the same time; give each test a file of its own", records[i-1].origin.Line)
		}
		edges = append(edges, r.at+shift)
	}
	return edges, nil
}

// stages writes a load's levels as a scenario would. The first holds from time 0.
func stages(records []record, key string, edges []time.Duration) string {
	var items []string
	since := time.Duration(0)
	level := func(step int) string {
		settings := records[step].settings
		return settings[slices.IndexFunc(settings, func(s setting) bool { return s.name == key })].level()
	}
	for step := range records {
		if step+1 == len(records) || level(step+1) != level(step) {
			items, since = append(items, level(step)+" for "+(edges[step+1]-since).String()), edges[step+1]
		}
	}
	return strings.Join(items, ", ")
}
