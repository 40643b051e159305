package table

import "time"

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

// spellings yields every layout, the usual ones first. It leaves out names of zones such as CST, which
// mean different things in different countries.
func spellings(yield func(spelling) bool) {
	for _, layout := range []string{time.RFC3339, "20060102T150405Z0700", "20060102T150405", "20060102150405", time.ANSIC, time.RubyDate} {
		if !yield(spelling{layout: layout}) {
			return
		}
	}
	clocks := clockLayouts()
	for i, days := range [][]string{
		unsettled: {"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "2 Jan 2006", "2-Jan-2006", "2-Jan-06",
			"2 January 2006", "Jan 2, 2006", "Jan 2 2006", "January 2, 2006", "Mon, 2 Jan 2006"},
		dayFirst:   {"2/1/2006", "2-1-2006", "2/1/06"},
		monthFirst: {"1/2/2006", "1-2-2006", "1/2/06"},
	} {
		for _, day := range days {
			for _, clock := range clocks {
				if !yield(spelling{day + clock, order(i)}) {
					return
				}
			}
		}
	}
}

// clockLayouts lists what may follow a day.
func clockLayouts() []string {
	layouts := []string{""}
	for _, gap := range []string{" ", "T", ", "} {
		for _, clock := range []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04:05PM", "3:04PM"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT"} {
				layouts = append(layouts, gap+clock+zone)
			}
		}
	}
	return layouts
}
