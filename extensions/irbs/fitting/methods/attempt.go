package methods

import "github.com/virga-sim/virga/extensions/irbs/fitting"

// mostAttempts is how often a search by chance sets out afresh while its fit is poor.
const mostAttempts = 5

// An attempt is one such search. It has its own best, so that an earlier valley does not draw it in.
type attempt struct {
	*fitting.Problem
	best     fitting.Trial
	mark     float64 // the error at the last gain worth the name
	idleness int     // evaluations since then
}

func attempts(p *fitting.Problem, search func(*attempt)) {
	start := p.Best()
	for i := 0; i == 0 || i < mostAttempts && p.IsPoor(); i++ {
		search(&attempt{Problem: p, best: start, mark: start.Error})
	}
}

func (a *attempt) try(point []float64) fitting.Trial {
	t := a.Try(point)
	a.idleness++
	if t.Error < a.best.Error {
		a.best = t
	}
	if t.Error < 0.999*a.mark-1e-7 {
		a.mark, a.idleness = t.Error, 0
	}
	return t
}

func (a *attempt) goesOn(patience int) bool { return !a.Over() && a.idleness < patience }
