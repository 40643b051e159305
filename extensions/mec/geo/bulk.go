package geo

import (
	"math"
	"slices"
)

// strayMetres is the least by which a stray lies apart.
const strayMetres = 5000

// Bulk returns the box of some points but for strays: those that lie far outside the middle half.
func Bulk(points []Point) Box {
	xs, ys := make([]float64, len(points)), make([]float64, len(points))
	for i, p := range points {
		xs[i], ys[i] = p.X, p.Y
	}
	west, east := fences(xs)
	south, north := fences(ys)
	box := Box{Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}}
	for _, p := range points {
		if west <= p.X && p.X <= east && south <= p.Y && p.Y <= north {
			box = box.With(p)
		}
	}
	return box
}

// fences are Tukey's outer ones. Each pair holds over half of the values, so some point is within both.
func fences(values []float64) (low, high float64) {
	slices.Sort(values)
	quarter := (len(values) - 1) / 4
	low, high = values[quarter], values[len(values)-1-quarter]
	reach := max(3*(high-low), strayMetres)
	return low - reach, high + reach
}
