// Package metrics measures a run without changing it.
//
// Entities keep running totals. A metric reads a total at the end of the run, or divides the growth
// of one by that of another over the measuring window. A series does the same for each step. So an
// event pays for a few additions, however many metrics are derived from them.
package metrics

import "strings"

// A Metric derives one number from an entity of type T.
type Metric[T any] struct {
	name, doc string
	of, per   func(T) float64
	rate      bool
	series    bool
}

// Final is a metric that is read at the end of the run, such as a count.
func Final[T any](name, doc string, read func(T) float64) Metric[T] {
	return Metric[T]{name: name, doc: doc, of: read}
}

// Rate is the growth of a total in a second. That of a [Gauge.Area] is the gauge's mean level.
func Rate[T any](name, doc string, total func(T) float64) Metric[T] {
	return Metric[T]{name: name, doc: doc, of: total, rate: true}
}

// Ratio is the growth of one total over that of another, such as a sum over a count.
func Ratio[T any](name, doc string, total, per func(T) float64) Metric[T] {
	return Metric[T]{name: name, doc: doc, of: total, per: per}
}

// WithSeries has the metric recorded over time too.
func (m Metric[T]) WithSeries() Metric[T] {
	m.series = true
	return m
}

// A Family is the metrics that all entities of one kind have.
type Family[T any] struct {
	Prefix  string // such as host.NAME
	Metrics []Metric[T]
}

// A Doc describes a metric to the user.
type Doc struct {
	Name, Meaning string
	Series        bool
}

// Docs describes the family's metrics.
func (f Family[T]) Docs() (docs []Doc) {
	for _, m := range f.Metrics {
		docs = append(docs, Doc{f.Prefix + "." + m.name, m.doc, m.series})
	}
	return docs
}

// Measure adds the metrics of one entity to a set. Call it before the run starts.
func (f Family[T]) Measure(set *Set, name string, entity T) {
	prefix := strings.Replace(f.Prefix, "NAME", name, 1) + "."
	for _, m := range f.Metrics {
		bound := &probe{name: prefix + m.name, of: func() float64 { return m.of(entity) }}
		if m.rate {
			bound.per = set.seconds
		} else if m.per != nil {
			bound.per = func() float64 { return m.per(entity) }
		}
		set.probes = append(set.probes, bound)
		if m.series {
			set.sampled = append(set.sampled, bound)
		}
	}
}
