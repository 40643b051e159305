package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/framework/scenario"
)

func (a *App) runCommand() *cobra.Command {
	var overrides Overrides
	var out string
	var asJSON bool
	command := &cobra.Command{
		Use:   "run FILE",
		Short: "Simulate a scenario",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			world, err := a.Build(args[0], overrides)
			if err != nil {
				return err
			}
			result, err := simulate(command, world, out)
			if err != nil {
				return err
			}
			write := report.Summary
			if asJSON {
				write = report.JSON
			}
			return errors.Join(write(command.OutOrStdout(), result), unmet(result))
		},
	}
	overrides.AddTo(command)
	command.Flags().StringVar(&out, "out", "", "write the result, series, records and resolved scenario to `DIR`")
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return command
}

func simulate(command *cobra.Command, world *scenario.World, out string) (*scenario.Result, error) {
	ctx, restore := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer restore()
	context.AfterFunc(ctx, restore) // a second Ctrl-C ends even a policy that does not return
	bar := newProgress(command.ErrOrStderr())
	defer bar.clear()
	options := scenario.Options{Progress: bar.show}
	if out == "" {
		return world.Run(ctx, options)
	}
	folder, err := report.OpenFolder(out, world.Settings.Files())
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	var files [3]io.Writer
	for i, name := range []string{"resolved.properties", "result.json", "series.csv"} {
		if files[i], err = folder.Create(name); err != nil {
			return nil, err
		}
	}
	if err := saveScenario(files[0], world, out); err != nil {
		return nil, err
	}
	options.Records = folder
	result, err := world.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(report.JSON(files[1], result), report.Series(files[2], result.Series)); err != nil {
		return nil, err
	}
	return result, folder.Commit()
}

func saveScenario(w io.Writer, world *scenario.World, dir string) error {
	id, err := world.ID()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "# The settings of run %s. Defaults are comments.\n", id)
	return errors.Join(err, world.Settings.Save(w, dir))
}

func unmet(result *scenario.Result) (err error) {
	if result.Passed() {
		return nil
	}
	err = ErrNotMet
	for _, requirement := range result.Requirements {
		if !requirement.Met {
			err = fmt.Errorf("%w\n%s", err, report.Requirement(requirement, result))
		}
	}
	return err
}
