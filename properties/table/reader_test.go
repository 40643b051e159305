package table_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/virga-sim/virga/properties/table"
)

func read(t *testing.T, text string) (string, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("t.csv", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	rows, err := table.Open("t.csv", []string{"time_s", "length_mi"}, []string{"cores"})
	if err != nil {
		return "", err
	}
	defer rows.Close()
	var got string
	for rows.Next() {
		at, err := rows.Seconds(rows.Column("time_s"))
		if err != nil {
			return "", err
		}
		length, err := rows.Number(rows.Column("length_mi"), 0, 1e9)
		if err != nil {
			return "", err
		}
		got += fmt.Sprintf("%d:%v ", at, length)
	}
	return got, rows.Err()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const want = "1500000000:12000 30000000000000001:2.25 "
	for name, text := range map[string]string{
		"clean":      "time_s,length_mi\n1.5,12000\n30000000.000000001,2.25\n",
		"windows":    "\ufefftime_s,length_mi\r\n1.5,12000\r\n30000000.000000001,2.25",
		"semicolons": "Time (s);Length (MI)\n1,5;12.000\n30000000,000000001;2,25\n",
		"tabs":       "LENGTH_MI\tnote\ttime_s\n12000\t\t1.5\n2.25\ta, b\t30000000.000000001\n",
		"title":      "Jobs, May\n\n,\ntime_s,length_mi,\n1.5, \"12,000\",\n,,\n# note\n30000000.000000001,2.25,\n\n",
	} {
		if got, err := read(t, text); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDoubtfulTablesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "t.csv:1: the file is empty",
		"title\ntime_s,size\n":                 "t.csv:2: no column named length_mi",
		"time_s,length_mi,core\n":              "did you mean cores?",
		"time_s,length_mi,Time_S\n":            "two columns",
		"time_s,length_mi\n1,2\n1,5,2\n":       "t.csv:3: the row has 3 cells",
		"time_s,length_mi\n\n1,NaN\n":          "t.csv:3: length_mi \"NaN\" is not a number",
		"time_s,length_mi\n-1,2\n":             "t.csv:2: time_s \"-1\" is out of range",
		"time_s,length_mi\n#DIV/0!,\n":         "is not a number",
		"time_s,length_mi,id\n1,2,Total\n":     "t.csv:2: this looks like a row of totals",
		"time_s,length_mi\n1,\n":               "t.csv:2: length_mi is empty",
		"time_s,length_mi\n1,\"1,500\"\n":      "could have thousands or decimals",
		"time_s,length_mi\n1,2\n1,\"2\n3,4\n":  "t.csv:3:",
		strings.Repeat("x", 2<<20) + "\n1,2\n": "limit of 1 MiB",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}
