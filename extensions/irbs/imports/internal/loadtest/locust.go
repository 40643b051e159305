package loadtest

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

const (
	maxSnapshots = 5_000_000
	// blurTolerancePct is the share of failures up to which the mean latency of all requests will do
	// for that of successes.
	blurTolerancePct = 1
)

// A snapshot is Locust's running totals at an instant.
type snapshot struct {
	instant                         time.Duration
	users, requests, failed, meanMS float64
}

// Locust reads a stats_history file. It takes the differences of the running totals, since the other
// columns are either smoothed over 10 s or cumulative, depending on the options of the run.
func Locust(path string, into *recording) error {
	snapshots, err := readSnapshots(path)
	if err != nil {
		return err
	}
	slices.SortFunc(snapshots, func(a, b snapshot) int {
		return cmp.Or(cmp.Compare(a.instant, b.instant), cmp.Compare(a.requests, b.requests))
	})
	resets := 0
	for i := 1; i < len(snapshots); i++ {
		before, after := snapshots[i-1], snapshots[i]
		if after.requests < before.requests || after.failed < before.failed {
			before, resets = snapshot{instant: before.instant, users: before.users}, resets+1
		}
		into.noteBetween(before, after)
	}
	into.blurred = true
	into.remarks.Add("Throughput and latency are the differences of Locust's running totals. Its percentiles are left out, since they may be cumulative.")
	into.remarks.Count("The totals start again from zero", resets, "time")
	if slices.ContainsFunc(snapshots, func(s snapshot) bool { return s.failed > 0 }) {
		into.remarks.Add("Locust's mean includes failures, so latency_ms is empty where over %d%% failed.", blurTolerancePct)
	}
	if len(snapshots) > 10 && !slices.ContainsFunc(snapshots, func(s snapshot) bool { return s.meanMS != float64(int(s.meanMS)) }) {
		into.remarks.Add("The running mean is in whole milliseconds, so its differences give only rough latencies.")
	}
	return nil
}

func readSnapshots(path string) (snapshots []snapshot, err error) {
	numbers := []string{"User Count", "Total Request Count", "Total Failure Count", "Total Average Response Time"}
	rows, err := table.Open(path, append([]string{"Timestamp", "Name"}, numbers...), nil)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	name := rows.Column("Name")
	var columns []table.Column
	for _, heading := range numbers {
		columns = append(columns, rows.Column(heading))
	}
	err = eachRow(rows, "Timestamp", 0, func(instant time.Duration) (err error) {
		if !strings.EqualFold(rows.Text(name), "Aggregated") {
			return nil
		}
		if len(snapshots) == maxSnapshots {
			return input.TooMuch{Limit: maxSnapshots, Of: "Aggregated rows"}
		}
		s := snapshot{instant: instant}
		for i, value := range []*float64{&s.users, &s.requests, &s.failed, &s.meanMS} {
			*value, err = rows.Number(columns[i], 0, 1e15)
			if err != nil {
				return err
			}
		}
		if s.failed > s.requests {
			return errors.New("there are more failures than requests")
		}
		snapshots = append(snapshots, s)
		return nil
	})
	if err == nil && len(snapshots) < 2 {
		err = input.Origin{File: path}.Errorf("the file must have at least two rows whose Name is Aggregated")
	}
	return snapshots, err
}

// noteBetween spreads what happened between two snapshots evenly over the seconds between them.
func (r *recording) noteBetween(before, after snapshot) {
	requests := after.requests - before.requests
	if requests == 0 && before.users == 0 && after.users == 0 {
		return // Locust also writes while no test runs
	}
	failed := min(after.failed-before.failed, requests)
	meanMS := max(0, after.meanMS*after.requests-before.meanMS*before.requests) / max(1, requests)
	seconds := max(1, min(after.instant-before.instant, longestSilence)/time.Second)
	succeeded, failed := (requests-failed)/float64(seconds), failed/float64(seconds)
	for left := range seconds {
		end := after.instant - left*time.Second
		r.noteUsers(end-time.Second+1, (before.users+after.users)/2)
		r.at(end).add(&tally{succeeded: succeeded, failed: failed, succeededMS: succeeded * meanMS, failedMS: failed * meanMS})
		r.extent.cover(window{end - time.Second, end})
	}
}
