package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/virga-sim/virga/framework/prose"
)

// A progress bar appears on a terminal once a run has taken a second. A failure to draw it is no
// reason to stop the run.
type progress struct {
	terminal io.Writer // nil if there is none
	bar      *progressbar.ProgressBar
	due      time.Time
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return &progress{}
	}
	return &progress{terminal: w, due: time.Now().Add(time.Second)}
}

func (p *progress) show(now time.Duration, done float64) {
	const steps = 1000
	if p.terminal == nil || time.Now().Before(p.due) {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(30))
	}
	p.bar.Describe(prose.Time(now) + " simulated")
	_ = p.bar.Set(min(int(done*steps), steps-1))
	p.due = time.Now().Add(200 * time.Millisecond)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
