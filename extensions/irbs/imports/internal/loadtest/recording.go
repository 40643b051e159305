package loadtest

import (
	"math"
	"sort"
	"strings"
	"time"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/draft"
	"github.com/virga-sim/virga/framework/metrics"
)

const (
	maxLatencyMS = 1e9
	maxUsers     = 5e6
	// maxThreads bounds memory where each request has a thread of its own, as in an open model.
	maxThreads = 50_000
)

// A Reader replays one file into a recording.
type Reader func(path string, into *recording) error

// A recording is what any tool's file says about a test, in bounded memory.
type recording struct {
	timeline
	extent  window
	threads map[thread]*window // from each one's first request to its last; nil if there are too many
	// blurred is set where the latencies of successes and failures cannot be told apart.
	blurred bool
	remarks draft.Remarks

	watched  []window          // in order
	sketches []*metrics.Sketch // of the latencies in each
}

type thread struct{ host, name string }

// newRecording starts a recording that also keeps the percentiles in some windows.
func newRecording(watched []window) *recording {
	r := &recording{timeline: newTimeline(), extent: noTime(), threads: map[thread]*window{}, watched: watched}
	set := metrics.NewSet(func() time.Duration { return 0 })
	set.Open()
	for range watched {
		r.sketches = append(r.sketches, set.NewSketch())
	}
	return r
}

func (r *recording) restart() { *r = *newRecording(r.watched) }

func (r *recording) noteRequest(during window, succeeded bool) {
	r.extent.cover(during)
	ended, ms := r.at(during.to), float64(during.length())/1e6
	if !succeeded {
		ended.failed++
		ended.failedMS += ms
		return
	}
	ended.succeeded++
	ended.succeededMS += ms
	i := sort.Search(len(r.watched), func(i int) bool { return r.watched[i].to >= during.to })
	if i < len(r.watched) && r.watched[i].from < during.to {
		r.sketches[i].Add(during.length())
	}
}

func (r *recording) noteUsers(instant time.Duration, users float64) {
	r.extent.cover(window{instant, instant})
	r.at(instant).add(&tally{users: users, readings: 1})
}

func (r *recording) noteThread(who thread, busy window) {
	switch life := r.threads[who]; {
	case life != nil:
		life.cover(busy)
	case len(r.threads) == maxThreads:
		r.threads = nil
	case r.threads != nil:
		r.threads[thread{strings.Clone(who.host), strings.Clone(who.name)}] = new(busy) // not to hold the whole row
	}
}

func milliseconds(ms float64) time.Duration { return time.Duration(math.Round(ms * 1e6)) }
