package input

import (
	"os"
	"path/filepath"
	"strings"
)

// Files returns the paths of the ordinary files in a folder, by name. Hidden files and what lies in
// inner folders are no part of an input.
func Files(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, Origin{File: folder}.Errorf("%v", Cause(err))
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err != nil { // follows links
			return nil, Origin{File: path}.Errorf("%v", Cause(err))
		} else if info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
