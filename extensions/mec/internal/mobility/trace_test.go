package mobility_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/extensions/mec/internal/mobility"
	"github.com/virga-sim/virga/tests/seeded"
)

// A road holds a user's x at some seconds. The area ends at 5,000.
type road map[int]float64

// lastFix looks back second by second.
func (r road) lastFix(now int) (second int, ok bool) {
	for second = now; second >= 0; second-- {
		if _, ok := r[second]; ok {
			return second, true
		}
	}
	return 0, false
}

func (r road) present(now int) bool {
	last, ok := r.lastFix(now)
	return ok && now-last <= 300 && r[last] <= 5000
}

// position is the slow, obvious twin of a replay.
func (r road) position(previous, now int) mobility.Position {
	if !r.present(now) {
		return mobility.Position{}
	}
	last, _ := r.lastFix(now)
	position := mobility.Position{At: geo.Point{X: r[last]}, Status: mobility.Present}
	for second, x := range r {
		if before, ok := r.lastFix(second - 1); ok && previous < second && second <= now && r.present(previous) {
			if metres := math.Abs(x - r[before]); metres > 200 && metres > 30*float64(second-before) {
				position.Status = mobility.Jumped
			}
		}
	}
	return position
}

func TestReplayAgainstItsTwin(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		start, duration, step := rapid.IntRange(0, 1500).Draw(rt, "start"), rapid.IntRange(1, 1500).Draw(rt, "duration"), rapid.IntRange(1, 400).Draw(rt, "step")
		random := rapid.Custom(func(t *rapid.T) [2]int {
			return [2]int{rapid.IntRange(0, 300).Draw(t, "tens") * 10, rapid.IntRange(0, 60).Draw(t, "hundreds") * 100}
		})
		text, roads, available := "id,time,x,y\n", map[string]road{}, 0
		for _, user := range []string{"c", "a", "b"} {
			roads[user] = road{}
			for _, fix := range rapid.SliceOfNDistinct(random, 0, 40, func(fix [2]int) int { return fix[0] }).Draw(rt, user) {
				roads[user][fix[0]] = float64(fix[1])
				text += fmt.Sprintf("%s,%d,%d,0\n", user, fix[0], fix[1])
			}
			for now := start; now <= start+duration; now++ {
				if roads[user].present(now) {
					available++
					break
				}
			}
		}
		trace, err := mobility.Read(write(t, files{"t.csv": text}), mobility.Options{
			Frame: geo.NewFrame(parsed[geo.Area]("-1, 0, 1, 5000")), Start: parsed[mobility.Instant](fmt.Sprint(start)),
			Duration: time.Duration(duration) * time.Second, TopSpeed: 30,
		})
		if available == 0 && err != nil {
			return
		}
		if err != nil || trace.Users() != available {
			rt.Fatalf("got %v, %v; want %d users", trace, err, available)
		}
		for i, positions := range replay(trace, time.Duration(step)*time.Second, time.Duration(duration)*time.Second) {
			for user, got := range positions {
				if want := roads[trace.Name(user)].position(start+max(i-1, 0)*step, start+i*step); got != want {
					rt.Fatalf("%s at step %d: got %v, want %v", trace.Name(user), i, got, want)
				}
			}
		}
	})
}
