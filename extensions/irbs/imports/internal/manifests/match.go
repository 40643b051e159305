package manifests

import (
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/draft"
)

// match finds the group that runs a service, or -1. It goes from the surest sign to the least, and
// takes the first that points to exactly one group.
func match(service string, groups []Group) int {
	for _, fold := range []func(string) string{letters, stem} {
		for _, namesOf := range []func(Group) []string{
			func(g Group) []string { return []string{g.name} },
			func(g Group) []string { return g.aliases },
		} {
			fits := func(g Group) bool {
				return slices.ContainsFunc(namesOf(g), func(name string) bool { return name != "" && fold(name) == fold(service) })
			}
			if at := slices.IndexFunc(groups, fits); at >= 0 && !slices.ContainsFunc(groups[at+1:], fits) {
				return at
			}
		}
	}
	return -1
}

// letters makes product-catalog and ProductCatalog equal.
func letters(name string) string { return strings.Join(draft.Words(name), "") }

// stem also makes cart and cartservice equal.
func stem(name string) string {
	name = letters(name)
	for _, ending := range []string{"deployment", "service", "svc"} {
		if len(name) > len(ending) {
			name = strings.TrimSuffix(name, ending)
		}
	}
	return name
}
