package imports

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/framework/scenario"
)

// A product is what an import made.
type product struct {
	file string // its name in a folder
	// textIn returns its text for a folder, from which the paths in it must lead to their files.
	textIn func(dir string) (string, error)
	// measurements are its rows, for JSON. A scenario has none.
	measurements []map[string]any
}

func (p product) isScenario() bool { return p.measurements == nil }

// anywhere is a [product.textIn] for a text without paths.
func anywhere(text string) func(string) (string, error) {
	return func(string) (string, error) { return text, nil }
}

// A destination is the flags that say where a product goes.
type destination struct {
	saveFile, outDir string
	asJSON           bool
}

func (d *destination) addTo(command *cobra.Command) {
	command.Flags().StringVar(&d.saveFile, "save", "", "write the result to `FILE`, not to standard output")
	command.Flags().StringVar(&d.outDir, "out", "", "write it to `DIR`, as measurements.csv or scenario.properties")
	command.Flags().BoolVar(&d.asJSON, "json", false, "print the result and the remarks as JSON")
}

func (j *job) deliver(stdout io.Writer, made product) error {
	if j.saveFile != "" {
		if err := j.save(made); err != nil {
			return err
		}
		j.remarks.Add("Wrote %s.", j.saveFile)
	}
	if j.outDir != "" {
		if err := j.writeFolder(made); err != nil {
			return err
		}
		j.remarks.Add("Wrote %s.", filepath.Join(j.outDir, made.file))
	}
	text, err := made.textIn(".")
	switch {
	case err != nil:
	case j.asJSON && made.isScenario():
		err = j.printJSON(stdout, "scenario", text)
	case j.asJSON:
		err = j.printJSON(stdout, "measurements", made.measurements)
	case j.saveFile == "" && j.outDir == "":
		_, err = io.WriteString(stdout, text)
	}
	return err
}

func (j *job) printJSON(stdout io.Writer, member string, value any) error {
	return report.Encode(stdout, map[string]any{"format": scenario.Format, member: value, "remarks": j.remarks})
}

func (j *job) save(made product) error {
	text, err := made.textIn(filepath.Dir(j.saveFile))
	if err != nil {
		return err
	}
	content := []byte(text)
	if made.isScenario() {
		content = report.Sealed(content)
	}
	return report.Save(j.saveFile, content, j.inputs)
}

func (j *job) writeFolder(made product) error {
	text, err := made.textIn(j.outDir)
	if err != nil {
		return err
	}
	folder, err := report.OpenFolder(j.outDir, j.inputs)
	if err != nil {
		return err
	}
	defer folder.Close()
	file, err := folder.Create(made.file)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(file, text); err != nil {
		return err
	}
	return folder.Commit()
}
