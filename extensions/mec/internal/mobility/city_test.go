package mobility_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/extensions/mec/internal/mobility"
	"github.com/virga-sim/virga/properties"
)

func generate(users int, side float64, speed properties.Distribution) mobility.Movement {
	return mobility.Generate(users, geo.Box{Max: geo.Point{X: side, Y: side}}, speed, rand.New(rand.NewPCG(1, 2)))
}

func TestAPathDependsOnNeitherStepNorCrowd(t *testing.T) {
	few := replay(generate(3, 8000, properties.Exponential(10)), time.Hour, 5*time.Hour)
	many := replay(generate(50, 8000, properties.Exponential(10)), time.Minute, 5*time.Hour)
	for hour := range few {
		for user, want := range few[hour] {
			if got := many[60*hour][user]; got != want {
				t.Errorf("user %d after %d h: %v and %v", user, hour, got, want)
			}
		}
	}
}

func TestUsersKeepToStreetsAndTheirSpeed(t *testing.T) {
	all := replay(generate(20, 6000, properties.Constant(10)), time.Second, 3*time.Hour)
	moving := 0.0
	for second := 1; second < len(all); second++ {
		for user, now := range all[second] {
			step := now.At.Minus(all[second-1][user].At)
			metres := math.Abs(step.X) + math.Abs(step.Y)
			if offStreet := min(math.Abs(math.Remainder(now.At.X, 100)), math.Abs(math.Remainder(now.At.Y, 100))); metres > 10.001 || offStreet > 0.001 {
				t.Fatalf("user %d went %g m to %v", user, metres, now.At)
			}
			moving += metres / 10 / float64(20*len(all))
		}
	}
	if moving < 0.3 || moving > 0.6 { // trips of about 2.6 km between pauses of 330 s
		t.Errorf("users move %.0f%% of the time", 100*moving)
	}
}

func TestExtremeCitiesKeepTheirUsers(t *testing.T) {
	for _, side := range []float64{0, 1, 250, 1e7} {
		for _, speed := range []float64{0, 1e-9, 10, 1e18} {
			for _, positions := range replay(generate(5, side, properties.Constant(speed)), 7*time.Minute, 24*time.Hour) {
				for _, p := range positions {
					if inside := min(p.At.X, p.At.Y) > -1e-3 && max(p.At.X, p.At.Y) < side+1e-3; !inside || p.Status != mobility.Present {
						t.Fatalf("side %g, speed %g: %v", side, speed, p)
					}
				}
			}
		}
	}
}

func BenchmarkADayOf100000Users(b *testing.B) {
	city, into := generate(100_000, 38_000, properties.Constant(10)), make([]mobility.Position, 100_000)
	for b.Loop() {
		positions := city.Start()
		for minute := range time.Duration(1440) {
			positions(minute*time.Minute, into)
		}
	}
}
