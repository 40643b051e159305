package tests_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/virga-sim/virga"
	"github.com/virga-sim/virga/extensions/irbs/predict"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

func model(t *testing.T, layers properties.Layers) *predict.Model {
	t.Helper()
	registry, err := virga.Registry()
	if err != nil {
		t.Fatal(err)
	}
	m, err := predict.New(registry, layers)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func solved(t *testing.T, texts ...string) *outcome {
	t.Helper()
	return &outcome{t: t, Result: &scenario.Result{Outcome: scenario.Outcome{Metrics: model(t, settings(texts...)).Solve()}}}
}

const oneService = "duration = 1m; host.h.cores = 64; pod.p.cores = 1; service.s.pods = p; service.s.cpu = exp(10ms); load.l.chain = s"

func TestTheSolverAgreesWithClosedForms(t *testing.T) {
	solved(t, oneService, "load.l.rate = 80/s").near("load.l.latency_mean_ms", 50, 1e-4).near("service.s.cpu_pct", 80, 1e-4)
	// Erlang's C for two cores at 80% is 32/45.
	solved(t, oneService, "load.l.rate = 160/s; pod.p.cores = 2").near("load.l.latency_mean_ms", 10+32.0/45*25, 1e-4)
	solved(t, oneService, "load.l.rate = 160/s; pod.p.count = 2; service.s.balancer = random").near("load.l.latency_mean_ms", 50, 1e-4)
	solved(t, oneService, "load.l.users = 21; service.s.contention = 0.05").near("load.l.throughput_rps", 50, 1e-6)
	solved(t, oneService, "load.l.users = 3; pod.p.cores = 5; service.s.crowding = 0.4").near("load.l.latency_mean_ms", 12, 1e-6)
	quickly(t, settings(oneService, "load.l.users = 3; pod.p.cores = 5; service.s.crowding = 0.4; service.s.cpu = 10ms")).near("load.l.latency_mean_ms", 12, 1e-6)
	// Mean-value analysis, which is exact for one core.
	queue, latency := 0.0, 0.0
	for users := 1.0; users <= 12; users++ {
		latency = 10 * (1 + queue)
		queue = users * latency / (latency + 90)
	}
	solved(t, oneService, "load.l.users = 12; load.l.think = 90ms").is("load.l.latency_mean_ms", latency)
}

// randomServices is a chain of services with pods, links and slots, from lightly loaded to overloaded.
func randomServices(r *rand.Rand) string {
	text, chain, slowest, unloaded := "duration = 1m; host.h.cores = 1000", []string{}, 0.0, 0.0
	for i := range 1 + r.IntN(3) {
		name, caller := fmt.Sprint("s", i), "l"
		if i > 0 {
			caller = chain[i-1]
		}
		count, cores, cpu, delay := 1+r.IntN(2)*r.IntN(8), []float64{0.5, 1, 2, 4}[r.IntN(4)], 1+9*r.Float64(), 30*r.Float64()
		text += strings.ReplaceAll(fmt.Sprintf("; pod.@.count = %d; pod.@.cores = %g; service.@.pods = @; service.@.cpu = exp(%fms); service.@.delay = exp(%fms); service.@.balancer = %s",
			count, cores, cpu, delay, []string{"round-robin", "random", "least-loaded"}[r.IntN(3)]), "@", name)
		chain, slowest, unloaded = append(chain, name), max(slowest, cpu/cores/float64(count)), unloaded+cpu+delay
		switch r.IntN(4) {
		case 0:
			text += fmt.Sprintf("; service.%s.contention = %f; service.%[1]s.crowding = %[3]f", name, 0.002*r.Float64(), 0.1*r.Float64())
		case 1:
			text += fmt.Sprintf("; service.%s.concurrency = %d", name, 4+r.IntN(40))
		case 2:
			milliseconds := 3 * r.Float64()
			text += fmt.Sprintf("; link.%s.from = %s; link.%[1]s.to = %[1]s; link.%[1]s.bandwidth = 8Mbps; service.%[1]s.response = %[3]fkB", name, caller, milliseconds)
			slowest = max(slowest, milliseconds)
		}
	}
	text += "; load.l.chain = " + strings.Join(chain, ", ")
	if !strings.Contains(text, "concurrency") && r.IntN(3) == 0 {
		return text + fmt.Sprintf("; load.l.rate = %f/s", (0.1+0.7*r.Float64())*1000/slowest)
	}
	think := 200 * r.Float64()
	return text + fmt.Sprintf("; load.l.think = exp(%fms); load.l.users = %.0f", think, math.Ceil((0.2+2*r.Float64())*(think+unloaded)/slowest))
}

func TestTheSolverAgreesWithTheSimulatorOnRandomScenarios(t *testing.T) {
	t.Parallel()
	r, misses := rand.New(rand.NewPCG(1, 1)), map[string][]float64{}
	for range 60 {
		text := randomServices(r)
		m := model(t, settings(text))
		run, err := m.Simulate(t.Context(), predict.Goal{Within: 0.0075, Events: 2_000_000})
		if err != nil {
			t.Fatal(err)
		}
		for name, value := range m.Solve() {
			simulated, known := run.Metrics[name]
			if !known {
				t.Fatalf("the simulator has no %s in %s", name, text)
			}
			if strings.HasPrefix(name, "load.") && simulated > 0 || strings.HasSuffix(name, ".cpu_cores") || strings.HasSuffix(name, ".outbound_mbps") {
				misses[name] = append(misses[name], math.Abs(value/simulated-1))
			}
		}
	}
	for name, all := range misses {
		slices.Sort(all)
		median, worst := all[len(all)/2], all[len(all)-1]
		if t.Logf("%s: median %.2f%%, worst %.1f%%", name, 100*median, 100*worst); median > 0.01 || worst > 0.1 {
			t.Errorf("%s is too far off", name)
		}
	}
}

func TestAConfirmingRunsIntervalHoldsTheTruth(t *testing.T) {
	t.Parallel()
	missed := 0
	for seed := range 40 {
		m := model(t, settings(oneService, "load.l.users = 12; load.l.think = exp(90ms); load.l.ramp-up = 50s", fmt.Sprint("seed=", seed)))
		run, err := m.Simulate(t.Context(), predict.Goal{Within: 0.01, Events: 1e9})
		if err != nil {
			t.Fatal(err)
		}
		const latency = "load.l.latency_mean_ms"
		if run.CI95[latency] > 0.01*run.Metrics[latency] {
			t.Errorf("it stopped at %v ± %v", run.Metrics[latency], run.CI95[latency])
		}
		if math.Abs(run.Metrics[latency]-m.Solve()[latency]) > run.CI95[latency] {
			missed++
		}
	}
	if missed > 5 {
		t.Errorf("%d of 40 intervals miss", missed)
	}
}
