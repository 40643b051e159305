package table

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// Dates reads dates in their usual spellings, in UTC unless they give an offset. It remembers which
// spellings it has met, since a file keeps to few. The zero value is ready.
type Dates struct {
	met   []spelling
	order order

	// Rows mostly share their hour with the row before, and time.Parse would take a third of all the time.
	hour      [2]string // the text around the last date's minutes and seconds
	hourStart time.Duration
}

var (
	errNotDate     = errors.New("is not a time; write seconds, or a date such as 2024-05-21T08:00:00-07:00")
	errEitherOrder = errors.New("could have the day or the month first; write dates as in 2024-05-21")
)

// Parse returns the time since the start of 1970.
func (d *Dates) Parse(text string) (time.Duration, error) {
	around, within, ok := cutMinutes(text)
	if ok && around == d.hour {
		return d.hourStart + within, nil
	}
	at, err := d.parse(text)
	if ok && err == nil {
		d.hour, d.hourStart = [2]string{strings.Clone(around[0]), strings.Clone(around[1])}, at-within
	}
	return at, err
}

// cutMinutes takes the first :mm:ss, with any fraction, out of a date.
func cutMinutes(text string) (around [2]string, within time.Duration, ok bool) {
	before, rest, _ := strings.Cut(text, ":")
	digit := func(i int, most byte) bool { return '0' <= rest[i] && rest[i] <= most }
	if before == "" || len(rest) < 5 || rest[2] != ':' || !digit(0, '5') || !digit(1, '9') || !digit(3, '5') || !digit(4, '9') {
		return around, 0, false
	}
	value := func(i int) time.Duration { return time.Duration(rest[i] - '0') }
	within = (10*value(0)+value(1))*time.Minute + (10*value(3)+value(4))*time.Second
	end := 5
	if len(rest) > 6 && (rest[5] == '.' || rest[5] == ',') && digit(6, '9') {
		end++
		for unit := time.Second / 10; end < len(rest) && digit(end, '9'); end, unit = end+1, unit/10 {
			within += value(end) * unit
		}
	}
	return [2]string{before, rest[end:]}, within, true
}

func (d *Dates) parse(text string) (time.Duration, error) {
	if strings.ContainsAny(text, "mz") {
		text = strings.ToUpper(text) // time.Parse is strict about the case of pm and z alone
	}
	date, used := d.find(text)
	if used.layout == "" {
		return 0, errNotDate
	}
	if used.order != unsettled && d.order == unsettled {
		if date.Day() > 12 {
			d.order = used.order
		} else if date.Day() != int(date.Month()) {
			return 0, errEitherOrder
		}
	}
	if date.Year() < 1910 || date.Year() > 2190 {
		return 0, errors.New("is not between the years 1910 and 2190")
	}
	return time.Duration(date.UnixNano()), nil
}

func (d *Dates) find(text string) (time.Time, spelling) {
	for _, s := range d.met {
		if date, ok := d.try(s, text); ok {
			return date, s
		}
	}
	return d.search(text)
}

func (d *Dates) search(text string) (time.Time, spelling) {
	for s := range spellings {
		if date, ok := d.try(s, text); ok {
			d.met = slices.Insert(d.met, 0, s)
			return date, s
		}
	}
	return time.Time{}, spelling{}
}

func (d *Dates) try(s spelling, text string) (time.Time, bool) {
	if s.order != unsettled && d.order != unsettled && s.order != d.order {
		return time.Time{}, false
	}
	date, err := time.ParseInLocation(s.layout, text, time.UTC)
	return date, err == nil
}
