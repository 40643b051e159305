package tests_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/virga-sim/virga"
	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

const shortQueue = oneServer + "; duration = 200s; measure.from = 5s; service.s.concurrency = 1; load.l.rate = 50/s"

func plan(t *testing.T, layers properties.Layers, runs int, vary []string, modules ...scenario.Module) *experiment.Experiment {
	t.Helper()
	registry, err := virga.Registry(modules...)
	axes := make([]experiment.Axis, len(vary))
	for i := 0; i < len(vary) && err == nil; i++ {
		axes[i], err = experiment.ParseAxis(vary[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	e, err := experiment.New(registry, layers, axes, runs)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func execute(t *testing.T, e *experiment.Experiment, store string) *experiment.Results {
	t.Helper()
	results, err := e.Execute(t.Context(), experiment.Store(store), experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func combination(t *testing.T, r *experiment.Results, index int, visit func(experiment.Run)) *experiment.Combination {
	t.Helper()
	c, err := r.Combination(index, visit)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestIntervalsCoverTheTrueMeanNineteenTimesInTwenty(t *testing.T) {
	t.Parallel()
	const trials, metric, truth = 200, "load.l.latency_mean_ms", 20
	results, covered := execute(t, plan(t, settings(shortQueue), 5, []string{"seed=1..200"}), t.TempDir()), 0
	for trial := range trials {
		if c := combination(t, results, trial, nil); math.Abs(c.Metrics[metric]-truth) <= c.CI95[metric] {
			covered++
		}
	}
	// 190 are expected, with a deviation of 3. A normal quantile in place of Student's would give 176.
	t.Logf("%d of %d intervals cover the mean", covered, trials)
	if covered < 183 || covered > 197 || results.Simulated != 5*trials {
		t.Errorf("%d of %d, from %d different runs", covered, trials, results.Simulated)
	}
}

func TestASweepMatchesTheoryAndPairsItsRuns(t *testing.T) {
	results := execute(t, plan(t, settings(shortQueue), 10, []string{"load.l.rate=20/s,50/s", "service.s.delay=0,1ms"}), t.TempDir())
	const metric = "load.l.latency_mean_ms"
	var latencies [4][]float64
	var all [4]*experiment.Combination
	for i := range all {
		all[i] = combination(t, results, i, func(run experiment.Run) { latencies[i] = append(latencies[i], run.Outcome.Metrics[metric]) })
	}
	if low, high := all[0].Metrics[metric], all[2].Metrics[metric]; math.Abs(low/12.5-1) > 0.02 || math.Abs(high/20-1) > 0.03 {
		t.Errorf("latencies of %v and %v ms", low, high)
	}
	var differences []float64
	for i := range latencies[0] {
		differences = append(differences, latencies[1][i]-latencies[0][i])
	}
	const student9 = 2.262157163 // from a table
	mean, sd := stat.MeanStdDev(differences, nil)
	if c := all[1]; math.Abs(c.Diff[metric]-mean) > 1e-9 || math.Abs(c.DiffCI95[metric]-student9*sd/math.Sqrt(10)) > 1e-9 || c.DiffCI95[metric] > c.CI95[metric]/3 {
		t.Errorf("the difference is %v ± %v; alone, ± %v", c.Diff[metric], c.DiffCI95[metric], c.CI95[metric])
	}
}

func TestAnyRunCanBeRepeatedAloneFromItsSeed(t *testing.T) {
	combination(t, execute(t, plan(t, settings(shortQueue), 3, nil), t.TempDir()), 0, func(run experiment.Run) {
		if alone := quickly(t, settings(shortQueue, fmt.Sprint("seed = ", run.Seed))); !reflect.DeepEqual(alone.Metrics, run.Outcome.Metrics) {
			t.Errorf("run %d differs", run.Replication)
		}
	})
}

func TestOnlyWhatIsMissingOrChangedIsDoneAgain(t *testing.T) {
	store, jobs := t.TempDir(), jobs(t, "0,1000")
	e := plan(t, settings(onePod, jobs), 4, []string{"pod.p.cores=1..5"})
	ctx, stop := context.WithCancel(t.Context())
	_, err := e.Execute(ctx, experiment.Store(store), experiment.Options{Jobs: 1, Progress: func(p experiment.Progress) {
		if p.Done() == 7 {
			stop()
		}
	}})
	stored, _ := filepath.Glob(filepath.Join(store, "*", "*.json"))
	if !errors.Is(err, context.Canceled) || len(stored) != 7 {
		t.Fatalf("%d runs stored, %v", len(stored), err)
	}
	simulates := func(want int) {
		t.Helper()
		if got := execute(t, e, store).Simulated; got != want {
			t.Errorf("%d runs simulated, want %d", got, want)
		}
	}
	_ = os.Truncate(stored[0], 100) // as a power cut might
	simulates(14)
	simulates(0)
	_ = os.WriteFile(strings.TrimPrefix(jobs, "workload.w.file = "), []byte("submit_s,length_mi\n0,2000"), 0o666)
	simulates(20)
	e = plan(t, settings(onePod, jobs), 5, []string{"pod.p.cores=2..6"})
	simulates(4 + 5)
}

func TestAStoreThatCannotBeWrittenStopsTheExperiment(t *testing.T) {
	_, err := plan(t, settings(shortQueue), 50, nil).Execute(t.Context(), experiment.Store(file(t, "in-the-way", "")), experiment.Options{})
	if err == nil || !strings.Contains(err.Error(), "0 of 50 runs stored") {
		t.Error(err)
	}
}

func TestAPanicOrAChangingFileFailsOneRunAlone(t *testing.T) {
	jobs := jobs(t, "0,1000")
	trouble := script(func(w *scenario.World) {
		switch scenario.SeedOf(w.Settings) {
		case 2:
			panic("oops")
		case 3:
			_ = os.WriteFile(strings.TrimPrefix(jobs, "workload.w.file = "), []byte("submit_s,length_mi\n0,5"), 0o666)
		}
	})
	results, err := plan(t, settings(onePod, "pod.p.cores = 1", jobs), 1, []string{"seed=1..4"}, trouble).
		Execute(t.Context(), experiment.Store(t.TempDir()), experiment.Options{Jobs: 1})
	if err != nil || results.Simulated != 2 || !strings.Contains(results.Err().Error(), "panic: oops") || !strings.Contains(results.Err().Error(), "changed during") {
		t.Errorf("%v, %v", err, results.Err())
	}
}

func TestNoneNeedsHalfOfTheVotes(t *testing.T) {
	var run atomic.Int32
	voter := script(func(w *scenario.World) {
		w.OnEnd.Observe(func(r *scenario.Result) { r.Labels["x"] = strings.Fields("none none none a b b c")[run.Add(1)-1] })
	})
	if c := combination(t, execute(t, plan(t, settings("duration = 1s"), 7, nil, voter), t.TempDir()), 0, nil); c.Labels["x"] != "b" || c.Agreeing != 2 {
		t.Errorf("%v in %d runs", c.Labels, c.Agreeing)
	}
}
