package schedulers

import "github.com/virga-sim/virga/entities"

// TimeShared starts every cloudlet at once.
type TimeShared struct{}

// Next implements [entities.Scheduler].
func (TimeShared) Next(waiting *entities.Queue, _ float64) (entities.Queued, bool) {
	return waiting.First(), true
}

// SharesCores implements [entities.Sharing].
func (TimeShared) SharesCores() {}

// FIFO starts cloudlets in order of arrival. One that does not fit yet holds up those behind it.
type FIFO struct{}

// Next implements [entities.Scheduler].
func (FIFO) Next(waiting *entities.Queue, freeCores float64) (entities.Queued, bool) {
	first := waiting.First()
	return first, first.Cores <= freeCores
}

// SpaceShared starts the earliest cloudlet that fits, so narrow ones overtake wide ones.
type SpaceShared struct{}

// Next implements [entities.Scheduler].
func (SpaceShared) Next(waiting *entities.Queue, freeCores float64) (entities.Queued, bool) {
	return waiting.FirstWithin(freeCores)
}
