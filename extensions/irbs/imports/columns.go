package imports

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/loadtest"
	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

type column struct{ name, value string }

// constantColumns checks --set as far as that is possible without the scenario.
func (j *job) constantColumns() (columns []column, err error) {
	origin := input.Origin{File: "--set"}
	for _, assignment := range j.assignments {
		key, value, _ := strings.Cut(assignment, "=")
		c := column{strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)}
		switch {
		case c.value == "":
			return nil, origin.Errorf("expected KEY=VALUE, found %s", input.Quote(assignment))
		case c.name == "time_s":
			return nil, origin.Errorf("time_s cannot be the same in every row")
		case slices.Contains(loadtest.Columns(), c.name) || j.isMetric(c.name):
			if _, err := (properties.Rules{}).Quantity(c.value); err != nil {
				return nil, origin.Errorf("%s %v", c.name, err)
			}
		default:
			if err := j.checkKey(c); err != nil {
				return nil, err
			}
		}
		columns = append(columns, c)
	}
	return columns, nil
}

func (j *job) isMetric(name string) bool {
	return slices.ContainsFunc(j.app.Registry.Metrics(), func(doc metrics.Doc) bool { return isInstance(name, doc.Name) })
}

// checkKey refuses an unknown key or a bad value. That other keys are missing, or that a name in the
// value means nothing yet, is for the scenario to mend.
func (j *job) checkKey(c column) error {
	settings := j.app.Registry.Resolve(properties.Load(os.DevNull).With(c.name + "=" + c.value))
	for _, schema := range j.app.Registry.Schemas() {
		for _, field := range schema.Fields {
			if !isInstance(c.name, schema.Key(field)) {
				continue
			}
			problems, _ := errors.AsType[input.Problems](settings.Err())
			problems = slices.DeleteFunc(problems, func(p input.Problem) bool {
				return len(field.Names) > 0 || !strings.HasPrefix(p.Message, c.name)
			})
			return problems.Err()
		}
	}
	return settings.Err()
}

// isInstance reports whether a name such as pod.web.count follows a pattern such as pod.NAME.count.
func isInstance(name, pattern string) bool {
	return slices.EqualFunc(strings.Split(name, "."), strings.Split(pattern, "."), func(part, wanted string) bool {
		return part == wanted || wanted == properties.Any && properties.CheckName(part) == nil
	})
}
