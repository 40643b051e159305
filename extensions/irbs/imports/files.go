package imports

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/virga-sim/virga/properties/input"
)

// findFiles turns the arguments into the files to import.
func (j *job) findFiles(f format, paths []string) error {
	for _, path := range paths {
		origin := input.Origin{File: path}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return origin.Errorf("%v", input.Cause(err))
		case info.Mode().IsRegular():
			j.files = append(j.files, path)
		case !info.IsDir(): // some files are read twice
			return origin.Errorf("this is not an ordinary file; save its content to one")
		case f.endings == nil:
			return origin.Errorf("this is a folder; name the files in it")
		default:
			if err := j.addFolder(path, f.endings); err != nil {
				return err
			}
		}
	}
	j.inputs = slices.Concat(paths, j.files)
	return nil
}

func (j *job) addFolder(folder string, endings []string) error {
	files, err := input.Files(folder)
	if err != nil {
		return err
	}
	var others []string
	for _, file := range files {
		if slices.Contains(endings, filepath.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz"))) {
			j.files = append(j.files, file)
		} else {
			others = append(others, file)
		}
	}
	if len(others) == len(files) {
		return input.Origin{File: folder}.Errorf("no file in this folder ends in %s; inner folders are not searched", strings.Join(endings, " or "))
	}
	entries, _ := os.ReadDir(folder) // it was just read
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			others = append(others, filepath.Join(folder, entry.Name()))
		}
	}
	j.remarks.List("Not read", others)
	return nil
}
