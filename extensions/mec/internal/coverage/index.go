// Package coverage finds the sites around a place.
//
// A query of gonum's k-d tree takes microseconds, and users ask millions of times. So the plane is
// cut into cells, and the tree is asked once for each cell that somebody enters.
package coverage

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/kdtree"

	"github.com/virga-sim/virga/extensions/mec/geo"
)

// mostRemembered bounds the discs that an index keeps for its cells, at about 250 MB.
const mostRemembered = 8 << 20

// A Disc is what one site covers.
type Disc struct {
	At     geo.Point
	Radius float64
	ID     int
}

// Covers reports whether a point is within the disc or on its edge.
func (d *Disc) Covers(p geo.Point) bool { return d.At.SquaredDistance(p) <= d.Radius*d.Radius }

// An Index holds discs. It belongs to one goroutine.
type Index struct {
	tree         *kdtree.Tree
	widest, side float64
	cells        map[cell][]Disc
	remembered   int
}

// A cell is a square of the plane, and what was asked about it: so many nearest, or with 0 the covering.
type cell struct{ column, row, nearest int32 }

// New indexes at least one disc.
func New(all []Disc) *Index {
	byRadius := slices.SortedFunc(slices.Values(all), func(a, b Disc) int { return cmp.Compare(a.Radius, b.Radius) })
	x := &Index{widest: byRadius[len(all)-1].Radius, side: max(1, byRadius[len(all)/2].Radius/2), cells: map[cell][]Disc{}}
	x.tree = kdtree.New(discs(byRadius), false)
	return x
}

// Around returns, in order of ID, a few discs among which are all that cover a point.
func (x *Index) Around(p geo.Point) []Disc { return x.forCell(p, 0) }

// Touching returns the discs that overlap one, in order of ID.
func (x *Index) Touching(other Disc) []Disc {
	return slices.DeleteFunc(x.within(other.At, other.Radius+x.widest), func(d Disc) bool { return d.At.Distance(other.At) > d.Radius+other.Radius })
}

// Nearest appends the n discs whose centres are nearest to a point, the nearest first.
func (x *Index) Nearest(into []Disc, p geo.Point, n int) []Disc {
	into = append(into, x.forCell(p, n)...)
	slices.SortFunc(into, func(a, b Disc) int {
		return cmp.Or(cmp.Compare(a.At.SquaredDistance(p), b.At.SquaredDistance(p)), a.ID-b.ID)
	})
	return into[:min(n, len(into))]
}

func (x *Index) forCell(p geo.Point, nearest int) []Disc {
	column, row := math.Floor(p.X/x.side), math.Floor(p.Y/x.side)
	key := cell{int32(column), int32(row), int32(nearest)}
	found, known := x.cells[key]
	if known {
		return found
	}
	centre, toCorner := geo.Point{X: column + 0.5, Y: row + 0.5}.Times(x.side), 0.71*x.side
	if nearest == 0 {
		found = x.Touching(Disc{At: centre, Radius: toCorner})
	} else {
		closest := x.search(kdtree.NewNKeeper(nearest), centre)
		found = x.within(centre, closest[len(closest)-1].At.Distance(centre)+2*toCorner)
	}
	x.remembered += len(found) + 2
	if x.remembered > mostRemembered {
		clear(x.cells)
		x.remembered = 0
	}
	x.cells[key] = slices.Clone(found) // without the spare capacity
	return found
}

func (x *Index) within(p geo.Point, reach float64) []Disc {
	found := x.search(kdtree.NewDistKeeper(reach*reach), p)
	slices.SortFunc(found, func(a, b Disc) int { return a.ID - b.ID })
	return found
}

// search returns what a keeper keeps, the nearest first.
func (x *Index) search(keeper kdtree.Keeper, p geo.Point) (found []Disc) {
	for x.tree.NearestSet(keeper, Disc{At: p}); keeper.Len() > 0; {
		if disc, isDisc := keeper.Pop().(kdtree.ComparableDist).Comparable.(Disc); isDisc {
			found = append(found, disc)
		}
	}
	slices.Reverse(found)
	return found
}
