package geo

import "math"

// Units are a kind of coordinates.
type Units string

// The kinds of coordinates that files may have.
const (
	Degrees Units = "latitude and longitude"
	Metres  Units = "x and y in metres"
)

// Coordinates are a place as a file gives it: longitude and latitude, or x and y.
type Coordinates struct{ East, North float64 }

// Limit returns the largest coordinates, of either sign.
func (u Units) Limit() Coordinates {
	if u == Degrees {
		return Coordinates{180, 90}
	}
	return Coordinates{1e8, 1e8}
}

// Allow reports whether coordinates are within the limit.
func (u Units) Allow(c Coordinates) bool {
	limit := u.Limit()
	return math.Abs(c.East) <= limit.East && math.Abs(c.North) <= limit.North
}

// MeanNowhere reports whether coordinates are what receivers and databases write for an unknown place.
func (u Units) MeanNowhere(c Coordinates) bool { return u == Degrees && c == Coordinates{} }
