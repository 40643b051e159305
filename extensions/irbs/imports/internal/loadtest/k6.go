package loadtest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties/table"
)

// The metrics of k6 that count.
const (
	k6HTTP    = "http_req_duration"
	k6GRPC    = "grpc_req_duration"
	k6Users   = "vus"
	k6Dropped = "dropped_iterations"
)

func k6Metrics() []string { return []string{k6HTTP, k6GRPC, k6Users, k6Dropped} }

// A point is one value of one metric. That of a request is stamped with its end.
type point struct {
	metric           string
	instant          time.Duration
	value            float64
	expected, status string // tags
}

// K6 reads the output of k6 run --out, as CSV or as JSON lines.
func K6(path string, into *recording) error {
	k, read := k6{recording: into}, readK6CSV
	if startsWithBrace(path) {
		read = readK6JSON
	}
	err := read(path, k.take)
	into.remarks.Count("The test set an arrival rate, which calls for --open, and k6 had too few users to keep it up", k.dropped, "dropped iteration")
	return err
}

type k6 struct {
	*recording
	dropped int
}

func (k *k6) take(p point) error {
	if p.value < 0 || p.value > maxLatencyMS {
		return fmt.Errorf("%s of %g is out of range", p.metric, p.value)
	}
	switch p.metric {
	case k6Users:
		k.noteUsers(p.instant, p.value)
	case k6Dropped:
		k.dropped += int(p.value)
	case k6HTTP, k6GRPC:
		k.noteRequest(window{p.instant - milliseconds(p.value), p.instant}, p.succeeded())
	}
	return nil
}

func (p point) succeeded() bool {
	switch {
	case p.expected != "":
		return strings.EqualFold(p.expected, "true")
	case p.status == "":
		return true // the tags were turned off
	case p.metric == k6GRPC:
		return p.status == "0"
	}
	return p.status[0] == '2' || p.status[0] == '3'
}

func readK6CSV(path string, take func(point) error) error {
	rows, err := table.Open(path, []string{"metric_name", "timestamp", "metric_value"}, []string{"expected_response", "status"})
	if err != nil {
		return err
	}
	defer rows.Close()
	metric, value := rows.Column("metric_name"), rows.Column("metric_value")
	expected, status := rows.Column("expected_response"), rows.Column("status")
	return eachRow(rows, "timestamp", 0, func(instant time.Duration) (err error) {
		p := point{metric: strings.ToLower(rows.Text(metric)), instant: instant, expected: rows.Text(expected), status: rows.Text(status)}
		if !slices.Contains(k6Metrics(), p.metric) {
			return nil
		}
		p.value, err = rows.Number(value, 0, maxLatencyMS)
		if err != nil {
			return err
		}
		return take(p)
	})
}
