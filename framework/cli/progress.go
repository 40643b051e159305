package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/virga-sim/virga/framework/experiment"
	"github.com/virga-sim/virga/framework/prose"
)

// A progress bar appears on a terminal once the work has taken a second. A failure to draw it is no
// reason to stop.
type progress struct {
	terminal   io.Writer // nil if there is none
	bar        *progressbar.ProgressBar
	start, due time.Time
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return &progress{}
	}
	return &progress{terminal: w, start: time.Now(), due: time.Now().Add(time.Second)}
}

func (p *progress) showTime(now time.Duration, done float64) {
	if p.isDue() {
		p.show(prose.Time(now)+" simulated", done, done)
	}
}

func (p *progress) showRuns(runs experiment.Progress) {
	if p.isDue() {
		// Stored runs take no time, so they say nothing of the pace.
		done := float64(runs.Done()) + runs.UnderWay
		p.show(fmt.Sprintf("%d of %d runs", runs.Done(), runs.Total), done/float64(runs.Total), (done-float64(runs.Reused))/float64(runs.Total-runs.Reused))
	}
}

func (p *progress) isDue() bool { return p.terminal != nil && time.Now().After(p.due) }

// show takes the share of all work that is done, and that of the work since the start.
func (p *progress) show(status string, done, paced float64) {
	const steps = 1000
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	if paced > 1e-6 {
		left := time.Duration(float64(time.Since(p.start)) * max(0, 1-paced) / paced)
		status += ", about " + left.Round(time.Second).String() + " left"
	}
	p.bar.Describe(status)
	_ = p.bar.Set(min(int(done*steps), steps-1))
	p.due = time.Now().Add(200 * time.Millisecond)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
