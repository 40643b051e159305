package irbs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

// A resource is something that can run out: the CPU of a pod group, one direction of a link, or the
// slots of a service.
type resource struct {
	watcher
	kind     string
	services []*service        // who uses the CPU, or owns the slots
	pod      *entities.Pod     // set if only this pod's CPU is meant
	link     *link             // for bandwidth, with
	channel  *entities.Channel // its direction

	saturation
	saturated bool
}

func (s *System) resources(w *scenario.World, limits thresholds) (all []*resource) {
	// Only slots can be full without anyone waiting, so for the others the clock stands in.
	always := func(used, capacity, jobs float64) usage {
		now := s.engine.Now()
		return usage{now, used, capacity, jobs, now.Seconds()}
	}
	add := func(r *resource, threshold float64, read func() usage) {
		r.watcher = watcher{
			read: read, threshold: threshold,
			utilization: w.Metrics.Track(func() float64 { return read().used }, func() float64 { return read().capacity }),
			turnedAway:  w.Metrics.Track(func() float64 { return read().turnedAway }, func() float64 { return s.engine.Now().Seconds() }),
		}
		all = append(all, r)
	}
	for _, users := range s.servicesByGroup() {
		group := users[0].group
		add(&resource{kind: CPU, services: users}, limits.CPU, func() usage {
			return always(group.BusyCoreSeconds(), group.CoreSeconds(), served(users))
		})
		// A balancer that gives all pods the same work saturates a weak one long before the group.
		if pod := weakest(group); pod != nil && slices.ContainsFunc(users, func(s *service) bool { return s.blind }) {
			cores := pod.Cores()
			add(&resource{kind: CPU, services: users, pod: pod}, limits.CPU, func() usage {
				return always(pod.BusyCoreSeconds(), cores*s.engine.Now().Seconds(), served(users)/float64(len(group.Pods())))
			})
		}
	}
	for _, link := range s.links {
		for _, channel := range []*entities.Channel{&link.Inbound, &link.Outbound} {
			add(&resource{kind: Bandwidth, link: link, channel: channel}, limits.Bandwidth, func() usage {
				return always(channel.BusySeconds(), s.engine.Now().Seconds(), float64(channel.Carried()))
			})
		}
	}
	for _, owner := range s.services {
		if self := []*service{owner}; owner.hasSlotLimit() {
			add(&resource{kind: Concurrency, services: self}, limits.Concurrency, func() usage {
				now := s.engine.Now()
				return usage{now, owner.slotSeconds(), owner.capacity.Area(now), served(self), owner.deferredSeconds() + float64(owner.failures[rejected].count)}
			})
		}
	}
	return all
}

// servicesByGroup lists, for each pod group, the services that compute on it.
func (s *System) servicesByGroup() (lists [][]*service) {
	listOf := map[*entities.PodGroup]int{}
	for _, service := range s.services {
		if !slices.ContainsFunc(service.endpoints, func(e *Endpoint) bool { return e.cpu.Mean() > 0 }) {
			continue
		}
		if _, listed := listOf[service.group]; !listed {
			listOf[service.group], lists = len(lists), append(lists, nil)
		}
		lists[listOf[service.group]] = append(lists[listOf[service.group]], service)
	}
	return lists
}

func served(services []*service) (calls float64) {
	for _, s := range services {
		calls += s.total().succeeded
	}
	return calls
}

// weakest returns the running pod with the least capacity, or nil if they all have the same.
func weakest(group *entities.PodGroup) *entities.Pod {
	pods := slices.DeleteFunc(slices.Clone(group.Pods()), func(p *entities.Pod) bool { return p.State() != entities.PodRunning })
	byCapacity := func(a, b *entities.Pod) int { return cmp.Compare(a.Cores()*a.MIPS(), b.Cores()*b.MIPS()) }
	if len(pods) == 0 || byCapacity(slices.MinFunc(pods, byCapacity), slices.MaxFunc(pods, byCapacity)) == 0 {
		return nil
	}
	return slices.MinFunc(pods, byCapacity)
}

// place says where the resource is. Shared CPU is laid to the service that uses the most.
func (r *resource) place() Place {
	if r.link == nil {
		heaviest := slices.MaxFunc(r.services, func(a, b *service) int { return cmp.Compare(a.coreSeconds(), b.coreSeconds()) })
		place := Place{Kind: r.kind, Where: "service." + heaviest.name}
		if r.pod != nil {
			place.Pod = r.pod.Name()
		}
		return place
	}
	place := Place{Kind: r.kind, Where: "link." + r.link.Name, Direction: "outbound"}
	if r.channel == &r.link.Inbound {
		place.Direction = "inbound"
	}
	return place
}

// String names the resource in a sentence.
func (r *resource) String() string {
	switch place := r.place(); {
	case r.link != nil:
		return fmt.Sprintf("the %s bandwidth of %s (%s)", place.Direction, place.Where, prose.Unit(r.channel.Bandwidth()/1e6, " Mbps"))
	case r.pod != nil:
		return fmt.Sprintf("the CPU of %s, the weakest pod of %s", place.Pod, place.Where)
	case r.kind == CPU:
		return "the CPU of " + place.Where
	default:
		return fmt.Sprintf("the concurrency limit of %s (%s)", place.Where, prose.Count(int(r.services[0].capacity.Level()), "slot"))
	}
}

// holdsUp reports whether calls use this resource while they hold a slot of one of the services.
func (r *resource) holdsUp(services map[*service]bool) bool {
	if r.link == nil {
		return slices.ContainsFunc(r.services, func(s *service) bool { return services[s] })
	}
	for s := range services { // any order gives the same answer
		if slices.Contains(s.links, r.channel) {
			return true
		}
	}
	return false
}

// reach returns the service and all that it calls, directly or not.
func (s *service) reach(found map[*service]bool) map[*service]bool {
	if !found[s] {
		found[s] = true
		for _, callee := range s.callees {
			callee.reach(found)
		}
	}
	return found
}
