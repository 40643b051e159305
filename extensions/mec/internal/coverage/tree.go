package coverage

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/kdtree"
)

// Compare implements [kdtree.Comparable].
func (d Disc) Compare(other kdtree.Comparable, axis kdtree.Dim) float64 {
	return d.along(axis) - other.(Disc).along(axis)
}

// Dims implements [kdtree.Comparable].
func (Disc) Dims() int { return 2 }

// Distance implements [kdtree.Comparable], which wants the square.
func (d Disc) Distance(other kdtree.Comparable) float64 { return d.At.SquaredDistance(other.(Disc).At) }

func (d Disc) along(axis kdtree.Dim) float64 {
	if axis == 0 {
		return d.At.X
	}
	return d.At.Y
}

// discs is a [kdtree.Interface].
type discs []Disc

func (d discs) Index(i int) kdtree.Comparable         { return d[i] }
func (d discs) Len() int                              { return len(d) }
func (d discs) Slice(start, end int) kdtree.Interface { return d[start:end] }

// Pivot sorts, since the library's own medians draw on the global generator.
func (d discs) Pivot(axis kdtree.Dim) int {
	slices.SortFunc(d, func(a, b Disc) int { return cmp.Or(cmp.Compare(a.along(axis), b.along(axis)), a.ID-b.ID) })
	return len(d) / 2
}
