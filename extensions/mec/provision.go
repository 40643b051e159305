package mec

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
)

func (p *plan) memoryOfServers(w *scenario.World) (func(server int) float64, error) {
	if !p.set.Has("provision") {
		random := w.Stream(p.set.Key("memory"))
		return func(server int) float64 { return cmp.Or(p.hosts[server].Memory, p.set.Memory.Of(server, random)) }, nil
	}
	largest := p.Largest().Memory
	trial, err := p.tryOnDemand(w.Context(), w.Duration())
	return func(server int) float64 { return max(largest, p.set.Provision*trial.servers[server].peak) }, err
}

// tryOnDemand runs the same users under on-demand placement with unlimited memory, apart from the
// run itself. Work and waiting do not change where tasks go, so they are left out.
func (p *plan) tryOnDemand(ctx context.Context, end time.Duration) (*Edge, error) {
	engine := &sim.Engine{}
	cloud := entities.NewCloud(engine)
	e := p.newEdge(engine, cloud, metrics.NewSet(engine.Now), OnDemand{})
	e.start(cloud.AddPrivateHosts("edge", nil), func(int) float64 { return math.Inf(1) })
	for engine.Fire(1<<12, end, true) {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("stopped while working out edge.provision: %w", context.Cause(ctx))
		}
	}
	return e, engine.Err()
}
