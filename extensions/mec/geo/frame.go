package geo

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

const earthRadius = 6_371_008.8 // the mean, in metres

// A Frame turns the coordinates of a scenario's files into points. The first file settles the units
// and the centre.
type Frame struct {
	area                 Area
	units                Units
	centre               *Coordinates
	sinCentre, cosCentre float64 // of its latitude
}

// NewFrame returns a frame in which only the places in an area count.
func NewFrame(area Area) *Frame { return &Frame{area: area} }

// Area returns where places count.
func (f *Frame) Area() Area { return f.area }

// Use declares the units of a file, and refuses those that do not go with what came before.
func (f *Frame) Use(units Units) error {
	switch {
	case f.units != "" && f.units != units:
		return fmt.Errorf("this file has %s, but the scenario's other places have %s; all must have the same", units, f.units)
	case !f.area.fits(units):
		return fmt.Errorf("this file has %s, but edge.area is not in degrees; its order is south, west, north, east", units)
	}
	f.units = units
	return nil
}

// Settle shows the frame the places of a file, or a sample of them, before they become points.
func (f *Frame) Settle(places []Coordinates) error {
	if f.units == Metres && lookLikeDegrees(places) {
		return errors.New("x and y are read as metres, but these look like degrees; name them longitude and latitude")
	}
	if f.centre != nil || len(places) == 0 {
		return nil
	}
	easts, norths := make([]float64, len(places)), make([]float64, len(places))
	for i, place := range places {
		easts[i], norths[i] = place.East, place.North
	}
	slices.Sort(easts)
	slices.Sort(norths)
	f.centreOn(Coordinates{easts[len(places)/2], norths[len(places)/2]}) // strays do not move a median
	return nil
}

// roomMetres is too small for a city, and large enough for one in degrees.
const roomMetres = 5

// lookLikeDegrees spots places that in metres would all be in one room, and are either given finer
// than a millimetre or lie apart in a room that is not at the origin.
func lookLikeDegrees(places []Coordinates) bool {
	var all Area
	fine := false
	for _, place := range places {
		all = all.With(place)
		fine = fine || math.Abs(math.Remainder(place.East*1000, 1)) > 1e-6
	}
	aside := all.southWest != all.northEast && math.Abs(all.southWest.East)+math.Abs(all.southWest.North) > 2*roomMetres
	return (fine || aside) && all.fits(Degrees) && all.isRoom()
}

func (f *Frame) centreOn(centre Coordinates) {
	f.centre = &centre
	f.sinCentre, f.cosCentre = math.Sincos(radians(centre.North))
}

// Point projects a place, after [Frame.Settle]. The projection is the azimuthal equidistant, which
// stretches no distance within 1,000 km of the centre by more than 0.5%.
func (f *Frame) Point(place Coordinates) Point {
	if f.units == Metres {
		return Point{place.East, place.North}
	}
	sinLat, cosLat := math.Sincos(radians(place.North))
	sinLon, cosLon := math.Sincos(radians(place.East - f.centre.East))
	bearing := Point{cosLat * sinLon, f.cosCentre*sinLat - f.sinCentre*cosLat*cosLon}
	sinAngle, cosAngle := bearing.Distance(Point{}), f.sinCentre*sinLat+f.cosCentre*cosLat*cosLon
	if sinAngle == 0 {
		return Point{}
	}
	return bearing.Times(earthRadius * math.Atan2(sinAngle, cosAngle) / sinAngle)
}

func radians(degrees float64) float64 { return degrees * (math.Pi / 180) }

// Box returns the area in metres, if there is one. Before any file, the area itself settles the frame.
func (f *Frame) Box() (Box, bool) {
	if !f.area.isSet {
		return Box{}, false
	}
	low, high := f.area.southWest, f.area.northEast
	middle := Coordinates{(low.East + high.East) / 2, (low.North + high.North) / 2}
	if f.units == "" && f.Use(Degrees) != nil {
		f.units = Metres
	}
	if f.centre == nil {
		f.centreOn(middle)
	}
	box := Box{f.Point(middle), f.Point(middle)}
	for _, east := range []float64{low.East, middle.East, high.East} { // the edges bulge
		for _, north := range []float64{low.North, middle.North, high.North} {
			box = box.With(f.Point(Coordinates{east, north}))
		}
	}
	return box, true
}
