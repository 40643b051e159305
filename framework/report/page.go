package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/scenario"
)

//go:embed page.html
var pageTemplate string

// So that a report stays small, whatever the scenario.
const (
	mostSummaryRows = 30
	mostPageRows    = 2000
	longestCell     = 300
)

// A Page is a report: one HTML file, with no script, that needs no other.
type Page struct {
	Title, Extent           string
	Alerts, Findings, Notes []string
	Tables                  [][][]string
	Parts                   []scenario.Part

	varied map[string]string // what to show for a key instead of its value
}

func (p *Page) add(part scenario.Part) {
	if part.Title != "" && (part.Text != "" || len(part.Figures) > 0 || len(part.Table) > 1) {
		p.Parts = append(p.Parts, part)
	}
}

// Figures returns all figures of the page.
func (p *Page) Figures() (figures []figure.Figure) {
	for _, part := range p.Parts {
		figures = append(figures, part.Figures...)
	}
	return figures
}

// Write renders the page.
func (p *Page) Write(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"svg":      inlineSVG,
		"isChart":  func(f figure.Figure) bool { return f.Width == figure.Narrow },
		"pixels":   func(f figure.Figure, scale float64) int { return int(f.Width.Points() * scale) },
		"inBrief":  func(table [][]string) shownTable { return show(table, mostSummaryRows) },
		"atLength": func(table [][]string) shownTable { return show(table, mostPageRows) },
		"clip":     clip,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

type shownTable struct {
	Header []string
	Rows   [][]string
	More   int
}

func show(table [][]string, most int) shownTable {
	rows := table[1:]
	return shownTable{table[0], rows[:min(len(rows), most)], max(0, len(rows)-most)}
}

func clip(text string) string {
	if short := fmt.Sprintf("%.*s", longestCell, text); short != text {
		return short + "…"
	}
	return text
}

// inlineSVG may trust the figure's markup, since its encoder escapes all text.
func inlineSVG(f figure.Figure) (template.HTML, error) {
	var svg strings.Builder
	err := f.Write(&svg, "svg")
	_, element, _ := strings.Cut(svg.String(), "<svg")
	return template.HTML("<svg" + element), err
}
