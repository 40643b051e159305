package draft

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

const longestName = 60

// Names makes valid names of users' text, and holds those that are taken.
type Names map[string]bool

// New returns a name that resembles the text and is not yet taken.
func (taken Names) New(text string) string {
	letters := []rune(strings.Join(Words(text), "-"))
	stem := cmp.Or(strings.TrimRight(string(letters[:min(len(letters), longestName)]), "-"), "unnamed")
	name := stem
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	taken[name] = true
	return name
}

// Words returns the runs of letters and digits in a text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}
