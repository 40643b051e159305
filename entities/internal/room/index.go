// Package room finds a host with enough free capacity without scanning them all.
package room

import "math/rand/v2"

// A Room is what a host has free, or what a pod needs.
type Room struct{ Cores, Memory, MIPS float64 }

// Holds reports whether there is enough of everything.
func (r Room) Holds(need Room) bool {
	return r.Cores >= need.Cores && r.Memory >= need.Memory && r.MIPS >= need.MIPS
}

// Most returns the larger of each resource.
func (r Room) Most(other Room) Room {
	return Room{max(r.Cores, other.Cores), max(r.Memory, other.Memory), max(r.MIPS, other.MIPS)}
}

// An Order weighs free cores in ranking hosts. Ties go to the earlier host.
type Order int

// The orders.
const (
	MostCores Order = iota - 1
	Position
	FewestCores
)

// An Index keeps hosts in one order. It is a treap whose nodes know the most of each resource below
// them, so a search skips every subtree that lacks one.
type Index struct {
	nodes []node // by host
	root  *node
	order Order
}

type node struct {
	free, most  Room
	rank        float64
	left, right *node
	host        int
	priority    uint64
}

// NewIndex indexes n hosts.
func NewIndex(order Order, n int, free func(host int) Room) *Index {
	x := &Index{nodes: make([]node, n), order: order}
	priorities := rand.NewPCG(1, 1) // they shape the tree, and no result
	for host := range n {
		x.nodes[host] = node{host: host, priority: priorities.Uint64()}
		x.insert(&x.nodes[host], free(host))
	}
	return x
}

// Update notes what a host now has free.
func (x *Index) Update(host int, free Room) {
	x.root = x.root.without(&x.nodes[host])
	x.insert(&x.nodes[host], free)
}

func (x *Index) insert(n *node, free Room) {
	n.free, n.rank = free, float64(x.order)*free.Cores
	x.root = x.root.with(n)
}

// Most returns the most of each resource that any host has free.
func (x *Index) Most() Room {
	if x.root == nil {
		return Room{}
	}
	return x.root.most
}

// First returns the first host that holds the need.
func (x *Index) First(need Room) (host int, ok bool) { return x.From(0, need) }

// From is [Index.First] from a host onwards, for an index by [Position].
func (x *Index) From(host int, need Room) (int, bool) {
	if found := x.root.first(host, need); found != nil {
		return found.host, true
	}
	return 0, false
}

func (n *node) first(from int, need Room) *node {
	for ; n != nil && n.most.Holds(need); n = n.right {
		if n.host < from {
			continue
		}
		if found := n.left.first(from, need); found != nil {
			return found
		}
		if n.free.Holds(need) {
			return n
		}
	}
	return nil
}

func (n *node) before(other *node) bool {
	return n.rank < other.rank || n.rank == other.rank && n.host < other.host
}

func (n *node) with(added *node) *node {
	switch {
	case n == nil || added.priority > n.priority:
		added.left, added.right = n.split(added)
		return added.summed()
	case added.before(n):
		n.left = n.left.with(added)
	default:
		n.right = n.right.with(added)
	}
	return n.summed()
}

func (n *node) without(removed *node) *node {
	switch {
	case n == removed:
		return join(n.left, n.right)
	case removed.before(n):
		n.left = n.left.without(removed)
	default:
		n.right = n.right.without(removed)
	}
	return n.summed()
}

func (n *node) split(at *node) (before, after *node) {
	if n == nil {
		return nil, nil
	}
	if n.before(at) {
		n.right, after = n.right.split(at)
		return n.summed(), after
	}
	before, n.left = n.left.split(at)
	return before, n.summed()
}

func join(left, right *node) *node {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	case left.priority > right.priority:
		left.right = join(left.right, right)
		return left.summed()
	}
	right.left = join(left, right.left)
	return right.summed()
}

func (n *node) summed() *node {
	n.most = n.free
	if n.left != nil {
		n.most = n.most.Most(n.left.most)
	}
	if n.right != nil {
		n.most = n.most.Most(n.right.most)
	}
	return n
}
