// Package input holds what every reader of users' files needs: decoded text, and problems that
// name their file and line.
package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxProblems is how many problems are told before the rest are only mentioned.
const maxProblems = 100

// An Origin is where something was written. Line is 0 for a whole file or a command-line flag.
type Origin struct {
	File string
	Line int
}

func (o Origin) String() string {
	if o.Line == 0 {
		return o.File
	}
	return fmt.Sprintf("%s:%d", o.File, o.Line)
}

// Errorf returns a [Problem] at the origin.
func (o Origin) Errorf(format string, args ...any) error {
	return Problem{o, fmt.Sprintf(format, args...)}
}

// A Problem is a mistake in the user's input.
type Problem struct {
	Origin  Origin
	Message string
}

func (p Problem) Error() string { return p.Origin.String() + ": " + p.Message }

// TooMuch says that a file holds more of something than the limit.
type TooMuch struct {
	Limit int
	Of    string
}

func (t TooMuch) Error() string {
	return fmt.Sprintf("there are more than the limit of %d %s", t.Limit, t.Of)
}

// Problems gathers mistakes, so that the user hears of all at once.
type Problems []Problem

// Add notes an error, if there is one. One that is not a [Problem] is placed at the origin.
func (p *Problems) Add(origin Origin, err error) {
	if err == nil || p.Full() {
		return
	}
	var many Problems
	problem := Problem{origin, err.Error()}
	if errors.As(err, &many) {
		for _, one := range many {
			p.Add(origin, one)
		}
	} else if errors.As(err, &problem); !slices.Contains(*p, problem) {
		*p = append(*p, problem)
	}
}

// Full reports whether there are so many problems that a reader may as well stop.
func (p *Problems) Full() bool { return len(*p) >= maxProblems }

// Err returns the problems in order of file and line, or nil if there are none.
func (p *Problems) Err() error {
	if len(*p) == 0 {
		return nil
	}
	return Problems(slices.SortedStableFunc(slices.Values(*p), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Origin.File, b.Origin.File), a.Origin.Line-b.Origin.Line)
	}))
}

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.Error()
	}
	if p.Full() {
		lines = append(lines, fmt.Sprintf("stopped at %d problems; there may be more", maxProblems))
	}
	return strings.Join(lines, "\n")
}

// IsProblem reports whether an error is the fault of the input.
func IsProblem(err error) bool {
	return errors.As(err, new(Problem)) || errors.As(err, new(Problems))
}
