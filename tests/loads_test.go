package tests_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/virga-sim/virga/framework/scenario"
)

const secondLong = "service.s.delay = 1s; load.l.chain = s"

func (o *outcome) series(name string) []float64 {
	return o.Series.Values[slices.Index(o.Series.Names, name)]
}

func TestUsersFollowTheirProfile(t *testing.T) {
	trace := file(t, "users.csv", "Time (s);Users\n3;1\n1;4\n4;2\n")
	for profile, want := range map[string][]float64{
		"load.l.users = 3; load.l.ramp-up = 3s; load.l.hold = 1s; load.l.ramp-down = 3s": {1, 2, 3, 3, 3, 2, 1},
		"load.l.users = 2; load.l.ramp-down = 2s; duration = 4s":                         {2, 2, 2, 1},
		"load.l.stages = 2 for 2s, 0 for 1s, 2 users over 2s, 5 FOR 1s":                  {2, 2, 0, 1, 2, 5},
		"load.l.trace = " + trace: {0, 4, 4, 1, 2},
	} {
		o, sent := quickly(t, settings(secondLong, profile)), 0.0
		if got := o.series("load.l.users_mean"); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", profile, got, want)
		}
		for _, users := range want {
			sent += users
		}
		o.is("load.l.sent", sent)
	}
}

func TestArrivalsFollowTheirProfile(t *testing.T) {
	o := quickly(t, settings(secondLong, "sample = 10s; load.l.stages = 8000/s over 20s, 0 for 10s, 3000/s for 10s, 0 over 10s"))
	for i, want := range []float64{2000, 6000, 0, 3000, 1500} {
		if got := o.series("load.l.sent_rps")[i]; got < 0.97*want || got > 1.03*want {
			t.Errorf("step %d has %v/s, want %v", i, got, want)
		}
	}
	quickly(t, settings(secondLong, "load.l.trace = "+file(t, "rates.csv", "time_s,rate_rps\n0,1000\n60,500\n"))).
		near("load.l.sent", 90000, 0.015).is("load.l.in_flight", 0)
}

func TestTheWindowIsThePlateauUnlessItIsSet(t *testing.T) {
	const ramped = "load.l.users = 4; load.l.ramp-up = 10s; load.l.hold = 20s; load.l.ramp-down = 4s"
	for more, want := range map[string][2]time.Duration{
		"":                   {10, 30},
		"duration = 25s":     {10, 25},
		"duration = 5s":      {0, 5},
		"measure.from = 15s": {15, 30},
		"measure.to = 5s":    {0, 5},
		"load.m.chain = s; load.m.stages = 1 for 12s, 9 for 11s":                                           {12, 23},
		"load.m.chain = s; load.m.stages = 1 for 12s, 9 for 1s":                                            {0, 34},
		"load.m.chain = s; load.m.trace = " + file(t, "t.csv", "time_s,users\n1700000000,1\n1700000020,2"): {0, 40},
	} {
		if got := quickly(t, settings(secondLong, ramped, more)).Window; got.From != want[0]*time.Second || got.To != want[1]*time.Second {
			t.Errorf("%s: got %v, want %d", more, got, want)
		}
	}
	quickly(t, settings(secondLong, ramped)).is("load.l.throughput_rps", 4)
}

func TestSamplingChangesNothingAndSeedsRepeat(t *testing.T) {
	layers := settings(oneServer, "duration = 5m; load.l.rate = 120/s; load.l.ramp-up = 4m; measure.from =")
	first := quickly(t, layers).blames("cpu", "service.s")
	for _, sample := range []string{"1s", "7s", "1ms"} {
		if again := quickly(t, with(layers, "sample = "+sample)); !reflect.DeepEqual(again.Metrics, first.Metrics) || !slices.Equal(again.Findings, first.Findings) {
			t.Errorf("sample = %s changed the result", sample)
		}
	}
	sent := first.Metrics["load.l.sent"]
	quickly(t, with(layers, "service.s.cpu = 1ms; service.s.balancer = random; pod.p.count = 3")).is("load.l.sent", sent)
	if quickly(t, with(layers, "seed = 2")).Metrics["load.l.sent"] == sent {
		t.Error("another seed gave the same arrivals")
	}
}

func TestEventsAllocateNothing(t *testing.T) {
	const both = `host.h.cores = 8; pod.p.count = 4; pod.p.cores = 2; pod.p.scheduler = space-shared; sample = 1d
		service.s.pods = p; service.s.cpu = gamma(5ms, 2ms); service.s.concurrency = 2; service.s.calls = t & t; service.t.delay = 3ms
		service.s.response = 1kB; link.k.from = l; link.k.to = s; link.k.bandwidth = 1Gbps; link.k.latency = 1ms
		load.l.users = 20; load.l.think = exp(20ms); load.l.chain = s; load.m.rate = 50/s; load.m.chain = s
		workload.w.count = unlimited; workload.w.length = exp(5); workload.w.interval = 10ms; workload.w.broker = min-min`
	allocations := func(duration string) float64 {
		return testing.AllocsPerRun(1, func() { quickly(t, settings(both, "duration = "+duration)) })
	}
	if short, long := allocations("20s"), allocations("200s"); long > short+200 {
		t.Errorf("a run made %v allocations, and one ten times as long %v", short, long)
	}
}

func TestARunIDFollowsContentsAndNotPlaces(t *testing.T) {
	id := func(more ...string) string {
		world, err := build(settings(append(more, onePod, "pod.p.cores = 1")...))
		if err != nil {
			t.Fatal(err)
		}
		id, err := new(scenario.Identifier).ID(world.Settings)
		if err != nil {
			t.Fatal(err)
		}
		return id.String()
	}
	if first := id(jobs(t, "0,1")); first != id(jobs(t, "0,1")) || first == id(jobs(t, "0,2")) || first == id(jobs(t, "0,1"), "seed = 2") {
		t.Error("the id must be the same exactly when the run is")
	}
}
