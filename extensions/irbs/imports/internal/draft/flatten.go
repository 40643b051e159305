package draft

import (
	"strings"

	"github.com/virga-sim/virga/properties"
)

// Flatten writes settings as one scenario that works from the folder dir. Of the comments in the
// text that they came from it keeps the opening ones, which say what an import assumed.
func Flatten(settings *properties.Settings, dir, original string) (string, error) {
	var flat, saved strings.Builder
	for line := range strings.Lines(original) {
		if !strings.HasPrefix(line, "#") {
			break
		}
		flat.WriteString(strings.TrimSpace(line) + "\n")
	}
	err := settings.Save(&saved, dir)
	previous := "#"
	for line := range strings.Lines(saved.String()) {
		if strings.HasPrefix(line, "#") {
			continue // a default
		}
		key, _, _ := strings.Cut(line, " ")
		thing := key[:max(0, strings.LastIndex(key, "."))]
		if thing != previous && flat.Len() > 0 {
			flat.WriteString("\n")
		}
		flat.WriteString(line)
		previous = thing
	}
	return flat.String(), err
}
