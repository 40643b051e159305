package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// Tables are where the results of an experiment go as they are read from the store. Any may be nil.
type Tables struct {
	Combinations, Runs io.Writer // CSV
	JSON               io.Writer
}

// Write goes through the combinations once, and shows each to visit.
func (t Tables) Write(r *experiment.Results, visit func(*experiment.Combination)) error {
	var keys []string
	for _, axis := range r.Axes {
		keys = append(keys, axis.Key)
	}
	combinations := NewCSV(orDiscard(t.Combinations), combinationHeader(r, keys)...)
	runs := NewCSV(orDiscard(t.Runs), slices.Concat(keys, []string{"run", "run_seed", "run_id", "error"}, r.Labels, r.Metrics)...)
	document := bufio.NewWriter(orDiscard(t.JSON))
	name, _ := json.Marshal(scenario.NameOf(r.Settings)) // strings always can be
	axes, _ := json.Marshal(append([]experiment.Axis{}, r.Axes...))
	fmt.Fprintf(document, `{"format": %d, "name": %s, "runs": %d, "axes": %s, "combinations": [`, scenario.Format, name, r.Runs, axes)
	for index, separator := 0, "\n"; index < r.Combinations(); index, separator = index+1, ",\n" {
		c, err := r.Combination(index, func(run experiment.Run) {
			if t.Runs != nil {
				runs.Row(runRow(r, index, run)...)
			}
		})
		if err != nil {
			return err
		}
		visit(c)
		if t.Combinations != nil {
			combinations.Row(combinationRow(r, c)...)
		}
		if t.JSON != nil {
			text, err := combinationJSON(c, keys)
			if err != nil {
				return err
			}
			fmt.Fprintf(document, "%s%s", separator, text)
		}
	}
	fmt.Fprintln(document, "\n]}")
	return errors.Join(combinations.Flush(), runs.Flush(), document.Flush())
}

func orDiscard(w io.Writer) io.Writer {
	if w == nil {
		return io.Discard
	}
	return w
}

func combinationHeader(r *experiment.Results, keys []string) []string {
	header := slices.Concat(keys, r.Metrics, r.Labels, []string{"runs", "agreeing_runs", "failed_runs", "requirements_met"})
	for _, prefix := range []string{"ci95.", "diff.", "diff_ci95."} {
		for _, metric := range r.Metrics {
			header = append(header, prefix+metric)
		}
	}
	return header
}

func combinationRow(r *experiment.Results, c *experiment.Combination) []string {
	met := ""
	if len(c.Requirements) > 0 {
		met = strconv.FormatBool(c.Passed())
	}
	return slices.Concat(c.Values, numbers(r.Metrics, c.Metrics), labels(r.Labels, c.Labels),
		[]string{strconv.Itoa(c.Runs), strconv.Itoa(c.Agreeing), strconv.Itoa(c.Failed), met},
		numbers(r.Metrics, c.CI95), numbers(r.Metrics, c.Diff), numbers(r.Metrics, c.DiffCI95))
}

func runRow(r *experiment.Results, combination int, run experiment.Run) []string {
	outcome, failure := run.Outcome, ""
	if run.Err != nil {
		outcome, failure = &scenario.Outcome{}, run.Err.Error()
	}
	return slices.Concat(r.Values(combination),
		[]string{strconv.Itoa(run.Replication + 1), strconv.FormatInt(run.Seed, 10), run.ID.String(), failure},
		labels(r.Labels, outcome.Labels), numbers(r.Metrics, outcome.Metrics))
}

func combinationJSON(c *experiment.Combination, keys []string) ([]byte, error) {
	document, values := members(&c.Outcome), map[string]string{}
	for i, key := range keys {
		values[key] = c.Values[i]
	}
	document["values"], document["failed_runs"], document["diff"], document["diff_ci95"] = values, c.Failed, c.Diff, c.DiffCI95
	document["agreeing_runs"] = c.Agreeing
	return json.Marshal(document)
}

func numbers(names []string, values metrics.Values) []string {
	row := make([]string, len(names))
	for i, name := range names {
		row[i] = prose.Exact(values.Get(name))
	}
	return row
}

func labels(names []string, values map[string]string) (row []string) {
	for _, name := range names {
		row = append(row, values[name])
	}
	return row
}
