package scenario_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

// naming returns settings that name a new folder with one file.
func naming(t *testing.T, folder, file, content string) (*properties.Settings, string) {
	t.Helper()
	type keys struct {
		Traces properties.FileOrFolder `key:"traces"`
	}
	folder = filepath.Join(t.TempDir(), folder)
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, file), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	settings := properties.Layers{}.With("traces="+folder).Resolve([]properties.Schema{properties.SchemaOf[keys]("")}, nil)
	if err := settings.Err(); err != nil {
		t.Fatal(err)
	}
	return settings, folder
}

func TestTheIDCoversTheFilesOfAFolder(t *testing.T) {
	var names scenario.Identifier
	id := func(folder, file, content string) string {
		settings, _ := naming(t, folder, file, content)
		id, err := names.ID(settings)
		if err != nil {
			t.Fatal(err)
		}
		return id.String()
	}
	first := id("cabs", "a.txt", "1")
	if first != id("cabs.copy", "a.txt", "1") || first == id("cabs", "b.txt", "1") || first == id("cabs", "a.txt", "2") {
		t.Error("the id must follow the names and contents of the files, and nothing else")
	}
}

func TestAFolderIsSavedAndKeptAsAnInput(t *testing.T) {
	settings, folder := naming(t, "cabs", "a.txt", "1")
	var saved strings.Builder
	if err := settings.Save(&saved, filepath.Join(folder, "..", "out")); err != nil || saved.String() != "traces = ../cabs\n" {
		t.Errorf("saved %q, %v", saved.String(), err)
	}
	if _, err := report.OpenFolder(folder, settings.Files()); err == nil {
		t.Error("the output may go among the inputs")
	}
}
