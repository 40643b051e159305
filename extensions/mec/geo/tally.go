package geo

import "slices"

// Reasons for leaving a place out that hold for every file.
const (
	NoCoordinates = "without coordinates"
	OutsideArea   = "outside edge.area"
)

// A Tally says how many things a file held, and how many of them were left out.
type Tally struct {
	Read    int
	reasons []Reason
}

// A Reason counts the things that were left out alike. Why reads after the count.
type Reason struct {
	Why   string
	Count int
}

// NewTally keeps the reasons that apply, in the order given.
func NewTally(read int, reasons ...Reason) Tally {
	return Tally{read, slices.DeleteFunc(reasons, func(r Reason) bool { return r.Count == 0 })}
}

// Reasons returns why things were left out.
func (t Tally) Reasons() []Reason { return t.reasons }

// LeftOut returns the sum over all reasons.
func (t Tally) LeftOut() (count int) {
	for _, reason := range t.reasons {
		count += reason.Count
	}
	return count
}
