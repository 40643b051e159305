// Package figure draws charts and diagrams with gonum/plot, in one style, as SVG or PDF.
package figure

import (
	"fmt"
	"image/color"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The widths of a figure, in points: about one column of a paper, or the text of a one-column page.
const (
	Narrow vg.Length = 250
	Wide   vg.Length = 360
)

// A Figure is anything that can draw itself, such as a plot.Plot.
type Figure struct {
	Name          string // for its file
	Title         string // a caption, which is not drawn
	Width, Height vg.Length
	Draw          func(draw.Canvas)
}

// Write encodes the figure as "svg" or "pdf".
func (f Figure) Write(w io.Writer, format string) error {
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = vgsvg.New(f.Width, f.Height)
	case "pdf":
		canvas = pdf{vgpdf.New(f.Width, f.Height)}
	default:
		return fmt.Errorf("a figure is svg or pdf, not %q", format)
	}
	f.Draw(draw.New(canvas))
	_, err := canvas.WriteTo(w)
	return err
}

// pdf converts text to the only code page that vgpdf has.
type pdf struct{ *vgpdf.Canvas }

func (p pdf) FillString(face font.Face, at vg.Point, text string) {
	text, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text) // cannot fail when it replaces
	p.Canvas.FillString(face, at, text)
}

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

const (
	ink   = 0x24292f
	faint = 0x8c959f
	grid  = 0xe4e7eb
)

// MaxCurves is how many colours there are. They are Okabe and Ito's, which colour-blind readers
// can tell apart, and a grey.
const MaxCurves = 8

func colorOf(i int) color.Color {
	return rgb([MaxCurves]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x999999}[i%MaxCurves])
}
