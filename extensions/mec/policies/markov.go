package policies

import (
	"math"
	"time"

	"github.com/virga-sim/virga/extensions/mec"
	"github.com/virga-sim/virga/extensions/mec/geo"
)

// Markov is a [mec.Predictor] of two chains, which all users teach together. One goes from what a
// user is doing to the microservice invoked next; the other, from a place and a heading to a step.
type Markov struct {
	habits  map[activity]*habit
	steps   steps
	users   []history
	chances []mec.Chance
}

// An activity is a state of the first chain. Its step is nil for an idle user.
type activity struct {
	step  *mec.Step
	phase mec.Phase
}

// A habit counts the invocations that ended an activity, against the slots spent in it.
type habit struct {
	invoked []mec.Chance // with counts for probabilities
	slots   float64
}

type history struct {
	activity activity
	habit    *habit // nil while the user is away
	since    time.Duration
	walk     walk
}

// Predict implements [mec.Predictor].
func (m *Markov) Predict(s *mec.Situation) mec.Forecast {
	e, u := s.Edge, s.User
	if m.users == nil {
		m.users, m.habits = make([]history, len(e.Users())), map[activity]*habit{}
	}
	h := &m.users[u.ID]
	if h.habit != nil {
		h.habit.slots += float64(e.Now()-h.since) / float64(e.Slot())
		if s.Event.Invokes() {
			h.habit.count(u.Step().Service, 1)
		}
	}
	if s.Event == mec.Lost {
		*h = history{}
		return mec.Forecast{At: u.At()}
	}
	if doing := (activity{u.Step(), u.Phase()}); h.habit == nil || doing != h.activity {
		h.activity, h.habit = doing, m.habitOf(doing, e.Apps())
	}
	if h.since = e.Now(); s.Event == mec.Moved {
		m.steps.observe(&h.walk, u.At())
	}
	m.chances = m.chances[:0]
	for _, next := range h.habit.invoked {
		m.chances = append(m.chances, mec.Chance{Service: next.Service, Probability: min(1, next.Probability/h.habit.slots)})
	}
	return mec.Forecast{Next: m.chances, At: u.At().Plus(h.walk.expected), Spread: h.walk.spread}
}

// habitOf starts a new habit from one imagined slot, with even odds that the user then takes any of
// the ways that the workflow has.
func (m *Markov) habitOf(doing activity, apps []*mec.App) *habit {
	if m.habits[doing] != nil {
		return m.habits[doing]
	}
	h, ways := &habit{slots: 1}, []mec.Branch{{}}
	if doing.step != nil {
		ways = doing.step.Branches
	}
	for _, way := range ways {
		if way.To != nil {
			h.count(way.To.Service, 0.5/float64(len(ways)))
			continue
		}
		for _, app := range apps {
			h.count(app.Steps[0].Service, 0.5/float64(len(ways)*len(apps)))
		}
	}
	m.habits[doing] = h
	return h
}

func (h *habit) count(service *mec.Service, times float64) {
	for i := range h.invoked {
		if h.invoked[i].Service == service {
			h.invoked[i].Probability += times
			return
		}
	}
	h.invoked = append(h.invoked, mec.Chance{Service: service, Probability: times})
}

// The second chain's grain.
const (
	blockMetres = 400
	stillMetres = 30
	headings    = 8
	// So many steps from a block weigh as much as what is known of the heading anywhere.
	priorSteps = 3
)

// A course is a state of the second chain. A heading below 0 is standing still.
type course struct{ column, row, heading int32 }

// A tendency sums the steps that followed a course.
type tendency struct {
	count, squares float64
	sum            geo.Point
}

type steps struct {
	local    map[course]*tendency
	anywhere [1 + headings]tendency
}

// A walk is where a user was last seen, and what is expected of its next step.
type walk struct {
	at, expected    geo.Point
	spread          float64
	local, anywhere *tendency
}

func (s *steps) observe(w *walk, at geo.Point) {
	var step geo.Point
	if w.local != nil {
		step = at.Minus(w.at)
		w.local.add(step, 1)
		w.anywhere.add(step, 1)
	}
	now := course{int32(math.Floor(at.X / blockMetres)), int32(math.Floor(at.Y / blockMetres)), -1}
	if step.Distance(geo.Point{}) > stillMetres {
		now.heading = int32(math.Round(math.Atan2(step.Y, step.X)/(2*math.Pi)*headings)+headings) % headings
	}
	if s.local == nil {
		s.local = map[course]*tendency{}
	}
	if w.local = s.local[now]; w.local == nil {
		w.local = &tendency{}
		s.local[now] = w.local
	}
	w.at, w.anywhere = at, &s.anywhere[now.heading+1]
	blend := *w.local
	if n := w.anywhere.count; n > 0 {
		blend.count, blend.sum, blend.squares = blend.count+priorSteps, blend.sum.Plus(w.anywhere.sum.Times(priorSteps/n)), blend.squares+w.anywhere.squares*priorSteps/n
	} else {
		blend.add(step, 1) // with nothing learned, as before
	}
	w.expected = blend.sum.Times(1 / blend.count)
	w.spread = math.Sqrt(max(0, blend.squares/blend.count-w.expected.SquaredDistance(geo.Point{})))
}

func (t *tendency) add(step geo.Point, weight float64) {
	t.count, t.sum, t.squares = t.count+weight, t.sum.Plus(step.Times(weight)), t.squares+weight*step.SquaredDistance(geo.Point{})
}
