package tests_test

import (
	"context"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/virga-sim/virga"
	"github.com/virga-sim/virga/extensions/irbs"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

// A failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Errorf(string, ...any)
	Fatal(...any)
}

// settings makes a scenario of assignments that are separated by semicolons or line ends.
func settings(texts ...string) properties.Layers {
	return with(properties.Load(os.DevNull), texts...)
}

func with(layers properties.Layers, texts ...string) properties.Layers {
	for assignment := range strings.FieldsFuncSeq(strings.Join(texts, ";"), func(r rune) bool { return r == ';' || r == '\n' }) {
		if strings.TrimSpace(assignment) != "" {
			layers = layers.With(assignment)
		}
	}
	return layers
}

func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// An outcome is a result with its records: by file, the first cell of a row, and column.
type outcome struct {
	*scenario.Result
	t       failer
	records map[string]map[string]map[string]string
}

func (o *outcome) Table(name string, columns ...string) (func(...string), error) {
	rows := map[string]map[string]string{}
	o.records[name] = rows
	return func(cells ...string) {
		rows[cells[0]] = map[string]string{}
		for i, column := range columns {
			rows[cells[0]][column] = cells[i]
		}
	}, nil
}

func (o *outcome) Create(string) (io.Writer, error) { return io.Discard, nil }

func build(layers properties.Layers, modules ...scenario.Module) (*scenario.World, error) {
	registry, err := virga.Registry(modules...)
	if err != nil {
		return nil, err
	}
	return registry.Build(layers)
}

func simulate(t failer, layers properties.Layers, modules ...scenario.Module) *outcome {
	t.Helper()
	o := &outcome{t: t, records: map[string]map[string]map[string]string{}}
	world, err := build(layers, modules...)
	if err == nil {
		o.Result, err = world.Run(context.Background(), scenario.Options{Records: o})
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// near checks a metric to within a share of the wanted value.
func (o *outcome) near(metric string, want, share float64) *outcome {
	o.t.Helper()
	if got := o.Metrics.Get(metric); !(math.Abs(got-want) <= share*math.Abs(want)) {
		o.t.Errorf("%s is %v, want %v", metric, got, want)
	}
	return o
}

func (o *outcome) is(metric string, want float64) *outcome {
	o.t.Helper()
	return o.near(metric, want, 1e-9)
}

func (o *outcome) says(text string) *outcome {
	o.t.Helper()
	if said := strings.Join(append(o.Alerts, o.Findings...), "\n"); !strings.Contains(said, text) {
		o.t.Errorf("%q is not in:\n%s", text, said)
	}
	return o
}

func (o *outcome) verdict() irbs.Verdict { return o.Sections["bottleneck"].(irbs.Verdict) }

func (o *outcome) blames(kind, where string) *outcome {
	o.t.Helper()
	if v := o.verdict(); v.Kind != kind || v.Where != where {
		o.t.Errorf("the verdict is %q, want %s of %q", o.Findings, kind, where)
	}
	return o
}

// script is a module that acts on a world as a user's own would.
func script(build func(*scenario.World)) scenario.Module {
	return scenario.Module{Name: "script", Build: build}
}

// quickly is simulate without the records.
func quickly(t *testing.T, layers properties.Layers, modules ...scenario.Module) *outcome {
	t.Helper()
	result, err := virga.Run(t.Context(), layers, modules...)
	if err != nil {
		t.Fatal(err)
	}
	return &outcome{Result: result, t: t}
}

func failure(t *testing.T, layers properties.Layers, modules ...scenario.Module) string {
	t.Helper()
	_, err := virga.Run(t.Context(), layers, modules...)
	if err == nil {
		return "no error"
	}
	return err.Error()
}
