package mobility_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/extensions/mec/internal/mobility"
	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties"
)

type files = map[string]string

func write(t testing.TB, all files) (folder string) {
	t.Helper()
	folder = t.TempDir()
	for name, text := range all {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func everything() mobility.Options {
	return mobility.Options{Frame: geo.NewFrame(geo.Area{}), Duration: sim.Never}
}

func parsed[T any, P interface {
	*T
	properties.Parser
}](text string) (value T) {
	if err := P(&value).Parse(&properties.Value{Text: text}); err != nil {
		panic(err)
	}
	return value
}

// replay returns the positions of all users at each step.
func replay(m mobility.Movement, step, until time.Duration) (all [][]mobility.Position) {
	positions := m.Start()
	for now := time.Duration(0); now <= until; now += step {
		all = append(all, make([]mobility.Position, m.Users()))
		positions(now, all[len(all)-1])
	}
	return all
}

// A drive is the fixes of one user.
type drive []waypoint

type waypoint struct {
	at       time.Time
	lat, lon float64
}

// drives returns users who all have a fix every 50 s, from 23:50 on the 12th of a month into the 13th.
func drives(users, fixes int) []drive {
	all := make([]drive, users)
	for user := range all {
		for i := range fixes {
			at := time.Date(2021, 3, 12, 23, 50, 50*i, 0, time.UTC)
			all[user] = append(all[user], waypoint{at, -33.4 + float64(user+i%97)/1000, -70.6 - float64(i%89)/2000})
		}
	}
	return all
}

// formats are ways to write the same drives.
func formats() map[string]func([]drive) files {
	iso := func(w waypoint) string { return w.at.Format(time.RFC3339) }
	csv := func(header, row string, when func(waypoint) string) func([]drive) files {
		return func(all []drive) files {
			text := []byte(header)
			for i := range all[0] {
				for user, d := range all {
					text = fmt.Appendf(text, row, user, when(d[i]), d[i].lat, d[i].lon)
				}
			}
			return files{"trace.csv": string(text)}
		}
	}
	const header, row = "id,time,lat,lon\n", "u%d,%s,%.5f,%.5f\n"
	spelt := func(layout string) func(waypoint) string {
		return func(w waypoint) string { return w.at.Format(layout) }
	}
	return map[string]func([]drive) files{
		"cabspotting": asCabs,
		"gpx":         asGPX,
		"sumo":        asSUMO,
		"csv":         csv(header, row, func(w waypoint) string { return fmt.Sprint(w.at.Unix()) }),
		"csv-millis":  csv(header, row, func(w waypoint) string { return fmt.Sprint(w.at.UnixMilli()) }),
		"csv-iso":     csv(header, row, iso),
		"csv-offset": csv(header, row, func(w waypoint) string {
			return w.at.In(time.FixedZone("", -3*3600)).Format("2006-01-02 15:04:05.000-07")
		}),
		"csv-day-first":   csv("\ufeffTaxis\r\n\r\nTaxi ID,Date,Time,Latitude,Longitude\r\n", "u%d,%s,%.5f,%.5f\r\n", spelt("02/01/2006,15:04:05")),
		"csv-month-first": csv(header, row, spelt("1/2/2006 3:04:05 PM")),
		"csv-semicolons": func(all []drive) files {
			text := csv("user;timestamp;lat;lng\n", "u%d;%s;%.5f;%.5f\n", iso)(all)["trace.csv"]
			return files{"trace.csv": strings.ReplaceAll(text, ".", ",")}
		},
	}
}

func asCabs(all []drive) files {
	written := files{"_cabs.txt": `<cab id="u0" updates="1"/>`, "README.txt": "Taxis."}
	for user, d := range all {
		var text []byte
		for _, w := range slices.Backward(d) {
			text = fmt.Appendf(text, "%.5f %.5f 0 %d\r\n", w.lat, w.lon, w.at.Unix())
		}
		written[fmt.Sprintf("new_u%d.txt", user)] = string(text)
	}
	return written
}

func asGPX(all []drive) files {
	written := files{}
	for user, d := range all {
		text := []byte(`<?xml version="1.0"?><gpx version="1.1"><wpt lat="1" lon="2"><time>2001-01-01T00:00:00Z</time></wpt>` +
			`<trk><name><![CDATA[a > b]]></name><trkseg/></trk><trk><trkseg>`)
		for _, w := range d {
			text = fmt.Appendf(text, "<trkpt\tlon='%.5f' lat=\"%.5f\"><ele>512.3</ele><time>%s</time></trkpt>", w.lon, w.lat, w.at.Format(time.RFC3339))
		}
		written[fmt.Sprintf("u%d.gpx", user)] = string(text) + "</trkseg></trk></gpx>"
	}
	return written
}

func asSUMO(all []drive) files {
	text := []byte("<!-- <output>\n<fcd-output value=\"fcd.xml\"/>\n<fcd-output.geo value=\"true\"/>\n</output> -->\n<fcd-export>\n")
	for i, first := range all[0] {
		text = fmt.Appendf(text, "    <timestep time=\"%.2f\">\n", first.at.Sub(all[0][0].at).Seconds())
		for user, d := range all {
			text = fmt.Appendf(text, `        <vehicle id="u%d" x="%.5f" y="%.5f" angle="90.00" type="car" speed="8.20" pos="14.00" lane="e1_0" slope="0.00"/>`+"\n",
				user, d[i].lon, d[i].lat)
		}
		text = append(text, "    </timestep>\n"...)
	}
	return files{"fcd.xml": string(text) + "</fcd-export>\n"}
}
