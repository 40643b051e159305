package tests_test

import (
	"fmt"
	"math"
	"testing"
)

// oneServer has Poisson arrivals at 70% of what one core can do.
const oneServer = `duration = 4h; measure.from = 1m; host.h.cores = 8; pod.p.cores = 1
	service.s.pods = p; service.s.cpu = exp(10ms); load.l.rate = 70/s; load.l.chain = s`

func TestMM1(t *testing.T) {
	t.Parallel()
	const response = 10 / (1 - 0.7)
	quickly(t, settings(oneServer, "service.s.concurrency = 1")).
		near("load.l.throughput_rps", 70, 0.005).near("load.l.latency_mean_ms", response, 0.02).
		near("load.l.latency_p50_ms", response*math.Ln2, 0.02).near("load.l.latency_p99_ms", response*math.Log(100), 0.04).
		near("service.s.cpu_pct", 70, 0.01).near("service.s.cpu_cores", 0.7, 0.01).near("service.s.processing_mean", 0.7, 0.01).
		near("service.s.deferred_mean", 0.49/0.3, 0.03).near("service.s.deferral_mean_ms", response-10, 0.03).
		near("service.s.cpu_mean_ms", 10, 0.005).blames("none", "")
}

func TestMeanLatencies(t *testing.T) {
	t.Parallel()
	erlangC := 2 * 0.7 * 0.7 / 1.7
	for name, c := range map[string]struct {
		settings string
		want     float64
	}{
		"M/D/1":              {"service.s.concurrency = 1; service.s.cpu = 10ms", 10 + 7/(2*0.3)},
		"M/G/1 on fifo pods": {"pod.p.scheduler = fifo; service.s.cpu = gamma(10ms, 5ms)", 10 + 7*1.25/(2*0.3)},
		"M/G/1 shared":       {"service.s.cpu = lognormal(10ms, 15ms)", 10 / 0.3},
		"M/M/2":              {"pod.p.cores = 2; service.s.concurrency = 2; load.l.rate = 140/s", 10 + erlangC*10/(2*0.3)},
		"M/M/2 on two pods":  {"pod.p.count = 2; service.s.concurrency = 1; load.l.rate = 140/s", 10 + erlangC*10/(2*0.3)},
		"a random balancer":  {"pod.p.count = 2; service.s.balancer = random; load.l.rate = 140/s", 10 / 0.3},
		"a faster host":      {"host.h.mips = 2000", 5 / 0.65},
		"a shared link":      {"service.s.cpu = 0; service.s.response = 10kB; link.k.from = l; link.k.to = s; link.k.bandwidth = 8Mbps; link.k.latency = 3ms", 10/0.3 + 6},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			quickly(t, settings(oneServer, c.settings)).near("load.l.latency_mean_ms", c.want, 0.025)
		})
	}
}

func TestBalancersThatLookDoBetter(t *testing.T) {
	t.Parallel()
	const farm = "host.h.cores = 100; pod.p.count = 100; load.l.rate = 7000/s; duration = 3m"
	supermarket := 0.0
	for i := 1.0; i < 9; i++ {
		supermarket += 10 * math.Pow(0.7, math.Exp2(i)-2)
	}
	quickly(t, settings(oneServer, farm, "service.s.balancer = power-of-two")).near("load.l.latency_mean_ms", supermarket, 0.03)
	quickly(t, settings(oneServer, farm, "service.s.balancer = least-loaded")).near("load.l.latency_mean_ms", 10, 0.01)
}

func TestMM1K(t *testing.T) {
	t.Parallel()
	const load, places = 1.3, 4
	full := (1 - load) * math.Pow(load, places) / (1 - math.Pow(load, places+1))
	quickly(t, settings(oneServer, "service.s.concurrency = 1; service.s.queue = 3; load.l.rate = 130/s")).
		near("load.l.error_pct", 100*full, 0.01).near("load.l.throughput_rps", 130*(1-full), 0.005).says("no free slot")
}

func TestAClosedLoopMatchesMeanValueAnalysis(t *testing.T) {
	t.Parallel()
	var queue, response, throughput float64
	for users := 1.0; users <= 15; users++ {
		response = 0.01 * (1 + queue)
		throughput = users / (response + 0.15)
		queue = throughput * response
	}
	quickly(t, settings(oneServer, "load.l.rate =; load.l.users = 15; load.l.think = exp(150ms)")).
		near("load.l.throughput_rps", throughput, 0.005).near("load.l.latency_mean_ms", 1000*response, 0.015).is("load.l.users_mean", 15)
}

func TestOperationsAndLoadsShareACore(t *testing.T) {
	t.Parallel()
	const operations = `service.s.cpu =; load.l.chain =; operation.read.service = s; operation.read.cpu = exp(4ms)
		operation.write.service = s; operation.write.cpu = exp(28ms)`
	for _, loads := range []string{
		"load.l.mix = 75% read, 25 % write",
		"load.l.chain = read; load.l.rate = 52.5/s; load.m.chain = write; load.m.rate = 17.5/s",
	} {
		quickly(t, settings(oneServer, operations, loads)).near("service.s.cpu_pct", 70, 0.01).near("operation.write.throughput_rps", 17.5, 0.01).
			near("operation.read.latency_mean_ms", 4/0.3, 0.03).near("operation.write.latency_mean_ms", 28/0.3, 0.03).near("service.s.latency_mean_ms", 10/0.3, 0.03)
	}
}

func TestServicesOnOnePodAreChargedApart(t *testing.T) {
	quickly(t, settings(oneServer, "duration = 1h; service.s.cpu = 2ms; service.t.pods = p; service.t.cpu = 6ms; load.l.chain = s, t")).
		near("service.s.cpu_cores", 0.14, 0.01).near("service.t.cpu_cores", 0.42, 0.01).near("service.s.cpu_pct", 56, 0.01)
}

func TestContentionLowersThroughputPastItsPeak(t *testing.T) {
	for users, want := range map[int]float64{2: 200, 12: 100, 32: 50} {
		quickly(t, settings(oneServer, fmt.Sprint("duration = 20m; load.l.rate =; pod.p.cores = 2; service.s.cpu = 10ms; service.s.contention = 0.1; load.l.users = ", users))).
			near("load.l.throughput_rps", want, 0.001)
	}
}

func TestCallsAddUpInSequenceAndOverlapInParallel(t *testing.T) {
	const services = `duration = 1m; load.l.users = 1; load.l.chain = a; service.a.delay = 2ms; service.a.calls = b, c & d, b
		service.b.delay = 3ms; service.c.delay = 20ms; service.d.delay = 11ms; service.unused.delay = 7ms`
	quickly(t, settings(services)).is("load.l.latency_mean_ms", 28).is("load.l.latency_p99_ms", 28).is("service.a.self_mean_ms", 2).blames("none", "")
	quickly(t, settings(services, "load.l.chain = a, unused")).is("load.l.latency_mean_ms", 35).is("service.a.latency_mean_ms", 35)
}

func TestLatencySplitsIntoItsParts(t *testing.T) {
	// Two users take turns at one slot, which is held for 4 + 5 + 7 + 3 ms.
	quickly(t, settings(oneServer, `duration = 2m; load.l.rate =; load.l.users = 2; service.s.concurrency = 1
		service.s.cpu = 4ms; service.s.delay = 5ms; service.s.calls = t; service.t.delay = 7ms; service.s.request = 1kB; service.s.response = 2kB
		link.k.from = l; link.k.to = s; link.k.bandwidth = 8Mbps; link.k.latency = 1ms`)).
		is("service.s.cpu_mean_ms", 4).is("service.s.delay_mean_ms", 5).is("service.s.network_mean_ms", 5).is("service.s.deferral_mean_ms", 17).
		is("service.s.self_mean_ms", 31).is("load.l.latency_mean_ms", 38).
		near("link.k.inbound_mbps", 8.0/19, 0.001).near("link.k.outbound_mbps", 16.0/19, 0.001).near("link.k.outbound_pct", 200.0/19, 0.001)
}

func TestRejectedUsersPause(t *testing.T) {
	quickly(t, settings("duration = 50s; service.s.delay = 20ms; service.s.concurrency = 1; service.s.queue = 0; load.l.users = 5; load.l.chain = s")).
		near("load.l.throughput_rps", 50, 0.001).is("load.l.failed", 4*500).is("load.l.latency_mean_ms", 20)
}

func TestAFailureEndsTheCallsThatWouldFollow(t *testing.T) {
	quickly(t, settings(`load.l.users = 1; load.l.hold = 1ms; load.l.chain = a; service.a.calls = b & b & c, d
		service.b.delay = 1s; service.b.concurrency = 1; service.b.queue = 0; service.c.delay = 2s; service.d.delay = 4s`)).
		is("load.l.failed", 1).is("run.duration_s", 2).is("service.b.error_pct", 100)
}
