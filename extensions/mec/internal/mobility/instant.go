package mobility

import (
	"fmt"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

const year = 365 * 24 * time.Hour

// An Instant is a moment on the clock of a trace. The zero value is where the trace begins.
type Instant struct {
	at    time.Duration
	isSet bool
}

// Syntax implements [properties.Parser].
func (*Instant) Syntax(properties.Rules) string { return "date or time" }

// Parse implements [properties.Parser].
func (i *Instant) Parse(v *properties.Value) error {
	at, notDate := new(table.Dates).Parse(v.Text)
	err := notDate
	if err != nil && strings.Contains(v.Text, ":") {
		at, err = table.Clock(v.Text)
	} else if err != nil {
		if at, err = table.Elapsed(v.Text, 0); err != nil {
			at, err = properties.Rules{}.Duration(v.Text)
		}
	}
	if err != nil {
		return fmt.Errorf("%s %w", input.Quote(v.Text), notDate)
	}
	*i = Instant{at, true}
	return nil
}

// given returns the instant in a trace whose first fix is known. One that begins at about zero counts
// from zero, as the simulator that wrote it did.
func (i Instant) given(first time.Duration) time.Duration {
	switch {
	case i.isSet:
		return i.at
	case 0 <= first && first <= staleAfter:
		return 0
	}
	return first
}

// describe writes a moment of a trace as mobility.start would take it.
func describe(at time.Duration) string {
	if at.Abs() < 10*year {
		return at.String()
	}
	return time.Unix(0, int64(at)).UTC().Format(time.RFC3339)
}
