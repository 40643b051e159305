package metrics_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/tests/seeded"
)

func TestSeriesMergeWithoutLosingAnything(t *testing.T) {
	var now time.Duration
	set := metrics.NewSet(func() time.Duration { return now })
	metrics.Family[struct{}]{Prefix: "ramp.NAME", Metrics: []metrics.Metric[struct{}]{
		metrics.Rate("level", "", func(struct{}) float64 { return now.Seconds() * now.Seconds() / 2 }).WithSeries(),
	}}.Measure(set, "a", struct{}{})
	const end = 100_001 * time.Second
	for step := time.Second; now < end; now = min(end, now+step) {
		step = set.Sample(step)
	}
	series, start := set.Series(), time.Duration(0)
	if n := len(series.Ends); n < 1024 || n > 2049 || series.Ends[n-1] != end || series.Names[0] != "ramp.a.level" {
		t.Fatalf("%d steps of %v, to %v", n, series.Names, series.Ends[n-1])
	}
	for i, stop := range series.Ends {
		if got, want := series.Values[0][i], (start+stop).Seconds()/2; got != want || stop != end && stop-start != series.Ends[0] {
			t.Fatalf("from %v to %v: %v, want %v", start, stop, got, want)
		}
		start = stop
	}
}

func TestPercentilesAgreeWithSorting(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		set := metrics.NewSet(func() time.Duration { return 0 })
		sketch := set.NewSketch()
		sketch.Add(time.Hour) // before the window
		if !math.IsNaN(sketch.Milliseconds(0.5)) {
			t.Fatal("an empty sketch has a median")
		}
		set.Open()
		seen := rapid.SliceOfN(rapid.Int64Range(0, 1e9), 1, 300).Draw(t, "microseconds")
		for _, d := range seen {
			sketch.Add(time.Duration(d) * time.Microsecond)
		}
		slices.Sort(seen)
		for _, percent := range []int{50, 95, 99} {
			want := float64(seen[(len(seen)*percent+99)/100-1]) / 1000
			if got := sketch.Milliseconds(float64(percent) / 100); math.Abs(got-want) > 0.00101*want {
				t.Fatalf("p%d is %v, want %v", percent, got, want)
			}
		}
	})
}
