package mec

// Most operations are spawns in the background, whose end matters to nobody until the user is next
// looked at. A user who has only such operations left coasts: it sets no timer, and catches up later.

func (u *User) canCoast() bool {
	if u.task.container != nil && u.task.progress != ready && (u.task.migrates || u.request != nil || u.invocation.open) {
		return false
	}
	for i := range u.prefetched {
		if t := &u.prefetched[i]; t.progress != ready && (t.founds || t.container.state != warm) {
			return false
		}
	}
	return true
}

// catchUp finishes the spawns that have fallen due. It comes before any look at the user's tasks.
func (u *User) catchUp() {
	for u.coasting && u.due <= u.edge.Now() {
		u.unready().progress = ready
		next := u.unready()
		u.coasting = next != nil
		if u.coasting {
			next.progress = underWay
			u.due += next.Service.Spawn
		}
	}
}
