package predict

import (
	"math"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/virga-sim/virga/framework/metrics"
)

// There are between this many batches and twice as many. Then neighbours merge.
const fewestBatches = 16

// batches gives intervals from one long run, by the spread of the means of its parts.
type batches struct {
	meters []meter
	length time.Duration
	edges  int
}

// A meter reads a metric's totals at the edges of steps.
type meter struct {
	name      string
	of, per   func() float64 // per is nil for a final value
	ofs, pers []float64
}

func newMeter(set *metrics.Set, name string) meter {
	of, per := set.Totals(name)
	return meter{name: name, of: of, per: per}
}

func (m *meter) read() {
	m.ofs = append(m.ofs, m.of())
	if m.per != nil {
		m.pers = append(m.pers, m.per())
	}
}

// between returns the metric's value from one edge to another, or NaN if it has none there.
func (m *meter) between(from, to int) float64 {
	if m.per == nil {
		return m.ofs[to]
	}
	return (m.ofs[to] - m.ofs[from]) / (m.pers[to] - m.pers[from])
}

func newBatches(set *metrics.Set, names []string, length time.Duration) *batches {
	b := &batches{length: length}
	for _, name := range names {
		b.meters = append(b.meters, newMeter(set, name))
	}
	return b
}

// close ends a batch, or begins the first. It reports whether there are enough for an estimate.
func (b *batches) close() bool {
	for i := range b.meters {
		b.meters[i].read()
	}
	b.edges++
	if b.edges > 2*fewestBatches {
		for i := range b.meters {
			m := &b.meters[i]
			m.ofs, m.pers = metrics.EveryOther(m.ofs), metrics.EveryOther(m.pers)
		}
		b.edges, b.length = fewestBatches+1, 2*b.length
	}
	return b.edges > fewestBatches
}

// estimate returns the means and the half-widths of their 95% intervals. These are widened where a
// batch takes after the one before it.
func (b *batches) estimate() (means, halves metrics.Values) {
	means, halves = metrics.Values{}, metrics.Values{}
	n := b.edges - 1
	quantile := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975)
	for _, m := range b.meters {
		mean, deviations := m.between(0, n), make([]float64, n)
		if math.IsNaN(mean) {
			continue
		}
		for i := range deviations {
			deviations[i] = (m.ofs[i+1] - m.ofs[i] - mean*(m.pers[i+1]-m.pers[i])) * float64(n) / (m.pers[n] - m.pers[0])
		}
		half := quantile * stat.StdDev(deviations, nil) / math.Sqrt(float64(n))
		if echo := min(stat.Correlation(deviations[1:], deviations[:n-1], nil), 0.95); echo > 0 {
			half *= math.Sqrt((1 + echo) / (1 - echo))
		}
		means[m.name], halves[m.name] = mean, half
	}
	return means, halves
}
