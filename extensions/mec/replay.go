package mec

import (
	_ "embed"
	"fmt"
	"math"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/framework/sim"
)

//go:embed replay.js
var replayScript string

// So that the report stays near a megabyte, whatever the city.
const (
	mostReplayedUsers   = 300
	mostReplayedServers = 20_000
	mostReplayBytes     = 1 << 20
	mostFrames          = 1440
	scriptFrames        = 100
	mapUnits            = 2000 // across the longer side
)

// A replay is what the report's map shows, in the form that replay.js reads.
type replay struct {
	Metres  float64  `json:"metres"`  // in a unit of the map
	Servers []int    `json:"servers"` // x, y and radius of each
	Names   []string `json:"names"`
	Frames  []frame  `json:"frames"`

	edge       *Edge
	corner     geo.Point
	users      []User
	migrations []int
	bytes      int
}

type frame struct {
	Seconds    float64 `json:"seconds"`
	Users      []int   `json:"users"`      // phase, x, y and server of each; -1 for none
	Containers string  `json:"containers"` // a digit for each server, with 9 for any more
	Migrations []int   `json:"migrations"` // the two servers of each since the last frame
}

// startReplay films the first users from the end of the warm-up, a frame at the end of each slot.
func startReplay(w *scenario.World, e *Edge) *replay {
	if len(e.servers) > mostReplayedServers {
		return nil
	}
	r := &replay{edge: e, users: e.users[:min(len(e.users), mostReplayedUsers)]}
	r.drawServers()
	step := e.set.Slot
	if e.set.Script != "" {
		step = max(1, e.end(w)/scriptFrames)
	}
	e.OnMigrate.Observe(func(m Migration) {
		if m.User.ID < len(r.users) && m.To != nil && e.counts(e.Now()) && !r.isFull() {
			r.migrations = append(r.migrations, m.From.ID, m.To.ID)
		}
	})
	w.Watch(e.set.WarmUp+step, func(time.Duration) time.Duration {
		r.addFrame()
		if r.isFull() {
			return sim.Never
		}
		return w.Engine.Later(step)
	})
	return r
}

func (r *replay) isFull() bool { return r.bytes > mostReplayBytes || len(r.Frames) == mostFrames }

func (r *replay) drawServers() {
	servers := r.edge.servers
	box := geo.Box{Min: servers[0].At, Max: servers[0].At}
	for i := range servers {
		reach := geo.Point{X: servers[i].Radius, Y: servers[i].Radius}
		box = box.With(servers[i].At.Plus(reach)).With(servers[i].At.Minus(reach))
	}
	r.corner, r.Metres = box.Min, max(box.Size().X, box.Size().Y)/mapUnits
	for i := range servers {
		r.Servers = append(r.appendPoint(r.Servers, servers[i].At), int(math.Ceil(servers[i].Radius/r.Metres)))
		r.Names = append(r.Names, fmt.Sprintf("%.40s", servers[i].Name))
	}
}

func (r *replay) appendPoint(numbers []int, p geo.Point) []int {
	p = p.Minus(r.corner).Times(1 / r.Metres)
	return append(numbers, int(math.Round(p.X)), int(math.Round(p.Y)))
}

func (r *replay) addFrame() {
	e := r.edge
	f := frame{Seconds: e.Now().Seconds(), Migrations: append([]int{}, r.migrations...)}
	for i := range r.users {
		u, server := &r.users[i], -1
		if u.Server() != nil {
			server = u.Server().ID
		}
		f.Users = append(r.appendPoint(append(f.Users, int(u.phase)), u.at), server)
	}
	digits := make([]byte, len(e.servers))
	for i := range e.servers {
		digits[i] = '0' + byte(min(9, e.servers[i].running))
	}
	f.Containers, r.migrations = string(digits), r.migrations[:0]
	r.Frames, r.bytes = append(r.Frames, f), r.bytes+len(digits)+4*(len(f.Users)+len(f.Migrations))
}

func (r *replay) part() scenario.Part {
	if !r.isFull() {
		r.addFrame()
	}
	text := "Squares are servers, larger with more containers, and the pale discs are their coverage. A line joins each user to its task."
	if len(r.users) < len(r.edge.users) {
		text += fmt.Sprintf(" These are the first %d of %s.", len(r.users), prose.Count(len(r.edge.users), "user"))
	}
	if r.isFull() {
		text += " The replay ends at " + prose.Seconds(r.Frames[len(r.Frames)-1].Seconds) + ", to keep this page small."
	}
	return scenario.Part{Title: "Map", Text: text, Widget: &scenario.Widget{Script: replayScript, Data: r}}
}
