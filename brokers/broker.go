// Package brokers feeds cloudlets to pods.
//
// A [Workload] is the broker loop: at each instant it hands the cloudlets that have come to a
// [Broker], submits them as the broker decides, and hears of every one that ends.
package brokers

import (
	"slices"
	"time"

	"github.com/virga-sim/virga/entities"
	"github.com/virga-sim/virga/framework/scenario"
)

// A Broker maps the cloudlets of one instant to pods. They reach the pods in the order in which it
// assigns them. One that it leaves out fails.
type Broker interface {
	Assign(batch *Batch, pods Pods)
}

// Brokers is the kind under which a [Broker] is registered.
const Brokers scenario.PolicyKind[Broker] = "broker"

// A Listener is a broker that also hears of each cloudlet that ends. It may submit more.
type Listener interface {
	Ended(workload *Workload, cloudlet *entities.Cloudlet)
}

// A Batch is the cloudlets of one instant, numbered from 0 in order of arrival. Each of them fits
// on at least one of the pods.
type Batch struct {
	cloudlets []*entities.Cloudlet
	plan      []assignment
}

type assignment struct{ cloudlet, pod int32 }

func (b *Batch) add(c *entities.Cloudlet) {
	if b.Len() == cap(b.cloudlets) {
		b.cloudlets = slices.Grow(b.cloudlets, b.Len()) // doubling leaves a quarter of the garbage that append does
	}
	b.cloudlets = append(b.cloudlets, c)
}

// Len returns how many cloudlets there are.
func (b *Batch) Len() int { return len(b.cloudlets) }

// Length returns the MI of a cloudlet, for each of its cores.
func (b *Batch) Length(cloudlet int) float64 { return b.cloudlets[cloudlet].Length }

// Cores returns how many cores a cloudlet asks for.
func (b *Batch) Cores(cloudlet int) float64 { return b.cloudlets[cloudlet].Cores }

// Assign chooses the pod for a cloudlet. Backlogs do not show it until the broker has returned.
func (b *Batch) Assign(cloudlet, pod int) {
	b.plan = append(b.plan, assignment{int32(cloudlet), int32(pod)})
}

// Pods are the running pods of a workload, numbered from 0. There is at least one.
type Pods struct{ workload *Workload }

// Len returns how many pods there are.
func (p Pods) Len() int { return len(p.workload.pool.Running()) }

// At describes a pod.
func (p Pods) At(pod int) entities.PodView { return p.workload.pool.Running()[pod] }

// Fits reports whether a cloudlet with so many cores can run on a pod.
func (p Pods) Fits(pod int, cores float64) bool {
	return cores <= p.workload.pool.Running()[pod].Widest()
}

// Now returns the simulated time.
func (p Pods) Now() time.Duration { return p.workload.engine.Now() }

// Version tells a broker that remembers the pods when to look again; see [entities.Pool.Version].
func (p Pods) Version() int { return p.workload.pool.Version() }
