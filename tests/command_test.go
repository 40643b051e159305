package tests_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/virga-sim/virga"
	"github.com/virga-sim/virga/examples"
	"github.com/virga-sim/virga/framework/cli"
)

var update = flag.Bool("update", false, "rewrite the examples' output and the key reference")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"virga": func() { virga.Main() }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "scripts", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// status N ARGS runs virga and checks how it exits.
		"status": func(ts *testscript.TestScript, _ bool, args []string) {
			got := 0
			if exit, ok := ts.Exec("virga", args[1:]...).(interface{ ExitCode() int }); ok {
				got = exit.ExitCode()
			}
			if strconv.Itoa(got) != args[0] {
				ts.Fatalf("exit status %d", got)
			}
		},
		// await PATTERN waits for a file to appear.
		"await": func(ts *testscript.TestScript, _ bool, args []string) {
			for range 3000 {
				if found, _ := filepath.Glob(ts.MkAbs(args[0])); len(found) > 0 {
					return
				}
				time.Sleep(10 * time.Millisecond)
			}
			ts.Fatalf("no %s", args[0])
		},
	}})
}

// golden checks that a file holds a heading and then what a command prints.
func golden(t *testing.T, path, heading string, args ...string) {
	t.Helper()
	registry, err := virga.Registry()
	if err != nil {
		t.Fatal(err)
	}
	got, app := bytes.NewBufferString(heading), cli.App{Registry: registry, Examples: examples.Files}
	if status := app.Execute(t.Context(), args, got, got); status != cli.Done {
		t.Fatalf("exit status %d: %s", status, got)
	}
	if *update {
		if err := os.WriteFile(path, got.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(path); !bytes.Equal(got.Bytes(), want) {
		t.Errorf("go test ./tests -update accepts this change:\n%s", diff.Diff(path, want, "now", got.Bytes()))
	}
}

func TestExamplesPrintTheirOutput(t *testing.T) {
	t.Parallel()
	scenarios, _ := filepath.Glob("../examples/*/scenario.properties")
	if len(scenarios) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range scenarios {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			golden(t, filepath.Join(filepath.Dir(path), "output.txt"), "", "run", path)
		})
	}
}

func TestTheReferenceIsCurrent(t *testing.T) {
	golden(t, "../docs/reference.md", "# Reference\n\nThis page is the output of `virga keys --markdown`.\n\n", "keys", "--markdown")
}

func TestTheReadmeQuotesTheRealVerdict(t *testing.T) {
	readme, _ := os.ReadFile("../README.md")
	output, _ := os.ReadFile("../examples/bottleneck/output.txt")
	if verdict := strings.Split(string(output), "\n\n")[1]; !strings.Contains(string(readme), verdict) {
		t.Errorf("the README lacks:\n%s", verdict)
	}
}
