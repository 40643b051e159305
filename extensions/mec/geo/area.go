package geo

import (
	"errors"
	"fmt"
	"strings"

	"github.com/virga-sim/virga/properties"
)

// An Area is a rectangle of coordinates. The zero value is no rectangle: as a filter, it lets all pass.
type Area struct {
	southWest, northEast Coordinates
	isSet                bool
}

// Syntax implements [properties.Parser].
func (*Area) Syntax(properties.Rules) string { return "south, west, north, east" }

// Parse implements [properties.Parser].
func (a *Area) Parse(v *properties.Value) (err error) {
	items := properties.SplitList(strings.ReplaceAll(v.Text, "−", "-"))
	if len(items) != 4 {
		return errors.New("must be four numbers: south, west, north, east, as in 37.70, -122.52, 37.83, -122.35")
	}
	var edges [4]float64
	for i, item := range items {
		if edges[i], err = properties.Number.Parse(item); err != nil {
			return err
		}
	}
	area := Area{Coordinates{edges[1], edges[0]}, Coordinates{edges[3], edges[2]}, true}
	switch {
	case edges[0] >= edges[2]:
		return fmt.Errorf("south (%s) must be less than north (%s); the order is south, west, north, east", items[0], items[2])
	case edges[1] >= edges[3]:
		return fmt.Errorf("west (%s) must be less than east (%s); the order is south, west, north, east", items[1], items[3])
	case !area.fits(Degrees) && area.isRoom():
		return errors.New("is a few metres wide, or else has longitude first; the order is south, west, north, east")
	case !area.fits(Metres):
		return errors.New("is larger than the Earth")
	}
	*a = area
	return nil
}

// Contains reports whether a place lies in the area or on its edge.
func (a Area) Contains(c Coordinates) bool {
	return !a.isSet || a.southWest.East <= c.East && c.East <= a.northEast.East &&
		a.southWest.North <= c.North && c.North <= a.northEast.North
}

// With returns the area, grown to hold a place. The zero value becomes just that place.
func (a Area) With(c Coordinates) Area {
	if !a.isSet {
		return Area{c, c, true}
	}
	if a.Contains(c) {
		return a
	}
	return Area{
		Coordinates{min(a.southWest.East, c.East), min(a.southWest.North, c.North)},
		Coordinates{max(a.northEast.East, c.East), max(a.northEast.North, c.North)}, true,
	}
}

// String writes the area as a scenario would.
func (a Area) String() string {
	return fmt.Sprintf("%.8g, %.8g, %.8g, %.8g", a.southWest.North, a.southWest.East, a.northEast.North, a.northEast.East)
}

func (a Area) fits(units Units) bool { return units.Allow(a.southWest) && units.Allow(a.northEast) }

func (a Area) isRoom() bool {
	return max(a.northEast.East-a.southWest.East, a.northEast.North-a.southWest.North) < roomMetres
}
