package geo

import (
	"cmp"
	"fmt"

	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

const (
	latitude  = "latitude|lat|latitude_deg|lat_deg|latitude_degrees|gps_latitude|gps_lat|location_lat"
	longitude = "longitude|lon|lng|long|longitude_deg|lon_deg|longitude_degrees|gps_longitude|gps_lon|location_long"
	yMetres   = "y|y_m|pos_y|northing"
	xMetres   = "x|x_m|pos_x|easting"
)

// A Table is a table with a place in each row.
type Table struct {
	*table.Reader
	units       Units
	east, north table.Column
}

// OpenTable finds the columns of coordinates, and declares their units to the frame. The caller
// closes the table.
func OpenTable(path string, frame *Frame, optional ...string) (*Table, error) {
	rows, err := table.Open(path, []string{latitude + "|" + yMetres, longitude + "|" + xMetres}, optional)
	if err != nil {
		return nil, err
	}
	t := &Table{rows, Degrees, rows.Column(longitude), rows.Column(latitude)}
	if t.east < 0 || t.north < 0 {
		t = &Table{rows, Metres, rows.Column(xMetres), rows.Column(yMetres)}
	}
	if t.east < 0 || t.north < 0 {
		err = fmt.Errorf("the columns must be %s, or %s", Degrees, Metres)
	} else {
		err = frame.Use(t.units)
	}
	if err != nil {
		rows.Close()
		return nil, input.Origin{File: path}.Errorf("%v", err)
	}
	return t, nil
}

// HasCoordinate reports whether the current row has at least one.
func (t *Table) HasCoordinate() bool { return t.Has(t.east) || t.Has(t.north) }

// Place reads the coordinates of the current row, if it has any.
func (t *Table) Place() (place Coordinates, known bool, err error) {
	if !t.Has(t.east) || !t.Has(t.north) {
		return place, false, nil
	}
	limit := t.units.Limit()
	north, badNorth := t.Number(t.north, -limit.North, limit.North)
	east, badEast := t.Number(t.east, -limit.East, limit.East)
	place, err = Coordinates{east, north}, cmp.Or(badNorth, badEast)
	return place, err == nil && !t.units.MeanNowhere(place), err
}
