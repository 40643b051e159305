package mobility

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

var cabName = regexp.MustCompile(`^new_.+\.txt(\.gz)?$`)

// readCab reads one taxi of the Cabspotting set: lines of latitude, longitude, occupied and Unix time.
func readCab(path string, log *logbook) error {
	if err := log.begin(geo.Degrees); err != nil {
		return input.Origin{File: path}.Errorf("%v", err)
	}
	lines, err := input.Open(path)
	if err != nil {
		return err
	}
	defer lines.Close()
	for user := userOf(path); lines.Next(); {
		if err := readCabLine(lines.Bytes(), user, log); err != nil {
			return lines.Origin().Errorf("%v", err)
		}
	}
	return lines.Err()
}

func readCabLine(line []byte, user string, log *logbook) error {
	fields := make([][]byte, 0, 4)
	for field := range bytes.FieldsSeq(line) {
		fields = append(fields, field)
	}
	if len(fields) == 0 || fields[0][0] == '#' {
		return nil
	}
	if len(fields) == 4 {
		place, isPlace := parsePlace(fields[1], fields[0], geo.Degrees)
		if at, err := table.Elapsed(string(fields[3]), 0); err == nil && isPlace {
			return log.addIn(geo.Degrees, user, entry{at, place})
		}
	}
	return fmt.Errorf("expected latitude, longitude, occupied and Unix time with spaces between, found %s", input.Quote(string(line)))
}

// parsePlace reads coordinates that a program wrote, and reports whether they are sound.
func parsePlace(east, north []byte, units geo.Units) (geo.Coordinates, bool) {
	x, badX := strconv.ParseFloat(string(east), 64)
	y, badY := strconv.ParseFloat(string(north), 64)
	place := geo.Coordinates{East: x, North: y}
	return place, badX == nil && badY == nil && units.Allow(place)
}
