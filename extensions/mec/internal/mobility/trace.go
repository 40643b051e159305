package mobility

import (
	"slices"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/sim"
)

// staleAfter is how long a fix stands for a user's position.
const staleAfter = 5 * time.Minute

// A Trace is a [Movement] that was recorded.
type Trace struct {
	Fixes     geo.Tally
	Jumps     int // impossible jumps to a fix that was kept
	Available int // users who have a position during the run, chosen or not

	tracks   []track
	standing bool // the file has no times, so each user's one fix holds for ever
}

type track struct {
	name  string
	fixes []fix // by time
}

// A fix is a position from some time on. One outside the area is Absent.
type fix struct {
	time time.Duration
	Position
	jump bool // from the fix before
}

// Users implements [Movement].
func (t *Trace) Users() int { return len(t.tracks) }

// Name implements [Movement].
func (t *Trace) Name(user int) string { return t.tracks[user].name }

// End implements [Movement].
func (t *Trace) End() (end time.Duration) {
	if t.standing {
		return sim.Never
	}
	for _, track := range t.tracks {
		for _, fix := range slices.Backward(track.fixes) {
			if fix.Status == Present {
				end = max(end, fix.time+staleAfter)
				break
			}
		}
	}
	return end
}

// Start implements [Movement].
func (t *Trace) Start() func(now time.Duration, into []Position) {
	cursors := make([]cursor, len(t.tracks))
	return func(now time.Duration, into []Position) {
		for user := range cursors {
			into[user] = cursors[user].advance(t.tracks[user].fixes, now, t.standing)
		}
	}
}

// A cursor is how far one replay has come along one track.
type cursor struct {
	passed     int
	wasPresent bool
}

func (c *cursor) advance(fixes []fix, now time.Duration, standing bool) (position Position) {
	jumped := false
	for ; c.passed < len(fixes) && fixes[c.passed].time <= now; c.passed++ {
		jumped = jumped || fixes[c.passed].jump
	}
	if c.passed > 0 && (standing || now-staleAfter <= fixes[c.passed-1].time) {
		position = fixes[c.passed-1].Position
	}
	present := position.Status == Present
	if present && c.wasPresent && jumped {
		position.Status = Jumped
	}
	c.wasPresent = present
	return position
}

// Bounds returns where the kept fixes lie, but for strays.
func (t *Trace) Bounds() geo.Box {
	var sample []geo.Point
	every, seen := 1+(t.Fixes.Read-t.Fixes.LeftOut())/sampleSize, 0
	for _, track := range t.tracks {
		for _, fix := range track.fixes {
			if fix.Status == Present {
				seen++
				if seen%every == 0 {
					sample = append(sample, fix.At)
				}
			}
		}
	}
	return geo.Bulk(sample)
}
