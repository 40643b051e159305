// Package mobility says where users are: by a trace in any usual format, or in a generated city.
package mobility

import (
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
)

// A Status says whether a user has a position, and how they came to it.
type Status uint8

const (
	// Absent users have no fix yet, a stale one, or one outside the area.
	Absent Status = iota
	// Present users are where their last fix says.
	Present
	// Jumped users are present, but cannot have travelled here from their previous position.
	Jumped
)

// A Position is where a user is at one time.
type Position struct {
	At     geo.Point
	Status Status
}

// A Movement is the whereabouts of some users. It never changes, so one can serve many runs.
type Movement interface {
	Users() int
	Name(user int) string
	// End is when the last fix goes stale, or sim.Never.
	End() time.Duration
	// Start begins a replay from time 0. The function fills in the position of every user, and must be
	// called with rising times.
	Start() func(now time.Duration, into []Position)
}
