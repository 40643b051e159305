package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/properties/input"
)

func (a *App) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new [EXAMPLE [DIR]]",
		Short: "Write an example to start from, or list them",
		Args:  cobra.MaximumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			names, err := fs.Glob(a.Examples, "*")
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return a.listExamples(command.OutOrStdout(), names)
			}
			name, dir := strings.ToLower(args[0]), args[len(args)-1]
			if !slices.Contains(names, name) {
				return input.Origin{File: "new"}.Errorf("no example is named %s%s", input.Quote(name), input.Suggest(name, names))
			}
			if err := a.copyExample(name, dir); err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "Wrote %s. Simulate it with virga run.\n", filepath.Join(dir, "scenario.properties"))
			return err
		},
	}
}

func (a *App) listExamples(w io.Writer, names []string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, name := range names {
		readme, err := fs.ReadFile(a.Examples, path.Join(name, "README.md"))
		if err != nil {
			return err
		}
		title, _, _ := strings.Cut(string(readme), "\n")
		fmt.Fprintf(table, "%s\t%s\n", name, strings.TrimPrefix(title, "# "))
	}
	return table.Flush()
}

// copyExample writes nothing if any of the example's files is there already.
func (a *App) copyExample(name, dir string) error {
	example, err := fs.Sub(a.Examples, name)
	if err != nil {
		return err
	}
	files, _ := fs.Glob(example, "*") // the pattern is sound
	for _, file := range files {
		if _, err := os.Lstat(filepath.Join(dir, file)); err == nil {
			return input.Origin{File: filepath.Join(dir, file)}.Errorf("the file exists; choose another folder")
		}
	}
	if err := os.CopyFS(dir, example); err != nil {
		return input.Origin{File: dir}.Errorf("cannot write to this folder: %v", input.Cause(err))
	}
	return nil
}
