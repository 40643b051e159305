package mec

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

const endOfWorkflow = "end"

const chanceSlack = 1e-9 // forgives the rounding in sums of percentages

var branchSyntax = regexp.MustCompile(`^(\S+?)\s*(?:->|→)\s*([^\s:]+)[\s:]+(.+)$`)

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
		}
		var next *Step
		if i+1 < len(app.Steps) {
			next = app.Steps[i+1]
		}
		step.addBranch(next, left)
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
		names = append(names, step.Service.Name)
		if step.Service.Name != name {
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
