package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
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

// A Page is a report: one HTML file that needs no other, and runs no script but those of its widgets.
type Page struct {
	Title, Extent           string
	Alerts, Findings, Notes []string
	Tables                  [][][]string
	Parts                   []scenario.Part

	varied map[string]string // what to show for a key instead of its value
}

func (p *Page) add(part scenario.Part) {
	if part.Title != "" && (part.Text != "" || len(part.Figures) > 0 || len(part.Table) > 1 || part.Widget != nil) {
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
		"svg":           inlineSVG,
		"isChart":       func(f figure.Figure) bool { return f.Width == figure.Narrow },
		"pixels":        func(f figure.Figure, scale float64) int { return int(f.Width.Points() * scale) },
		"inBrief":       func(table [][]string) shownTable { return show(table, mostSummaryRows) },
		"atLength":      func(table [][]string) shownTable { return show(table, mostPageRows) },
		"clip":          clip,
		"script":        script,
		"scriptSources": p.scriptSources,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

// script has a widget take its data from the element before it, and its root from the one before that.
func script(w *scenario.Widget) template.JS {
	return template.JS("{ const json = document.currentScript.previousElementSibling;\n((root, data) => {\n" +
		strings.ReplaceAll(w.Script, "\r", "") + // a browser drops them before it takes the hash
		"\n})(json.previousElementSibling, JSON.parse(json.textContent)); }")
}

// scriptSources allows the widgets' scripts by their hashes, and no others.
func (p *Page) scriptSources() string {
	var sources []string
	for _, part := range p.Parts {
		if part.Widget != nil {
			sum := sha256.Sum256([]byte(script(part.Widget)))
			sources = append(sources, "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'")
		}
	}
	return cmp.Or(strings.Join(sources, " "), "'none'")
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
