package mobility

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties/input"
)

// Limits on what is held of a trace. Fixes outside the run's time are not held.
const (
	maxFixes = 50_000_000
	maxUsers = 5_000_000
)

// A logbook gathers fixes from readers, in any order, and holds only those that the run may need.
type logbook struct {
	Options
	users  []*userLog
	byName map[string]*userLog
	latest *userLog // files often give one user many rows on end

	timed, standing bool // which kinds of file were met
	first, last     time.Duration
	region          geo.Area

	held, pruneAt                      int
	read, untimed, nowhere, otherTimes int
}

type userLog struct {
	name    string
	entries []entry
}

// An entry is a fix as the file has it.
type entry struct {
	time  time.Duration
	place geo.Coordinates
}

func newLogbook(o Options) *logbook {
	return &logbook{Options: o, byName: map[string]*userLog{}, first: sim.Never, last: -sim.Never, pruneAt: 1 << 16}
}

// expect declares whether a file has times.
func (l *logbook) expect(times bool) error {
	l.timed, l.standing = l.timed || times, l.standing || !times
	if l.timed && l.standing {
		return errors.New("some files in this folder have times and some have none; keep one kind")
	}
	return nil
}

// begin declares a file with times.
func (l *logbook) begin(units geo.Units) error { return cmp.Or(l.expect(true), l.Frame.Use(units)) }

// addIn is add for a place that may stand for an unknown one.
func (l *logbook) addIn(units geo.Units, name string, e entry) error {
	if units.MeanNowhere(e.place) {
		l.skipNowhere()
		return nil
	}
	return l.add(name, e)
}

// skipUntimed and skipNowhere count fixes that lack a part.
func (l *logbook) skipUntimed() { l.read, l.untimed = l.read+1, l.untimed+1 }
func (l *logbook) skipNowhere() { l.read, l.nowhere = l.read+1, l.nowhere+1 }

func (l *logbook) add(name string, e entry) error {
	l.read++
	l.first, l.last, l.region = min(l.first, e.time), max(l.last, e.time), l.region.With(e.place)
	if !l.needs(e) {
		l.otherTimes++
		return nil
	}
	if l.latest == nil || l.latest.name != name {
		l.latest = l.byName[name]
		if l.latest == nil {
			l.latest = &userLog{name: strings.Clone(name)}
			l.byName[l.latest.name], l.users = l.latest, append(l.users, l.latest)
		}
	}
	l.latest.entries = append(l.latest.entries, e)
	l.held++
	if l.held > l.pruneAt {
		l.prune()
	}
	switch {
	case l.held > maxFixes:
		return input.TooMuch{Limit: maxFixes, Of: "fixes in the run's time; set mobility.start and a shorter duration"}
	case len(l.users) > maxUsers:
		return input.TooMuch{Limit: maxUsers, Of: "users"}
	}
	return nil
}

func (l *logbook) start() time.Duration { return l.Start.given(l.first) }

func (l *logbook) needs(e entry) bool {
	since := e.time - l.start()
	return l.standing || -staleAfter <= since && since <= l.Duration
}

// prune drops what is no longer needed, since an earlier first fix has moved the start.
func (l *logbook) prune() {
	before := l.held
	l.held = 0
	for _, user := range l.users {
		user.entries = slices.DeleteFunc(user.entries, func(e entry) bool { return !l.needs(e) })
		if len(user.entries) < cap(user.entries)/4 {
			user.entries = slices.Clone(user.entries)
		}
		l.held += len(user.entries)
	}
	l.otherTimes += before - l.held
	l.pruneAt = max(l.pruneAt, 2*l.held, 2*len(l.users))
}
