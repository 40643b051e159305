package irbs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// A figure shows at most so many services.
const mostDrawn = 30

// diagram draws who calls whom, coloured by utilisation. Slots that are a symptom give no colour.
func (s *System) diagram(resources []*resource, verdict Verdict, r *scenario.Result) scenario.Part {
	part := scenario.Part{Title: "Services and links", Text: figure.Shades + " These are means over the measuring window; the bottleneck is red in any case."}
	var keys []string
	var nodes []figure.Node
	for _, l := range s.loads[:min(len(s.loads), mostDrawn/3)] {
		sent := prose.Unit(r.Of("load."+l.name)("sent_rps"), " requests/s")
		keys, nodes = append(keys, "load."+l.name), append(nodes, figure.Node{Name: "load " + l.name, Detail: sent, Use: math.NaN()})
	}
	boxes := map[*service]figure.Node{}
	for _, service := range s.services {
		boxes[service] = service.box(resources, verdict, r)
	}
	shown, note := s.foremost(func(s *service) float64 { return boxes[s].Use })
	for _, service := range shown {
		keys, nodes = append(keys, "service."+service.name), append(nodes, boxes[service])
	}
	var calls, edges []figure.Edge
	for _, ends := range s.arrows {
		edge := figure.Edge{From: slices.Index(keys, ends[0]), To: slices.Index(keys, ends[1])}
		if min(edge.From, edge.To) < 0 || slices.Contains(calls, edge) || len(calls) == 4*mostDrawn {
			continue
		}
		calls = append(calls, edge)
		if link := s.between[ends]; link != nil {
			in, out := r.Of("link."+link.Name)("inbound_pct"), r.Of("link."+link.Name)("outbound_pct")
			edges, edge.From = append(edges, figure.Edge{From: edge.From, To: len(nodes)}), len(nodes)
			nodes = append(nodes, figure.Node{Name: "link " + link.Name, Detail: fmt.Sprintf("in %.0f%%, out %.0f%%", in, out), Use: verdict.stress("link."+link.Name, max(in, out)/100), Round: true})
		}
		edges = append(edges, edge)
	}
	if len(calls) == 4*mostDrawn {
		note += fmt.Sprintf(" At most %d calls are drawn.", len(calls))
	}
	part.Text += note
	part.Figures = []figure.Figure{figure.Graph(figure.Labels{Name: "services"}, nodes, edges)}
	return part
}

func (s *service) box(resources []*resource, verdict Verdict, r *scenario.Result) figure.Node {
	of := r.Of("service." + s.name)
	box, details := figure.Node{Name: s.name, Use: of("cpu_pct") / 100}, []string{}
	if !math.IsNaN(box.Use) {
		details = append(details, fmt.Sprintf("CPU %.0f%%", 100*box.Use))
	}
	if at := slices.IndexFunc(resources, func(r *resource) bool { return r.key() == s }); at >= 0 {
		use := resources[at].measured.utilization()
		details = append(details, fmt.Sprintf("slots %.0f%%", 100*use))
		if !slices.Contains(verdict.Symptoms, resources[at].place()) && !(box.Use > use) {
			box.Use = use
		}
	}
	box.Use = verdict.stress("service."+s.name, box.Use)
	box.Detail = cmp.Or(strings.Join(details, ", "), prose.Metric("_ms", of("self_mean_ms")))
	return box
}

// stress counts the bottleneck as fully used.
func (v Verdict) stress(where string, use float64) float64 {
	if where == v.Where {
		return 1
	}
	return use
}

// foremost returns the services that a figure has room for, in their own order, and a note if
// that is not all.
func (s *System) foremost(weight func(*service) float64) (shown []*service, note string) {
	if len(s.services) <= mostDrawn {
		return s.services, ""
	}
	heaviest := slices.SortedStableFunc(slices.Values(s.services), func(a, b *service) int { return cmp.Compare(weight(b), weight(a)) })[:mostDrawn]
	shown = slices.DeleteFunc(slices.Clone(s.services), func(s *service) bool { return !slices.Contains(heaviest, s) })
	return shown, fmt.Sprintf(" Only the %d highest of %d services are shown.", mostDrawn, len(s.services))
}

// overTime is the paper's Figure 4.
func overTime(r *scenario.Result, bottleneck string) scenario.Part {
	load := figure.OverTime(r.Series, "Load in users", "load.*.users_mean")
	if len(load) == 0 {
		load = figure.OverTime(r.Series, "Load in requests sent", "load.*.sent_rps")
	}
	return scenario.Part{Title: "Over time", Figures: slices.Concat(load,
		figure.OverTime(r.Series, "CPU", "service.*.cpu_cores", bottleneck),
		figure.OverTime(r.Series, "Inbound traffic", "link.*.inbound_mbps", bottleneck),
		figure.OverTime(r.Series, "Outbound traffic", "link.*.outbound_mbps", bottleneck),
		figure.OverTime(r.Series, "Mean latency", "load.*.latency_mean_ms"),
		figure.OverTime(r.Series, "Throughput (QPS)", "load.*.throughput_rps"),
		figure.OverTime(r.Series, "Errors", "load.*.error_pct"))}
}

func (s *System) latencies(r *scenario.Result) scenario.Part {
	shown, note := s.foremost(func(s *service) float64 { return r.Of("service." + s.name)("self_mean_ms") })
	kinds := []string{"CPU", "deferral", "network", "delay"}
	var rows []string
	var bars []figure.Bar
	for _, service := range shown {
		of, total := r.Of("service."+service.name), 0.0
		if !(of("self_mean_ms") > 0) {
			continue
		}
		for kind, name := range kinds {
			part := of(strings.ToLower(name) + "_mean_ms")
			bars, total = append(bars, figure.Bar{Row: len(rows), Kind: kind, From: total, To: total + part}), total+part
		}
		rows = append(rows, service.name)
	}
	if len(rows) == 0 {
		return scenario.Part{}
	}
	return scenario.Part{
		Title: "Where latency goes", Text: "The mean time of a call that succeeds, less the time in the services that it calls." + note,
		Figures: []figure.Figure{figure.Bars(figure.Labels{Name: "latency", X: "ms"}, rows, kinds, bars)},
	}
}
