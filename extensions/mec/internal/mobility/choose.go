package mobility

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/sim"
)

const (
	longestTrace  = 20 * year
	usualTopSpeed = 200 / 3.6
	gpsNoise      = 200    // metres that a fix may be off among tall buildings
	sampleSize    = 20_000 // enough fixes to tell where a trace lies
)

// trace chooses the users, and turns their entries into tracks.
func (l *logbook) trace() (*Trace, error) {
	if !l.Start.isSet && l.first < l.last && l.last-l.first > longestTrace {
		return nil, fmt.Errorf("the trace runs from %s to %s, so some time is wrong or cut short; mend it, or set mobility.start",
			describe(l.first), describe(l.last))
	}
	l.prune()
	repeats := 0
	for _, user := range l.users {
		repeats += l.tidy(user)
	}
	available := slices.DeleteFunc(slices.Clone(l.users), func(user *userLog) bool { return l.inside(user) == 0 })
	if len(available) == 0 {
		return nil, l.nobody()
	}
	slices.SortFunc(available, func(a, b *userLog) int { return strings.Compare(a.name, b.name) })
	if err := l.Frame.Settle(l.sample(available)); err != nil {
		return nil, err
	}
	t := &Trace{Available: len(available), standing: l.standing}
	inside, kept := l.inside(available...), 0
	for _, user := range l.choose(available) {
		kept += l.inside(user)
		track, jumps := l.track(user)
		t.tracks, t.Jumps = append(t.tracks, track), t.Jumps+jumps
	}
	t.Fixes = geo.NewTally(l.read,
		geo.Reason{Why: "without a time", Count: l.untimed},
		geo.Reason{Why: geo.NoCoordinates, Count: l.nowhere},
		geo.Reason{Why: "outside the run's time", Count: l.otherTimes},
		geo.Reason{Why: "at the instant of another fix", Count: repeats},
		geo.Reason{Why: geo.OutsideArea, Count: l.held - inside},
		geo.Reason{Why: "of users not chosen", Count: inside - kept})
	return t, nil
}

// tidy sorts a user's entries, keeps one for each instant, and drops those that a later one replaces
// before the run starts. Which one stays does not depend on the order of the file.
func (l *logbook) tidy(user *userLog) (repeats int) {
	slices.SortFunc(user.entries, func(a, b entry) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return cmp.Or(cmp.Compare(a.place.East, b.place.East), cmp.Compare(a.place.North, b.place.North))
	})
	all := len(user.entries)
	distinct := slices.CompactFunc(user.entries, func(a, b entry) bool { return a.time == b.time })
	for user.entries = distinct; len(user.entries) > 1 && user.entries[1].time <= l.start(); {
		user.entries = user.entries[1:]
	}
	l.otherTimes += len(distinct) - len(user.entries)
	l.held -= all - len(user.entries)
	return all - len(distinct)
}

// inside counts the entries that lie in the area.
func (l *logbook) inside(users ...*userLog) (count int) {
	area := l.Frame.Area()
	for _, user := range users {
		for _, e := range user.entries {
			if area.Contains(e.place) {
				count++
			}
		}
	}
	return count
}

// sample returns places in the area, spread evenly over the entries.
func (l *logbook) sample(users []*userLog) (places []geo.Coordinates) {
	area, every, seen := l.Frame.Area(), 1+l.inside(users...)/sampleSize, 0
	for _, user := range users {
		for _, e := range user.entries {
			if area.Contains(e.place) {
				seen++
				if seen%every == 0 {
					places = append(places, e.place)
				}
			}
		}
	}
	return places
}

// choose keeps the order by name, also for a draw.
func (l *logbook) choose(available []*userLog) []*userLog {
	if l.Users == 0 || l.Users >= len(available) {
		return available
	}
	if l.Pick == nil {
		return available[:l.Users]
	}
	var chosen []*userLog
	for _, i := range slices.Sorted(slices.Values(l.Pick.Perm(len(available))[:l.Users])) {
		chosen = append(chosen, available[i])
	}
	return chosen
}

// track uses up a user's entries.
func (l *logbook) track(user *userLog) (t track, jumps int) {
	t = track{user.name, make([]fix, len(user.entries))}
	area, topSpeed := l.Frame.Area(), cmp.Or(l.TopSpeed, usualTopSpeed)
	var before geo.Point
	for i, e := range user.entries {
		f, at := &t.fixes[i], l.Frame.Point(e.place)
		if !l.standing {
			f.time = e.time - l.start()
		}
		f.jump = i > 0 && before.Distance(at) > max(gpsNoise, topSpeed*(f.time-t.fixes[i-1].time).Seconds())
		before = at
		if area.Contains(e.place) {
			f.Position = (Position{at, Present})
			if f.jump {
				jumps++
			}
		}
	}
	user.entries = nil
	return t, jumps
}

// nobody explains why no user has a position.
func (l *logbook) nobody() error {
	switch {
	case l.read == 0:
		return errors.New("the trace holds no fix")
	case l.read == l.untimed+l.nowhere:
		return fmt.Errorf("the trace holds no usable fix: %d lack a time, and %d lack coordinates", l.untimed, l.nowhere)
	case l.standing:
		return fmt.Errorf("no user is inside edge.area; they stand in %v (south, west, north, east)", l.region)
	}
	cause := "no user has a position from " + describe(l.start())
	if l.Duration != sim.Never {
		cause += " for " + l.Duration.String()
	}
	if l.held > 0 {
		cause += " inside edge.area"
	}
	return errors.New(cause + "; the trace runs from " + describe(l.first) + " to " + describe(l.last) +
		" and lies in " + l.region.String() + " (south, west, north, east)")
}
