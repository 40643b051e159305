package mobility_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/extensions/mec/internal/mobility"
	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/tests/seeded"
)

func read(t *testing.T, all files, o mobility.Options) *mobility.Trace {
	t.Helper()
	trace, err := mobility.Read(write(t, all), o)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func TestEveryFormatGivesTheSamePositions(t *testing.T) {
	all := drives(3, 20)
	want := replay(read(t, asCabs(all), everything()), time.Minute, time.Hour)
	if step := want[1][0].At.Minus(want[0][0].At); step.Distance(geo.Point{X: -46.4, Y: 111.2}) > 0.1 {
		t.Errorf("the first step is %v", step)
	}
	for name, format := range formats() {
		t.Run(name, func(t *testing.T) {
			trace := read(t, format(all), everything())
			if trace.Name(2) != "u2" || trace.Fixes.Read != 60 || trace.End() != 1250*time.Second {
				t.Errorf("got %s, %d fixes and the end %v", trace.Name(2), trace.Fixes.Read, trace.End())
			}
			if got := replay(trace, time.Minute, time.Hour); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestEveryFixIsKeptOrHasOneReason(t *testing.T) {
	o := mobility.Options{Frame: geo.NewFrame(parsed[geo.Area]("0, 0, 9000, 9000")), Start: parsed[mobility.Instant]("10m"), Duration: time.Hour, Users: 1}
	trace := read(t, files{"t.csv": "id,t,x,y\na,0,1,1\na,9000,1,1\nb,550,1,1\nb,590,1,1\nb,590,2,2\nb,600.5,8000,1\nb,900,9001,1\nb,,1,1\nb,7,,\nc,700,1,1\n"}, o)
	const want = "b 2 1 10 [{without a time 1} {without coordinates 1} {outside the run's time 3} " +
		"{at the instant of another fix 1} {outside edge.area 1} {of users not chosen 1}]"
	if got := fmt.Sprintf("%s %d %d %d %v", trace.Name(0), trace.Available, trace.Jumps, trace.Fixes.Read, trace.Fixes.Reasons()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestALongTraceNewestFirstStartsAtItsFirstFix(t *testing.T) {
	o := everything()
	o.Duration = 100 * time.Second
	if fixes := read(t, asCabs(drives(1, 150_000)), o).Fixes; fixes.Read-fixes.LeftOut() != 3 {
		t.Errorf("got %v", fixes)
	}
}

func TestADrawOfUsersFollowsTheSeed(t *testing.T) {
	draw := func(seed uint64) string {
		o := everything()
		o.Users, o.Pick = 2, rand.New(rand.NewPCG(seed, 0))
		trace := read(t, asCabs(drives(30, 1)), o)
		return trace.Name(0) + trace.Name(1)
	}
	if first := draw(1); first != draw(1) || first == draw(2) {
		t.Errorf("got %s, %s and %s", first, draw(1), draw(2))
	}
}

func TestUsersWithoutTimesStandForEver(t *testing.T) {
	text := "x,y\n9e6,0\n" + strings.Repeat("10,20\n30,40\n", 200)
	trace := read(t, files{"t.csv": text}, everything())
	got := replay(trace, 1000*time.Hour, 1000*time.Hour)[1]
	if len(got) != 401 || got[10] != (mobility.Position{At: geo.Point{X: 30, Y: 40}, Status: mobility.Present}) || trace.End() != sim.Never {
		t.Errorf("got %v until %v", got, trace.End())
	}
	if box := trace.Bounds(); box != (geo.Box{Min: geo.Point{X: 10, Y: 20}, Max: geo.Point{X: 30, Y: 40}}) {
		t.Errorf("the stray user stretches the bounds to %v", box)
	}
}

func TestSUMOInMetres(t *testing.T) {
	trace := read(t, files{"fcd.xml": `<fcd-export><timestep time="00:01:00.00"><vehicle id="a&amp;b" x="-1.50" y="2.00"/>
		<person id="a&amp;b" x="3.00" y="4.00"/><container id="c" x="0" y="0"/></timestep></fcd-export>`}, everything())
	const want = "a&b, person a&b: [[{{0 0} 0} {{0 0} 0}] [{{-1.5 2} 1} {{3 4} 1}]]"
	if got := fmt.Sprintf("%s, %s: %v", trace.Name(0), trace.Name(1), replay(trace, time.Minute, time.Minute)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSpellingsOfTheStart(t *testing.T) {
	want := parsed[mobility.Instant]("1621609200")
	for _, text := range []string{"2021-05-21T08:00:00-07:00", "2021-05-21 15:00", "21/05/2021 15:00", "May 21, 2021 3:00 pm", "21.5.2021 17:00 +0200", "450447h"} {
		if got := parsed[mobility.Instant](text); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	for text, want := range map[string]string{"05/06/2021": "day or the month first", "2021-05-21 08:00 CST": "is not a time", "NaN": "is not a time"} {
		if err := new(mobility.Instant).Parse(&properties.Value{Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestBadTraces(t *testing.T) {
	for want, all := range map[string]files{
		"holds no .csv":                             {"notes.md": ""},
		"t.csv:1: no column named latitude":         {"t.csv": "1,2,3"},
		"t.gpx: the file is empty":                  {"t.gpx": ""},
		"some time is wrong or cut short":           {"new_a.txt": "1 2 0 1621609200\n1 2 0 16216"},
		"count of days":                             {"t.csv": "time,x,y\n44337.5,1,2\n44337.500694,1,2\n"},
		"may be a date or a time of day":            {"t.csv": "date,time,x,y\n2021-05-21,80000,1,2\n"},
		"1 lack a time":                             {"t.gpx": `<gpx><trkpt lat="1" lon="2"/></gpx>`},
		`t.csv:2: time "01/02/2024" could have`:     {"t.csv": "time,x,y\n01/02/2024,1,2\n01/03/2024,1,2\n"},
		`t.csv:3: time "noon" is not a time`:        {"t.csv": "time,x,y\n1,1,2\nnoon,1,2\n"},
		`is "gps_time" the time`:                    {"t.csv": "gps_time,x,y\n1,1,2\n"},
		`is "bus_id" the user`:                      {"t.csv": "bus_id,time,x,y\n1,1,1,2\n"},
		`t.csv:3: the user "a" has an earlier row`:  {"t.csv": "id,when,x,y\na,1,1,2\na,2,1,2\n"},
		"some files in this folder have times":      {"a.csv": "time,x,y\n1,1,2\n", "b.csv": "x,y\n1,2\n"},
		"new_a.txt:2: expected latitude":            {"new_a.txt": "1 2 0 3\n91 2 0 4\n"},
		"t.gpx:3: a track point needs lat":          {"t.gpx": "<gpx><a\n/>\n<trkpt lat='NaN' lon='2'/></gpx>"},
		`t.xml:1: the root element is "net"`:        {"t.xml": "<net/>"},
		"t.xml:2: this fix is outside any timestep": {"t.xml": "<fcd-export>\n<vehicle/></fcd-export>"},
		"limit of 16 MiB":                           {"t.xml": "<gpx a='" + strings.Repeat("x", 40<<20)},
	} {
		if _, err := mobility.Read(write(t, all), everything()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARunBesideTheTraceSaysWhatItCovers(t *testing.T) {
	o := everything()
	o.Start = parsed[mobility.Instant]("2022-01-01")
	const want = "the trace runs from 2021-03-12T23:50:00Z to 2021-03-12T23:50:50Z and lies in -33.4, -70.6005, -33.399, -70.6"
	if _, err := mobility.Read(write(t, asCabs(drives(1, 2))), o); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestXMLCutAnywhereIsRefused(t *testing.T) {
	for _, whole := range []string{asGPX(drives(1, 2))["u0.gpx"], strings.TrimSpace(asSUMO(drives(1, 2))["fcd.xml"])} {
		for size := 1; size < len(whole); size++ {
			_, err := mobility.Read(filepath.Join(write(t, files{"t.xml": whole[:size]}), "t.xml"), everything())
			if err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%q: got %v", whole[:size], err)
			}
		}
	}
}

func TestDamagedFilesNeverPanic(t *testing.T) {
	path, all := filepath.Join(t.TempDir(), "t.txt"), drives(1, 3)
	samples := []string{asGPX(all)["u0.gpx"], asSUMO(all)["fcd.xml"], asCabs(all)["new_u0.txt"], formats()["csv-offset"](all)["trace.csv"]}
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(samples).Draw(t, "sample")
		for range rapid.IntRange(1, 4).Draw(t, "wounds") {
			from := rapid.IntRange(0, len(text)).Draw(t, "from")
			to := min(from+rapid.IntRange(0, 9).Draw(t, "length"), len(text))
			text = text[:from] + rapid.StringMatching(`[-<>/!?\["'=:,.\n 09eD]{0,3}`).Draw(t, "junk") + text[to:]
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if trace, err := mobility.Read(path, everything()); err == nil {
			trace.Bounds()
		} else if !input.IsProblem(err) {
			t.Fatalf("%v does not name the file", err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const users, fixes = 100, 2000
	for name, format := range formats() {
		b.Run(name, func(b *testing.B) {
			folder := write(b, format(drives(users, fixes)))
			for b.Loop() {
				if _, err := mobility.Read(folder, everything()); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(users*fixes*float64(b.N)/b.Elapsed().Seconds(), "fixes/s")
		})
	}
}
