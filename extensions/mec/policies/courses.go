package policies

import (
	"math"

	"github.com/virga-sim/virga/extensions/mec/geo"
)

const (
	blockMetres = 400
	stillMetres = 30
	headings    = 8
	// What is known of a heading anywhere weighs as much as so many strides from the block itself.
	priorStrides = 3
)

// A course is a block of the city and a heading. A heading below 0 is standing still.
type course struct{ column, row, heading int32 }

// courses know the strides, from one position to the next, that have followed each course.
type courses struct {
	local    map[course]*strides
	anywhere [1 + headings]strides
}

type strides struct {
	count, squares float64
	sum            geo.Point
}

func (s *strides) add(other strides, weight float64) {
	s.count, s.squares, s.sum = s.count+weight*other.count, s.squares+weight*other.squares, s.sum.Plus(other.sum.Times(weight))
}

// A walk is where a user was last seen, and what is expected of its next stride.
type walk struct {
	at, expected    geo.Point
	spread          float64
	local, anywhere *strides
}

func (c *courses) observe(w *walk, at geo.Point) {
	last := strides{count: 1}
	if w.local != nil {
		last.sum, last.squares = at.Minus(w.at), at.SquaredDistance(w.at)
		w.local.add(last, 1)
		w.anywhere.add(last, 1)
	}
	now := course{int32(math.Floor(at.X / blockMetres)), int32(math.Floor(at.Y / blockMetres)), -1}
	if last.squares > stillMetres*stillMetres {
		now.heading = int32(math.Round(math.Atan2(last.sum.Y, last.sum.X)/(2*math.Pi)*headings)+headings) % headings
	}
	w.local = c.local[now]
	if w.local == nil {
		w.local = &strides{}
		c.local[now] = w.local
	}
	w.at, w.anywhere = at, &c.anywhere[1+now.heading]
	blend, prior := *w.local, *w.anywhere
	if prior.count == 0 {
		prior = last
	}
	blend.add(prior, priorStrides/prior.count)
	w.expected = blend.sum.Times(1 / blend.count)
	w.spread = math.Sqrt(max(0, blend.squares/blend.count-w.expected.SquaredDistance(geo.Point{})))
}
