package properties

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties/input"
)

// Keys returns every key that the scenario's things have, set or not.
func (s *Settings) Keys() (keys []string) {
	for _, section := range s.sections {
		for _, field := range s.fields[section.prefix] {
			keys = append(keys, section.Key(field.Key))
		}
	}
	return keys
}

// Lookup returns the field and the setting of one of the [Settings.Keys].
func (s *Settings) Lookup(key string) (Field, Setting, bool) {
	for _, section := range s.sections {
		fields := s.fields[section.prefix]
		if !strings.HasPrefix(key, section.path) {
			continue
		}
		if at := slices.IndexFunc(fields, func(f Field) bool { return section.Key(f.Key) == key }); at >= 0 {
			return fields[at], section.Get(fields[at].Key), true
		}
	}
	return Field{}, Setting{}, false
}

// A Knob is a setting as one number that a program may turn. That of a distribution is its mean.
type Knob struct {
	Rules
	Key   string
	Value float64 // in the unit of the dimension
	text  string
}

// Knob refuses a key that holds no quantity.
func (s *Settings) Knob(key string) (Knob, error) {
	field, setting, known := s.Lookup(key)
	if !known {
		return Knob{}, fmt.Errorf("the scenario has no key %s%s", input.Quote(key), input.Suggest(key, s.Keys()))
	}
	k, value := Knob{Rules: field.Rules, Key: key, text: setting.Text}, setting.Value
	if sizes, isList := value.(Sizes); isList && len(sizes) == 1 {
		value = sizes[0]
	}
	switch value := value.(type) {
	case Distribution:
		k.Value = value.Mean()
	case float64:
		k.Value = value
	case time.Duration:
		k.Value = float64(value)
	case nil:
		return k, errors.New(key + " has no value to start from; give it one")
	default:
		return k, errors.New(key + " is no single quantity that can vary smoothly")
	}
	if shape, _ := SplitCall(k.text); shape == "empirical" || k.Value > maxQuantity {
		return k, fmt.Errorf("%s = %s cannot be scaled; give it a finite value or a distribution", key, k.text)
	}
	return k, nil
}

// Text returns the setting with another value. A distribution keeps its shape.
func (k Knob) Text(value float64) string {
	shape, inside := SplitCall(k.text)
	if shape == "" || k.Value == 0 || value == 0 {
		return k.Dimension.Write(value)
	}
	arguments := SplitList(inside)
	for i, argument := range arguments {
		quantity, _ := k.Dimension.Parse(argument) // it was read before
		switch scaled := quantity * value / k.Value; {
		case i == 0 || shape == "uniform":
			arguments[i] = k.Dimension.Write(scaled)
		case shape != "pareto": // a spread, whose last digits do not move the mean
			arguments[i] = k.Dimension.Write(Significant(scaled, 4))
		}
	}
	return shape + "(" + strings.Join(arguments, ", ") + ")"
}

// Write is [Dimension.Format] for any value: with a fraction, in a unit that is a power of ten.
func (d Dimension) Write(value float64) string {
	best := unit{scale: 1}
	for i, unit := range d.units() {
		if i == 0 || (unit.scale <= value || value == 0 && d == Time) && unit.scale == 1000*best.scale {
			best = unit
		}
	}
	return strconv.FormatFloat(Significant(value/best.scale, 12), 'f', -1, 64) + best.symbol
}

// Significant rounds to so many significant digits.
func Significant(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // what was just written reads back
	return rounded
}
