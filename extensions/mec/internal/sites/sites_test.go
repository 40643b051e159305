package sites_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/extensions/mec/internal/sites"
	"github.com/virga-sim/virga/properties"
	"github.com/virga-sim/virga/tests/seeded"
)

func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sites.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func frameFor(t *testing.T, text string) *geo.Frame {
	t.Helper()
	var area geo.Area
	if err := area.Parse(&properties.Value{Text: text}); err != nil {
		t.Fatal(err)
	}
	return geo.NewFrame(area)
}

func TestSpellingsOfTheSameSites(t *testing.T) {
	want := []sites.Site{{Name: "mast", At: geo.Point{X: -10.5, Y: 20}, Radius: 1500}, {Name: "site-1", At: geo.Point{X: 900, Y: -4}}}
	for _, text := range []string{
		"name,x,y,radius\nmast,-10.5,20,1500\n,900,-4,\n",
		"Masts\r\n\r\nY (m);X (m);Radius (km);Site name\r\n20;-10,5;1,5;mast\r\n;;;\r\n-4;900;N/A;\r\n",
		"id\tname\tx\ty\tradius\n7\tmast\t-10.5\t20\t1.5 km\n8\t\t900\t-4\t\n",
	} {
		if got, _, err := sites.Read(write(t, text), geo.NewFrame(geo.Area{})); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestSitesLeftOutAreTallied(t *testing.T) {
	path := write(t, "LNG,Lat,radius\n10,50,\n10,50,\n10,50,200\n,50,\n0,0,\n10,50.01,\n12,50,\n")
	got, tally, err := sites.Read(path, frameFor(t, "49, 9, 51, 11"))
	const want = "7 [{without coordinates 2} {outside edge.area 1} {at the point of an earlier site 1}]"
	if told := fmt.Sprint(tally.Read, tally.Reasons()); err != nil || len(got) != 3 || told != want {
		t.Fatalf("got %v, %s, %v", got, told, err)
	}
	if north := got[2].At.Minus(got[0].At); north.Distance(geo.Point{Y: 1112}) > 1 {
		t.Errorf("a hundredth of a degree north is %v", north)
	}
}

func TestBadSites(t *testing.T) {
	for text, want := range map[string]string{
		"name,size\na,1\n":                  ":1: no column named latitude or longitude",
		"lat,x\n1,2\n":                      "must be latitude and longitude, or x and y",
		"lat,lon\n":                         "holds no site",
		"lat,lon\n5,6\n7,8\n":               "no site is inside edge.area; they lie in 5, 6, 7, 8",
		"lat,lon\n50,10\n-122.4,37\n":       `:3: lat "-122.4" is out of range`,
		"lat,lon,radius_ft\n50,10,3\n":      `unit of the column "radius_ft" is unknown`,
		"lat,lon,radius\n50,10,3 mi\n":      `:2: radius "3mi" has the unknown unit`,
		"lat,lon,radius\n50,10,-3\n":        `radius "-3" is out of range`,
		"lat,lon,raduis\n50,10,3\n":         "did you mean radius?",
		"x,y\n10.12345,50.1\n10.2,50.222\n": "look like degrees",
	} {
		if _, _, err := sites.Read(write(t, text), frameFor(t, "49, 9, 51, 11")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestFilesMustAgreeOnUnits(t *testing.T) {
	frame := geo.NewFrame(geo.Area{})
	_, _, first := sites.Read(write(t, "lat,lon\n50,10\n"), frame)
	_, _, second := sites.Read(write(t, "x,y\n50,10\n"), frame)
	if first != nil || second == nil || !strings.Contains(second.Error(), "other places have latitude and longitude") {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestGeneratedSitesCoverTheirCity(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 500).Draw(t, "count")
		box := sites.City(count)
		made := sites.Generate(count, box, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		if len(made) != count || sites.CountFor(box) != count {
			t.Fatalf("made %d sites in a city for %d", len(made), sites.CountFor(box))
		}
		spot := geo.Point{X: rapid.Float64Range(0, box.Max.X).Draw(t, "x"), Y: rapid.Float64Range(0, box.Max.Y).Draw(t, "y")}
		nearest := math.Inf(1)
		for _, site := range made {
			nearest = min(nearest, site.At.Distance(spot))
			if box.With(site.At) != box {
				t.Fatalf("%v is outside %v", site, box)
			}
		}
		if nearest > 560 {
			t.Fatalf("the nearest site is %g m away", nearest)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const count = 100_000
	text := []byte("name,lat,lon,radius\n")
	for i := range count {
		text = fmt.Appendf(text, "mast %d,%.5f,%.5f,%d\n", i, 40+float64(i/300)/1000, -3-float64(i%300)/1000, 200+i%500)
	}
	path := write(b, string(text))
	for b.Loop() {
		if _, _, err := sites.Read(path, geo.NewFrame(geo.Area{})); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(count*float64(b.N)/b.Elapsed().Seconds(), "sites/s")
}
