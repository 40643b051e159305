package traces

import (
	"fmt"
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/draft"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

type writer struct {
	*draft.Scenario
	services     []string
	operations   []*operation // callers before callees
	serviceNames map[string]string
	names        map[*operation]string
}

func write(mix []portion, traced summary, cpuShare float64, remarks *draft.Remarks) *draft.Scenario {
	w := writer{Scenario: &draft.Scenario{}, serviceNames: map[string]string{}, names: map[*operation]string{}}
	for _, p := range mix {
		w.gather(p.operation)
	}
	w.name()
	for _, assumption := range assumptions(mix, traced, cpuShare) {
		w.Comment("%s", assumption)
		remarks.Add("%s", assumption)
	}
	w.Gap()
	w.load("load.traced", mix, traced.rate)
	w.servicesWith(coresFor(mix, traced.rate))
	return w.Scenario
}

func assumptions(mix []portion, traced summary, cpuShare float64) []string {
	modelled := 0.0
	for _, p := range mix {
		modelled += p.share * p.meanMS()
	}
	return []string{
		fmt.Sprintf("Imported from %s with a mean latency of %s. Without queues, these operations give %s.",
			prose.Count(traced.requests, "traced request"), prose.Seconds(traced.meanMS/1e3), prose.Seconds(modelled/1e3)),
		fmt.Sprintf("A trace cannot tell CPU from waiting. Assumed: %s%% of a service's own time is cpu; the rest is delay, "+
			"as are the time between a client span and its server span, and calls to what is not traced.", prose.Rough(100*cpuShare)),
		"Nor does it show pods. A service has one with cores to spare until it is given its real ones, as virga import kubernetes --into does.",
		"With those, virga fit settles cpu and delay from a load test: only cpu limits throughput, while both add to latency.",
		"The rate is that of the traces, and at least 0.1/s. If they are a sample, the real one is higher.",
	}
}

// gather lists an operation and all that it calls, each once.
func (w *writer) gather(o *operation) {
	if _, met := w.names[o]; met {
		return
	}
	if _, met := w.serviceNames[o.service]; !met {
		w.serviceNames[o.service], w.services = "", append(w.services, o.service)
	}
	w.names[o], w.operations = "", append(w.operations, o)
	for _, callee := range slices.Concat(o.steps...) {
		w.gather(callee)
	}
}

// name gives services the first choice, since manifests are matched by their names.
func (w *writer) name() {
	taken := draft.Names{}
	for _, service := range w.services {
		w.serviceNames[service] = taken.New(service)
	}
	for _, o := range w.operations {
		var words []string // without repeats: /geo.Geo/Nearby of geo is geo-nearby
		for _, word := range draft.Words(o.service + " " + o.name) {
			if !slices.Contains(words, word) && len(words) < 30 {
				words = append(words, word)
			}
		}
		w.names[o] = taken.New(strings.Join(words, " "))
	}
}

func (w *writer) load(key string, mix []portion, rate float64) {
	var portions []string
	for _, p := range mix {
		portions = append(portions, prose.Exact(properties.Significant(100*p.share, 5))+"% "+w.names[p.operation])
	}
	w.Set("duration", fmt.Sprintf("%ds", runSeconds(mix, rate)))
	w.Set(key+".rate", prose.Exact(properties.Significant(rate, 3))+"/s")
	w.SetList(key+".mix", portions)
}

func (w *writer) servicesWith(cores map[string]float64) {
	var total, largest float64
	for _, service := range w.services {
		total, largest = total+cores[service], max(largest, cores[service])
	}
	w.AddHosts(draft.Cluster, total, largest)
	for _, service := range w.services {
		name := w.serviceNames[service]
		w.Gap()
		w.Set("pod."+name+".cores", prose.Exact(cores[service]))
		w.Set("service."+name+".pods", name)
		for _, o := range w.operations {
			if o.service == service {
				w.operation(o)
			}
		}
	}
}

func (w *writer) operation(o *operation) {
	key := "operation." + w.names[o]
	w.Gap()
	w.Comment("%s, from %s", input.Quote(o.name), prose.Count(o.observed, "call"))
	w.Set(key+".service", w.serviceNames[o.service])
	if o.cpu.matters() {
		w.Set(key+".cpu", o.cpu)
	}
	if o.delay.matters() {
		w.Set(key+".delay", o.delay)
	}
	var steps []string
	for _, step := range o.steps {
		var names []string
		for _, callee := range step {
			names = append(names, w.names[callee])
		}
		steps = append(steps, strings.Join(names, " & "))
	}
	if len(steps) > 0 {
		w.SetList(key+".calls", steps)
	}
}
