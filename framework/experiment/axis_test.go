package experiment_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/virga-sim/virga/framework/experiment"
)

func TestAxes(t *testing.T) {
	for text, want := range map[string]string{
		"500..2000:500":                      "500|1000|1500|2000",
		"2..4, 8":                            "2|3|4|8",
		"0.1..0.35:0.1":                      "0.1|0.2|0.3",
		"0.1..0.3:0.1":                       "0.1|0.2|0.3",
		"20/s .. 60/s : 20/s":                "20/s|40/s|60/s",
		"0..10ms:5":                          "0ms|5ms|10ms",
		"500ms..1s:250ms":                    "500ms|750ms|1000ms",
		"1e3..2e3:1e3":                       "1000|2000",
		"exp(1ms),uniform(1ms, 2ms)":         "exp(1ms)|uniform(1ms, 2ms)",
		"../a.csv, ../b.csv":                 "../a.csv|../b.csv",
		"front, back; back":                  "front, back|back",
		"":                                   "expected KEY=A,B,C",
		"5..1":                               "must go upwards",
		"1..5:0":                             "steps above zero",
		"0.1..0.9":                           "shorter than its step",
		"1..1e12":                            "more than the limit",
		"1s..5Mbps":                          "units of one kind",
		"1h..2h:20m":                         "60m|80m|100m|120m",
		"30s..1m30s:30s":                     "30s|60s|90s",
		"50/s..10/s:-10":                     "upwards",
		"gamma(1ms..2ms, 1ms)":               "gamma(1ms, 1ms)|gamma(2ms, 1ms)",
		"500,1,500":                          "comes twice",
		"9007199254740993..9007199254740995": "count exactly",
		"1,000,2,000":                        "no mark between thousands",
	} {
		axis, err := experiment.ParseAxis("Key=" + text)
		if got := strings.Join(axis.Values, "|"); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
	if got := fmt.Sprint(experiment.Axis{Values: []string{"350Mbps", "1 Gbps"}}.Numbers()); got != "[350 1000]Mbpstrue" {
		t.Error(got)
	}
}
