package entities

import (
	"fmt"

	"github.com/virga-sim/virga/entities/internal/room"
)

// A Datacenter is hosts under one placement policy.
type Datacenter struct {
	cloud     *Cloud
	name      string
	placement Placement
	hosts     []*Host
	indexes   [3]*room.Index // by order; each is built when a policy first needs it
}

// Name returns the datacenter's name.
func (d *Datacenter) Name() string { return d.name }

// Hosts returns the hosts, by [HostID].
func (d *Datacenter) Hosts() []*Host { return d.hosts }

// AddHostGroup declares a group that has no hosts yet. Power may be nil.
func (d *Datacenter) AddHostGroup(name string, power Power) *HostGroup {
	group := &HostGroup{name: name, datacenter: d, power: power}
	d.cloud.hostGroups = append(d.cloud.hostGroups, group)
	return group
}

func (d *Datacenter) index(order room.Order) *room.Index {
	index := &d.indexes[order-room.MostCores]
	if *index == nil {
		*index = room.NewIndex(order, len(d.hosts), func(host int) room.Room { return room.Room(d.hosts[host].free) })
	}
	return *index
}

// place asks the policy for a host, checks its answer, and starts the pod there.
func (d *Datacenter) place(pod *Pod) bool {
	fits := Candidates{d, room.Room(pod.size)}
	host, chosen := d.placement.Place(pod, fits)
	if !chosen {
		return false
	}
	if !fits.Has(host) {
		d.cloud.engine.Fail(fmt.Errorf("the placement of datacenter %s chose host %d, which has no room for pod %s", d.name, host, pod.Name()))
		return false
	}
	pod.start(d.hosts[host])
	return true
}
