package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/virga-sim/virga/framework/prose"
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

var (
	// A range may stand alone, or be the first parameter of a distribution.
	rangeSyntax    = regexp.MustCompile(`^(\w+\(\s*)?(\.?\d[^(),]*?)\.\.([^(),:]*)(?::([^(),]*))?([,)].*)?$`)
	quantitySyntax = regexp.MustCompile(`^([\d._]+(?:[eE][+-]?\d+)?)\s*([^\d.]*)$`)
	unitSyntax     = regexp.MustCompile(`[^\d.]*$`)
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
			if values, err = expand(parts[2], parts[3], parts[4]); err != nil {
				return axis, fmt.Errorf("%s: the range %s %w", axis.Key, input.Quote(item), err)
			}
			for i := range values {
				values[i] = parts[1] + values[i] + parts[5]
			}
		} else if values[0] == "" {
			continue
		}
		axis.Values = append(axis.Values, values...)
		if len(axis.Values) > maxValues {
			return axis, fmt.Errorf("%s: more than the limit of %d values", axis.Key, maxValues)
		}
	}
	if len(axis.Values) == 0 {
		return axis, errors.New("expected KEY=A,B,C or KEY=LO..HI:STEP, found " + input.Quote(text))
	}
	seen := map[string]bool{}
	for _, value := range axis.Values {
		if seen[value] {
			return axis, fmt.Errorf("%s: %s comes twice; commas separate the values", axis.Key, input.Quote(value))
		}
		seen[value] = true
	}
	return axis, nil
}

// A Range is evenly spaced quantities.
type Range struct {
	lo, step float64
	Count    int
	Unit     string
}

// ParseRange reads LO..HI or LO..HI:STEP. It reports whether the text is one at all.
func ParseRange(text string) (r Range, isRange bool, err error) {
	parts := rangeSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || parts[1]+parts[5] != "" {
		return r, false, nil
	}
	r, err = newRange(parts[2], parts[3], parts[4])
	return r, true, err
}

// Number returns a value in the range's unit.
func (r Range) Number(i int) float64 { return properties.Significant(r.lo+float64(i)*r.step, 15) } // 0.3, not 0.30000000000000004

// Text returns a value as a scenario would have it.
func (r Range) Text(i int) string { return prose.Exact(r.Number(i)) + r.Unit }

// newRange counts in the unit of the step. A unit that is left out is that of the others.
func newRange(loText, hiText, stepText string) (r Range, err error) {
	texts := [...]string{strings.TrimSpace(loText), strings.TrimSpace(hiText), cmp.Or(strings.TrimSpace(stepText), "1")}
	implied := cmp.Or(unitOf(texts[0]), unitOf(texts[1]), unitOf(texts[2]))
	unit := cmp.Or(unitOf(texts[2]), implied)
	var bounds [3]float64
	for i, text := range texts {
		if bounds[i], err = convert(text, implied, unit); err != nil {
			return r, err
		}
	}
	lo, hi, step := bounds[0], bounds[1], bounds[2]
	steps := math.Floor((hi-lo)/step + 1e-9)
	switch {
	case step <= 0 || hi < lo:
		return r, errors.New("must go upwards, in steps above zero")
	case max(hi, steps) >= 1e15:
		return r, errors.New("has numbers too long to count exactly; list them")
	case steps == 0 && hi > lo:
		return r, errors.New("is shorter than its step; give it a smaller :STEP")
	}
	return Range{lo, step, int(steps) + 1, unit}, nil
}

func expand(loText, hiText, stepText string) (values []string, err error) {
	r, err := newRange(loText, hiText, stepText)
	if r.Count > maxValues {
		return nil, fmt.Errorf("has more than the limit of %d values; give it a larger :STEP", maxValues)
	}
	for i := range r.Count {
		values = append(values, r.Text(i))
	}
	return values, err
}

func unitOf(quantity string) string { return strings.TrimSpace(unitSyntax.FindString(quantity)) }

// convert returns a quantity in a unit. One without a unit of its own has the implied one.
func convert(quantity, implied, unit string) (float64, error) {
	if unitOf(quantity) == "" {
		quantity += implied
	}
	if parts := quantitySyntax.FindStringSubmatch(quantity); parts != nil && parts[2] == unit {
		if value, err := properties.Number.Parse(parts[1]); err == nil {
			return value, nil
		}
	}
	for _, dimension := range properties.Dimensions() {
		value, badValue := dimension.Parse(quantity)
		if one, badUnit := dimension.Parse("1" + unit); badValue == nil && badUnit == nil {
			return value / one, nil
		}
	}
	return 0, errors.New("must be LO..HI or LO..HI:STEP, going upwards, with units of one kind")
}

// Numbers returns the values in the unit of the first that has one, if they are all quantities.
func (a Axis) Numbers() (numbers []float64, unit string, ok bool) {
	for _, value := range a.Values {
		unit = cmp.Or(unit, unitOf(value))
		number, err := convert(value, unit, unit)
		if err != nil {
			return nil, "", false
		}
		numbers = append(numbers, number)
	}
	return numbers, unit, true
}
