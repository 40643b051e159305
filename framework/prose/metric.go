package prose

import (
	"math"
	"strings"
)

// unitOf returns the unit that ends a metric's name, as it follows a number.
func unitOf(metric string) string {
	switch suffix := metric[strings.LastIndex(metric, "_")+1:]; suffix {
	case "ms", "s":
		return " " + suffix
	case "j", "w":
		return " " + strings.ToUpper(suffix)
	case "pct":
		return "%"
	case "rps":
		return "/s"
	case "mbps":
		return " Mbps"
	case "gib":
		return " GiB"
	}
	return ""
}

// Axis returns the label of an axis for a metric, such as "latency mean (ms)".
func Axis(metric string) string {
	words, unit := strings.Split(metric[strings.LastIndex(metric, ".")+1:], "_"), strings.TrimSpace(unitOf(metric))
	if unit != "" {
		words[len(words)-1] = "(" + strings.Replace(unit, "/s", "per second", 1) + ")"
	}
	return strings.Replace(strings.Join(words, " "), "cpu", "CPU", 1)
}

// Metric words a value in the unit that ends the metric's name, or in a larger one that suits it.
func Metric(metric string, value float64) string { return Interval(metric, value, math.NaN()) }

// Interval is [Metric] with the half-width of an interval, unless that is NaN or 0.
func Interval(metric string, value, half float64) string {
	unit, scale, size := unitOf(metric), 1.0, math.Abs(value)
	switch {
	case math.IsNaN(value):
		return "-"
	case unit == " ms" && size >= 10_000:
		unit, scale = " s", 1000
	case unit == " s" && (size >= 1 || math.IsNaN(half)): // a small difference keeps the unit of its column
		unit, scale = timeUnit(size)
	case unit == " J" && size >= 3.6e6:
		unit, scale = " kWh", 3.6e6
	}
	value, half = value/scale, half/scale
	if !(half > 1e-9*math.Abs(value)) {
		return Number(value) + unit
	}
	// Both end at the half-width's second digit, or at five digits of the value.
	decimals := max(0, min(1-int(math.Floor(math.Log10(half))), 4-int(math.Floor(math.Log10(max(math.Abs(value), half))))))
	return fixed(value, decimals) + " ± " + fixed(half, decimals) + unit
}
