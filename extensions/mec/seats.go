package mec

// seats lists the users who hold a prefetched task in a container. Nobody changes seat when
// another leaves, since in a large city each further user that is touched is a cache miss.
type seats struct {
	list     []int32 // the ID of a user, or for a vacant seat the complement of the next vacancy
	vacant   int32   // one more than the first vacant seat
	taken    int
	firstFew [6]int32
}

func (s *seats) take(user int) (seat int32) {
	s.taken++
	if s.vacant == 0 {
		s.list = append(s.list, int32(user))
		return int32(len(s.list) - 1)
	}
	seat = s.vacant - 1
	s.vacant, s.list[seat] = ^s.list[seat], int32(user)
	return seat
}

func (s *seats) leave(seat int32) {
	s.taken--
	if s.taken == 0 {
		s.list, s.vacant = s.list[:0], 0
	} else {
		s.list[seat], s.vacant = ^s.vacant, seat+1
	}
}
