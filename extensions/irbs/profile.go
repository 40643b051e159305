package irbs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/framework/sim"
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

// A profile is the level of a load over time: users, or requests a second. It starts at zero, and
// a jump is a span of no length.
type profile struct {
	spans []span
	open  bool
}

// Over a span the level goes in a straight line.
type span struct {
	start, end time.Duration
	from, to   float64
}

func (p *profile) end() time.Duration {
	if len(p.spans) == 0 {
		return 0
	}
	return p.spans[len(p.spans)-1].end
}

// rampTo extends the profile to reach a level over a time.
func (p *profile) rampTo(level float64, over time.Duration) {
	next := span{start: p.end(), end: p.end() + min(over, sim.Never-p.end()), to: level}
	if len(p.spans) > 0 {
		next.from = p.spans[len(p.spans)-1].to
	}
	if next.from != level || over > 0 {
		p.spans = append(p.spans, next)
	}
}

// holdAt extends the profile by jumping to a level and staying there.
func (p *profile) holdAt(level float64, during time.Duration) {
	p.rampTo(level, 0)
	p.rampTo(level, during)
}

func (p *profile) levelAt(t time.Duration) float64 {
	for _, s := range p.spans {
		if t < s.end {
			return s.from + (s.to-s.from)*float64(t-s.start)/float64(s.end-s.start)
		}
	}
	return 0
}

// plateau returns the longest stretch at the highest level that is held before a limit.
func (p *profile) plateau(limit time.Duration) (from, to time.Duration) {
	peak := 0.0
	for _, s := range p.spans {
		if s.start < limit {
			peak = max(peak, s.to)
		}
	}
	var stretch span
	for _, s := range p.spans {
		if s.from != peak || s.to != peak || peak == 0 {
			stretch.start = s.end
		} else if stretch.end = min(s.end, limit); stretch.end-stretch.start > to-from {
			from, to = stretch.start, stretch.end
		}
	}
	return from, to
}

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
		if s.open, closed = s.open || open, closed || !open && level > 0; s.open && closed {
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
	t.holdAt(0, rows[0].at)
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
	if t.open = rates >= 0; t.open == (users >= 0) {
		return nil, errors.New(path + " must have a users column or a rate_rps column, and not both")
	}
	var problems input.Problems
	for !problems.Full() && file.Next() {
		row := traceRow{origin: file.Origin()}
		if len(rows) == maxTraceRows {
			return nil, row.origin.Errorf("the trace has more than the limit of %d rows", maxTraceRows)
		}
		row.at, err = file.Seconds(times)
		problems.Add(row.origin, err)
		if t.open {
			row.level, err = file.Number(rates, 0, maxRate)
		} else if row.level, err = file.Number(users, 0, maxUsers); row.level != float64(int(row.level)) {
			err = errors.New("users must be a whole number")
		}
		problems.Add(row.origin, err)
		rows = append(rows, row)
	}
	problems.Add(input.Origin{File: path}, file.Err())
	return rows, problems.Err()
}
