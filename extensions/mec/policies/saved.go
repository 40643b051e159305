package policies

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/mec"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
)

const (
	tablesFormat   = 1
	tablesPolicy   = "dyna-q"
	maxTablesBytes = 256 << 20
)

// SavedTables are what [DynaQ] has learned, as its file has it.
type SavedTables struct {
	Format int        `json:"format"`
	Policy string     `json:"policy"`
	K      int        `json:"k"`
	Apps   []savedApp `json:"apps"`

	origin input.Origin
}

type savedApp struct {
	Name     string                `json:"name"`
	Workflow []string              `json:"workflow"`
	Tables   map[string][]savedRow `json:"tables"` // by traffic
}

type savedRow struct {
	state
	Q     []float64      `json:"q"`
	Model []savedOutcome `json:"model"`
}

type savedOutcome struct {
	Action int     `json:"action"`
	Reward float64 `json:"reward"`
	Next   *state  `json:"next"`
}

// Syntax implements [properties.Parser].
func (*SavedTables) Syntax(properties.Rules) string { return "file" }

// Parse implements [properties.Parser].
func (s *SavedTables) Parse(v *properties.Value) error {
	path, err := v.File(v.Text)
	if err != nil {
		return err
	}
	file, err := input.OpenText(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s.origin = input.Origin{File: path}
	text, err := io.ReadAll(io.LimitReader(file, maxTablesBytes))
	if err != nil || len(text) == maxTablesBytes {
		return s.origin.Errorf("%v", cmp.Or(input.Cause(err), errors.New("the file is beyond the limit of 256 MiB")))
	}
	err = json.Unmarshal(text, s)
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		s.origin.Line = 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
	}
	switch {
	case s.Policy == tablesPolicy && s.Format > tablesFormat:
		return s.origin.Errorf("the tables are of a newer format; this release reads up to %d", tablesFormat)
	case err != nil:
		return s.origin.Errorf("these are not tables that dyna-q saved: %v", err)
	case s.Policy != tablesPolicy || s.Format < 1:
		return s.origin.Errorf("these are not tables that dyna-q saved; a run with --out writes them as dyna-q.json")
	}
	return nil
}

// Learned implements [mec.Learner].
func (p *DynaQ) Learned() (file string, size int) {
	for app := range p.tables {
		for traffic := range traffics {
			size += p.tables[app][traffic].bytes()
		}
	}
	return tablesPolicy + ".json", size
}

// Save implements [mec.Learner].
func (p *DynaQ) Save(w io.Writer) error {
	saved := SavedTables{Format: tablesFormat, Policy: tablesPolicy, K: p.K}
	for _, app := range p.apps {
		tables := map[string][]savedRow{}
		for i, traffic := range traffics {
			for _, r := range p.tables[app.ID][i].all() {
				tables[traffic] = append(tables[traffic], r.saved())
			}
		}
		saved.Apps = append(saved.Apps, savedApp{app.Name, workflowOf(app), tables})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(saved)
}

func workflowOf(app *mec.App) (names []string) {
	for _, step := range app.Steps {
		names = append(names, step.Service.Name)
	}
	return names
}

func (r *row) saved() savedRow {
	saved := savedRow{state: r.state, Q: r.q}
	for _, action := range r.tried {
		last := r.model[action]
		outcome := savedOutcome{Action: action, Reward: last.reward}
		if last.next != nil {
			outcome.Next = &last.next.state
		}
		saved.Model = append(saved.Model, outcome)
	}
	return saved
}

// load fills the tables from the options' file, if there is one. An application that the file lacks
// starts with empty tables.
func (p *DynaQ) load() error {
	saved := &p.Tables
	if saved.Format != 0 && saved.K != p.K {
		return saved.origin.Errorf("the tables were learned with k = %d; set policy.dyna-q.k to that", saved.K)
	}
	for _, savedApp := range saved.Apps {
		at := slices.IndexFunc(p.apps, func(app *mec.App) bool { return app.Name == savedApp.Name })
		if at < 0 || !slices.Equal(savedApp.Workflow, workflowOf(p.apps[at])) {
			return saved.origin.Errorf("the tables were learned with %s, which this scenario does not have",
				input.Quote("app."+savedApp.Name+".workflow = "+strings.Join(savedApp.Workflow, ", ")))
		}
		for i, traffic := range traffics {
			if err := p.tables[at][i].load(savedApp.Tables[traffic], p.apps[at], p.K); err != nil {
				return saved.origin.Errorf("app.%s: %v", savedApp.Name, err)
			}
		}
	}
	return nil
}

func (t *table) load(rows []savedRow, app *mec.App, k int) error {
	find := func(s *state) *row {
		if s == nil || min(s.Step, s.Held, s.Ring) < 0 || s.Step >= len(app.Steps) || s.Held > len(app.Steps[s.Step].Path) || s.Ring > k {
			return nil
		}
		return t.row(*s, app.Steps[s.Step], k)
	}
	for _, saved := range rows {
		r := find(&saved.state)
		if r == nil || len(saved.Q) != len(r.q) || slices.ContainsFunc(saved.Model, func(o savedOutcome) bool {
			return o.Action < 0 || o.Action >= len(r.q) || o.Next != nil && find(o.Next) == nil
		}) {
			return fmt.Errorf("a row of step %d does not fit the workflow; have its branches changed?", saved.Step)
		}
		copy(r.q, saved.Q)
		for _, outcome := range saved.Model {
			t.remember(choice{r, outcome.Action}, outcome.Reward, find(outcome.Next))
		}
	}
	return nil
}
