package mec

import (
	"slices"
	"time"
)

// judge adds one term of the paper's equation 2: what a prefetched microservice cost, for or against.
// That is its start, and its migration for each time that the user's tasks have moved meanwhile.
func (u *User) judge(service *Service, used bool) {
	cost, ledger := service.Start+time.Duration(u.migrations)*service.Migrate, u.edge.ledger()
	ledger.atStake += float64(cost)
	if used {
		ledger.earned += float64(cost)
		u.reward += cost
	} else {
		u.reward -= cost
	}
}

// judgePrefetched is for an invocation, which uses at most one of the tasks, and for an exit.
func (u *User) judgePrefetched(used *Task) {
	for i := range u.prefetched {
		u.judge(u.prefetched[i].Service, &u.prefetched[i] == used)
	}
	u.migrations = 0
}

// judgeDropped is for tasks that a decision ended in between. One that starts afresh is judged later.
func (u *User) judgeDropped(dropped []Prefetch) {
	for _, p := range dropped {
		if !slices.ContainsFunc(u.prefetched, func(t Task) bool { return t.Service == p.Service }) {
			u.judge(p.Service, false)
		}
	}
}
