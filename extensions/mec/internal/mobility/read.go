package mobility

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/properties/input"
)

// Options say which part of a trace a run needs.
type Options struct {
	Frame    *geo.Frame
	Start    Instant
	Duration time.Duration // sim.Never for all the rest
	Users    int           // 0 for all
	Pick     *rand.Rand    // nil for the first users by name
	TopSpeed float64       // m/s beyond which a step is a jump; 0 for 200 km/h
}

// Read reads a trace from a file, or from all those in a folder.
func Read(path string, o Options) (*Trace, error) {
	files, err := traceFiles(path)
	if err != nil {
		return nil, err
	}
	log := newLogbook(o)
	for _, file := range files {
		if err := readFile(file, log); err != nil {
			return nil, err
		}
	}
	trace, err := log.trace()
	if err != nil {
		return nil, input.Origin{File: path}.Errorf("%v", err)
	}
	return trace, nil
}

var (
	traceName = regexp.MustCompile(`(?i)\.(csv|tsv|txt|gpx|xml)(\.gz)?$`)
	notesName = regexp.MustCompile(`(?i)^(_|~\$|readme|licen[sc]e)`)
	cabLine   = regexp.MustCompile(`^[-+.\d]+[ \t]+[-+.\d]+[ \t]+[01][ \t]+\d+\s`)
)

func traceFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil // opening it will tell what is wrong
	}
	files, err := input.Files(path)
	files = slices.DeleteFunc(files, func(file string) bool {
		return !traceName.MatchString(file) || notesName.MatchString(filepath.Base(file))
	})
	if err == nil && len(files) == 0 {
		err = input.Origin{File: path}.Errorf("the folder holds no .csv, .tsv, .txt, .gpx or .xml file; inner folders are not read")
	}
	return files, err
}

// readFile tells the format from how the file begins.
func readFile(path string, log *logbook) error {
	text, err := input.OpenText(path)
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(text, 256))
	text.Close()
	isEmpty := len(head) == 0
	head = bytes.TrimSpace(head)
	switch {
	case err != nil:
		return input.Origin{File: path}.Errorf("%v", input.Cause(err))
	case bytes.HasPrefix(head, []byte("<")):
		return readXML(path, log)
	case cabLine.Match(append(head, '\n')), cabName.MatchString(filepath.Base(path)):
		return readCab(path, log)
	case isEmpty:
		return input.Origin{File: path}.Errorf("the file is empty")
	}
	return readTable(path, log)
}

// userOf names the user of a file that holds only one.
func userOf(path string) string {
	name := filepath.Base(path)
	if cabName.MatchString(name) {
		name = strings.TrimPrefix(name, "new_")
	}
	return traceName.ReplaceAllString(name, "")
}
