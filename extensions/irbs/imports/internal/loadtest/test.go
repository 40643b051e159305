package loadtest

import (
	"math"
	"time"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/properties/input"
)

// The columns of measurements.
const (
	timeColumn       = "time_s"
	usersColumn      = "users"
	rateColumn       = "rate_rps"
	thinkColumn      = "think_ms"
	throughputColumn = "throughput_rps"
	latencyColumn    = "latency_ms"
	p50Column        = "p50_ms"
	p95Column        = "p95_ms"
	p99Column        = "p99_ms"
	errorColumn      = "error_pct"
)

// A row has a value for each column that was measured.
type row map[string]float64

// A test is one file, read to its end.
type test struct {
	*recording
	path  string
	open  bool
	users headcount // nil if the load is open or the file does not tell
}

func readTest(path string, read Reader, open bool) (*test, error) {
	t := &test{recording: newRecording(nil), path: path, open: open}
	err := read(path, t.recording)
	if !endsInLineEnd(path) {
		t.remarks.Add("The last line has no end, so the file may have been cut off.")
	}
	if err != nil {
		return t, err
	}
	t.finish()
	if t.sum(window{math.MinInt64, math.MaxInt64}).requests() == 0 {
		return t, input.Origin{File: path}.Errorf("the file holds no requests")
	}
	t.extent = window{min(t.extent.from.Truncate(t.tick), t.ends[0]-t.tick), t.ends[len(t.ends)-1]}
	if !open {
		t.users = t.chooseHeadcount()
	}
	if !open && t.users == nil {
		t.remarks.Add("The file has no count of users, so users are the requests in flight, by Little's law. That holds if there was no think time; otherwise use --open.")
	}
	t.remarkOnSilence()
	return t, nil
}

func (t *test) remarkOnSilence() {
	var longest time.Duration
	for i := 1; i < len(t.ends); i++ {
		longest = max(longest, t.ends[i]-t.ends[i-1])
	}
	if longest > max(longestSilence, t.tick) {
		t.remarks.Add("Nothing happens for %s. If the file holds several tests, split it or use --steady.", prose.Time(longest))
	}
}

// load returns the rate of an open load, or the users of a closed one.
func (t *test) load(w window) float64 {
	if t.users != nil {
		return t.users.mean(w)
	}
	ended := t.sum(w)
	if t.open {
		return ended.requests() / w.length().Seconds()
	}
	return (ended.succeededMS + ended.failedMS) / 1e3 / w.length().Seconds()
}

func (t *test) measure(w window) row {
	ended := t.sum(w)
	measured := row{throughputColumn: ended.succeeded / w.length().Seconds()}
	if t.open {
		measured[rateColumn] = t.load(w)
	} else {
		measured[usersColumn] = t.load(w)
	}
	if ended.requests() > 0 {
		measured[errorColumn] = 100 * ended.failed / ended.requests()
	}
	if ended.succeeded > 0 && (!t.blurred || measured[errorColumn] <= blurTolerancePct) {
		measured[latencyColumn] = ended.succeededMS / ended.succeeded
	}
	return measured
}

// think returns the users' time that was not spent waiting, for each request. It is zero if that is
// so little of their time that it may be noise.
func (t *test) think(w window) (ms float64) {
	const noise = 0.02
	ended := t.sum(w)
	if t.users == nil || ended.requests() == 0 {
		return 0
	}
	present := t.users.mean(w) * w.length().Seconds() * 1e3
	idle := present - ended.succeededMS - ended.failedMS
	if idle <= noise*present {
		return 0
	}
	return idle / ended.requests()
}
