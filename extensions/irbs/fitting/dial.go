package fitting

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/virga-sim/virga/properties"
)

// reach is the factor by which a key may move from its start, either way.
const reach = 1e5

// A dial is a free key. Methods see the logarithm of its value plus a floor, so that one which may
// be zero can get there and back.
type dial struct {
	properties.Knob
	// For a key that may be zero: a value large enough to show in the measurements, and a third of it.
	telling, floor float64
}

func (d *Data) dialFor(key string) (dial, error) {
	knob, err := d.Settings().Knob(key)
	if err == nil && slices.Contains(d.Keys, key) {
		err = fmt.Errorf("%s is set by the measurements, so it cannot be fitted too", key)
	}
	if err != nil {
		return dial{}, err
	}
	latency, users := d.scales()
	dial := dial{Knob: knob}
	switch field := key[strings.LastIndex(key, ".")+1:]; {
	case field == "contention":
		dial.telling = 0.1 / users
	case field == "crowding":
		dial.telling = 0.1
	case knob.Dimension == properties.Time && !knob.Positive && (field != "cpu" || knob.Value == 0):
		dial.telling = 0.05 * latency
	case knob.Value == 0:
		return dial, fmt.Errorf("%s is 0, from which a fit cannot start; give it a guess", key)
	}
	dial.floor = dial.telling / 3
	return dial, nil
}

// scales returns the shortest mean latency in nanoseconds, and the most users.
func (d *Data) scales() (latency, users float64) {
	latency, users = math.Inf(1), 10
	for _, row := range d.Rows {
		for metric, value := range row.Measured {
			if strings.HasPrefix(metric, "load.") && strings.Contains(metric, ".latency_") && value > 0 {
				latency = min(latency, 1e6*value)
			} else if strings.HasPrefix(metric, "load.") && strings.HasSuffix(metric, ".throughput_rps") && row.Load > 0 && !math.IsNaN(row.Think) {
				latency = min(latency, 1e9*row.Load/value) // a user's whole cycle
			}
		}
		users = max(users, row.Load)
	}
	if math.IsInf(latency, 1) {
		cycle, _ := d.Rows[0].trial.model.Network.Pace()
		latency = max(1e9*cycle, 1e3)
	}
	return latency, users
}

func (d dial) position(value float64) float64 { return math.Log(value + d.floor) }

func (d dial) valueAt(position float64) float64 {
	if d.floor > 0 && position <= d.position(0) {
		return 0
	}
	return math.Exp(position) - d.floor
}

// size is what a change of the key is measured against.
func (d dial) size(value float64) float64 { return max(value, d.telling) }

func (d dial) bounds() (low, high float64) {
	most := reach * d.size(d.Value)
	if d.Max > 0 {
		most = min(most, 0.99*d.Max)
	}
	if d.floor > 0 {
		return d.position(0), d.position(most)
	}
	return d.position(d.Value / reach), d.position(most)
}

// dials are the free keys of a fit, in the order of a point's coordinates.
type dials []dial

func (all dials) keys() (keys []string) {
	for _, d := range all {
		keys = append(keys, d.Key)
	}
	return keys
}

func (all dials) has(key string) bool { return slices.Contains(all.keys(), key) }

func (all dials) starts() (values []float64) {
	for _, d := range all {
		values = append(values, d.Value)
	}
	return values
}

func (all dials) pointAt(values []float64) (point []float64) {
	for i, d := range all {
		point = append(point, d.position(values[i]))
	}
	return point
}

func (all dials) valuesAt(point []float64) (values []float64) {
	for i, d := range all {
		values = append(values, d.valueAt(point[i]))
	}
	return values
}

func (all dials) assignments(values []float64) (sets []string) {
	for i, d := range all {
		sets = append(sets, d.Key+"="+d.Text(values[i]))
	}
	return sets
}

// rounded keeps the digits that a person would write down.
func rounded(values []float64) (short []float64) {
	for _, value := range values {
		short = append(short, properties.Significant(value, 4))
	}
	return short
}
