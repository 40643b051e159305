package table

import (
	"slices"

	"github.com/virga-sim/virga/properties/input"
)

// OpenAny opens a table whose columns are not known beforehand. Its header is the line with the most
// known headings. If no line has any, the error says what was wanted.
func OpenAny(path string, known func(heading string) bool, wanted string) (*Reader, error) {
	return open(path, func(head []string) (best layout, err error) {
		most := 0
		for i, line := range head[:min(len(head), titleLines)] {
			for _, separator := range separators {
				try := layout{separator: separator, headerLine: i + 1, header: split(line, separator)}
				if count := len(slices.DeleteFunc(try.Headings(), func(h string) bool { return !known(h) })); count > most {
					best, most = try, count
				}
			}
		}
		if most == 0 {
			return best, input.Origin{File: path, Line: 1}.Errorf("there is no header with %s", wanted)
		}
		for column := range best.header {
			best.used = append(best.used, Column(column))
		}
		return best, nil
	})
}

// titleLines is how far down such a header may stand.
const titleLines = 50

// Headings returns the names of all columns as they were typed.
func (l *layout) Headings() (headings []string) {
	for column := range l.header {
		headings = append(headings, l.Heading(Column(column)))
	}
	return headings
}

// HeaderOrigin returns the place of the header.
func (r *Reader) HeaderOrigin() input.Origin { return input.Origin{File: r.path, Line: r.headerLine} }
