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
}

// An order says whether 01/02/2024 is in January or February.
type order int

const (
	unsettled order = iota
	dayFirst
	monthFirst
)

// A spelling is a layout for [time.Parse], and the order that it takes for granted, if any.
type spelling struct {
	layout string
	order  order
}

var (
	errNotDate     = errors.New("is not a time; write seconds, or a date such as 2024-05-21T08:00:00-07:00")
	errEitherOrder = errors.New("could have the day or the month first; write dates as in 2024-05-21")
)

// Parse returns the time since the start of 1970.
func (d *Dates) Parse(text string) (time.Duration, error) {
	if strings.HasSuffix(text, "m") || strings.HasSuffix(text, "z") {
		text = strings.ToUpper(text) // time.Parse is strict about the case of pm and z alone
	}
	date, used, ok := d.try(d.met, text)
	if !ok {
		if date, used, ok = d.try(spellings(), text); !ok {
			return 0, errNotDate
		}
		d.met = slices.Insert(d.met, 0, used)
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

func (d *Dates) try(spellings []spelling, text string) (time.Time, spelling, bool) {
	for _, s := range spellings {
		if s.order == unsettled || d.order == unsettled || s.order == d.order {
			if date, err := time.ParseInLocation(s.layout, text, time.UTC); err == nil {
				return date, s, true
			}
		}
	}
	return time.Time{}, spelling{}, false
}

// spellings leaves out names of zones such as CST, which mean different things in different countries.
func spellings() []spelling {
	all := []spelling{{layout: time.RFC3339}, {layout: "20060102T150405Z0700"}, {layout: "20060102T150405"},
		{layout: "20060102150405"}, {layout: time.ANSIC}, {layout: time.RubyDate}}
	for i, days := range [][]string{
		unsettled: {"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "2 Jan 2006", "2-Jan-2006", "2-Jan-06",
			"2 January 2006", "Jan 2, 2006", "Jan 2 2006", "January 2, 2006", "Mon, 2 Jan 2006"},
		dayFirst:   {"2/1/2006", "2-1-2006", "2/1/06"},
		monthFirst: {"1/2/2006", "1-2-2006", "1/2/06"},
	} {
		all = append(all, withClocks(days, order(i))...)
	}
	return all
}

func withClocks(days []string, order order) (all []spelling) {
	for _, day := range days {
		all = append(all, spelling{day, order})
		for _, gap := range []string{" ", "T", ", "} {
			for _, clock := range []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04:05PM", "3:04PM"} {
				for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT"} {
					all = append(all, spelling{day + gap + clock + zone, order})
				}
			}
		}
	}
	return all
}
