package traces

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties/input"
)

// longestSpan is far above real use. A longer one has its times in another unit, or lacks one.
const longestSpan = 30 * 24 * time.Hour

// A span is what both formats have in common.
type span struct {
	interval
	id, parent    spanID
	links         []spanID
	service, name string
	kind          kind
	children      []*span
}

type spanID struct{ trace, span string }

// newID makes the spellings of a hexadecimal id equal. An id of zeros is none.
func newID(trace, span string) spanID {
	plain := func(id string) string { return strings.TrimLeft(strings.ToLower(id), "0") }
	return spanID{plain(trace), plain(span)}
}

type kind int

// The numbers are those of OTLP.
const (
	server kind = 2
	client kind = 3
)

func kindNamed(name string) kind {
	switch strings.TrimPrefix(strings.ToLower(name), "span_kind_") {
	case "server":
		return server
	case "client":
		return client
	}
	return 0
}

func (s *span) check() error {
	var fault error
	switch {
	case s.start < 0 || s.end < s.start:
		fault = errors.New("ends before it starts, or lacks one of its times")
	case s.length() > longestSpan:
		fault = errors.New("lasts over 30 days; it lacks its start, or its times are in another unit")
	default:
		return nil
	}
	return fmt.Errorf("the span %s of %s %w", input.Quote(s.id.span), input.Quote(s.name), fault)
}
