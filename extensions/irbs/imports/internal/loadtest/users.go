package loadtest

import (
	"maps"
	"slices"
	"sort"
	"time"
)

// longestSilence is how long a reading of users holds. Beyond it the tool was likely not running.
const longestSilence = 10 * time.Minute

// A headcount is the number of users over time: levels in order, each of which holds until the next.
type headcount []level

type level struct {
	since time.Duration
	users float64
}

func (h headcount) mean(w window) (users float64) {
	first := max(0, sort.Search(len(h), func(i int) bool { return h[i].since > w.from })-1)
	for i := first; i < len(h) && h[i].since < w.to; i++ {
		held := window{max(w.from, h[i].since), w.to}
		if i+1 < len(h) {
			held.to = min(w.to, h[i+1].since)
		}
		users += h[i].users * held.length().Seconds()
	}
	return users / w.length().Seconds()
}

// chooseHeadcount takes the best count that the file offers. It is nil if there is none.
func (r *recording) chooseHeadcount() headcount {
	gauged, named := r.byGauge(), r.byThreads()
	switch {
	case gauged == nil && named == nil:
		return nil
	case gauged == nil:
		r.remarks.Add("The file has no count of users, so each thread name counts as one from its first request to its last.")
		return named
	case named.mean(r.extent) > 1.5*gauged.mean(r.extent):
		r.remarks.Add("There are more threads at a time than allThreads says, as when several engines ran the test, so each thread name counts as a user.")
		return named
	}
	return gauged
}

// byGauge follows the tool's own count. The first reading also stands for the time before it.
func (r *recording) byGauge() (h headcount) {
	var last time.Duration
	for _, end := range r.ends {
		tick := r.tallies[end]
		if tick.readings == 0 {
			continue
		}
		next := level{end - r.tick, tick.users / tick.readings}
		if h == nil {
			next.since = r.extent.from
		} else if next.since-last > longestSilence {
			h = append(h, level{last, 0})
		}
		last = end
		if h == nil || next.users != h[len(h)-1].users {
			h = append(h, next)
		}
	}
	return h
}

func (r *recording) byThreads() (h headcount) {
	changes := map[time.Duration]float64{}
	for _, life := range r.threads {
		changes[life.from]++
		changes[life.to]--
	}
	users := 0.0
	for _, instant := range slices.Sorted(maps.Keys(changes)) {
		users += changes[instant]
		h = append(h, level{instant, users})
	}
	return h
}
