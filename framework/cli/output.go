package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

// The files that a run or a sweep writes.
const (
	scenarioFile = "resolved.properties"
	resultFile   = "result.json"
	pageFile     = "report.html"
	seriesFile   = "series.csv"
	runsFile     = "runs.csv"
	sweepFile    = "sweep.csv"
)

// An output is where the results of a command go.
type output struct {
	dir     string
	asJSON  bool
	figures []string
	folder  *report.Folder // nil without a dir
}

func (o *output) addTo(command *cobra.Command) {
	command.Flags().StringVar(&o.dir, "out", "", "write the report, the tables and the resolved scenario to `DIR`")
	command.Flags().BoolVar(&o.asJSON, "json", false, "print the result as JSON")
	command.Flags().StringSliceVar(&o.figures, "figures", nil, "with --out, also save each figure in these `FORMATS`: svg, pdf")
}

// open readies the folder, if there is one, for these files beyond the usual ones.
func (o *output) open(inputs []string, files ...string) (err error) {
	for i, format := range o.figures {
		if o.figures[i] = strings.ToLower(strings.TrimSpace(format)); o.dir == "" || o.figures[i] != "svg" && o.figures[i] != "pdf" {
			return input.Origin{File: "--figures"}.Errorf("takes svg, pdf or both, and needs --out")
		}
	}
	if o.dir == "" {
		return nil
	}
	if o.folder, err = report.OpenFolder(o.dir, inputs); err != nil {
		return err
	}
	return o.folder.Check(append(files, scenarioFile, resultFile, pageFile)...)
}

func (o *output) close() {
	if o.folder != nil {
		o.folder.Close()
	}
}

func (o *output) saveScenario(settings *properties.Settings, remark string) error {
	return o.folder.Write(scenarioFile, func(w io.Writer) error {
		id, err := new(scenario.Identifier).ID(settings)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(w, "# The settings of run %s%s. Defaults are comments.\n", id, remark)
		return errors.Join(err, settings.Save(w, o.dir))
	})
}

// commit adds the report and its figures, and puts all files in place.
func (o *output) commit(page *report.Page) error {
	err := o.folder.Write(pageFile, page.Write)
	var saved []string
	for i, figure := range page.Figures() {
		for _, format := range o.figures {
			name := "figure-" + cmp.Or(figure.Name, fmt.Sprint(i+1)) + "." + format
			if err == nil && !slices.Contains(saved, name) {
				saved, err = append(saved, name), o.folder.Write(name, func(w io.Writer) error { return figure.Write(w, format) })
			}
		}
	}
	if err != nil {
		return err
	}
	return o.folder.Commit()
}

// interruptible returns a context that the first Ctrl-C ends. A second one ends the program, even
// within a policy that does not return.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, restore := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restore)
	return ctx, restore
}
