package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/metrics"
)

const (
	// Once a summary has so many metrics, it starts on no further load or workload.
	enoughHeadlines = 6
	// A sweep keeps so many metrics that modules put forward, and as many others.
	mostKept = 100
)

// headlines chooses the metrics that a sweep shows.
type headlines struct {
	results  *experiment.Results
	chosen   bool     // by the user
	wanted   []string // by the user, or else by the requirements
	offered  []string // by the modules
	baseline metrics.Values
	varies   map[string]bool
}

func newHeadlines(r *experiment.Results, show []string) headlines {
	return headlines{results: r, chosen: len(show) > 0, wanted: show, varies: map[string]bool{}}
}

func (h *headlines) consider(c *experiment.Combination) {
	if c.Runs == 0 {
		return
	}
	if h.baseline == nil {
		h.baseline = c.Metrics
	}
	for _, metric := range h.results.Metrics {
		h.varies[metric] = h.varies[metric] || cmp.Compare(c.Metrics.Get(metric), h.baseline.Get(metric)) != 0
	}
	if h.chosen {
		return
	}
	for _, requirement := range c.Requirements {
		h.wanted = appendNew(h.wanted, requirement.Metric)
	}
	h.offered = appendNew(h.offered, c.Headlines[:min(len(c.Headlines), mostKept)]...)
}

// shown puts first the things whose keys are varied, and then those that respond.
func (h *headlines) shown() []string {
	rank := func(metric string) int {
		switch owner := ownerOf(metric); {
		case slices.ContainsFunc(h.results.Axes, func(a experiment.Axis) bool { return ownerOf(a.Key) == owner }):
			return 0
		case slices.ContainsFunc(h.offered, func(other string) bool { return ownerOf(other) == owner && h.varies[other] }):
			return 1
		}
		return 2
	}
	shown, owner := h.withErrors(h.wanted), ""
	for _, metric := range slices.SortedStableFunc(slices.Values(h.offered), func(a, b string) int { return rank(a) - rank(b) }) {
		if ownerOf(metric) != owner && len(shown) >= enoughHeadlines {
			break
		}
		shown, owner = appendNew(shown, metric), ownerOf(metric)
	}
	return shown
}

// withErrors follows each latency by its errors, without which it misleads.
func (h *headlines) withErrors(names []string) (all []string) {
	for _, metric := range names {
		errors := ownerOf(metric) + ".error_pct"
		all = appendNew(all, metric)
		if strings.Contains(metric, ".latency_") && slices.Contains(h.results.Metrics, errors) {
			all = appendNew(all, errors)
		}
	}
	return all
}

func (h *headlines) others() []string {
	return h.results.Metrics[:min(len(h.results.Metrics), mostKept)]
}

// only drops the metrics that will not be shown.
func (h *headlines) only(values metrics.Values) metrics.Values {
	kept := metrics.Values{}
	for _, name := range slices.Concat(h.withErrors(h.wanted), h.offered, h.others()) {
		if value, has := values[name]; has {
			kept[name] = value
		}
	}
	return kept
}

// ownerOf returns load.web for load.web.users.
func ownerOf(name string) string { return name[:max(0, strings.LastIndex(name, "."))] }

func appendNew(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
