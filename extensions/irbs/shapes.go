package irbs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

// Limits on a load.
const (
	maxUsers     = 5_000_000
	maxRate      = 1e9
	maxTraceRows = 10_000_000
)

// stages is a profile written as a list, such as "500 over 1m, 500 for 5m".
type stages struct{ profile }

var stageSyntax = regexp.MustCompile(`^(?i)(.+?)(?:\s+users?)?\s+(over|for)\s+(.+)$`)

// Syntax implements [properties.Parser].
func (*stages) Syntax(properties.Rules) string { return "list of LEVEL over TIME or LEVEL for TIME" }

// Parse implements [properties.Parser].
func (s *stages) Parse(v *properties.Value) error {
	closed := false
	for _, item := range properties.SplitList(v.Text) {
		parts := stageSyntax.FindStringSubmatch(item)
		if parts == nil {
			return fmt.Errorf(`%s must be a ramp such as "500 over 1m" or a step such as "80/s for 5m"`, input.Quote(item))
		}
		level, open, err := parseLevel(parts[1])
		length, badLength := properties.Rules{}.Duration(parts[3])
		if err = cmp.Or(err, badLength); err != nil {
			return err
		}
		s.open, closed = s.open || open, closed || !open && level > 0
		if s.open && closed {
			return errors.New("the levels must all be users, such as 500, or all be rates, such as 80/s")
		}
		if strings.EqualFold(parts[2], "over") {
			s.rampTo(level, length)
		} else {
			s.holdAt(level, length)
		}
	}
	s.rampTo(0, 0)
	return nil
}

func parseLevel(text string) (level float64, isRate bool, err error) {
	if last := text[len(text)-1]; last < '0' || last > '9' {
		level, err = properties.Rules{Dimension: properties.Rate, Max: maxRate}.Quantity(text)
		return level, true, err
	}
	users, err := properties.Rules{Max: maxUsers}.Whole(text)
	return float64(users), false, err
}

// A trace is a profile read from a table. Each row's level holds until the next row, and the last
// for as long as the one before it.
type trace struct{ profile }

type traceRow struct {
	at     time.Duration
	level  float64
	origin input.Origin
}

// Syntax implements [properties.Parser].
func (*trace) Syntax(properties.Rules) string { return "file" }

// Parse implements [properties.Parser].
func (t *trace) Parse(v *properties.Value) error {
	path, err := v.File(v.Text)
	if err != nil {
		return err
	}
	rows, err := t.read(path)
	if err != nil {
		return err
	}
	if len(rows) < 2 {
		return errors.New(path + " needs at least two rows")
	}
	slices.SortStableFunc(rows, func(a, b traceRow) int { return cmp.Compare(a.at, b.at) })
	if rows[0].at < table.UnixTimes {
		t.holdAt(0, rows[0].at)
	}
	for i, row := range rows[1:] {
		if row.at == rows[i].at {
			return row.origin.Errorf("line %d has the same time; keep one of the two", rows[i].origin.Line)
		}
		t.holdAt(rows[i].level, row.at-rows[i].at)
	}
	if last := rows[len(rows)-1]; last.level > 0 {
		t.holdAt(last.level, last.at-rows[len(rows)-2].at)
	}
	t.rampTo(0, 0)
	return nil
}

func (t *trace) read(path string) (rows []traceRow, err error) {
	file, err := table.Open(path, []string{"time_s"}, []string{"users", "rate_rps"})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	times, users, rates := file.Column("time_s"), file.Column("users"), file.Column("rate_rps")
	t.open = rates >= 0
	if t.open == (users >= 0) {
		return nil, errors.New(path + " must have a users column or a rate_rps column, and not both")
	}
	err = file.Each(func() error {
		if len(rows) == maxTraceRows {
			return input.TooMuch{Limit: maxTraceRows, Of: "rows"}
		}
		row := traceRow{origin: file.Origin()}
		var badTime, badLevel error
		row.at, badTime = file.Seconds(times)
		if t.open {
			row.level, badLevel = file.Number(rates, 0, maxRate)
		} else if row.level, badLevel = file.Number(users, 0, maxUsers); row.level != float64(int(row.level)) {
			badLevel = errors.New("users must be a whole number")
		}
		rows = append(rows, row)
		return cmp.Or(badTime, badLevel)
	})
	return rows, err
}
