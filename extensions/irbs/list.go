package irbs

import "github.com/virga-sim/virga/framework/metrics"

// A callList runs through the calls themselves, so that any can leave it in constant time.
type callList struct{ first, last *call }

type links struct{ ahead, behind *call }

// A call has a pair of links for each list that it can be in.
const (
	amongSiblings = iota
	amongDeferred
)

func (l *callList) push(c *call, among int) {
	c.links[among] = (links{ahead: l.last})
	if l.last == nil {
		l.first = c
	} else {
		l.last.links[among].behind = c
	}
	l.last = c
}

func (l *callList) remove(c *call, among int) {
	own := c.links[among]
	if own.ahead == nil {
		l.first = own.behind
	} else {
		own.ahead.links[among].behind = own.behind
	}
	if own.behind == nil {
		l.last = own.ahead
	} else {
		own.behind.links[among].ahead = own.ahead
	}
}

// A deferralQueue is the calls that wait for a slot of one service.
type deferralQueue struct {
	calls  callList
	length int
	gauge  metrics.Gauge
}

func (q *deferralQueue) push(c *call) {
	q.calls.push(c, amongDeferred)
	q.length++
	q.gauge.Add(c.engine.Now(), 1)
}

func (q *deferralQueue) remove(c *call) {
	q.calls.remove(c, amongDeferred)
	q.length--
	q.gauge.Add(c.engine.Now(), -1)
}
