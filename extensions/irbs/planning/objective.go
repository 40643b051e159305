package planning

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

// An objective is a sum of products of numbers, keys and metrics, such as a bill.
type objective struct {
	text     string
	maximize bool
	terms    []term
	metrics  []string
}

type term struct {
	factor  float64
	axes    []int
	metrics []string
}

// usualObjective is the most load, or the least of anything else.
func usualObjective(axes []Axis) (text string, maximize bool, err error) {
	if len(axes) > 1 {
		return "", false, errors.New("is missing: with several keys, say what to minimize or maximize")
	}
	return axes[0].Key, strings.HasPrefix(axes[0].Key, "load.") && !strings.HasSuffix(axes[0].Key, ".think"), nil
}

func parseObjective(text string, maximize bool, axes []Axis, known []string) (objective, error) {
	o := objective{text: strings.ToLower(strings.TrimSpace(text)), maximize: maximize}
	names := slices.Clone(known)
	for _, axis := range axes {
		names = append(names, axis.Key)
	}
	for product := range strings.SplitSeq(o.text, "+") {
		t := term{factor: 1}
		for word := range strings.SplitSeq(product, "*") {
			word = strings.TrimSpace(word)
			number, notNumber := properties.Number.Parse(word)
			switch axis := slices.IndexFunc(axes, func(a Axis) bool { return a.Key == word }); {
			case notNumber == nil:
				t.factor *= number
			case axis >= 0 && axes[axis].number != nil:
				t.axes = append(t.axes, axis)
			case slices.Contains(known, word):
				t.metrics, o.metrics = append(t.metrics, word), append(o.metrics, word)
			default:
				return o, fmt.Errorf("%s is no number, no metric and no quantity that --vary names%s", input.Quote(word), input.Suggest(word, names))
			}
		}
		o.terms = append(o.terms, t)
	}
	return o, nil
}

func (o objective) value(axes []Axis, at point, values metrics.Values) (sum float64) {
	for _, t := range o.terms {
		product := t.factor
		for _, axis := range t.axes {
			product *= axes[axis].number(at[axis])
		}
		for _, metric := range t.metrics {
			product *= values.Get(metric)
		}
		sum += product
	}
	return sum
}

// cost is the value, turned so that less is better.
func (o objective) cost(axes []Axis, at point, values metrics.Values) float64 {
	if o.maximize {
		return -o.value(axes, at, values)
	}
	return o.value(axes, at, values)
}
