package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Bar lies in a row, and has the colour of a kind.
type Bar struct {
	Row, Kind int
	From, To  float64
}

// Bars charts horizontal bars, with the first row on top: stacked amounts, or a timeline.
func Bars(labels Labels, rows, kinds []string, bars []Bar) Figure {
	p := newPlot(labels, plotter.Grid{Vertical: gridLine()})
	var ticks plot.ConstantTicks
	for i, row := range rows {
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: clip(row, 130)})
	}
	p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Min, p.Y.Max = ticks, 0, 0.4-float64(len(rows)), 0.6
	p.X.Min, p.X.Max = 0, 1e-9
	for _, bar := range bars {
		p.X.Max = max(p.X.Max, bar.To)
	}
	p.Add(barPlotter(bars))
	pitch := lineHeight
	if len(rows) < 20 {
		pitch = 16
	}
	var legend []entry
	for i, kind := range kinds {
		legend = append(legend, entry{name: kind, line: draw.LineStyle{Color: colorOf(i), Width: 5}})
	}
	return compose(labels, p, Wide, 38+pitch*vg.Length(len(rows)), legend)
}

type barPlotter []Bar

func (bars barPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	for _, bar := range bars {
		if bar.To > bar.From {
			left, right, middle := toX(bar.From), toX(bar.To), toY(-float64(bar.Row))
			c.StrokeLine2(draw.LineStyle{Color: colorOf(bar.Kind), Width: 0.7 * (toY(1) - toY(0))}, left, middle, max(right, left+0.5), middle)
		}
	}
}
