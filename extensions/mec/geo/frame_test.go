package geo_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/tests/seeded"
)

func haversine(a, b geo.Coordinates) float64 {
	const radians = math.Pi / 180
	half := func(degrees float64) float64 { return math.Pow(math.Sin(degrees*radians/2), 2) }
	h := half(b.North-a.North) + math.Cos(a.North*radians)*math.Cos(b.North*radians)*half(b.East-a.East)
	return 2 * 6_371_000 * math.Asin(math.Sqrt(h))
}

func TestDistancesHoldAcrossACountry(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		centre := geo.Coordinates{East: rapid.Float64Range(-180, 180).Draw(t, "lon"), North: rapid.Float64Range(-70, 70).Draw(t, "lat")}
		near := func() geo.Coordinates { // up to 670 km each way, also across the date line
			offset := rapid.Float64Range(-6, 6)
			east := centre.East + offset.Draw(t, "east")/math.Cos(centre.North*math.Pi/180)
			return geo.Coordinates{East: math.Remainder(east, 360), North: centre.North + offset.Draw(t, "north")}
		}
		frame := geo.NewFrame(geo.Area{})
		if frame.Use(geo.Degrees) != nil || frame.Settle([]geo.Coordinates{centre}) != nil {
			t.Fatal("the frame refused degrees")
		}
		a, b := near(), near()
		if got, want := frame.Point(a).Distance(frame.Point(b)), haversine(a, b); math.Abs(got-want) > 0.005*want+1e-6 {
			t.Fatalf("%v to %v is %g m, want %g", a, b, got, want)
		}
	})
}

func TestAnAreaAloneGivesABox(t *testing.T) {
	for text, want := range map[string]geo.Point{
		"59.95, -10.1, 60.05, -9.9": {X: 11136, Y: 11120}, // a degree is 111.2 km, and half that east at 60° north
		"-500, 0, 500, 3000":        {X: 3000, Y: 1000},
	} {
		var area geo.Area
		err := area.Parse(&properties.Value{Text: text})
		if box, ok := geo.NewFrame(area).Box(); err != nil || !ok || box.Size().Distance(want) > 20 {
			t.Errorf("%s: got %v, %v", text, box.Size(), err)
		}
	}
	if _, ok := geo.NewFrame(geo.Area{}).Box(); ok {
		t.Error("everywhere has a box")
	}
}

func TestBadAreas(t *testing.T) {
	for text, want := range map[string]string{
		"1, 2, 3":        "four numbers",
		"1,5, 2, 3, 4":   "four numbers",
		"3, 2, 1, 4":     "south (3) must be less than north (1)",
		"1, 4, 3, 4":     "west (4) must be less than east (4)",
		"1, 2, 3, NaN":   "not a number",
		"1, 2, 3, 1e300": "larger than the Earth",
	} {
		if err := new(geo.Area).Parse(&properties.Value{Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
