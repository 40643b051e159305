package brokers

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties/input"
)

// The fields of the Standard Workload Format that matter here, counted from 0. A value that a log
// does not know is -1.
const (
	swfID        = 0
	swfSubmit    = 1
	swfRunTime   = 3
	swfAllocated = 4
	swfRequested = 7
)

// swfMIPS is the speed at which a log's run times are taken to have been measured.
const swfMIPS = 1000

type swfJobs struct {
	*input.Lines
	fields [][]byte
	width  int // fields of the first job
}

func openSWF(path string) (jobFile, error) {
	lines, err := input.Open(path)
	return &swfJobs{Lines: lines}, err
}

func (f *swfJobs) next(job *Job) (bool, error) {
	for f.Next() {
		line, _, _ := bytes.Cut(f.Bytes(), []byte(";"))
		f.fields = slices.AppendSeq(f.fields[:0], bytes.FieldsSeq(line))
		if len(f.fields) > 0 {
			return true, f.parse(job)
		}
	}
	return false, f.Err()
}

func (f *swfJobs) parse(job *Job) error {
	if len(f.fields) <= swfAllocated || len(f.fields) < f.width {
		return f.Origin().Errorf("the line has only %d fields; a job has 18, and a comment starts with ;", len(f.fields))
	}
	var values [swfRequested + 1]float64
	for _, field := range [...]int{swfSubmit, swfRunTime, swfAllocated, swfRequested} {
		if field >= len(f.fields) {
			continue
		}
		value, err := strconv.ParseFloat(string(f.fields[field]), 64)
		if err != nil || !(math.Abs(value) < 9e9) {
			return f.Origin().Errorf("field %d, %s, is not a number below 9e9", field+1, input.Quote(string(f.fields[field])))
		}
		values[field] = value
	}
	if values[swfSubmit] < 0 {
		return f.Origin().Errorf("the job has no submit time; give it one, or remove the line")
	}
	if f.width == 0 {
		f.width = min(len(f.fields), 18)
	}
	*job = Job{Name: string(f.fields[swfID]), At: sim.Round(values[swfSubmit] * 1e9), Length: values[swfRunTime] * swfMIPS, Cores: values[swfAllocated]}
	if job.Cores <= 0 {
		job.Cores = values[swfRequested]
	}
	return nil
}
