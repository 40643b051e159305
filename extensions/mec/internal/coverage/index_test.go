package coverage

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/tests/seeded"
)

func TestTheIndexAgreesWithLookingAtEveryDisc(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		// A coarse lattice makes ties, and points on the edges of discs and cells.
		point := rapid.Custom(func(t *rapid.T) geo.Point {
			return geo.Point{X: 50 * float64(rapid.IntRange(-20, 20).Draw(t, "x")), Y: 50 * float64(rapid.IntRange(-20, 20).Draw(t, "y"))}
		})
		var all []Disc
		for id, at := range rapid.SliceOfN(point, 1, 60).Draw(t, "sites") {
			all = append(all, Disc{at, 50 * float64(rapid.IntRange(1, 15).Draw(t, "radius")), id})
		}
		index := New(all)
		for _, p := range rapid.SliceOfN(point, 1, 30).Draw(t, "users") {
			misses := func(d Disc) bool { return !d.Covers(p) }
			if got, want := slices.DeleteFunc(slices.Clone(index.Around(p)), misses), slices.DeleteFunc(slices.Clone(all), misses); !slices.Equal(got, want) {
				t.Fatalf("%v is covered by %v, want %v", p, got, want)
			}
			n := rapid.IntRange(1, 8).Draw(t, "n")
			want := slices.SortedStableFunc(slices.Values(all), func(a, b Disc) int { return cmp.Compare(a.At.Distance(p), b.At.Distance(p)) })
			if got := index.Nearest(nil, p, n); !slices.Equal(got, want[:min(n, len(all))]) {
				t.Fatalf("the %d nearest to %v are %v, want %v", n, p, got, want)
			}
		}
	})
}
