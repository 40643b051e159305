package mobility

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

var (
	geoOption = regexp.MustCompile(`<fcd-output\.geo value="(?i:true|1|yes|on)"`)
	geoDigits = regexp.MustCompile(`\.\d{6}`) // SUMO gives metres two decimals, and degrees six
)

// fcd reads the vehicles and persons of SUMO's floating car data.
type fcd struct {
	log    *logbook
	units  geo.Units // empty if the file does not list SUMO's options, until its first fix
	begun  bool
	now    time.Duration
	inStep bool
}

func newFCD(log *logbook, prolog []byte) *fcd {
	f := &fcd{log: log}
	if geoOption.Match(prolog) {
		f.units = geo.Degrees
	} else if bytes.Contains(prolog, []byte("<fcd-output ")) {
		f.units = geo.Metres
	}
	return f
}

func (f *fcd) open(name, attributes []byte) (err error) {
	switch string(name) {
	case "timestep":
		text := string(values(attributes, "time")[0])
		if f.now, err = table.Elapsed(text, time.Second); strings.Contains(text, ":") {
			f.now, err = table.Clock(text) // written with --human-readable-time
		}
		f.inStep = true
		if err != nil {
			return fmt.Errorf("a timestep needs a time in seconds, found %s", input.Quote(text))
		}
	case "vehicle":
		return f.readFix("", attributes)
	case "person":
		return f.readFix("person ", attributes) // a vehicle may have the same id
	}
	return nil
}

func (f *fcd) close(name, _ []byte) error {
	f.inStep = f.inStep && string(name) != "timestep"
	return nil
}

func (f *fcd) readFix(kind string, attributes []byte) error {
	found := values(attributes, "id", "x", "y")
	id, x, y := found[0], found[1], found[2]
	if !f.inStep {
		return errors.New("this fix is outside any timestep")
	}
	if err := f.begin(x, y); err != nil {
		return err
	}
	place, ok := parsePlace(x, y, f.units)
	if !ok || len(id) == 0 {
		return fmt.Errorf("a fix needs an id and %s, found %s", f.units, input.Quote(string(attributes)))
	}
	if bytes.IndexByte(id, '&') >= 0 {
		id = []byte(html.UnescapeString(string(id)))
	}
	return f.log.addIn(f.units, kind+string(id), entry{f.now, place})
}

// begin declares the units at the first fix, which tells them if nothing else has.
func (f *fcd) begin(x, y []byte) error {
	if f.begun {
		return nil
	}
	f.begun = true
	if f.units == "" {
		f.units = geo.Metres
		if _, ok := parsePlace(x, y, geo.Degrees); ok && geoDigits.Match(x) && geoDigits.Match(y) {
			f.units = geo.Degrees
		}
	}
	return f.log.begin(f.units)
}
