package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/virga-sim/virga/framework/report"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

// An item is one key, policy or metric of the reference.
type item struct {
	Part    string `json:"part"`
	Name    string `json:"name"`
	Type    string `json:"type,omitempty"`
	Default string `json:"default,omitempty"`
	Meaning string `json:"meaning"`
}

func (a *App) keysCommand() *cobra.Command {
	var asJSON, asMarkdown bool
	command := &cobra.Command{
		Use:     "keys [PREFIX]",
		Short:   "List every key, policy and metric",
		Example: "  virga keys service\n  virga keys placement",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			items, err := matching(a.reference(), strings.ToLower(strings.Join(args, "")))
			switch {
			case err != nil:
				return err
			case asJSON:
				return report.Encode(command.OutOrStdout(), items)
			case asMarkdown:
				return writeItems(command.OutOrStdout(), items, markdownHeading, markdownItem)
			}
			return writeItems(command.OutOrStdout(), items, func(part string) string { return strings.ToUpper(part) + "\n" }, plainItem)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	command.Flags().BoolVar(&asMarkdown, "markdown", false, "print the list as Markdown tables")
	return command
}

func (a *App) reference() (items []item) {
	items = append(items, item{"Keys", "include", "list of files", "", "Scenarios to read first. This file's keys win, and later includes win over earlier."})
	for _, schema := range a.Registry.Schemas() {
		for _, field := range schema.Fields {
			initial := field.Default
			if field.Required {
				initial = "required"
			}
			items = append(items, item{"Keys", schema.Key(field), field.Syntax, initial, field.Doc})
		}
	}
	for _, policy := range a.Registry.Policies() {
		items = append(items, item{"Policies", policy.Name, policy.Kind, "", policy.Doc})
	}
	for _, metric := range a.Registry.Metrics() {
		kind := "number"
		if metric.Series {
			kind = "number and series"
		}
		items = append(items, item{"Metrics", metric.Name, kind, "", metric.Meaning})
	}
	return items
}

// matching keeps the items that start with a prefix, in which any name may stand for NAME, and the
// policies of a kind that does.
func matching(items []item, prefix string) ([]item, error) {
	var kinds []string
	parts := strings.SplitN(prefix+".", ".", 3)
	items = slices.DeleteFunc(items, func(it item) bool {
		kind, _, _ := strings.Cut(it.Name, ".")
		kinds = append(kinds, kind)
		return !strings.HasPrefix(it.Name, prefix) && !strings.HasPrefix(strings.Replace(it.Name, properties.Any, parts[1], 1), prefix) &&
			(it.Part != "Policies" || !strings.HasPrefix(it.Type, prefix) && prefix != "policy")
	})
	if len(items) == 0 {
		return nil, input.Origin{File: "keys"}.Errorf("nothing starts with %s%s", input.Quote(prefix), input.Suggest(prefix, kinds))
	}
	return items, nil
}

func writeItems(w io.Writer, items []item, heading func(part string) string, line func(item) string) error {
	var text strings.Builder
	for i, it := range items {
		if i == 0 || it.Part != items[i-1].Part {
			text.WriteString("\n" + heading(it.Part))
		}
		text.WriteString(line(it))
	}
	_, err := io.WriteString(w, text.String()[1:])
	return err
}

func plainItem(it item) string {
	details := it.Type
	if it.Default == "required" {
		details += "; required"
	} else if it.Default != "" {
		details += "; default " + it.Default
	}
	return fmt.Sprintf("  %s (%s)\n      %s\n", it.Name, details, it.Meaning)
}

func markdownHeading(part string) string {
	if part == "Keys" {
		return "## Keys\n\n| Name | Type | Default | Meaning |\n|---|---|---|---|\n"
	}
	return "## " + part + "\n\n| Name | Type | Meaning |\n|---|---|---|\n"
}

func markdownItem(it item) string {
	if it.Part == "Keys" {
		it.Type += " | " + cmp.Or(it.Default, "-")
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", it.Name, it.Type, it.Meaning)
}
