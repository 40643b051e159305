package mec

// readAheadUsers is how many users are read ahead at once.
const readAheadUsers = 32

// readAhead touches what some users are about to need, and changes nothing. A large city does not
// fit in the processor's cache; memory serves these loads side by side, where the users' own turns
// would each wait for one after another. The sum only keeps the compiler from dropping them.
func (e *Edge) readAhead(intents []intent) {
	sum := 0
	for _, next := range intents {
		u := &e.users[next.user]
		sum += u.ID + len(u.prefetched) + int(u.firstFew[1].seat) + int(u.firstFew[3].seat) + int(u.due) + u.invocations
	}
	for _, next := range intents {
		u := &e.users[next.user]
		if c := u.task.container; c != nil {
			sum += c.inUse + c.holders.taken + u.task.Server.ID + u.task.Server.inUse
		}
		for i := range u.prefetched {
			sum += u.prefetched[i].container.inUse + u.prefetched[i].container.holders.taken
		}
	}
	for _, next := range intents {
		if c := e.users[next.user].task.container; c != nil && c.inUse == 1 {
			sum += int(c.pod.State()) + c.pod.Cloudlets() + int(c.server.host.Free().Cores) + len(c.server.containers[c.service.ID].waiters)
		}
	}
	e.readSum = sum
}
