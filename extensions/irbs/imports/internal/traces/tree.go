package traces

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/draft"
)

// Limits on one trace. The second is the simulator's, on the calls of one request.
const (
	maxDepth      = 1000
	maxTraceSpans = 100_000
)

// join hangs each span under the one that caused it, and returns the roots in order of time.
func join(spans []*span, remarks *draft.Remarks) (roots []*span, err error) {
	slices.SortFunc(spans, func(a, b *span) int { // so that the order of the files does not matter
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end),
			cmp.Compare(a.id.trace, b.id.trace), cmp.Compare(a.id.span, b.id.span))
	})
	byID, distinct := index(spans)
	remarks.Count("Left out, since they are there twice", len(spans)-len(distinct), "span")
	rooted, linked := map[string]bool{}, 0
	for _, s := range distinct {
		rooted[s.id.trace] = rooted[s.id.trace] || s.parent.span == ""
	}
	for _, s := range distinct {
		cause := byID[s.parent]
		if link := s.linkedCause(byID); cause == nil && link != nil {
			cause, linked = link, linked+1
		}
		switch {
		case cause != nil:
			cause.children = append(cause.children, s)
		case s.parent.span == "" || !rooted[s.id.trace]: // the caller may not have been traced
			roots = append(roots, s)
		}
	}
	reached := 0
	for _, root := range roots {
		size, depth := root.extent(1)
		if size > maxTraceSpans || depth > maxDepth {
			return nil, fmt.Errorf("the trace %s is over the limit of %d spans, or of %d levels", root.id.trace, maxTraceSpans, maxDepth)
		}
		reached += size
	}
	if len(roots) == 0 {
		return nil, errors.New("no span is the root of a trace; their parents go round in a cycle")
	}
	remarks.Count("Joined to their caller by a link, not as children", linked, "span")
	remarks.Count("Left out, since no line of parents leads to the root of their trace", len(distinct)-reached, "span")
	return roots, nil
}

// index finds spans by id, and drops the copies that overlapping exports hold.
func index(spans []*span) (byID map[spanID]*span, distinct []*span) {
	type identity struct {
		id   spanID
		kind kind
	}
	byID, met := map[spanID]*span{}, map[identity]*span{}
	for _, s := range spans {
		if s.id.span == "" {
			distinct = append(distinct, s)
		} else if met[identity{s.id, s.kind}] == nil {
			met[identity{s.id, s.kind}], byID[s.id], distinct = s, s, append(distinct, s)
		}
	}
	for _, s := range distinct {
		// Zipkin's instrumentation gives both ends of a call one id, and the children mean the server.
		if twin := met[identity{s.id, client}]; twin != nil && s.kind == server {
			s.parent = spanID{s.id.trace, s.id.span + " client"}
			byID[s.parent], byID[s.id] = twin, s
		}
	}
	return byID, distinct
}

// linkedCause follows a link within the trace, or to a span of another that was under way as this
// one began. Other links only point to something related, such as an earlier attempt.
func (s *span) linkedCause(byID map[spanID]*span) *span {
	for _, link := range s.links {
		cause := byID[link]
		if cause != nil && cause != s && (link.trace == s.id.trace || s.touches(cause.interval)) {
			return cause
		}
	}
	return nil
}

// extent returns the size and depth of a tree, but stops descending beyond the limit.
func (s *span) extent(level int) (size, depth int) {
	size, depth = 1, level
	for i := 0; i < len(s.children) && depth <= maxDepth; i++ {
		below, deepest := s.children[i].extent(level + 1)
		size, depth = size+below, max(depth, deepest)
	}
	return size, depth
}
