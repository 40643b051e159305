package mec

import "time"

// judge adds one term of the paper's equation 2.
func (u *User) judge(cost time.Duration, used bool) {
	ledger := u.edge.ledger()
	if ledger.atStake += float64(cost); used {
		ledger.earned += float64(cost)
		u.reward += cost
	} else {
		u.reward -= cost
	}
}

// judgePrefetched is for an invocation, which uses at most one of the tasks, and for an exit.
func (u *User) judgePrefetched(used *Task) {
	for i := range u.prefetched {
		t := &u.prefetched[i]
		u.judge(t.Service.Start, t == used)
	}
}

// judgeMigration is the same with the costs of migrating, for what was prefetched on the server.
func (u *User) judgeMigration(from *Server) {
	if u.foreseen {
		u.judge(u.step.Service.Migrate, true)
	}
	for _, t := range u.prefetched {
		if t.Server == from {
			u.judge(t.Service.Migrate, false)
		}
	}
}
