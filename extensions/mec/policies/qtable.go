package policies

import (
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/virga-sim/virga/extensions/mec"
)

// A state of the MDP is the paper's [services, distance]: the step in use, the successors that are
// held with it, and the ring of the server's coverage in which the user is.
type state struct {
	Step int `json:"step"`
	Held int `json:"held"`
	Ring int `json:"distance"`
}

// A table is Q and the model of Algorithm 1, for one application and one level of traffic. It has
// rows only for the states that have been met.
type table struct {
	rows [][]*row // by step, then by block and ring
	seen []*row   // those in which an action was taken
}

// A row holds the actions of one state. Action j prefetches j successors beyond those held.
type row struct {
	state
	q     []float64
	model []outcome
	tried []int
}

// An outcome is what last followed an action.
type outcome struct {
	reward float64
	next   *row // nil for the exit
}

type choice struct {
	row    *row
	action int
}

func (t *table) row(at state, step *mec.Step, k int) *row {
	if t.rows == nil {
		t.rows = make([][]*row, len(step.App.Steps))
	}
	if t.rows[at.Step] == nil {
		t.rows[at.Step] = make([]*row, (len(step.Path)+1)*(k+1))
	}
	found := &t.rows[at.Step][at.Held*(k+1)+at.Ring]
	if *found == nil {
		actions := len(step.Path) - at.Held + 1
		*found = &row{state: at, q: make([]float64, actions), model: make([]outcome, actions)}
	}
	return *found
}

// all lists the rows in order of their states.
func (t *table) all() []*row {
	return slices.DeleteFunc(slices.Concat(t.rows...), func(r *row) bool { return r == nil })
}

func (t *table) bytes() (size int) {
	const word = int(unsafe.Sizeof(uintptr(0)))
	for _, rows := range t.rows {
		size += word * len(rows)
	}
	for _, r := range t.all() {
		size += int(unsafe.Sizeof(*r)) + len(r.q)*(8+int(unsafe.Sizeof(outcome{}))) + word*len(r.tried)
	}
	return size + word*len(t.seen)
}

// choose is epsilon-greedy. Among equally good actions it draws one.
func (r *row) choose(epsilon float64, random *rand.Rand) (best int) {
	if random.Float64() < epsilon {
		return random.IntN(len(r.q))
	}
	equals := 0
	for action, value := range r.q {
		if value > r.q[best] {
			best, equals = action, 1
		} else if value == r.q[best] {
			equals++
			if random.IntN(equals) == 0 {
				best = action
			}
		}
	}
	return best
}

// best is [slices.Max] without its care for NaN, which would double the cost of planning.
func (r *row) best() float64 {
	best := r.q[0]
	for _, value := range r.q {
		if value > best {
			best = value
		}
	}
	return best
}

func (t *table) remember(c choice, reward float64, next *row) {
	if len(c.row.tried) == 0 {
		t.seen = append(t.seen, c.row)
	}
	if !slices.Contains(c.row.tried, c.action) {
		c.row.tried = append(c.row.tried, c.action)
	}
	c.row.model[c.action] = outcome{reward, next}
}

// recall draws a state that was seen, and an action that was taken in it.
func (t *table) recall(random *rand.Rand) choice {
	r := t.seen[random.IntN(len(t.seen))]
	return choice{r, r.tried[random.IntN(len(r.tried))]}
}

// update is equation 1, with the outcome that the model holds.
func (c choice) update(alpha, gamma float64) {
	last, q := c.row.model[c.action], &c.row.q[c.action]
	target := last.reward
	if last.next != nil {
		target += gamma * last.next.best()
	}
	*q += alpha * (target - *q)
}
