package report

import (
	"encoding/json"
	"io"
	"maps"

	"github.com/virga-sim/virga/framework/scenario"
)

// JSON writes the result, apart from its series. A metric that has no value is left out.
func JSON(w io.Writer, r *scenario.Result) error {
	document := members(&r.Outcome)
	document["format"], document["name"], document["seed"] = scenario.Format, r.Name, r.Seed
	document["window"] = map[string]float64{"from_s": r.Window.From.Seconds(), "to_s": r.Window.To.Seconds()}
	return Encode(w, document)
}

func members(o *scenario.Outcome) map[string]any {
	document := map[string]any{
		"metrics": o.Metrics,
		// Copying turns nil into an empty list.
		"alerts":       append([]string{}, o.Alerts...),
		"findings":     append([]string{}, o.Findings...),
		"notes":        append([]string{}, o.Notes...),
		"requirements": append([]scenario.Requirement{}, o.Requirements...),
	}
	if o.CI95 != nil {
		document["runs"], document["ci95"] = o.Runs, o.CI95
	}
	maps.Copy(document, o.Sections)
	return document
}

// Encode writes any value in the layout of [JSON].
func Encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
