package loadtest

import "strings"

// maxLabels bounds memory where each label is different. Beyond it, only the order of rows tells.
const maxLabels = 20_000

// labels tells requests from their sub-samples, such as redirects and embedded resources. JMeter names
// those of Login as Login-0, Login-1 and so on, or by their URL, and writes them right after it.
type labels struct {
	counted map[string]bool // for each label met, whether a row with it was taken for a request
	last    sample          // the last request
}

func newLabels() *labels { return &labels{counted: map[string]bool{}} }

func (l *labels) isSubSample(s sample) bool {
	counted, met := l.counted[s.label]
	if !met && len(l.counted) < maxLabels {
		l.counted[strings.Clone(s.label)], met = false, true
	}
	if l.continuesLast(s) || l.isNumberedPart(s.label) {
		return true
	}
	l.last = s
	if met && !counted {
		l.counted[strings.Clone(s.label)] = true
	}
	return false
}

func (l *labels) continuesLast(s sample) bool {
	if s.thread != l.last.thread || s.during.from < l.last.during.from || s.during.from >= l.last.during.to {
		return false
	}
	parent, numbered := cutNumber(s.label)
	isURL := s.label != l.last.label && (strings.HasPrefix(s.label, "http://") || strings.HasPrefix(s.label, "https://"))
	return numbered && parent == l.last.label || isURL && s.during.to <= l.last.during.to
}

// isNumberedPart needs no order of rows. It asks for a part 0, since people number their own from 1.
func (l *labels) isNumberedPart(label string) bool {
	parent, numbered := cutNumber(label)
	if !numbered {
		return false
	}
	_, hasParent := l.counted[parent]
	_, hasFirst := l.counted[parent+"-0"]
	return hasParent && hasFirst
}

// misjudged reports whether a sub-sample came before its parent, and was counted.
func (l *labels) misjudged() bool {
	for label, counted := range l.counted {
		if counted && l.isNumberedPart(label) {
			return true
		}
	}
	return false
}

func cutNumber(label string) (parent string, numbered bool) {
	stem := strings.TrimRight(label, "0123456789")
	parent, dashed := strings.CutSuffix(stem, "-")
	return parent, dashed && stem != label
}
