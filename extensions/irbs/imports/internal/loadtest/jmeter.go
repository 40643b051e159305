package loadtest

import (
	"errors"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

// transactionMessage starts the response message of every row that a Transaction Controller adds.
const transactionMessage = "Number of samples in transaction"

// JMeter reads a results file in CSV, which has a row for each sample.
func JMeter(path string, into *recording) error {
	j := jmeter{recording: into, labels: newLabels()}
	if err := j.read(path); err != nil {
		return err
	}
	// Only the whole file shows these two, and they are rare enough to read it again.
	j.onlyTransactions = j.requests == 0 && j.transactions > 0
	if j.onlyTransactions || j.labels.misjudged() {
		into.restart()
		if err := j.read(path); err != nil {
			return err
		}
	}
	if j.onlyTransactions {
		into.remarks.Add("The file holds only transactions, so each counts as one request.")
	}
	into.remarks.Count("Left out, since their requests have rows of their own", j.transactions, "transaction row")
	into.remarks.Count("Left out, since they are part of another row, as redirects are", j.subSamples, "sub-sample")
	return nil
}

type jmeter struct {
	*recording
	labels                             *labels
	onlyTransactions                   bool
	requests, transactions, subSamples int
}

// A sample is a row of JMeter's.
type sample struct {
	during        window
	label         string
	thread        thread
	succeeded     bool
	isTransaction bool
}

type jmeterColumns struct {
	elapsed, success, label, message, thread, host, users, samples table.Column
}

func (j *jmeter) read(path string) error {
	rows, err := table.Open(path, []string{"timeStamp", "elapsed", "success"}, []string{"label", "responseMessage", "threadName", "allThreads"})
	if err != nil {
		return err
	}
	defer rows.Close()
	columns := jmeterColumns{
		elapsed: rows.Column("elapsed"), success: rows.Column("success"), label: rows.Column("label"),
		message: rows.Column("responseMessage"), thread: rows.Column("threadName"), host: rows.Column("Hostname"),
		users: rows.Column("allThreads"), samples: rows.Column("SampleCount"),
	}
	j.requests, j.transactions, j.subSamples = 0, 0, 0
	return eachRow(rows, "timeStamp", time.Millisecond, func(start time.Duration) error {
		s, err := columns.sample(rows, start)
		if err != nil {
			return err
		}
		isRequest := j.take(s)
		if !isRequest || columns.users < 0 {
			return nil
		}
		users, err := rows.Number(columns.users, 0, maxUsers)
		if users > 0 { // JMeter writes 0 where it did not count
			j.noteUsers(s.during.to, users)
		}
		return err
	})
}

func (c *jmeterColumns) sample(rows *table.Reader, start time.Duration) (sample, error) {
	if 1e9*time.Millisecond <= start && start < 5e9*time.Millisecond {
		start *= 1000 // no test ran in early 1970, so these are seconds
	}
	elapsed, err := rows.Number(c.elapsed, 0, maxLatencyMS)
	s := sample{
		during:        window{start, start + milliseconds(elapsed)},
		label:         rows.Text(c.label),
		thread:        thread{rows.Text(c.host), rows.Text(c.thread)},
		succeeded:     strings.EqualFold(rows.Text(c.success), "true"),
		isTransaction: strings.HasPrefix(rows.Text(c.message), transactionMessage),
	}
	switch {
	case err != nil:
		return s, err
	case !s.succeeded && !strings.EqualFold(rows.Text(c.success), "false"):
		return s, errors.New("success must be true or false, not " + input.Quote(rows.Text(c.success)))
	case rows.Has(c.samples) && rows.Text(c.samples) != "1":
		return s, errors.New("the row stands for several samples; run JMeter in a mode other than Statistical")
	}
	return s, nil
}

// take records a sample, and reports whether it is a request in its own right.
func (j *jmeter) take(s sample) bool {
	switch {
	case s.isTransaction && !j.onlyTransactions:
		j.transactions++
	case j.labels.isSubSample(s):
		j.subSamples++
	default:
		j.requests++
		j.noteRequest(s.during, s.succeeded)
		if s.thread.name != "" {
			j.noteThread(s.thread, s.during)
		}
		return true
	}
	return false
}
