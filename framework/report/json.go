package report

import (
	"encoding/json"
	"io"
	"maps"

	"github.com/virga-sim/virga/framework/scenario"
)

// JSON writes the result, apart from its series. A metric that has no value is left out.
func JSON(w io.Writer, r *scenario.Result) error {
	document := map[string]any{
		"format":  scenario.Format,
		"name":    r.Name,
		"seed":    r.Seed,
		"window":  map[string]float64{"from_s": r.Window.From.Seconds(), "to_s": r.Window.To.Seconds()},
		"metrics": r.Metrics,
		// Copying turns nil into an empty list.
		"alerts":       append([]string{}, r.Alerts...),
		"findings":     append([]string{}, r.Findings...),
		"requirements": append([]scenario.Requirement{}, r.Requirements...),
	}
	maps.Copy(document, r.Sections)
	return Encode(w, document)
}

// Encode writes any value in the layout of [JSON].
func Encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
