package table_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/properties/table"
	"github.com/virga-sim/virga/tests/seeded"
)

func TestDatesReadWhatTheTimePackageWrote(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		layout := rapid.SampledFrom([]string{
			time.RFC3339Nano, "2006-01-02 15:04:05.999999999 -0700", "Jan 2, 2006 3:04:05.000000000 pm -07:00", "02.01.2006 15:04:05,000000000Z07:00",
		}).Draw(t, "layout")
		at := time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "first"), 0).In(time.FixedZone("", 1800*rapid.IntRange(-24, 24).Draw(t, "zone")))
		var dates table.Dates
		for _, step := range rapid.SliceOf(rapid.Int64Range(-1e12, 1e12)).Draw(t, "steps") {
			at = at.Add(time.Duration(step))
			if got, err := dates.Parse(at.Format(layout)); int64(got) != at.UnixNano() {
				t.Fatalf("%s: got %d, %v", at.Format(layout), got, err)
			}
		}
	})
}

func TestTheLastRowCanSettleDayAndMonth(t *testing.T) {
	for last, want := range map[string]string{"13/02/2024": "Feb 1", "01/13/2024": "Jan 2"} {
		path := filepath.Join(t.TempDir(), "t.csv")
		if err := os.WriteFile(path, []byte("when,n\n"+strings.Repeat("01/02/2024,1\n", 2000)+last+",1\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		rows, err := table.Open(path, []string{"time|when"}, nil)
		if err != nil || !rows.Next() {
			t.Fatal(err)
		}
		at, err := rows.Time(table.TimeColumn{Time: rows.Column("time|when"), Date: -1})
		if got := time.Unix(0, int64(at)).UTC().Format("Jan 2"); got != want {
			t.Errorf("with %s: got %s, %v", last, got, err)
		}
		rows.Close()
	}
}
