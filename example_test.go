package virga_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/virga-sim/virga"
	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/framework/figure"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/properties"
)

func ExampleRun() {
	hello := properties.Load("examples/hello/scenario.properties")
	for _, scheduler := range []string{"time-shared", "fifo"} {
		result, err := virga.Run(context.Background(), hello.With("pod.vm.scheduler="+scheduler))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(scheduler, result.Metrics["workload.jobs.response_mean_s"])
	}
	// Output:
	// time-shared 20
	// fifo 15
}

// Coolest places a pod on the candidate that draws the least power.
type Coolest struct{}

func (Coolest) Place(_ entities.PodView, fits entities.Candidates) (entities.HostID, bool) {
	return fits.MinBy(entities.HostView.Watts)
}

func ExampleRun_policy() {
	mine := scenario.Module{Name: "mine", Policies: []scenario.Policy{
		entities.Placements.Stateless("coolest", "The host that draws the least power.", Coolest{}),
	}}
	layers := properties.Load("examples/hello/scenario.properties").
		With("datacenter.main.placement=coolest", "host.small.cores=2", "host.small.power=linear(10W, 40W)")
	result, err := virga.Run(context.Background(), layers, mine)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Metrics["host.small.cpu_pct"])
	// Output: 100
}

// A module with a key and a section of the report of its own, which slows every pod to half its speed during the run.
func ExampleRun_module() {
	type throttle struct {
		At time.Duration `key:"at" default:"10s" doc:"When the pods slow down."`
	}
	module := scenario.Module{
		Name:    "throttle",
		Schemas: []properties.Schema{properties.SchemaOf[throttle]("throttle")},
		Build: func(w *scenario.World) {
			w.OnEnd.Observe(func(r *scenario.Result) {
				r.AddPart(func() scenario.Part {
					return scenario.Part{Title: "Throttling", Figures: figure.OverTime(r.Series, "Power", "host.*.power_w")}
				})
			})
			w.Engine.Schedule(properties.DecodeOne[throttle](w.Settings, "throttle").At, func() {
				for _, pod := range scenario.Need[*entities.Cloud](w).PodGroup("vm").Pods() {
					if err := pod.SetSpeed(pod.MIPS() / 2); err != nil {
						w.Engine.Fail(err)
					}
				}
			})
		},
	}
	result, err := virga.Run(context.Background(), properties.Load("examples/hello/scenario.properties").With("throttle.at=15s"), module)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Metrics["workload.jobs.makespan_s"])
	// Output: 25
}
