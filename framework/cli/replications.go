package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties/input"
)

const maxJobs = 4096

// replications holds the flags of a command that simulates more than once.
type replications struct{ runs, jobs int }

func (r *replications) addTo(command *cobra.Command) {
	command.Flags().IntVar(&r.runs, "runs", 1, "repeat `N` times with independent seeds, and give means with 95% intervals")
	command.Flags().IntVar(&r.jobs, "jobs", 0, "simulate `N` runs at once (default: one on each core)")
}

// execute does what is missing of an experiment, and then calls use. The runs are stored in the
// output folder. Without one they stay in the user's cache until use has succeeded.
func (r *replications) execute(ctx context.Context, command *cobra.Command, e *experiment.Experiment, out string,
	first *scenario.Options, use func(*experiment.Results) error,
) (err error) {
	if r.jobs < 0 || r.jobs > maxJobs {
		return input.Origin{File: "--jobs"}.Errorf("must be from 1 to %d", maxJobs)
	}
	store := filepath.Join(out, "runs")
	if out == "" {
		if store, err = scratchStore(e); err != nil {
			return err
		}
	}
	options, bar := experiment.Options{Jobs: r.jobs, First: first}, newProgress(command.ErrOrStderr())
	if bar.terminal != nil {
		options.Progress = bar.showRuns
	}
	results, err := e.Execute(ctx, experiment.Store(store), options)
	if bar.clear(); err != nil {
		return err
	}
	if results.Reused > 0 {
		command.PrintErrf("Reused %s of %s from %s.\n", prose.Number(float64(results.Reused)), prose.Count(results.Total, "run"), store)
	}
	if err = use(results); out == "" && err == nil {
		return os.RemoveAll(store)
	}
	_ = os.Remove(store) // succeeds only if it is empty
	return err
}

// scratchStore returns a folder that the same experiment finds again.
func scratchStore(e *experiment.Experiment) (string, error) {
	id, err := new(scenario.Identifier).ID(e.Settings)
	if err != nil {
		return "", err
	}
	if cache, err := os.UserCacheDir(); err == nil {
		dir := filepath.Join(cache, "virga", uuid.NewSHA1(id, fmt.Appendf(nil, "%q %d", e.Axes, e.Runs)).String())
		if os.MkdirAll(dir, 0o700) == nil {
			return dir, nil
		}
	}
	return os.MkdirTemp("", "virga-runs-") // for an account without a home, as on many clusters
}
