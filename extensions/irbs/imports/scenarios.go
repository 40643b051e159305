package imports

import (
	"github.com/virga-sim/virga/extensions/irbs/imports/internal/draft"
	"github.com/virga-sim/virga/extensions/irbs/imports/internal/manifests"
	"github.com/virga-sim/virga/extensions/irbs/imports/internal/traces"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

// model imports traces.
func (j *job) model(read traces.Reader) (product, error) {
	share, err := properties.Rules{Dimension: properties.Percent, Max: 1}.Quantity(j.cpuShare)
	if err != nil {
		return product{}, input.Origin{File: "--cpu-share"}.Errorf("%v", err)
	}
	drafted, err := traces.Import(read, j.files, share, &j.remarks)
	if err != nil {
		return product{}, err
	}
	return j.scenario(drafted.Layers(), drafted.String())
}

// deploy imports manifests.
func (j *job) deploy() (product, error) {
	groups, err := manifests.Read(j.files, &j.remarks)
	if err != nil {
		return product{}, err
	}
	if j.into == "" {
		drafted := manifests.Scenario(groups)
		return j.scenario(drafted.Layers(), drafted.String())
	}
	base := j.app.Registry.Resolve(properties.Load(j.into))
	if err := base.Err(); err != nil {
		return product{}, err
	}
	j.inputs = append(j.inputs, base.Files()...)
	return j.scenario(manifests.Bind(j.ctx, groups, base, j.app.Registry, &j.remarks), string(headOf(j.into)))
}

// scenario makes sure that what was imported runs. It keeps the text that the layers began as, unless
// they have been changed since.
func (j *job) scenario(layers properties.Layers, text string) (product, error) {
	world, err := j.app.Registry.Build(layers.With(j.assignments...))
	if err != nil {
		return product{}, err
	}
	j.inputs = append(j.inputs, world.Settings.Files()...)
	made := product{file: "scenario.properties", textIn: anywhere(text)}
	if j.into != "" || len(j.assignments) > 0 {
		made.textIn = func(dir string) (string, error) { return draft.Flatten(world.Settings, dir, text) }
	}
	return made, nil
}
