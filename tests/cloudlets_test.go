package tests_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/tests/seeded"
)

const onePod = "host.h.cores = 8; host.h.mips = 10000; pod.p.mips = 1000"

// jobs writes rows of submit_s,length_mi,cores, which are named j0, j1 and so on.
func jobs(t *testing.T, rows string) string {
	t.Helper()
	text := "id,submit_s,length_mi,cores,pod\n"
	for i, row := range strings.Fields(rows) {
		text += fmt.Sprintf("j%d,%s\n", i, row)
	}
	return "workload.w.file = " + file(t, "jobs.csv", text)
}

func (o *outcome) column(file, idFormat, column string) string {
	cells := make([]string, len(o.records[file]))
	for i := range cells {
		cells[i] = cmp.Or(o.records[file][fmt.Sprintf(idFormat, i)][column], "-")
	}
	return strings.Join(cells, " ")
}

func (o *outcome) finishes() string { return o.column("cloudlets.csv", "j%d", "finish_s") }

func TestFinishTimesAreExact(t *testing.T) {
	const fifo, backfill = ";pod.p.scheduler = fifo", ";pod.p.scheduler = space-shared"
	for name, c := range map[string]struct{ settings, jobs, want string }{
		"unequal lengths":       {"pod.p.cores = 1", "0,1000 0,2000 0,4000", "3 5 7"},
		"more jobs than cores":  {"pod.p.cores = 2", "0,5000 0,10000 0,10000 0,20000", "10 17.5 17.5 27.5"},
		"a late arrival":        {"pod.p.cores = 1; sample = 30s", "0,100000 35,10000", "110 55"},
		"rows out of order":     {"pod.p.cores = 1", "35,10000 0,100000", "55 110"},
		"milliseconds":          {"pod.p.cores = 1", "2,3 2.001,5", "2.005 2.008"},
		"wide jobs share":       {"pod.p.cores = 4", "0,1000,4 0,2000,2 0,3000,1", "1.75 2.75 3.75"},
		"wider than the pod":    {"pod.p.cores = 2", "0,3000,4", "6"},
		"half a core":           {"pod.p.cores = 0.5", "0,3000", "6"},
		"an odd speed":          {"pod.p.cores = 1; pod.p.mips = 3333", "0,10000", "3.00030003"},
		"cores free together":   {"pod.p.cores = 2" + fifo, "0,10000 0,10000 0,10000 0,10000", "10 10 20 20"},
		"short queued jobs":     {"pod.p.cores = 1; pod.p.mips = 10000" + fifo, "0,100 0.001,100 0.002,100", "0.01 0.02 0.03"},
		"wide, then narrow":     {"pod.p.cores = 3" + fifo, "0,4000,3 0,1000 0,2000 0,3000", "4 5 6 7"},
		"fifo blocks":           {"pod.p.cores = 4" + fifo, "0,6000,3 0,6000,2 0,2000", "6 12 8"},
		"backfill overtakes":    {"pod.p.cores = 4" + backfill, "0,6000,3 0,6000,2 0,2000", "6 12 2"},
		"finishes come first":   {"pod.p.cores = 2" + backfill, "0,1000 0,1000,2 1,1000", "1 2 3"},
		"never fits":            {"pod.p.cores = 2" + fifo, "0,1000,4 0,1000,4,p 0,1000", "- - 1"},
		"no length":             {"pod.p.cores = 1" + fifo, "0,0 0,1000 0,0", "0 1 1"},
		"pinned rows keep turn": {"pod.p.cores = 1" + fifo, "0,1000 0,1000,1,P-0 0,1000", "1 2 3"},
	} {
		if got := simulate(t, settings(onePod, c.settings, jobs(t, c.jobs))).finishes(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestSharingMakesNoWorkFromNothing(t *testing.T) {
	for _, n := range []float64{1, 3, 7, 333, 1000} {
		simulate(t, settings(onePod, fmt.Sprint("pod.p.cores = 1; workload.w.length = 1000; workload.w.count = ", n))).
			near("workload.w.makespan_s", n, 0).is("workload.w.response_mean_s", n)
	}
	simulate(t, settings("host.h.cores = 2; pod.p.cores = 2", jobs(t, "0,5000 0,10000 0,10000 0,20000"))).
		is("host.h.cpu_pct", 900.0/11).is("pod.p.cpu_pct", 900.0/11)
}

func TestSliversOfWorkEndAfterAMonth(t *testing.T) {
	for _, scheduler := range []string{"time-shared", "fifo"} {
		o := simulate(t, settings(onePod, "pod.p.cores = 1; pod.p.mips = 3; pod.p.scheduler = "+scheduler, jobs(t, strings.Repeat("2592000,1 ", 1000))))
		if late := o.Metrics["workload.w.makespan_s"] - 2592000 - 1000.0/3; math.Abs(late) > 1e-6 || o.Metrics["run.events"] > 3000 {
			t.Errorf("%s: %v s late, in %v events", scheduler, late, o.Metrics["run.events"])
		}
	}
}

func TestOverloadShows(t *testing.T) {
	simulate(t, settings(`duration = 100s; host.h.cores = 1; host.h.mips = 2000; pod.p.cores = 1; pod.p.scheduler = fifo
		workload.w.count = unlimited; workload.w.length = 3000; workload.w.interval = 1s`)).
		is("workload.w.submitted", 100).is("workload.w.finished", 66).is("workload.w.unfinished", 34).says("34 of 100 cloudlets")
}

func TestEnergyFollowsUseAndNotSampling(t *testing.T) {
	for _, c := range []struct {
		settings, jobs string
		joules         float64
	}{
		{"duration = 20s; host.h.cores = 1; host.h.power = linear(100W, 200W); pod.p.cores = 1", "0,7000", 2700},
		{"host.h.cores = 8; host.h.power = linear(0W, 8W); pod.p.cores = 8", "0,10000", 10},
		{"host.h.count = 3; host.h.cores = 2; host.h.power = linear(50W, 150W); pod.p.cores = 2", "0,4000 0,6000", 4*150 + 2*100 + 2*6*50},
		{"host.h.cores = 2; host.h.power = curve(10W, 90W, 100W); pod.p.cores = 2; pod.p.mips = 500", "0,1000 0,2000", 2*90 + 2*50},
	} {
		for _, sample := range []string{"1s", "7s", "1ms"} {
			simulate(t, settings(c.settings, jobs(t, c.jobs), "sample = "+sample)).is("total.energy_j", c.joules)
		}
	}
}

func TestPlacementPolicies(t *testing.T) {
	const cloud = "host.h.count = 3; host.h.cores = 6, 8, 3; pod.p.count = 5; pod.p.cores = 2, 3, 1, 4, 1"
	for more, want := range map[string]string{
		"datacenter.main.placement = first-fit":                                   "h-0 h-0 h-0 h-1 h-1",
		"datacenter.main.placement = best-fit":                                    "h-2 h-0 h-2 h-1 h-0",
		"datacenter.main.placement = round-robin":                                 "h-0 h-1 h-2 h-0 h-1",
		"datacenter.main.placement = worst-fit":                                   "h-1 h-0 h-1 h-1 h-0",
		"host.h.memory = 4GiB, 1GiB, 4GiB; pod.p.memory = 1GiB":                   "h-1 h-0 h-0 - h-2",
		"host.h.mips = 500, 500, 2000; pod.p.mips = 600, 1; pod.p.count=2":        "h-2 h-1",
		"host.h.cores = 1; host.h.count = 1; pod.p.cores = 0.1; pod.p.count = 11": strings.Repeat("h-0 ", 10) + "-",
	} {
		if got := simulate(t, settings(cloud, more)).column("pods.csv", "p-%d", "host"); got != want {
			t.Errorf("%s: got %s, want %s", more, got, want)
		}
	}
}

func TestAPodWithoutRoomIsReportedAndItsWorkFails(t *testing.T) {
	o := simulate(t, settings("host.h.cores = 4; pod.p.count = 2; pod.p.cores = 4", jobs(t, "0,1000,1,p-0 0,1000,1,p-1 0,1000"))).
		is("pod.p.unplaced", 1).is("workload.w.failed", 1).is("workload.w.finished", 2).says("no running pod")
	if !strings.Contains(o.Alerts[0], "pending: no host has enough free cores") {
		t.Errorf("the summary leads with %q", o.Alerts[0])
	}
}

func TestPodsSpillToTheNextDatacenter(t *testing.T) {
	o := simulate(t, settings(`datacenter.a.placement = first-fit; datacenter.b.placement = random
		host.x.cores = 2; host.x.datacenter = a; host.y.cores = 4; host.y.datacenter = b; pod.p.count = 3; pod.p.cores = 2`))
	if got := o.column("pods.csv", "p-%d", "host"); got != "x-0 y-0 y-0" {
		t.Errorf("got %s", got)
	}
}

// The twin steps through whole seconds, and scans its whole queue at each.
func TestQueuesAgreeWithTickingEverySecond(t *testing.T) {
	type job struct{ submit, length, cores, finish int }
	seeded.Check(t, func(r *rapid.T) {
		scheduler := rapid.SampledFrom([]string{"fifo", "space-shared"}).Draw(r, "scheduler")
		all, rows := make([]*job, rapid.IntRange(1, 60).Draw(r, "jobs")), ""
		for i := range all {
			all[i] = &job{rapid.IntRange(0, 60).Draw(r, "submit"), rapid.IntRange(1, 9).Draw(r, "length"), rapid.IntRange(1, 6).Draw(r, "cores"), 0}
			rows += fmt.Sprintf("%d,%d000,%d ", all[i].submit, all[i].length, all[i].cores)
		}
		byArrival := slices.SortedStableFunc(slices.Values(all), func(a, b *job) int { return a.submit - b.submit })
		for now := range 61 + 9*len(all) {
			free := 6
			for _, j := range all {
				if j.finish > now {
					free -= j.cores
				}
			}
			for _, j := range byArrival {
				if waits := j.submit <= now && j.finish == 0; waits && j.cores <= free {
					j.finish, free = now+j.length, free-j.cores
				} else if waits && scheduler == "fifo" {
					break
				}
			}
		}
		var want []string
		for _, j := range all {
			want = append(want, strconv.Itoa(j.finish))
		}
		if got := simulate(r, settings(onePod, "pod.p.cores = 6; pod.p.scheduler = "+scheduler, jobs(t, rows))).finishes(); got != strings.Join(want, " ") {
			r.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestAJobLogRunsAtItsRecordedTimes(t *testing.T) {
	const rest = " -1 -1 -1 1 1 -1 -1 -1 -1 -1\r\n"
	log := "; Version: 2.2\r\n\r\n" + "j0 0 -1 100 4 -1 -1 -1" + rest + "j1 10 5 50 -1 -1 -1 2" + rest + "j2 20 -1 -1 1 -1 -1 -1" + rest + "j3 30 -1 0 1 -1 -1 -1" + rest
	o := simulate(t, settings("host.h.cores = 4; host.h.mips = 500; pod.p.cores = 4; pod.p.scheduler = fifo; workload.w.file = "+file(t, "log.SWF", log)))
	o.says("not known")
	if o.finishes() != "200 300 - 200" {
		t.Errorf("got %s", o.finishes())
	}
}

// The log is that of the NASA Ames iPSC/860, by Bill Nitzberg, from the Parallel Workloads Archive.
func TestTheNASALog(t *testing.T) {
	path := os.Getenv("VIRGA_NASA_LOG")
	if path == "" {
		t.Skip("set VIRGA_NASA_LOG to the path of NASA-iPSC-1993-3.1-cln.swf")
	}
	machine := "host.h.cores = 128; pod.p.cores = 128; pod.p.scheduler = fifo; workload.w.file = " + path
	simulate(t, settings(machine)).is("workload.w.finished", 18239).is("workload.w.makespan_s", 7949022).near("workload.w.response_mean_s", 772.892, 1e-6)
	simulate(t, settings(machine, "host.h.mips = 500")).is("workload.w.makespan_s", 9301425).is("workload.w.response_mean_s", 882090.0503)
}
