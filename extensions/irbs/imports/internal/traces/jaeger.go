package traces

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/jsonfile"
	"github.com/virga-sim/virga/properties/input"
)

// A jaegerDocument is an answer of Jaeger's query API, which is also what its UI saves, or one bare trace.
type jaegerDocument struct {
	Data []jaegerTrace
	jaegerTrace
}

type jaegerTrace struct {
	Spans     []jaegerSpan
	Processes map[string]jaegerProcess // their ids mean nothing outside the trace
}

type jaegerProcess struct{ ServiceName string }

type jaegerSpan struct {
	TraceID, SpanID, ParentSpanID string
	OperationName, ProcessID      string
	Process                       jaegerProcess
	StartTime, Duration           int64 // in microseconds
	References                    []struct{ RefType, TraceID, SpanID string }
	Tags                          []struct {
		Key   string
		Value any
	}
}

// Jaeger reads Jaeger's JSON.
func Jaeger(path string, take func(*span) error) error {
	return jsonfile.Each(path, func(document *jaegerDocument) error {
		for _, trace := range append(document.Data, document.jaegerTrace) {
			for _, raw := range trace.Spans {
				s, err := raw.span(trace.Processes)
				if err == nil {
					err = take(s)
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (raw *jaegerSpan) span(processes map[string]jaegerProcess) (*span, error) {
	if max(raw.StartTime, raw.Duration) > math.MaxInt64/2000 || min(raw.StartTime, raw.Duration) < 0 {
		return nil, fmt.Errorf("the startTime and duration of the span %s must be microseconds, and not negative", input.Quote(raw.SpanID))
	}
	start := time.Duration(raw.StartTime) * time.Microsecond
	s := &span{
		interval: interval{start, start + time.Duration(raw.Duration)*time.Microsecond},
		id:       newID(raw.TraceID, raw.SpanID), parent: newID(raw.TraceID, raw.ParentSpanID),
		service: cmp.Or(raw.Process.ServiceName, processes[raw.ProcessID].ServiceName), name: raw.OperationName,
	}
	if s.service == "" {
		return nil, fmt.Errorf("the span %s has no process with a serviceName", input.Quote(raw.SpanID))
	}
	for _, reference := range raw.References {
		id := newID(cmp.Or(reference.TraceID, raw.TraceID), reference.SpanID)
		if reference.RefType == "CHILD_OF" && s.parent.span == "" {
			s.parent = id
		} else {
			s.links = append(s.links, id)
		}
	}
	for _, tag := range raw.Tags {
		if tag.Key == "span.kind" {
			s.kind = kindNamed(fmt.Sprint(tag.Value))
		}
	}
	return s, nil
}
