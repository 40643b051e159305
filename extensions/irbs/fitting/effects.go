package fitting

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// effects has for each key how the residuals move as it grows by its own size, or by a telling one.
func (s *search) effects(ctx context.Context, values []float64) (effects [][]float64, err error) {
	here, err := s.residuals(ctx, values)
	share := probe
	if s.bySolver {
		share = probe / 10
	}
	for i := 0; err == nil && i < len(values); i++ {
		moved := slices.Clone(values)
		moved[i] += share * s.dials[i].size(values[i])
		var there []float64
		if there, err = s.residuals(ctx, moved); err == nil {
			floats.Sub(there, here)
			floats.Scale(1/share, there)
			effects = append(effects, there)
		}
	}
	return effects, err
}

// ownEffects has for each key the length of the part of its effect that the others cannot mimic.
func ownEffects(effects [][]float64) []float64 {
	products := mat.NewSymDense(len(effects), nil)
	for i := range effects {
		for j := range i + 1 {
			products.SetSym(i, j, floats.Dot(effects[i], effects[j]))
		}
		products.SetSym(i, i, products.At(i, i)*(1+1e-10)+1e-12) // so that it has an inverse
	}
	var inverse mat.Dense
	_ = inverse.Inverse(products) // it complains of a poor condition, which is what is being measured
	own := make([]float64, len(effects))
	for i := range own {
		own[i] = 1 / math.Sqrt(math.Abs(inverse.At(i, i)))
	}
	return own
}

// margins has for each key the half-width of a rough 95% interval, as a share of its size.
func (s *search) margins(ctx context.Context, values []float64, missed float64) ([]float64, error) {
	effects, err := s.effects(ctx, values)
	if err != nil {
		return nil, err
	}
	spare := max(1, float64(len(s.cells)-len(s.dials)))
	noise := max(leastNoise, missed*math.Sqrt(float64(len(s.cells))/spare))
	margins := ownEffects(effects)
	for i, own := range margins {
		margins[i] = 2 * noise / own
	}
	return margins, nil
}
