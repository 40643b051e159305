package mec

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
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

const (
	endOfWorkflow = "end"
	spawnJitter   = 50 * time.Millisecond
	chanceSlack   = 1e-9 // forgives the rounding in sums of percentages
)

var (
	serviceName  = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]{0,99}$`)
	branchSyntax = regexp.MustCompile(`^(\S+?)\s*(?:->|→)\s*([^\s:]+)[\s:]+(.+)$`)
)

type branchList []typedBranch

type typedBranch struct {
	from, to string
	chance   float64
}

// Syntax implements [properties.Parser].
func (*branchList) Syntax(properties.Rules) string { return "list of FROM -> TO PERCENT" }

// Parse implements [properties.Parser].
func (b *branchList) Parse(v *properties.Value) error {
	for _, item := range properties.SplitList(strings.ToLower(v.Text)) {
		parts := branchSyntax.FindStringSubmatch(item)
		if parts == nil {
			return fmt.Errorf(`%s must be a branch such as "cart -> browse 30%%" or "cart -> end 10%%"`, input.Quote(item))
		}
		chance, err := properties.Rules{Dimension: properties.Percent, Max: 1}.Quantity(parts[3])
		if err != nil {
			return err
		}
		*b = append(*b, typedBranch{parts[1], parts[2], chance})
	}
	return nil
}

// addApps makes the applications, and each microservice where a workflow first names it.
func (p *plan) addApps(w *scenario.World, apps []appSettings) {
	declared, services := map[string]serviceSettings{}, map[string]*Service{}
	serviceSets := properties.Decode[serviceSettings](w.Settings, "microservice.NAME")
	for _, set := range serviceSets {
		declared[set.Name] = set
	}
	steps, sound := 0, true
	for _, set := range apps {
		if steps += len(set.Workflow); len(set.Workflow) > maxSteps || steps > maxAllSteps {
			set.Refuse("workflow", "is beyond the limit of %d microservices in a workflow, or %d in all", maxSteps, maxAllSteps)
			return
		}
		app := &App{ID: len(p.apps), Name: set.Name}
		for i, name := range set.Workflow {
			if !serviceName.MatchString(name) {
				set.Refuse("workflow", "the name %s must be up to 100 letters, digits, - and _; commas separate the microservices", input.Quote(name))
			}
			if services[name] == nil {
				services[name] = p.addService(w, name, declared[name])
			}
			app.Steps = append(app.Steps, &Step{App: app, Index: i, Service: services[name]})
		}
		if p.apps, sound = append(p.apps, app), sound && set.Sound(); set.Sound() {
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

// connect gives each step its branches.
func connect(app *App, set appSettings) {
	for _, typed := range set.Branches {
		from, noStart := app.stepNamed(typed.from)
		to, noEnd := app.stepNamed(typed.to)
		if typed.to == endOfWorkflow && !slices.Contains(set.Workflow, endOfWorkflow) {
			to, noEnd = nil, nil
		}
		if err := cmp.Or(noStart, noEnd); err != nil {
			set.Refuse("branches", "%w", err)
			return
		}
		from.addBranch(to, typed.chance)
	}
	for i, step := range app.Steps {
		left := 1.0
		for _, branch := range step.Branches {
			left -= branch.Chance
		}
		if left < -chanceSlack {
			set.Refuse("branches", "the chances from %s add up to more than 100%%", step.Service.Name)
		} else if i+1 < len(app.Steps) {
			step.addBranch(app.Steps[i+1], left)
		} else {
			step.addBranch(nil, left)
		}
		slices.SortStableFunc(step.Branches, func(a, b Branch) int { return cmp.Compare(b.Chance, a.Chance) })
	}
	for _, step := range app.Steps {
		step.lookAhead()
	}
}

func (s *Step) addBranch(to *Step, chance float64) {
	if at := slices.IndexFunc(s.Branches, func(b Branch) bool { return b.To == to }); at >= 0 {
		s.Branches[at].Chance += chance
	} else if chance > chanceSlack {
		s.Branches = append(s.Branches, Branch{to, chance})
	}
}

func (a *App) stepNamed(name string) (found *Step, err error) {
	var names []string
	for _, step := range a.Steps {
		if names = append(names, step.Service.Name); step.Service.Name != name {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("%s comes twice in the workflow, so a branch cannot name it", name)
		}
		found = step
	}
	if found == nil {
		return nil, fmt.Errorf("the workflow has no microservice %s%s", input.Quote(name), input.Suggest(name, names))
	}
	return found, nil
}
