package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

// maxValues limits the values of one axis.
const maxValues = 100_000

// An Axis is a key and the values that a sweep gives it, as they were typed.
type Axis struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

const quantity = `([\d.][\d._]*?(?:[eE][+-]?\d+)?)\s*([^\d.:]*?)`

var (
	rangeSyntax    = regexp.MustCompile(`^` + quantity + `\s*\.\.\s*` + quantity + `(?:\s*:\s*` + quantity + `)?$`)
	quantitySyntax = regexp.MustCompile(`^` + quantity + `$`)
	thousands      = regexp.MustCompile(`\d,0\d\d\b`)
)

// ParseAxis reads KEY=A,B,C, where an item may be a range LO..HI or LO..HI:STEP. Values that hold
// commas themselves are separated by semicolons instead.
func ParseAxis(text string) (Axis, error) {
	key, list, _ := strings.Cut(text, "=")
	axis, items := Axis{Key: strings.ToLower(strings.TrimSpace(key))}, properties.SplitList(list)
	if strings.Contains(list, ";") {
		items = strings.Split(list, ";")
	} else if thousands.MatchString(list) {
		return axis, fmt.Errorf("%s: commas separate the values, so write numbers with no mark between thousands", axis.Key)
	}
	for _, item := range items {
		values := []string{strings.TrimSpace(item)}
		if parts := rangeSyntax.FindStringSubmatch(values[0]); parts != nil {
			var err error
			if values, err = expand(parts[1:]); err != nil {
				return axis, fmt.Errorf("%s: the range %s %w", axis.Key, input.Quote(item), err)
			}
		} else if values[0] == "" {
			continue
		}
		if axis.Values = append(axis.Values, values...); len(axis.Values) > maxValues {
			return axis, fmt.Errorf("%s: more than the limit of %d values", axis.Key, maxValues)
		}
	}
	if len(axis.Values) == 0 {
		return axis, errors.New("expected KEY=A,B,C or KEY=LO..HI:STEP, found " + input.Quote(text))
	}
	return axis, nil
}

// expand takes the number and unit of LO, HI and STEP. A unit that is left out is that of the others.
func expand(parts []string) (values []string, err error) {
	unit := cmp.Or(parts[1], parts[3], parts[5])
	var bounds [3]float64
	for i := range bounds {
		if bounds[i], err = convert(cmp.Or(parts[2*i], "1"), cmp.Or(parts[2*i+1], unit), unit); err != nil {
			return nil, err
		}
	}
	lo, hi, step := bounds[0], bounds[1], bounds[2]
	steps := math.Floor((hi-lo)/step + 1e-9)
	switch {
	case step == 0 || hi < lo:
		return nil, errors.New("must go upwards, in steps above zero")
	case steps >= maxValues:
		return nil, fmt.Errorf("has more than the limit of %d values; give it a larger :STEP", maxValues)
	case steps == 0 && hi > lo:
		return nil, errors.New("is shorter than its step; give it a smaller :STEP")
	}
	for i := range int(steps) + 1 {
		tidy, _ := strconv.ParseFloat(strconv.FormatFloat(lo+float64(i)*step, 'g', 15, 64), 64) // 0.3, not 0.30000000000000004
		values = append(values, strconv.FormatFloat(tidy, 'f', -1, 64)+unit)
	}
	return values, nil
}

func convert(number, from, to string) (float64, error) {
	if from == to {
		return properties.Number.Parse(number)
	}
	for _, dimension := range properties.Dimensions() {
		value, badValue := dimension.Parse(number + from)
		if one, badUnit := dimension.Parse("1" + to); badValue == nil && badUnit == nil {
			return value / one, nil
		}
	}
	return 0, fmt.Errorf("mixes %s with %s", input.Quote(from), input.Quote(to))
}

// Numbers returns the values in the unit of the first that has one, if they are all quantities.
func (a Axis) Numbers() (numbers []float64, unit string, ok bool) {
	for _, value := range a.Values {
		parts := quantitySyntax.FindStringSubmatch(value)
		if parts == nil {
			return nil, "", false
		}
		unit = cmp.Or(unit, parts[2])
		number, err := convert(parts[1], cmp.Or(parts[2], unit), unit)
		if err != nil {
			return nil, "", false
		}
		numbers = append(numbers, number)
	}
	return numbers, unit, true
}
