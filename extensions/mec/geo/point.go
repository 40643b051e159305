// Package geo puts the places that files name on one plane, in metres.
package geo

import "math"

// A Point is a place, in metres east and north.
type Point struct{ X, Y float64 }

// Distance returns the metres to another point.
func (p Point) Distance(to Point) float64 { return math.Sqrt(p.SquaredDistance(to)) }

// SquaredDistance orders points as [Point.Distance] does, and is quicker.
func (p Point) SquaredDistance(to Point) float64 {
	step := to.Minus(p)
	return step.X*step.X + step.Y*step.Y
}

// Plus returns the point after a step.
func (p Point) Plus(step Point) Point { return Point{p.X + step.X, p.Y + step.Y} }

// Minus returns the step that leads here from another point.
func (p Point) Minus(from Point) Point { return Point{p.X - from.X, p.Y - from.Y} }

// Times stretches a step.
func (p Point) Times(factor float64) Point { return Point{p.X * factor, p.Y * factor} }

// A Box is a rectangle, from its south-west to its north-east corner.
type Box struct{ Min, Max Point }

// With returns the box, grown to hold a point.
func (b Box) With(p Point) Box {
	return Box{Point{min(b.Min.X, p.X), min(b.Min.Y, p.Y)}, Point{max(b.Max.X, p.X), max(b.Max.Y, p.Y)}}
}

// Size returns the step from one corner of the box to the other.
func (b Box) Size() Point { return b.Max.Minus(b.Min) }
