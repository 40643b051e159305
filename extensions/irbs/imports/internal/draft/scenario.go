// Package draft holds what all imports share in writing their result: names, scenario text and remarks.
package draft

import (
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/properties"
)

// width is where comments and lists are broken into lines.
const width = 116

// A Scenario is the text of one, as it is being written.
type Scenario struct {
	lines       []string
	assignments []string
}

// Comment adds a comment. No text can break out of it.
func (s *Scenario) Comment(format string, args ...any) {
	for line := range strings.SplitSeq(wordwrap.WrapString(report.Printable(fmt.Sprintf(format, args...)), width), "\n") {
		s.lines = append(s.lines, "# "+line)
	}
}

// Gap adds an empty line.
func (s *Scenario) Gap() { s.lines = append(s.lines, "") }

// Set assigns a key. Of users' text, the key and value may hold only what [Names] made of it.
func (s *Scenario) Set(key string, value any) {
	assignment := fmt.Sprintf("%s = %v", key, value)
	s.lines, s.assignments = append(s.lines, assignment), append(s.assignments, assignment)
}

// SetList assigns a list, over several lines if it is long.
func (s *Scenario) SetList(key string, items []string) {
	s.Set(key, strings.Join(items, ", "))
	if last := len(s.lines) - 1; len(s.lines[last]) > width {
		s.lines[last] = key + " = \\\n    " + strings.Join(items, ", \\\n    ")
	}
}

// Cluster is the usual name of the hosts that an import adds.
const Cluster = "cluster"

// AddHosts adds hosts for pods with so many cores in all, and in the largest. Neither traces nor
// manifests tell of hosts, so these are made never to be the limit.
func (s *Scenario) AddHosts(name string, totalCores, largestPod float64) {
	const growth = 20
	cores := max(64, 4*math.Ceil(largestPod))
	s.Gap()
	s.Comment("Assumed: hosts with room for the pods to grow about %d-fold.", growth)
	s.Set("host."+name+".count", int(max(1, math.Ceil(growth*totalCores/cores))))
	s.Set("host."+name+".cores", int(cores))
}

// Over returns the assignments as a layer over others.
func (s *Scenario) Over(base properties.Layers) properties.Layers {
	return base.WithFlag("the imported scenario", s.assignments...)
}

// Layers returns the assignments alone.
func (s *Scenario) Layers() properties.Layers { return s.Over(properties.Load(os.DevNull)) }

func (s *Scenario) String() string { return strings.Join(s.lines, "\n") + "\n" }
