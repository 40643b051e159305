package fitting

import (
	"context"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/cli"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/properties/input"
)

// An approach is a row of the paper's Table 5.
type approach struct {
	Name          string  `json:"name"`
	Error         Score   `json:"error"`
	Underutilized Score   `json:"underutilized"`
	Overutilized  Score   `json:"overutilized"`
	Evaluations   float64 `json:"evaluations,omitempty"`
}

// CompareCommand is virga compare.
func CompareCommand(app *cli.App) *cobra.Command {
	j := &fitJob{job: job{accept: RefuseFailedTest}}
	var names []string
	command := j.command(app, &cobra.Command{
		Use:   "compare FILE MEASURED...",
		Short: "Score the fitting methods and plain regressions on rows that they did not see",
	}, func(ctx context.Context) error { return j.compare(ctx, names) })
	j.addFree(command)
	command.Flags().StringSliceVar(&names, "only", nil, "the `NAMES` of the methods and predictors to compare (default: all)")
	return command
}

func (j *fitJob) compare(ctx context.Context, only []string) error {
	predictors := Predictors.Names(j.registry)
	all := slices.Concat(predictors, Methods.Names(j.registry))
	for _, name := range only {
		if !slices.Contains(all, name) {
			return input.Origin{File: "--only"}.Errorf("no method or predictor is named %s%s", input.Quote(name), input.Suggest(name, all))
		}
	}
	fit, err := j.Fit(ctx, DefaultMethod, j.free)
	if err != nil {
		return err
	}
	if _, count := folds(j.Rows); count < 2 {
		return j.Rows[0].Origin.Errorf("one case leaves none to hold out")
	}
	var approaches []approach
	for _, name := range all {
		if len(only) > 0 && !slices.Contains(only, name) {
			continue
		}
		a, unseen := approach{Name: name}, []Prediction(nil)
		if slices.Contains(predictors, name) {
			unseen, err = j.crossValidate(name, j.fittedMetrics())
		} else {
			unseen, a.Evaluations, err = fit.CrossValidate(ctx, name)
		}
		if err != nil {
			return err
		}
		a.Error, a.Underutilized, a.Overutilized = score(j.fittedMetrics(), j.Rows, unseen), j.scoreOf(fit, unseen, false), j.scoreOf(fit, unseen, true)
		approaches = append(approaches, a)
	}
	return j.presentComparison(fit, approaches)
}

// scoreOf covers the rows that are saturated in the fitted scenario, or the others.
func (d *Data) scoreOf(fit *Fit, unseen []Prediction, saturated bool) Score {
	some := make([]Prediction, len(unseen))
	for i := range some {
		if isSaturated(fit.Predictions[i]) == saturated {
			some[i] = unseen[i]
		}
	}
	return score(d.fittedMetrics(), d.Rows, some)
}

func (j *fitJob) presentComparison(fit *Fit, approaches []approach) error {
	_, count := folds(j.Rows)
	page := j.page(prose.Count(count, "fold") + " of")
	overall := [][]string{{"approach", "RMSE (underutilized)", "RMSE (overutilized)", "RMSE", "MAPE", "R2", "evaluations"}}
	byMetric, best := [][]string{slices.Concat([]string{"MAPE"}, shortNames(j.fittedMetrics()))}, approaches[len(approaches)-1]
	for _, a := range approaches {
		evaluations := "-"
		if a.Evaluations > 0 {
			evaluations = prose.Number(math.Round(a.Evaluations))
		}
		overall = append(overall, []string{
			a.Name, prose.Number(a.Underutilized.RMSE), prose.Number(a.Overutilized.RMSE), prose.Number(a.Error.RMSE), percent(a.Error.MAPE), rSquared(a.Error.R2), evaluations,
		})
		row := []string{a.Name}
		for _, metric := range j.fittedMetrics() {
			row = append(row, percent(a.Error.mapeOf([]string{metric})))
		}
		byMetric = append(byMetric, row)
		if a.Error.MAPE < best.Error.MAPE && a.Error.Cells >= best.Error.Cells {
			best = a
		}
	}
	page.Alerts, page.Tables = fit.Alerts, [][][]string{overall, byMetric}
	page.Findings = []string{"Of those that predict every cell, " + best.Name + " is closest on unseen rows, with " + percent(best.Error.MAPE) + "."}
	page.Notes = slices.Concat(j.Notes, []string{
		"Each row is predicted from the folds that lack it. As in the paper, RMSE and R2 pool metrics of different units.",
		"The methods tune " + listOf(fit.search.dials.keys()) + ". regression-3 sees another metric of the row that it predicts.",
	})
	return j.Present(j.stdout, j.Settings(), page, map[string]any{"folds": count, "approaches": approaches})
}
