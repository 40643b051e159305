package fitting

import (
	"context"
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/irbs/predict"
	"github.com/virga-sim/virga/extensions/irbs/queueing"
)

// Crowding bends a curve around its knee, as noise does. It is freed only with so many rows to
// spare, and if it is pinned down and leaves no more than this share of the error.
const (
	spareRows     = 3
	worthCrowding = 0.85
)

// addFriction frees the busiest service's contention if two or more rows are saturated, and its
// crowding if that pays. It returns the values with theirs.
func (s *search) addFriction(ctx context.Context, method Method, values []float64) ([]float64, error) {
	predictions, err := s.predict(ctx, values)
	if err != nil {
		return nil, err
	}
	saturated := slices.DeleteFunc(predictions, func(p Prediction) bool { return !isSaturated(p) })
	service := busiestService(saturated)
	contention, unfit := s.data.dialFor(s.data.frictionKey(service, "contention"))
	if len(saturated) >= 2 && unfit == nil {
		s.dials, values = append(slices.Clip(s.dials), contention), append(slices.Clip(values), contention.Value)
	}
	crowding, unfit := s.data.dialFor(s.data.frictionKey(service, "crowding"))
	if unfit != nil || len(s.rows) <= len(s.dials)+spareRows {
		return values, nil
	}
	values, without, err := s.run(ctx, method, values)
	if err != nil {
		return nil, err
	}
	crowded := *s
	crowded.dials = append(slices.Clip(s.dials), crowding)
	crowdedValues, with, err := crowded.run(ctx, method, append(slices.Clip(values), crowding.Value))
	if err != nil || with > worthCrowding*without {
		return values, err
	}
	margins, err := crowded.margins(ctx, crowdedValues, with)
	if err == nil && margins[len(margins)-1] < 1 {
		s.dials, values = crowded.dials, crowdedValues
	}
	return values, err
}

func isSaturated(p Prediction) bool {
	use, _ := predict.Busiest(p.Values)
	return use >= predict.Saturated
}

func busiestService(predictions []Prediction) (busiest string) {
	highest := 0.0
	for _, prediction := range predictions {
		for metric, use := range prediction.Values {
			service, isCPU := strings.CutSuffix(metric, ".cpu_pct")
			if isCPU && strings.HasPrefix(service, "service.") && (use > highest || use == highest && service < busiest) {
				busiest, highest = service, use
			}
		}
	}
	return busiest
}

// frictionKey allows for services that share pods, of which only one need say how they slow down.
func (d *Data) frictionKey(service, field string) string {
	key := service + "." + field
	_, pods, _ := d.Settings().Lookup(service + ".pods")
	d.base.Network.Walk(func(c *queueing.Call) {
		other := "service." + c.Service.Name + "." + field
		if _, set, _ := d.Settings().Lookup(other); !set.IsDefault() && c.Service.Pods != nil && c.Service.Pods.Name == pods.Value {
			key = other
		}
	})
	return key
}
