package sites

import (
	"math"
	"math/rand/v2"

	"github.com/virga-sim/virga/extensions/mec/geo"
)

// density is about that of San Francisco, in sites a square metre.
const density = 7 / 1e6

// jitter is the share of its cell, each way, in which a site may stand.
const jitter = 0.5

// City returns a square that has room for so many sites.
func City(count int) geo.Box {
	side := math.Sqrt(float64(count) / density)
	return geo.Box{Max: geo.Point{X: side, Y: side}}
}

// CountFor returns how many sites a city of that size has, at least 1.
func CountFor(box geo.Box) int {
	size := box.Size()
	return max(1, int(math.Round(size.X*size.Y*density)))
}

// Generate cuts a box into rows of nearly square cells, and puts a site near the middle of each.
func Generate(count int, box geo.Box, random *rand.Rand) []Site {
	size, sites := box.Size(), make([]Site, 0, count)
	rows := count
	if size.X > 0 {
		rows = int(min(max(math.Round(math.Sqrt(float64(count)*size.Y/size.X)), 1), float64(count)))
	}
	within := func(cell, cells int) float64 {
		return (float64(cell) + 0.5 + jitter*(random.Float64()-0.5)) / float64(cells)
	}
	for row := range rows {
		cells := count*(row+1)/rows - len(sites)
		for cell := range cells {
			step := geo.Point{X: size.X * within(cell, cells), Y: size.Y * within(row, rows)}
			sites = append(sites, Site{Name: nameFor(len(sites)), At: box.Min.Plus(step)})
		}
	}
	return sites
}
