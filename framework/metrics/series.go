package metrics

import "time"

// Limits on the steps of one series, and on the points of all together.
const (
	minSteps  = 16
	maxSteps  = 2048
	maxPoints = 1 << 20
)

// Series holds metrics over time. Value i of each covers the step that ends at Ends[i].
type Series struct {
	Ends   []time.Duration
	Names  []string
	Values [][]float64 // by name, then step; NaN where there is no value
}

// Sample ends a step of every series, and returns the length of the next. The first call starts
// the first step. Series that have grown long are merged pairwise, which doubles the step.
func (s *Set) Sample(step time.Duration) time.Duration {
	s.sample()
	steps := min(max(maxPoints/max(1, len(s.sampled)), minSteps), maxSteps)
	if len(s.times) <= steps-steps%2 {
		return step
	}
	s.times = EveryOther(s.times)
	for _, p := range s.sampled {
		p.samples = EveryOther(p.samples)
	}
	return 2 * step
}

func (s *Set) sample() {
	s.times = append(s.times, s.now())
	for _, p := range s.sampled {
		p.samples = append(p.samples, p.read())
	}
}

// EveryOther merges steps exactly, since samples are running totals.
func EveryOther[T any](samples []T) []T {
	for i := 0; i < len(samples); i += 2 {
		samples[i/2] = samples[i]
	}
	return samples[:(len(samples)+1)/2]
}

// Series ends the last step now and returns all series.
func (s *Set) Series() Series {
	// A step that ends now was sampled before this instant's events, so sample it again.
	if last := len(s.times) - 1; last > 0 && s.times[last] == s.now() {
		s.times = s.times[:last]
		for _, p := range s.sampled {
			p.samples = p.samples[:last]
		}
	}
	s.sample()
	series := Series{Ends: s.times[1:]}
	for _, p := range s.sampled {
		values := make([]float64, len(series.Ends))
		for i := range values {
			values[i] = p.between(p.samples[i], p.samples[i+1])
		}
		series.Names, series.Values = append(series.Names, p.name), append(series.Values, values)
	}
	return series
}
