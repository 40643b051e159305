package brokers

import (
	"cmp"
	"slices"
	"time"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/scenario"
)

// mostInTimeline is how many cloudlets a run may have and still be drawn with a row for each.
const mostInTimeline = 100

// A timeline keeps the lives of the cloudlets of a small run, for the report.
type timeline struct{ lives []life }

type life struct {
	name, pod                 string
	submitted, started, ended time.Duration
	status                    entities.Status
}

func (t *timeline) add(w *Workload, c *entities.Cloudlet) {
	if len(t.lives) > mostInTimeline {
		return
	}
	one := life{w.nameOf(c), "no pod", c.Submitted(), w.engine.Now(), w.engine.Now(), c.Status()}
	if at, started := c.Started(); started {
		one.started = at
	}
	if c.Pod() != nil {
		one.pod = c.Pod().Name()
	}
	t.lives = append(t.lives, one)
}

func (t *timeline) part() scenario.Part {
	if len(t.lives) == 0 || len(t.lives) > mostInTimeline {
		return scenario.Part{}
	}
	const running, waiting = 0, 1
	axis, unit := figure.TimeAxis(t.lives[len(t.lives)-1].ended)
	at := func(d time.Duration) float64 { return float64(d) / float64(unit) }
	slices.SortStableFunc(t.lives, func(a, b life) int {
		return cmp.Or(len(a.pod)-len(b.pod), cmp.Compare(a.pod, b.pod), cmp.Compare(a.started, b.started)) // vm-9 before vm-10
	})
	var rows []string
	var bars []figure.Bar
	for row, one := range t.lives {
		rows = append(rows, one.pod+": "+one.name)
		if one.status != entities.Finished {
			rows[row] += " (" + one.status.String() + ")"
		}
		bars = append(bars,
			figure.Bar{Row: row, Kind: waiting, From: at(one.submitted), To: at(one.started)},
			figure.Bar{Row: row, Kind: running, From: at(one.started), To: at(one.ended)})
	}
	chart := figure.Bars(figure.Labels{Name: "timeline", X: axis}, rows, []string{running: "running", waiting: "waiting"}, bars)
	return scenario.Part{Title: "Timeline of cloudlets", Figures: []figure.Figure{chart}}
}
