// Package sites says where the edge's base stations stand.
package sites

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

const (
	maxSites  = 1_000_000
	minRadius = 0.001
	maxRadius = 20_000e3 // half way round the Earth
)

const (
	nameHeadings       = "name|site_name|site|site_id|id"
	radiusHeadings     = "radius|radius_m|radius_metres|radius_meters|coverage_radius|coverage_radius_m|range|range_m|" + kilometresHeadings
	kilometresHeadings = "radius_km|coverage_radius_km|range_km"
)

var memoryHeading = regexp.MustCompile(`^(?i)\s*(memory|ram)([_ (\[]+[a-z]{1,3}[)\]]?)?\s*$`)

// A Site is a place that may have a server. Its Radius in metres and Memory in bytes are 0 if not given.
type Site struct {
	Name           string
	At             geo.Point
	Radius, Memory float64
}

// Read returns the sites of a table that lie in the frame's area, in the file's order.
func Read(path string, frame *geo.Frame) ([]Site, geo.Tally, error) {
	rows, err := geo.OpenTable(path, frame, nameHeadings, radiusHeadings)
	if err != nil {
		return nil, geo.Tally{}, err
	}
	defer rows.Close()
	r := reader{rows: rows, area: frame.Area(), name: rows.Column(nameHeadings), seen: map[coverage]bool{}}
	r.memory = rows.ColumnFunc(memoryHeading.MatchString)
	file := input.Origin{File: path}
	if unknown := r.findRadius(); unknown >= 0 {
		return nil, geo.Tally{}, file.Errorf("the unit of the column %s is unknown; name it radius_m or radius_km", input.Quote(rows.Heading(unknown)))
	}
	if err := rows.Each(r.readRow); err != nil {
		return nil, geo.Tally{}, err
	}
	switch {
	case len(r.sites) == 0 && r.outside > 0:
		return nil, geo.Tally{}, file.Errorf("no site is inside edge.area; they lie in %v (south, west, north, east)", r.region)
	case len(r.sites) == 0:
		return nil, geo.Tally{}, file.Errorf("the file holds no site with coordinates")
	}
	if err := frame.Settle(r.places); err != nil {
		return nil, geo.Tally{}, file.Errorf("%v", err)
	}
	for i, place := range r.places {
		r.sites[i].At = frame.Point(place)
	}
	return r.sites, geo.NewTally(r.read,
		geo.Reason{Why: geo.NoCoordinates, Count: r.nowhere},
		geo.Reason{Why: geo.OutsideArea, Count: r.outside},
		geo.Reason{Why: "at the point of an earlier site", Count: r.repeats}), nil
}

type reader struct {
	rows                 *geo.Table
	name, radius, memory table.Column
	radiusUnit           string
	area, region         geo.Area // where sites count, and where the file has them

	sites  []Site
	places []geo.Coordinates
	seen   map[coverage]bool

	read, nowhere, outside, repeats int
}

type coverage struct {
	place  geo.Coordinates
	radius float64
}

// findRadius returns a column such as radius_ft, which must not be passed over in silence, if any.
func (r *reader) findRadius() (unknown table.Column) {
	r.radius, r.radiusUnit = r.rows.Column(radiusHeadings), "m"
	if r.radius < 0 {
		return r.rows.ColumnFunc(func(heading string) bool { return strings.Contains(strings.ToLower(heading), "radius") })
	}
	if r.radius == r.rows.Column(kilometresHeadings) {
		r.radiusUnit = "km"
	}
	return -1
}

func (r *reader) readRow() error {
	r.read++
	place, known, err := r.rows.Place()
	if !known {
		r.nowhere++
		return err
	}
	radius, badRadius := r.readRadius()
	memory, badMemory := r.readMemory()
	err = cmp.Or(badRadius, badMemory)
	r.region = r.region.With(place)
	switch {
	case err != nil:
		return err
	case !r.area.Contains(place):
		r.outside++
	case r.seen[coverage{place, radius}]:
		r.repeats++
	case len(r.sites) == maxSites:
		return input.TooMuch{Limit: maxSites, Of: "sites; choose some with edge.area"}
	default:
		r.seen[coverage{place, radius}] = true
		name := strings.Clone(r.rows.Text(r.name))
		if name == "" {
			name = nameFor(len(r.sites))
		}
		r.sites, r.places = append(r.sites, Site{Name: name, Radius: radius, Memory: memory}), append(r.places, place)
	}
	return nil
}

func (r *reader) readRadius() (float64, error) {
	if !r.rows.Has(r.radius) {
		return 0, nil
	}
	if cell := r.rows.Text(r.radius); r.radiusUnit == "m" && cell[len(cell)-1] <= '9' {
		return r.rows.Number(r.radius, minRadius, maxRadius) // much quicker than a quantity
	}
	radius, err := properties.Rules{Dimension: properties.Distance, Positive: true, Max: maxRadius}.Cell(r.rows.Reader, r.radius, r.radiusUnit)
	if err != nil {
		return 0, r.rows.Origin().Errorf("%s %v", r.rows.Heading(r.radius), err)
	}
	return radius, nil
}

func (r *reader) readMemory() (float64, error) {
	if !r.rows.Has(r.memory) {
		return 0, nil
	}
	return properties.Rules{Dimension: properties.Size, Positive: true}.Cell(r.rows.Reader, r.memory, properties.Size.UnitIn(r.rows.Heading(r.memory)))
}

func nameFor(site int) string { return "site-" + strconv.Itoa(site) }
