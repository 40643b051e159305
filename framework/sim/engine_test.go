package sim_test

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/tests/seeded"
)

// The twin is a plain list of what is pending, searched in full at every step.
func TestTimersFireByTimeThenPhaseThenArming(t *testing.T) {
	type pending struct {
		id, sequence int
		at           time.Duration
	}
	seeded.Check(t, func(t *rapid.T) {
		var (
			engine   sim.Engine
			twin     []pending
			sequence int
			fired    int64
		)
		timers := make([]sim.Timer, rapid.IntRange(1, 40).Draw(t, "timers"))
		forget := func(id int) { twin = slices.DeleteFunc(twin, func(p pending) bool { return p.id == id }) }
		meddle := func() {
			id := rapid.IntRange(0, len(timers)-1).Draw(t, "id")
			delay := time.Duration(rapid.IntRange(0, 4).Draw(t, "delay"))
			forget(id)
			switch rapid.IntRange(0, 3).Draw(t, "action") {
			case 0:
				engine.Stop(&timers[id])
				return
			case 1:
				engine.After(&timers[id], delay)
			default:
				engine.Lane(delay).Start(&timers[id])
			}
			sequence++
			twin = append(twin, pending{id, sequence, engine.Now() + delay})
		}
		for id := range timers {
			timers[id].Phase = rapid.SampledFrom([]sim.Phase{sim.Normal, sim.Normal, sim.Early, sim.Late}).Draw(t, "phase")
			timers[id].Do = func() {
				want := slices.MinFunc(twin, func(a, b pending) int {
					return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(timers[a.id].Phase, timers[b.id].Phase), a.sequence-b.sequence)
				})
				if want.id != id || want.at != engine.Now() {
					t.Fatalf("timer %d fired at %v, want %+v", id, engine.Now(), want)
				}
				forget(id)
				fired++
				if fired < 200 {
					for range rapid.IntRange(0, 3).Draw(t, "changes") {
						meddle()
					}
				}
			}
		}
		for range 2 * len(timers) {
			meddle()
		}
		if err := engine.Run(); err != nil || len(twin) > 0 || engine.Events() != fired {
			t.Fatalf("error %v, never fired %v, %d events for %d firings", err, twin, engine.Events(), fired)
		}
	})
}

func TestBackgroundTimersDoNotKeepARunAlive(t *testing.T) {
	var engine sim.Engine
	ticks := 0
	tick := sim.Timer{Background: true}
	tick.Do = func() { ticks++; engine.After(&tick, time.Second) }
	engine.After(&tick, time.Second)
	engine.Schedule(3500*time.Millisecond, func() {})
	if err := engine.Run(); err != nil || ticks != 3 || engine.Now() != 3500*time.Millisecond {
		t.Fatalf("ended at %v after %d ticks: %v", engine.Now(), ticks, err)
	}
}

func TestEventsAtTheLimitDoNotRun(t *testing.T) {
	var engine sim.Engine
	timer := engine.Schedule(time.Second, func() {})
	if err := engine.RunUntil(time.Second); err != nil || !timer.Pending() || engine.Now() != time.Second {
		t.Fatalf("at %v, pending %v: %v", engine.Now(), timer.Pending(), err)
	}
}

func TestFailStopsTheRun(t *testing.T) {
	var engine sim.Engine
	cause := errors.New("broken")
	engine.Schedule(1, func() { engine.Fail(cause) })
	later := engine.Schedule(2, func() {})
	if err := engine.Run(); !errors.Is(err, cause) || !later.Pending() {
		t.Fatalf("got %v, later timer pending %v", err, later.Pending())
	}
}

func TestRoundSaturates(t *testing.T) {
	for in, want := range map[float64]time.Duration{-3: 0, 0.49: 0, 0.5: 1, 1<<52 + 1: 1<<52 + 1, 1e30: sim.Never, math.Inf(1): sim.Never} {
		if got := sim.Round(in); got != want {
			t.Errorf("Round(%v) = %d, want %d", in, got, want)
		}
	}
}

func TestStreamsDependOnSeedAndName(t *testing.T) {
	first := sim.Stream(1, "a").Uint64()
	if first != sim.Stream(1, "a").Uint64() || first == sim.Stream(2, "a").Uint64() || first == sim.Stream(1, "b").Uint64() {
		t.Fatal("a stream must repeat for its seed and name, and for no other")
	}
}
