// Package traces turns Jaeger and OTLP traces into a scenario.
//
// Spans are joined into trees, and each tree is reduced to the calls between services. Calls of the
// same shape become one operation, whose own time is set so that it has their mean latency.
package traces

import (
	"time"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/draft"
	"github.com/virga-sim/virga/properties/input"
)

const maxSpans = 5_000_000

// A Reader hands each span of a file to take.
type Reader func(path string, take func(*span) error) error

// Import writes the scenario that the traces in some files show. The share is how much of a service's
// own time is taken for CPU.
func Import(read Reader, paths []string, cpuShare float64, remarks *draft.Remarks) (*draft.Scenario, error) {
	spans, err := readSpans(read, paths, remarks)
	if err != nil {
		return nil, err
	}
	roots, err := join(spans, remarks)
	if err != nil {
		return nil, input.Origin{File: paths[0]}.Errorf("%v", err)
	}
	requests := withoutStreams(reduce(roots, remarks), remarks)
	m := newModel(requests, cpuShare)
	mix := m.mix(requests, remarks)
	return write(mix, summarize(requests), cpuShare, remarks), nil
}

func readSpans(read Reader, paths []string, remarks *draft.Remarks) (spans []*span, err error) {
	var empty []string
	for _, path := range paths {
		before := len(spans)
		err := read(path, func(s *span) error {
			if len(spans) == maxSpans {
				return input.TooMuch{Limit: maxSpans, Of: "spans"}
			}
			spans = append(spans, s)
			return s.check()
		})
		if err != nil {
			return nil, err
		}
		if len(spans) == before {
			empty = append(empty, path)
		}
	}
	if len(spans) == 0 {
		return nil, input.Origin{File: paths[0]}.Errorf("there are no spans here")
	}
	remarks.List("These files hold no spans", empty)
	return spans, nil
}

// An interval is a stretch of time since 1970.
type interval struct{ start, end time.Duration }

func (i interval) length() time.Duration { return i.end - i.start }

// within returns the part that lies in another interval, which may be empty.
func (i interval) within(other interval) interval {
	start := min(max(i.start, other.start), other.end)
	return interval{start, max(start, min(i.end, other.end))}
}

func (i interval) touches(other interval) bool { return i.start <= other.end && other.start <= i.end }
