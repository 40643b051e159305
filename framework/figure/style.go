package figure

import (
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/virga-sim/virga/properties"
)

const (
	fontSize   vg.Length = 8
	lineHeight vg.Length = 11
)

// Labels are the words around a chart.
type Labels struct {
	Name, Title string // as in [Figure]
	X, Y        string
}

func lettering() text.Style {
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: fontSize}
	return text.Style{Color: rgb(ink), Font: sans, Handler: plot.DefaultTextHandler, YAlign: draw.YCenter}
}

// clip shortens a name to fit a width. It cuts the middle, since names tend to differ at their ends.
func clip(name string, width vg.Length) string {
	letters := []rune(name)
	for kept := min(len(letters)-1, 100); kept > 0 && lettering().Width(name) > width; kept-- {
		name = string(letters[:kept/2]) + "…" + string(letters[len(letters)-(kept+1)/2:])
	}
	return name
}

func newPlot(labels Labels, lines plotter.Grid) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = clip(labels.X, Narrow-50), clip(labels.Y, 120)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Font, style.Color = lettering().Font, rgb(ink)
		}
		axis.Color, axis.Tick.Color, axis.Tick.Length = rgb(faint), rgb(faint), 3
		axis.Padding, axis.Label.Padding, axis.Tick.Marker = 0, 3, plot.TickerFunc(roundTicks)
	}
	p.Add(&lines)
	return p
}

func gridLine() draw.LineStyle { return draw.LineStyle{Color: rgb(grid), Width: 0.5} }

// roundTicks marks up to eight multiples of 1, 2 or 5, where gonum's default often has three odd ones.
func roundTicks(lo, hi float64) (ticks []plot.Tick) {
	decade := math.Pow10(int(math.Floor(math.Log10((hi - lo) / 7))))
	factors := []float64{1, 2, 5, 10}
	step := decade * factors[max(0, slices.IndexFunc(factors, func(f float64) bool { return 7.001*f*decade >= hi-lo }))]
	for i := range 8 {
		if value := (math.Ceil(lo/step) + float64(i)) * step; value <= hi {
			rounded := properties.Significant(value+0, 12)
			label := humanize.Commaf(rounded)
			if len(label) > 7 {
				label = strconv.FormatFloat(rounded, 'g', -1, 64)
			}
			ticks = append(ticks, plot.Tick{Value: value, Label: label})
		}
	}
	return ticks
}

// An entry of a legend is a name and how its data are drawn.
type entry struct {
	name   string
	line   draw.LineStyle
	marker draw.GlyphStyle
}

// compose makes a figure of a plot with a legend below it, where it hides no data.
func compose(labels Labels, p *plot.Plot, width, height vg.Length, legend []entry) Figure {
	const swatch = 18
	places, next := make([]vg.Point, len(legend)), vg.Point{X: 4}
	for i, entry := range legend {
		length := swatch + 10 + lettering().Width(clip(entry.name, width-2*swatch))
		if next.X+length > width && i > 0 {
			next = vg.Point{X: 4, Y: next.Y + lineHeight}
		}
		places[i], next.X = next, next.X+length
	}
	below := vg.Length(min(len(legend), 1)) * (next.Y + lineHeight + 4)
	return Figure{labels.Name, labels.Title, width, height + below, func(c draw.Canvas) {
		p.Draw(draw.Crop(c, 2, -6, below+2, -4))
		for i, entry := range legend {
			x, y := c.Min.X+places[i].X, c.Min.Y+below-places[i].Y-lineHeight/2-3
			c.StrokeLine2(entry.line, x, y, x+swatch-3, y)
			if entry.marker.Shape != nil {
				c.DrawGlyphNoClip(entry.marker, vg.Point{X: x + (swatch-3)/2, Y: y})
			}
			c.FillText(lettering(), vg.Point{X: x + swatch, Y: y}, clip(entry.name, width-2*swatch))
		}
	}}
}
