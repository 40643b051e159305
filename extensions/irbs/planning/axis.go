package planning

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/properties/input"
)

// fine is the share of a key's value below which simulations cannot tell two plans apart.
const fine = 0.0025

// A range such as 0.5..4 with no step of its own goes by the last digit of its start.
var lowWithDecimals = regexp.MustCompile(`^\s*\d*\.(\d+)[^\d.,:]*\.\.[^,:]*$`)

// An Axis is a key and the values that a plan may give it, from the least.
type Axis struct {
	Key    string
	count  int
	text   func(i int) string
	number func(i int) float64 // in the unit of the values; nil if they are names
}

// ParseAxis reads KEY=LO..HI, KEY=LO..HI:STEP or KEY=A,B,C. A range may be far too long to list.
func ParseAxis(text string) (Axis, error) {
	key, values, _ := strings.Cut(text, "=")
	if decimals := lowWithDecimals.FindStringSubmatch(values); decimals != nil {
		values += ":1e-" + strconv.Itoa(len(decimals[1]))
	}
	if r, isRange, err := experiment.ParseRange(values); isRange {
		if err != nil {
			return Axis{}, fmt.Errorf("%s: the range %s %w", key, input.Quote(values), err)
		}
		return Axis{strings.ToLower(strings.TrimSpace(key)), r.Count, r.Text, r.Number}, nil
	}
	list, err := experiment.ParseAxis(text)
	axis := Axis{Key: list.Key, count: len(list.Values), text: func(i int) string { return list.Values[i] }}
	if numbers, _, numeric := list.Numbers(); numeric {
		size := map[string]float64{}
		for i, value := range list.Values {
			size[value] = numbers[i]
		}
		slices.SortFunc(list.Values, func(a, b string) int { return cmp.Compare(size[a], size[b]) })
		axis.number = func(i int) float64 { return size[list.Values[i]] }
	}
	return axis, err
}

// grain is the smallest move from a position that is worth a simulation.
func (a Axis) grain(at int) int {
	if a.number == nil || a.count < 2 {
		return 1
	}
	spacing := (a.number(a.count-1) - a.number(0)) / float64(a.count-1)
	return max(1, int(math.Min(fine*a.number(at)/spacing, 1e15)))
}

// A point has a position on each axis.
type point []int

func (p point) with(axis, position int) point {
	moved := slices.Clone(p)
	moved[axis] = position
	return moved
}
