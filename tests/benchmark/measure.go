//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/virga-sim/virga/framework/metrics"
)

// A timing is what one whole process took, and its answers if it printed JSON.
type timing struct {
	seconds   float64 // of CPU, user and system
	wall      float64 // seconds
	megabytes float64
	Metrics   metrics.Values `json:"metrics"`
}

func measure(program string, args []string) (timing, error) {
	command := exec.Command(program, args...)
	command.Stderr = os.Stderr
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		return timing{}, fmt.Errorf("%s: %w", command, err)
	}
	state := command.ProcessState
	taken := timing{seconds: (state.UserTime() + state.SystemTime()).Seconds(), wall: time.Since(start).Seconds()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		taken.megabytes = float64(usage.Maxrss) * 1024 / 1e6 // Linux counts in KiB
	}
	if bytes.HasPrefix(output, []byte("{")) {
		err = json.Unmarshal(output, &taken)
	}
	return taken, err
}

// gapTo returns the largest relative difference between these answers and the other's, or NaN if
// there are none.
func (t timing) gapTo(other timing) float64 {
	if len(t.Metrics) == 0 {
		return math.NaN()
	}
	gap := 0.0
	for name, value := range t.Metrics {
		gap = max(gap, math.Abs(other.Metrics[name]/value-1))
	}
	return gap
}
