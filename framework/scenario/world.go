package scenario

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/virga-sim/virga/framework/metrics"
	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties"
)

// Format is the version of scenario files and results that this release writes.
const Format = 1

// A World is one run of one scenario. Modules fill it while it is built.
type World struct {
	Engine   *sim.Engine
	Settings *properties.Settings
	Metrics  *metrics.Set
	// OnStart is signalled at time 0, before any event.
	OnStart sim.Signal[*World]
	// OnEnd is signalled with the metrics in place. Modules check their books and add their findings.
	OnEnd sim.Signal[*Result]

	run      runSettings
	registry *Registry
	provided map[reflect.Type]any
	probes   sim.Engine // a clock of its own, so that watching a run adds no events to it
	window   Window
	plateaus []Window
	goals    []func() float64
	cleanups []func()
	records  Records
	ctx      context.Context
	ran      bool
}

type runSettings struct {
	*properties.Section
	Format   int           `key:"format,positive" default:"1" doc:"Version of the scenario format."`
	Name     string        `key:"name" doc:"Title of the scenario; by default, the name of its file."`
	Seed     int64         `key:"seed" default:"1" doc:"Seed of all chance. The same scenario and seed give the same result."`
	Duration time.Duration `key:"duration,positive" doc:"When the run ends; by default, when no work can make progress."`
	Sample   time.Duration `key:"sample,positive" default:"1s" doc:"First step of the series. It changes no metric."`
}

func runModule() Module {
	family := metrics.Family[*sim.Engine]{Prefix: "run", Metrics: []metrics.Metric[*sim.Engine]{
		metrics.Final("duration_s", "Simulated time.", func(e *sim.Engine) float64 { return e.Now().Seconds() }),
		metrics.Final("events", "Events simulated.", func(e *sim.Engine) float64 { return float64(e.Events()) }),
	}}
	return Module{
		Name: "run",
		Schemas: []properties.Schema{
			properties.SchemaOf[runSettings](""),
			properties.SchemaOf[windowSettings]("measure"),
			properties.SchemaOf[requireSettings]("require.NAME"),
		},
		Metrics: family.Docs(),
		Build:   func(w *World) { family.Measure(w.Metrics, "", w.Engine) },
	}
}

func newWorld(registry *Registry, settings *properties.Settings) *World {
	w := &World{Engine: &sim.Engine{}, Settings: settings, registry: registry, provided: map[reflect.Type]any{}}
	w.Metrics, w.run = metrics.NewSet(w.Engine.Now), properties.DecodeOne[runSettings](settings, "")
	if w.run.Format > Format {
		w.run.Refuse("format", "the scenario is of a newer format; this release reads up to %d", Format)
	}
	return w
}

// NameOf returns the title of a scenario.
func NameOf(settings *properties.Settings) string {
	file := filepath.Base(settings.Layers().Path())
	return cmp.Or(properties.DecodeOne[runSettings](settings, "").Name, strings.TrimSuffix(file, filepath.Ext(file)))
}

// SeedOf returns the seed of a scenario.
func SeedOf(settings *properties.Settings) int64 {
	return properties.DecodeOne[runSettings](settings, "").Seed
}

// Duration returns when the run ends, or [sim.Never] if it ends when its work does.
func (w *World) Duration() time.Duration {
	if w.run.Duration == 0 {
		return sim.Never
	}
	return w.run.Duration
}

// EndNow makes this instant the run's duration. Call it from [World.Watch].
func (w *World) EndNow() { w.run.Duration = w.Engine.Now() }

// Window returns the span that rates and means will cover.
func (w *World) Window() Window { return w.window }

// Context returns that of the run, for long work at [World.OnStart].
func (w *World) Context() context.Context { return w.ctx }

// SuggestSample lengthens the first step of the series, unless the scenario sets it.
func (w *World) SuggestSample(step time.Duration) {
	if !w.run.Has("sample") {
		w.run.Sample = max(w.run.Sample, step)
	}
}

// Stream returns the random numbers of a source of chance. Name it after its key.
func (w *World) Stream(name string) *rand.Rand { return sim.Stream(w.run.Seed, name) }

// Watch calls look at an instant, before that instant's events, and again at each time that look
// returns. Look must only read the model. It is no event, and it keeps no run alive.
func (w *World) Watch(first time.Duration, look func(now time.Duration) (next time.Duration)) {
	timer := &sim.Timer{}
	timer.Do = func() { w.probes.At(timer, look(w.probes.Now())) }
	w.probes.At(timer, first)
}

// TrackProgress adds a measure of how much of its work a module has done, from 0 to 1.
func (w *World) TrackProgress(done func() float64) { w.goals = append(w.goals, done) }

// Defer has a function called when the run is over, however it ended.
func (w *World) Defer(cleanup func()) { w.cleanups = append(w.cleanups, cleanup) }

// Provide offers a value to later modules, and to the program that runs the world.
func Provide[T any](w *World, value T) { w.provided[reflect.TypeFor[T]()] = value }

// Need returns what an earlier module provided. It panics if none did, which is a mistake in the
// list of modules.
func Need[T any](w *World) T {
	value, ok := w.provided[reflect.TypeFor[T]()].(T)
	if !ok {
		panic("scenario: no earlier module provides " + reflect.TypeFor[T]().String())
	}
	return value
}

// Records is where a run writes files of its own, such as a table with a row for each cloudlet.
type Records interface {
	Create(file string) (io.Writer, error)
	Table(file string, columns ...string) (write func(cells ...string), err error)
}

// Record starts a table, and returns the function that writes a row. That is nil if the run keeps
// no records. Call it from [World.OnStart] or later.
func (w *World) Record(file string, columns ...string) func(cells ...string) {
	if w.records == nil {
		return nil
	}
	write, err := w.records.Table(file, columns...)
	if err != nil {
		w.Engine.Fail(err)
	}
	return write
}

// SaveAtEnd has a file written when the run ends, if it keeps records. Call it from [World.OnStart].
func (w *World) SaveAtEnd(file string, write func(io.Writer) error) {
	if w.records == nil {
		return
	}
	out, err := w.records.Create(file) // now, so that a refusal wastes no run
	w.Engine.Fail(err)
	w.OnEnd.Observe(func(*Result) { w.Engine.Fail(write(out)) })
}
