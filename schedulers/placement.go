package schedulers

import (
	"math/rand/v2"

	"github.com/virga-sim/virga/entities"
)

// WorstFit spreads pods out.
type WorstFit struct{}

// Place implements [entities.Placement].
func (WorstFit) Place(_ entities.PodView, fits entities.Candidates) (entities.HostID, bool) {
	return fits.MostFreeCores()
}

// BestFit packs pods tightly.
type BestFit struct{}

// Place implements [entities.Placement].
func (BestFit) Place(_ entities.PodView, fits entities.Candidates) (entities.HostID, bool) {
	return fits.FewestFreeCores()
}

// FirstFit fills hosts in order.
type FirstFit struct{}

// Place implements [entities.Placement].
func (FirstFit) Place(_ entities.PodView, fits entities.Candidates) (entities.HostID, bool) {
	return fits.First()
}

// NextFit takes hosts in turn.
type NextFit struct{ next entities.HostID }

// Place implements [entities.Placement].
func (n *NextFit) Place(_ entities.PodView, fits entities.Candidates) (entities.HostID, bool) {
	host, ok := fits.After(n.next - 1)
	if ok {
		n.next = host + 1
	}
	return host, ok
}

// RandomFit takes any host.
type RandomFit struct{ Random *rand.Rand }

// Place implements [entities.Placement].
func (r RandomFit) Place(_ entities.PodView, fits entities.Candidates) (entities.HostID, bool) {
	return fits.Random(r.Random)
}
