package traces

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/jsonfile"
	"github.com/virga-sim/virga/properties/input"
)

type otlpDocument struct {
	ResourceSpans []otlpResource
	Batches       []otlpResource                         // as Tempo serves them
	Result        struct{ ResourceSpans []otlpResource } // as version 3 of Jaeger's API does
}

type otlpResource struct {
	Resource struct {
		Attributes []struct {
			Key   string
			Value struct{ StringValue string }
		}
	}
	ScopeSpans                  []struct{ Spans []otlpSpan }
	InstrumentationLibrarySpans []struct{ Spans []otlpSpan } // their earlier name
}

type otlpSpan struct {
	TraceID, SpanID, ParentSpanID, Name string
	Kind                                kind
	StartTimeUnixNano, EndTimeUnixNano  nanoseconds
	Links                               []struct{ TraceID, SpanID string }
}

// OTLP reads OpenTelemetry's JSON encoding: one document, or one a line as the file exporter writes.
func OTLP(path string, take func(*span) error) error {
	return jsonfile.Each(path, func(document *otlpDocument) error {
		for _, resource := range slices.Concat(document.ResourceSpans, document.Batches, document.Result.ResourceSpans) {
			service := resource.service()
			for _, scope := range slices.Concat(resource.ScopeSpans, resource.InstrumentationLibrarySpans) {
				for _, raw := range scope.Spans {
					if err := take(raw.span(service)); err != nil {
						return err
					}
				}
			}
		}
		return nil
	})
}

func (r *otlpResource) service() string {
	for _, attribute := range r.Resource.Attributes {
		if attribute.Key == "service.name" {
			return attribute.Value.StringValue
		}
	}
	return "unknown_service" // as the SDKs name it
}

func (raw *otlpSpan) span(service string) *span {
	s := &span{
		interval: interval{time.Duration(raw.StartTimeUnixNano), time.Duration(raw.EndTimeUnixNano)},
		id:       newID(raw.TraceID, raw.SpanID), parent: newID(raw.TraceID, raw.ParentSpanID),
		service: service, name: raw.Name, kind: raw.Kind,
	}
	for _, link := range raw.Links {
		s.links = append(s.links, newID(link.TraceID, link.SpanID))
	}
	return s
}

// nanoseconds are a JSON string or number.
type nanoseconds int64

func (n *nanoseconds) UnmarshalJSON(text []byte) error {
	digits := strings.Trim(string(text), `"`)
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return fmt.Errorf("the time %s must be whole nanoseconds since 1970", input.Quote(digits))
	}
	*n = nanoseconds(value)
	return nil
}

// UnmarshalJSON takes the number that OTLP prescribes, or the name that protobuf's own encoders write.
func (k *kind) UnmarshalJSON(text []byte) error {
	word := strings.Trim(string(text), `"`)
	number, err := strconv.Atoi(word)
	*k = kind(number)
	if err != nil {
		*k = kindNamed(word)
	}
	return nil
}
