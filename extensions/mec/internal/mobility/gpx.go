package mobility

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

// gpx reads the track points of a file as one user, since a receiver starts a new track whenever it
// is switched on.
type gpx struct {
	log   *logbook
	user  string
	dates table.Dates

	point entry
	depth int // 1 right within a track point, 0 outside any
	timed bool
}

func newGPX(log *logbook, user string) (*gpx, error) {
	return &gpx{log: log, user: user}, log.begin(geo.Degrees)
}

func (g *gpx) open(name, attributes []byte) error {
	if string(name) != "trkpt" {
		if g.depth > 0 {
			g.depth++
		}
		return nil
	}
	if g.depth > 0 {
		return errors.New("the track point before this one is not closed")
	}
	found := values(attributes, "lon", "lat")
	place, ok := parsePlace(found[0], found[1], geo.Degrees)
	if !ok {
		return fmt.Errorf("a track point needs lat and lon in degrees, found %s", input.Quote(string(attributes)))
	}
	g.point, g.depth, g.timed = entry{place: place}, 1, false
	return nil
}

func (g *gpx) close(name, text []byte) (err error) {
	if g.depth == 0 {
		return nil
	}
	g.depth--
	switch {
	case g.depth == 1 && string(name) == "time":
		text = bytes.TrimSpace(text)
		if len(text) > 0 {
			if g.point.time, err = g.dates.Parse(string(text)); err != nil {
				return fmt.Errorf("%s %w", input.Quote(string(text)), err)
			}
			g.timed = true
		}
	case g.depth == 0 && g.timed:
		return g.log.addIn(geo.Degrees, g.user, g.point)
	case g.depth == 0:
		g.log.skipUntimed()
	}
	return nil
}
