package policies

import (
	"math"

	"github.com/virga-sim/virga/extensions/mec"
	"github.com/virga-sim/virga/extensions/mec/geo"
)

const (
	fewServers         = 2
	reservedContainers = 3
	rimPoints          = 24
)

// The fringe is the servers that cover a place which few others do. If users who have a choice
// filled them, those who have none would go to the cloud.
type fringe struct {
	reserves []float64 // bytes, by server
}

func newFringe(e *mec.Edge) fringe {
	largest := e.Largest().Memory
	f := fringe{make([]float64, len(e.Servers()))}
	for i := range e.Servers() {
		server := &e.Servers()[i]
		for point := 0; point < rimPoints && f.reserves[i] == 0; point++ {
			y, x := math.Sincos(2 * math.Pi * float64(point) / rimPoints)
			if len(e.Covering(server.At.Plus(geo.Point{X: x, Y: y}.Times(0.999*server.Radius)))) <= fewServers {
				f.reserves[i] = reservedContainers * largest
			}
		}
	}
	return f
}

// spare returns the bytes of a server that are open to a user who has a nearer one.
func (f fringe) spare(server *mec.Server) float64 {
	if f.reserves[server.ID] == 0 {
		return math.Inf(1)
	}
	return server.Spare() - f.reserves[server.ID]
}
