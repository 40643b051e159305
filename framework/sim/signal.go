package sim

// A Signal tells its observers of one kind of happening. With none it costs a length check.
type Signal[T any] struct {
	observers []func(T)
}

// Observe adds an observer. Observers are called in the order in which they were added.
func (s *Signal[T]) Observe(observer func(T)) { s.observers = append(s.observers, observer) }

// Emit calls every observer.
func (s *Signal[T]) Emit(subject T) {
	for _, observer := range s.observers {
		observer(subject)
	}
}
