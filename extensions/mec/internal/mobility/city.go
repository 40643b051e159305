package mobility

import (
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/framework/sim"
	"github.com/virga-sim/virga/properties"
)

// How people move in a generated city, in metres and seconds.
const (
	block         = 100  // between streets
	roaming       = 1500 // standard deviation of destinations around home, each way
	centrePull    = 0.2  // the most that a destination is drawn towards the centre
	shortestPause = 60
	longestPause  = 600
	headStart     = 1800 // users set out up to this long before time 0, so that they are not in step
)

// A city is a [Movement] of trips along a street grid. Each user keeps near a home, so the crowd
// neither thins nor gathers as a run goes on.
type city struct {
	users int
	box   geo.Box
	speed properties.Distribution
	seeds rand.PCG
}

// Generate returns the movement of users within a box. Their speed, in m/s, is drawn for each trip.
func Generate(users int, box geo.Box, speed properties.Distribution, random *rand.Rand) Movement {
	return &city{users, box, speed, *rand.NewPCG(random.Uint64(), random.Uint64())}
}

func (c *city) Users() int         { return c.users }
func (*city) Name(user int) string { return "user-" + strconv.Itoa(user) }
func (*city) End() time.Duration   { return sim.Never }

func (c *city) Start() func(now time.Duration, into []Position) {
	t := &traffic{city: c, legs: make([]leg, c.users), plans: make([]plan, c.users)}
	t.random = rand.New(&t.source)
	seeds := c.seeds
	for user := range t.plans {
		t.source.Seed(seeds.Uint64(), seeds.Uint64())
		t.setOut(&t.legs[user], &t.plans[user])
	}
	return t.positions
}

// traffic is one replay. The legs lie apart from the plans because each call reads them all.
type traffic struct {
	*city
	legs   []leg
	plans  []plan
	source rand.PCG // that of the user whose turn it is
	random *rand.Rand
}

// A leg is a straight stretch at a steady speed, or a pause.
type leg struct {
	from, velocity geo.Point
	begins, ends   float64
}

// A plan is what follows a user's leg.
type plan struct {
	home, legEnd, destination geo.Point
	speed                     float64 // negative during a pause
	source                    rand.PCG
}

func (t *traffic) positions(now time.Duration, into []Position) {
	seconds := now.Seconds()
	for user := range t.legs {
		l := &t.legs[user]
		for l.ends <= seconds {
			t.nextLeg(l, &t.plans[user])
		}
		into[user] = Position{l.from.Plus(l.velocity.Times(seconds - l.begins)), Present}
	}
}

func (t *traffic) setOut(l *leg, p *plan) {
	size := t.box.Size()
	p.home = geo.Point{X: size.X * t.random.Float64(), Y: size.Y * t.random.Float64()}
	p.legEnd, p.speed = t.somewhereNear(p.home), -1
	l.ends = -headStart * t.random.Float64()
	p.source = t.source
}

// nextLeg goes from a pause along one street, then along another, and then pauses again.
func (t *traffic) nextLeg(l *leg, p *plan) {
	t.source = p.source
	*l = leg{from: p.legEnd, begins: l.ends}
	switch {
	case p.speed < 0:
		p.destination, p.speed = t.somewhereNear(p.home), t.speed.Draw(t.random)
		if t.random.Uint64()&1 == 0 {
			p.legEnd.X = p.destination.X
		} else {
			p.legEnd.Y = p.destination.Y
		}
		l.travel(p.legEnd, p.speed)
	case p.legEnd != p.destination:
		p.legEnd = p.destination
		l.travel(p.legEnd, p.speed)
	default:
		l.ends, p.speed = l.begins+shortestPause+(longestPause-shortestPause)*t.random.Float64(), -1
	}
	p.source = t.source
}

func (l *leg) travel(to geo.Point, speed float64) {
	l.ends = l.begins
	if length := l.from.Distance(to); length > 0 {
		l.velocity, l.ends = to.Minus(l.from).Times(speed/length), l.begins+length/speed // never, at speed 0
	}
}

// somewhereNear draws a crossing. Home is measured from the corner of the box.
func (t *traffic) somewhereNear(home geo.Point) geo.Point {
	size, pull := t.box.Size(), centrePull*t.random.Float64()
	street := func(home, width float64) float64 {
		at := reflect(home+roaming*t.random.NormFloat64(), width)
		return min(block*math.Floor((at+pull*(width/2-at))/block+0.5), width)
	}
	return t.box.Min.Plus(geo.Point{X: street(home.X, size.X), Y: street(home.Y, size.Y)})
}

// reflect folds a coordinate into the range from 0 to width, as mirrors at both ends would.
func reflect(at, width float64) float64 {
	if width == 0 {
		return 0
	}
	return math.Abs(at - 2*width*math.Floor(at/(2*width)+0.5))
}
