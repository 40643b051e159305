package tests_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/extensions/irbs"
	"github.com/virga-sim/virga/framework/scenario"
	"github.com/virga-sim/virga/tests/seeded"
)

// A call to front takes 5.5 s: 1 of CPU, 1.5 until its two calls have crossed the link, and then
// 1.5 for each in turn, which holds the one slot of back until its response has arrived.
const unloaded = `host.h.cores = 4; pod.p.cores = 1; service.front.pods = p; service.front.cpu = 1s; service.front.concurrency = 1
	service.front.calls = back & back; service.back.delay = 1s; service.back.concurrency = 1; service.back.request = 1B
	link.k.from = front; link.k.to = back; link.k.bandwidth = 16bps; link.k.latency = 500ms`

// A caller is a module that calls a service at given times, and logs the replies.
type caller struct {
	*scenario.World
	log []string
}

func (c *caller) at(seconds float64, do func()) { c.Engine.Schedule(time.Duration(seconds*1e9), do) }

func (c *caller) call(seconds float64) *irbs.Request {
	request := new(irbs.Request)
	c.at(seconds, func() {
		*request = scenario.Need[*irbs.System](c.World).Endpoint("front").Call(func(reply irbs.Reply) {
			c.log = append(c.log, fmt.Sprint(c.Engine.Now(), " ", reply.Latency, " ", reply.Err))
		})
	})
	return request
}

func calls(t *testing.T, more string, plan func(c *caller, pods *entities.PodGroup), want ...string) {
	t.Helper()
	var c caller
	quickly(t, settings(unloaded, more), script(func(w *scenario.World) {
		c.World = w
		plan(&c, scenario.Need[*entities.Cloud](w).PodGroup("p"))
	}))
	if !slices.Equal(c.log, want) {
		t.Errorf("got %q, want %q", c.log, want)
	}
}

func TestAServiceCanBeCalledWithoutALoad(t *testing.T) {
	calls(t, "", func(c *caller, _ *entities.PodGroup) { c.call(0); c.call(1) }, "5.5s 5.5s <nil>", "11s 10s <nil>")
}

func TestCancellingAtAnyStageFreesEverything(t *testing.T) {
	for _, when := range []time.Duration{500, 1500, 2250, 3000, 3750, 4750} {
		when *= time.Millisecond
		calls(t, "", func(c *caller, _ *entities.PodGroup) {
			first, deferred := c.call(0), c.call(0)
			c.call(0)
			c.at(0.25, func() { deferred.Cancel() })
			c.at(when.Seconds(), func() { first.Cancel() })
		}, "250ms 250ms the request was cancelled", fmt.Sprint(when, when, " the request was cancelled"), fmt.Sprint(when+5.5e9, when+5.5e9, nil))
	}
}

func TestDeferredCallsFollowPodsThatComeAndGo(t *testing.T) {
	const plain = "service.front.calls =; service.front.cpu = 10s"
	calls(t, plain, func(c *caller, pods *entities.PodGroup) {
		c.call(0)
		c.call(0)
		c.at(2, func() { pods.Add(entities.Size{Cores: 1}) })
		c.at(3, pods.Pods()[0].Leave)
		c.call(4)
	}, "10s 10s <nil>", "12s 12s <nil>", "22s 18s <nil>")
	calls(t, plain, func(c *caller, pods *entities.PodGroup) {
		c.call(0)
		c.call(0)
		c.at(8, pods.Pods()[0].Stop)
	}, "8s 8s service.front had no running pod", "8s 8s a pod of service.front was stopped")
	calls(t, plain+"; service.front.cpu = 1s; service.front.delay = 10s", func(c *caller, pods *entities.PodGroup) {
		c.call(0)
		c.call(0)
		c.at(3, func() { pods.Pods()[0].Stop(); pods.Add(entities.Size{Cores: 1}) })
	}, "3s 3s a pod of service.front was stopped", "14s 14s <nil>")
}

func TestEveryRequestGetsOneReplyWhateverHappens(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		var sent, replied, cancelled, heardCancelled int
		o := simulate(r, settings(unloaded, "pod.p.count = 2; service.back.queue = 2; service.front.concurrency = 2"), script(func(w *scenario.World) {
			c, system, pods := caller{World: w}, scenario.Need[*irbs.System](w), scenario.Need[*entities.Cloud](w).PodGroup("p")
			requests, random := []irbs.Request{{}}, w.Stream("chaos")
			cancel := func() {
				if requests[len(requests)-1-random.IntN(min(4, len(requests)))].Cancel() {
					cancelled++
				}
			}
			call := func() {
				sent++
				requests = append(requests, system.Endpoint("front").Call(func(reply irbs.Reply) {
					replied++
					if errors.Is(reply.Err, irbs.ErrCancelled) {
						heardCancelled++
					} else {
						cancel()
					}
				}))
			}
			anyPod := func() *entities.Pod { return pods.Pods()[random.IntN(len(pods.Pods()))] }
			actions := []func(){
				call, call, call, call, cancel,
				func() { anyPod().Stop() }, func() { anyPod().Leave() }, func() { pods.Add(entities.Size{Cores: 1}) },
				func() { _ = anyPod().Resize(float64(1 + random.IntN(2))) },
				func() { system.Link("k").SetBandwidth(float64(16 * random.IntN(2))) },
			}
			for _, action := range rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 20, 100).Draw(r, "actions") {
				c.at(float64(rapid.IntRange(0, 80).Draw(r, "time"))/2, actions[action])
			}
			c.at(41, func() { system.Link("k").SetBandwidth(16) })
			c.at(1000, func() {})
		}))
		held := o.series("service.front.processing_mean")
		if replied != sent || heardCancelled != cancelled || held[len(held)-1] != 0 {
			r.Fatalf("%d of %d replied, %d of %d cancelled, %v slots held", replied, sent, heardCancelled, cancelled, held[len(held)-1])
		}
	})
}
