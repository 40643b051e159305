package mec

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

// Limits on one workflow, and on all together.
const (
	maxSteps    = 200
	maxAllSteps = 10_000
)

const spawnJitter = 50 * time.Millisecond

// addApps makes the applications, and each microservice where a workflow first names it.
func (p *plan) addApps(w *scenario.World, apps []appSettings) {
	declared, services := map[string]serviceSettings{}, map[string]*Service{}
	serviceSets := properties.Decode[serviceSettings](w.Settings, "microservice.NAME")
	for _, set := range serviceSets {
		declared[set.Name] = set
	}
	steps, sound := 0, true
	for _, set := range apps {
		steps += len(set.Workflow)
		if len(set.Workflow) > maxSteps || steps > maxAllSteps {
			set.Refuse("workflow", "is beyond the limit of %d microservices in a workflow, or %d in all", maxSteps, maxAllSteps)
			return
		}
		app := &App{ID: len(p.apps), Name: set.Name}
		for i, name := range set.Workflow {
			if err := properties.CheckName(name); err != nil {
				set.Refuse("workflow", "%w; commas separate the microservices", err)
			}
			if services[name] == nil {
				services[name] = p.addService(w, name, declared[name])
			}
			app.Steps = append(app.Steps, &Step{App: app, Index: i, Service: services[name]})
		}
		p.apps, sound = append(p.apps, app), sound && set.Sound()
		if set.Sound() {
			connect(app, set)
		}
	}
	for _, set := range serviceSets {
		if sound && services[set.Name] == nil {
			set.Refuse("", "no workflow has this microservice%s", input.Suggest(set.Name, slices.Sorted(maps.Keys(services))))
		}
	}
}

func (p *plan) addService(w *scenario.World, name string, set serviceSettings) *Service {
	// Each value has a stream of its own, so that none changes when another is set or added.
	draw := func(field string, own, usual properties.Distribution) float64 {
		if set.Section != nil && set.Has(field) {
			usual = own
		}
		return usual.Draw(w.Stream("microservice." + name + "." + field))
	}
	s := &Service{ID: len(p.services), Name: name, cpu: set.CPU, calls: set.Calls}
	s.Memory = max(1, math.Round(draw("memory", set.Memory, p.set.ContainerMemory)))
	s.Start = sim.Round(draw("start", set.Start, p.set.ContainerStart))
	third := float64(s.Start) / 3
	jitter := min(float64(spawnJitter), third) * (2*w.Stream("microservice."+name+".spawn").Float64() - 1)
	s.Spawn = sim.Round(draw("spawn", set.Spawn, properties.Constant(third+jitter)))
	s.Migrate = sim.Round(draw("migrate", set.Migrate, properties.Constant(float64(s.Start)+float64(s.Spawn))))
	p.services = append(p.services, s)
	return s
}
