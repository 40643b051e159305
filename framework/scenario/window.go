package scenario

import (
	"time"

	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties"
)

// A Window is the span that rates, means and percentiles cover.
type Window struct {
	From, To time.Duration
	Reason   string // why it is this span, in words for the summary
}

type windowSettings struct {
	*properties.Section
	From time.Duration `key:"from" doc:"Start of the window for rates, means and percentiles; by default, of the plateau at peak load."`
	To   time.Duration `key:"to,positive" doc:"End of that window; by default, of the plateau or else the run."`
}

// shortestOverlap is the least that plateaus must share to be worth measuring, unless they are
// themselves shorter.
const shortestOverlap = 10 * time.Second

// DeclarePlateau tells when a load holds its peak; an empty span says that it never does. The
// default window is what all plateaus share, or else the whole run.
func (w *World) DeclarePlateau(from, to time.Duration) {
	w.plateaus = append(w.plateaus, Window{From: from, To: to})
}

func (w *World) chooseWindow() {
	whole := Window{0, w.Duration(), "the whole run"}
	w.window = whole
	longest := time.Nanosecond
	for _, plateau := range w.plateaus {
		longest = max(longest, plateau.To-plateau.From)
		w.window = Window{max(w.window.From, plateau.From), min(w.window.To, plateau.To), "the plateau at peak load"}
	}
	if w.window.To-w.window.From < min(longest, shortestOverlap) || w.window.From == 0 && w.window.To == whole.To {
		w.window = whole
	}
	set := properties.DecodeOne[windowSettings](w.Settings, "measure")
	if !set.Sound() || !set.Has("from") && !set.Has("to") {
		return
	}
	// An edge that is left out stays the plateau's, unless the other edge has passed it.
	if set.Has("from") && set.From >= w.window.To || set.Has("to") && set.To <= w.window.From {
		w.window = whole
	}
	w.window.Reason = "as set by measure"
	if set.Has("from") {
		w.window.From = set.From
	}
	if set.Has("to") {
		w.window.To = min(set.To, whole.To)
	}
	if w.window.From >= w.window.To {
		set.Refuse("from", "must be before the window's end at %s", prose.Time(w.window.To))
	}
}

func (w *World) watchWindow() {
	w.Watch(w.window.From, func(now time.Duration) time.Duration {
		if now == w.window.From {
			w.Metrics.Open()
			return w.window.To
		}
		w.Metrics.Close()
		return sim.Never
	})
}
