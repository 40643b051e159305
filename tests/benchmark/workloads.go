//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/virga-sim/virga"
	"github.com/virga-sim/virga/brokers"
	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

// A workload is the same work as each program's arguments. They are nil for one that has no such work.
type workload struct {
	name                      string
	virga, simgrid, yardstick []string
	tolerance                 float64 // between the answers, relative
}

func input(name string) string { return filepath.Join("tests", "benchmark", "inputs", name) }

func run(file string, overrides ...string) []string {
	args := []string{"run", file, "--json"}
	for _, override := range overrides {
		args = append(args, "--set", override)
	}
	return args
}

func (b *bench) workloads() ([]workload, error) {
	seconds, jobs, lengths := strconv.Itoa(1200/b.shrink), strconv.Itoa(1_000_000/b.shrink), b.path("lengths")
	count := "workload.jobs.count=" + jobs
	// The two draw different CPU times for the loop, so they agree only to within chance.
	chance := 0.001 * math.Sqrt(float64(b.shrink))
	all := []workload{
		{
			"loop", run(input("loop.properties"), "duration="+seconds+"s"),
			[]string{"loop", "18", "3", "1500", seconds, "0.00385", "0.146"}, []string{"loop", "1500", seconds}, chance,
		},
		{"stream", run(input("stream.properties"), count), []string{"stream", "400", "2", lengths, "0.08"}, []string{"stream", "100", jobs}, 1e-8},
		{"batch", run(input("batch.properties"), count), []string{"batch", "4000", "2", lengths}, []string{"batch", "1000", jobs}, 1e-8},
	}
	if b.shrink == 1 {
		// The paper's scenario has no bare twin; the loop is the measure of the machine.
		paper := run(filepath.Join("examples", "bottleneck", "scenario.properties"), "load.web.users=1500")
		all = append(all, workload{name: "paper", virga: paper, yardstick: all[0].yardstick})
		all = append(all, workload{name: "city", virga: run(input("city.properties"))})
		for _, policy := range []string{"worst-fit", "first-fit", "best-fit", "round-robin", "random"} {
			all = append(all, workload{name: "placement, " + policy, virga: run(input("placement.properties"), "datacenter.main.placement="+policy)})
		}
	}
	return all, saveLengths(lengths, count)
}

// saveLengths writes the lengths that Virga draws, so that SimGrid gets the very same cloudlets.
func saveLengths(path, count string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	tap := scenario.Module{Name: "tap", Build: func(w *scenario.World) {
		scenario.Need[brokers.Workloads](w)["jobs"].OnSubmit.Observe(func(c *entities.Cloudlet) {
			_ = binary.Write(buffered, binary.NativeEndian, c.Length) // Flush reports an error
		})
	}}
	if _, err = virga.Run(context.Background(), properties.Load(input("stream.properties")).With(count), tap); err != nil {
		err = fmt.Errorf("drawing the lengths: %w", err)
	}
	return errors.Join(err, buffered.Flush(), file.Close())
}
