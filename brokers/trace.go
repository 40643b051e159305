package brokers

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/properties/input"
)

// A jobFile reads jobs in the order of a file. An error with ok set spoils only that row.
type jobFile interface {
	source
	Close()
}

// A trace is a file of jobs that has been read through once and found sound.
type trace struct {
	path   string
	cloud  *entities.Cloud // nil to leave the names of pods unchecked
	jobs   int
	sorted bool
	file   jobFile
}

func (t *trace) open() (err error) {
	if name := strings.TrimSuffix(strings.ToLower(t.path), ".gz"); strings.HasSuffix(name, ".swf") {
		t.file, err = openSWF(t.path)
	} else {
		t.file, err = openCSV(t.path, t.cloud)
	}
	return err
}

// each reads the whole file, and returns all its mistakes.
func (t *trace) each(visit func(Job)) error {
	if err := t.open(); err != nil {
		return err
	}
	defer t.file.Close()
	var problems input.Problems
	var job Job
	for more := true; more && !problems.Full(); {
		var err error
		if more, err = t.file.next(&job); err != nil {
			problems.Add(input.Origin{File: t.path}, err)
		} else if more {
			visit(job)
		}
	}
	return problems.Err()
}

// checkTrace finds a file's mistakes before the run, and learns whether it can be streamed.
func checkTrace(path string, cloud *entities.Cloud) (*trace, error) {
	t, latest := &trace{path: path, cloud: cloud, sorted: true}, time.Duration(0)
	err := t.each(func(job Job) {
		t.jobs++
		t.sorted, latest = t.sorted && job.At >= latest, job.At
	})
	switch {
	case err != nil:
		return nil, err
	case t.jobs == 0:
		return nil, errors.New(path + " holds no jobs")
	case !t.sorted && t.jobs > maxInSystem:
		return nil, errors.New(path + " is too long to sort in memory; sort it by submission time")
	}
	return t, nil
}

// start streams a sorted file, and sorts any other in memory.
func (t *trace) start() (source, error) {
	if t.sorted {
		err := t.open()
		return t.file, err
	}
	jobs := make(jobList, 0, t.jobs)
	err := t.each(func(job Job) { jobs = append(jobs, job) })
	slices.SortStableFunc(jobs, func(a, b Job) int { return cmp.Compare(a.At, b.At) })
	return &jobs, err
}

type jobList []Job

func (l *jobList) next(job *Job) (bool, error) {
	if len(*l) == 0 {
		return false, nil
	}
	*job, *l = (*l)[0], (*l)[1:]
	return true, nil
}
