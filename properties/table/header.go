package table

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/virga-sim/virga/properties/input"
)

const separators = ",;\t|"

// A Column is a position in a row. It is negative for a column that the table lacks.
type Column int

// layout is what the top of a file says about the rest.
type layout struct {
	separator  rune
	headerLine int      // counted from 1; 0 if there is no header
	header     []string // as typed
	used       []Column
}

// Column finds a column by name, whatever its letter case, spacing and punctuation. Of alternatives,
// as in "latitude|lat", the first that the table has wins.
func (l *layout) Column(names string) Column {
	for name := range strings.SplitSeq(names, "|") {
		name = Fold(name)
		if found := l.ColumnFunc(func(heading string) bool { return Fold(heading) == name }); found >= 0 {
			return found
		}
	}
	return -1
}

// ColumnFunc finds the first column with a wanted heading.
func (l *layout) ColumnFunc(wanted func(heading string) bool) Column {
	return Column(slices.IndexFunc(l.header, func(cell string) bool { return wanted(strings.TrimSpace(cell)) }))
}

// usualNames leaves out the alternatives.
func usualNames(names ...string) (usual []string) {
	for _, alternatives := range names {
		name, _, _ := strings.Cut(alternatives, "|")
		usual = append(usual, name)
	}
	return usual
}

// Heading returns the name of a column as it was typed.
func (l *layout) Heading(column Column) string { return strings.TrimSpace(l.header[column]) }

// Fold drops letter case, spacing and punctuation, so that "Length (MI)" and "length_mi" are equal.
func Fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(heading))
}

func split(line string, separator rune) []string {
	cells, _ := newCSV(strings.NewReader(line), separator).Read() // a line that is no row has no cells
	return cells
}

// findHeader takes the first line, split at any separator, that holds the most required columns.
func findHeader(path string, head, required, optional []string) (layout, error) {
	best, missing := layout{}, required
	for i := 0; i < len(head) && len(missing) > 0; i++ {
		for _, separator := range separators {
			try := layout{separator: separator, headerLine: i + 1, header: split(head[i], separator)}
			if filledCells(try.header) < 2 {
				continue
			}
			lacks := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return try.Column(name) >= 0 })
			if len(lacks) < len(missing) {
				best, missing = try, lacks
			}
		}
	}
	origin := input.Origin{File: path, Line: max(1, best.headerLine)}
	if strings.TrimSpace(strings.Join(head, "")) == "" {
		return best, origin.Errorf("the file is empty")
	}
	if len(missing) > 0 {
		return best, origin.Errorf("no column named %s; the header must have %s",
			strings.Join(usualNames(missing...), " or "), strings.Join(usualNames(required...), ", "))
	}
	return best, best.claim(origin, slices.Concat(required, optional))
}

// claim notes which columns will be read, and refuses a header that leaves doubt about one.
func (l *layout) claim(origin input.Origin, names []string) error {
	for at, name := range usualNames(names...) {
		found := l.Column(names[at])
		if found >= 0 {
			l.used, name = append(l.used, found), l.Heading(found)
		}
		for i, cell := range l.header {
			if Fold(cell) == Fold(name) && Column(i) != found {
				return origin.Errorf("two columns are named %s; remove or rename one", name)
			}
			if found < 0 && resembles(Fold(cell), Fold(name)) {
				return origin.Errorf("unknown column %s; did you mean %s?", input.Quote(cell), name)
			}
		}
	}
	return nil
}

func resembles(heading, name string) bool {
	_, near := input.Nearest(heading, []string{name}, len(name)/4)
	for i := 1; len(name) > 4 && i < len(name); i++ { // two letters swapped count as two edits
		near = near || heading == name[:i-1]+name[i:i+1]+name[i-1:i]+name[i+1:]
	}
	return near || heading == name+"s"
}

// findList looks above the first number for the one heading that is wanted. Failing that, the table
// must have a single column, and the last line with words is its header.
func findList(path string, head []string, wanted func(heading string) bool) (layout, error) {
	// Without a header, "1,5" might be two columns, so the comma stays a separator and is refused.
	found := layout{separator: ',', header: []string{"the value"}, used: []Column{0}}
	for i, line := range head {
		words := strings.Trim(line, separators+` "`)
		if words == "" {
			continue
		}
		if strings.ContainsRune("0123456789.+-", rune(words[0])) {
			break
		}
		found.separator, found.headerLine = '\t', i+1
		if at := strings.IndexAny(line, separators); at >= 0 {
			found.separator = rune(line[at])
		}
		found.header = split(line, found.separator)
		if at := slices.IndexFunc(found.header, wanted); at >= 0 && !slices.ContainsFunc(found.header[at+1:], wanted) {
			found.used[0] = Column(at)
			return found, nil
		}
	}
	if filledCells(found.header) != 1 {
		return found, input.Origin{File: path, Line: found.headerLine}.Errorf("the table must have one column, or only one whose heading ends in a unit, as in cpu_ms")
	}
	return found, nil
}
