// Package entities is the model of a cloud: datacenters of hosts, pods on the hosts, cloudlets on
// the pods, and links.
//
// It makes no decision itself. It asks a [Placement] where a pod goes, a [Scheduler] which cloudlet
// starts, and a [Balancer] which pod serves a request. A module reaches the entities of its run
// through scenario.Need[*Cloud].
package entities
