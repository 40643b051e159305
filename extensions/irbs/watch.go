package irbs

import (
	"math"
	"time"

	"github.com/virga-sim/virga/framework/scenario"
)

// Saturation is judged on means over so many seconds, taken once a second.
const windowSeconds = 10

// A stretch over the threshold is more than a noisy moment if it is this long, and either fills a
// tenth of the run or stands this many standard errors above the run's mean.
const (
	shortestEpisode = 2 * windowSeconds * time.Second
	significance    = 6
)

// A usage is a resource's running totals at one instant.
type usage struct {
	at             time.Duration
	used, capacity float64
	jobs           float64 // served
	turnedAway     float64 // grows while the resource keeps anyone waiting
}

// An episode is the time between two readings.
type episode struct{ first, last usage }

func (e episode) length() time.Duration { return e.last.at - e.first.at }

func (e episode) utilization() float64 {
	if e.last.capacity == e.first.capacity {
		return 0
	}
	return (e.last.used - e.first.used) / (e.last.capacity - e.first.capacity)
}

// A watcher finds when one resource is over its threshold.
type watcher struct {
	read      func() usage
	threshold float64
	// The measuring window's means.
	utilization, turnedAway func() float64

	recent   [windowSeconds + 1]usage // a ring
	readings int
	peak     float64
	current  episode // if it has any length
	episodes []episode
}

func (w *watcher) exceeds(utilization float64) bool { return utilization >= w.threshold-1e-9 }

func (w *watcher) isOver(e episode) bool {
	return w.exceeds(e.utilization()) && e.last.turnedAway > e.first.turnedAway
}

func (w *watcher) ago(readings int) usage { return w.recent[(w.readings-1-readings)%len(w.recent)] }

func (w *watcher) look() {
	w.recent[w.readings%len(w.recent)] = w.read()
	if w.readings++; w.readings <= windowSeconds {
		return
	}
	window := episode{w.ago(windowSeconds), w.ago(0)}
	w.peak = max(w.peak, window.utilization())
	if !w.isOver(window) {
		w.endEpisode()
		return
	}
	if w.current.length() == 0 {
		back := windowSeconds // to the first second that was itself over the threshold
		for back > 1 && !w.exceeds(episode{w.ago(back), w.ago(back - 1)}.utilization()) {
			back--
		}
		w.current.first = w.ago(back)
	}
	w.current.last = window.last
}

func (w *watcher) endEpisode() {
	if w.current.length() >= shortestEpisode {
		w.episodes = append(w.episodes, w.current)
	}
	w.current = episode{}
}

// A saturation is when, and how heavily, a resource was over its threshold.
type saturation struct {
	from, to    time.Duration
	utilization float64
	inWindow    bool // on average over the measuring window
}

// verdict reports whether the resource was saturated beyond what chance explains.
func (w *watcher) verdict(window scenario.Window) (found saturation, saturated bool) {
	if w.current.length() > 0 {
		w.current.last = w.read()
	}
	w.endEpisode()
	run := episode{last: w.read()}
	for _, e := range w.episodes {
		standardError := math.Sqrt(2 / (e.last.jobs - e.first.jobs)) // of the work that Poisson arrivals bring
		if e.length() < run.length()/10 && !(e.utilization()-run.utilization() > significance*standardError) {
			continue
		}
		if !saturated {
			found.from, saturated = e.first.at, true
		}
		found.to, found.utilization = e.last.at, max(found.utilization, e.utilization())
	}
	if window.To-window.From < windowSeconds*time.Second || !w.exceeds(w.utilization()) || !(w.turnedAway() > 0) {
		return found, saturated
	}
	if !saturated || found.from > window.From {
		found.from = w.firstEpisodeBefore(window)
	}
	return saturation{found.from, max(found.to, window.To), w.utilization(), true}, true
}

// firstEpisodeBefore returns when a saturation that fills the measuring window began.
func (w *watcher) firstEpisodeBefore(window scenario.Window) time.Duration {
	for _, e := range w.episodes {
		if e.last.at > window.From {
			return e.first.at
		}
	}
	return window.From
}

// watchAll reads the resources each second, but jumps over long times in which nothing happens.
func watchAll(w *scenario.World, resources []*resource) {
	quiet, events := 0, w.Engine.Events()
	w.Watch(0, func(time.Duration) time.Duration {
		for _, r := range resources {
			r.look()
		}
		if quiet++; events != w.Engine.Events() {
			quiet, events = 0, w.Engine.Events()
		}
		next := w.Engine.Later(time.Second)
		if quiet > windowSeconds {
			// Land early enough to have a whole window of readings before the next event.
			return max(next, min(w.Engine.Next(), w.Duration()).Truncate(time.Second)-(windowSeconds+1)*time.Second)
		}
		return next
	})
}
