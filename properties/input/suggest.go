package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestQuote is the most characters of the user's text that a message repeats.
const longestQuote = 80

// Quote returns the user's text as a message should show it: quoted, printable and short.
func Quote(text string) string {
	if len(text) > longestQuote {
		return fmt.Sprintf("%.*q...", longestQuote, text)
	}
	return fmt.Sprintf("%q", text)
}

// Nearest returns the first choice that takes the fewest edits to reach, if within the limit.
func Nearest(typed string, choices []string, edits int) (nearest string, ok bool) {
	for _, choice := range choices {
		if gap := len(typed) - len(choice); max(gap, -gap) > edits {
			continue
		}
		if distance := levenshtein.ComputeDistance(typed, choice); distance <= edits {
			nearest, ok, edits = choice, true, distance-1
		}
	}
	return nearest, ok
}

// Suggest returns the end of a message about an unknown word: what was likely meant, or else the
// choices if they are few.
func Suggest(typed string, choices []string) string {
	if nearest, ok := Nearest(typed, choices, min(4, 2+len(typed)/8)); ok {
		return "; did you mean " + nearest + "?"
	}
	if at := slices.IndexFunc(choices, func(choice string) bool { return strings.HasPrefix(choice, typed) }); at >= 0 {
		return "; did you mean " + choices[at] + "?"
	}
	if len(choices) == 0 || len(choices) > 20 {
		return ""
	}
	return "; choose from " + strings.Join(choices, ", ")
}
