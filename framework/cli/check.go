package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/framework/scenario"
)

type shownSetting struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Origin string `json:"origin"`
}

func (a *App) checkCommand() *cobra.Command {
	var overrides Overrides
	var asJSON bool
	command := &cobra.Command{
		Use:   "check FILE",
		Short: "Validate a scenario, and show each setting with where it came from",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			world, err := a.Build(args[0], overrides)
			if err != nil {
				return err
			}
			id, err := new(scenario.Identifier).ID(world.Settings)
			if err != nil {
				return err
			}
			if asJSON {
				return report.Encode(command.OutOrStdout(), map[string]any{"format": scenario.Format, "run_id": id, "settings": show(world)})
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, s := range show(world) {
				fmt.Fprintf(table, "%s = %s\t# %s\n", s.Key, report.Printable(s.Value), report.Printable(s.Origin))
			}
			fmt.Fprintf(table, "\nThe scenario is sound. Its run id is %s.\n", id)
			return table.Flush()
		},
	}
	overrides.AddTo(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print the settings as JSON")
	return command
}

func show(world *scenario.World) (shown []shownSetting) {
	for _, setting := range world.Settings.All() {
		origin := setting.Origin.String()
		if setting.IsDefault() {
			origin = "default"
		}
		shown = append(shown, shownSetting{setting.Key, setting.Text, origin})
	}
	return shown
}
