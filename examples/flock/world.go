// Package flock is a flock of birds that compete for perches, written twice: [Heap] with pointers, maps
// and closures, and [Fixed] with handles, containers and workers that are all made at set-up.
//
// A bird leases a perch before it flies there. The lease ends when its time is up, when a bird that is much
// closer outbids it, or when something startles the flock. Nobody tells the holder, who finds it gone.
package flock

import (
	"math"
	"math/rand/v2"

	"github.com/zeroalloc/zeroalloc/examples/internal/checksum"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// Lengths are in pixels, and times in frames.
const (
	areaPerPerch       = 2000
	sightRadius        = 30
	perchRadius        = 120
	maxNeighbours      = 16 // that a bird heeds
	maxPerchChoices    = 32 // that a bird weighs
	minLease, maxLease = 400, 700
)

// A Command is an order to the flock. It is plain data, where a closure would need allocating.
type Command struct {
	Kind   CommandKind
	At     vec.Vec // for Startle
	Radius float64 // for Startle
}

type CommandKind uint8

const (
	Roost   CommandKind = iota // birds look for perches from now on
	Scatter                    // every lease ends, and birds stop looking
	Startle                    // leases end on the perches within Radius of At
)

// An Event is something that a bird did, for sound and scoring to act on.
type Event struct {
	Kind        EventKind
	Bird, Perch int
}

type EventKind uint8

const (
	Claimed EventKind = iota // leased a perch, and set off for it
	GaveUp                   // lost its lease on the way
	Landed
	TookOff
	eventKinds
)

// world is the state, and the rules, that both versions share.
type world struct {
	size     vec.Vec
	birds    []bird
	perches  []vec.Vec
	roosting bool
	frame    int
	rng      *rand.Rand

	saturated int
}

func newWorld(scene Scene) world {
	side := math.Sqrt(float64(max(scene.Perches, 1)) * areaPerPerch)
	w := world{
		size:    vec.Vec{X: side * 1.25, Y: side / 1.25},
		birds:   make([]bird, scene.Birds),
		perches: make([]vec.Vec, scene.Perches),
		rng:     rand.New(rand.NewPCG(scene.Seed, 0)),
	}
	for i := range w.perches {
		w.perches[i] = w.anywhere()
	}
	for i := range w.birds {
		w.birds[i] = bird{id: i, pos: w.anywhere(), vel: vec.Polar(2*math.Pi*w.rng.Float64(), minSpeed)}
	}
	return w
}

func (w *world) anywhere() vec.Vec {
	return vec.Vec{X: w.size.X * w.rng.Float64(), Y: w.size.Y * w.rng.Float64()}
}

// obey follows a command, but for the leases that it ends.
func (w *world) obey(c Command) {
	if c.Kind != Startle {
		w.roosting = c.Kind == Roost
	}
}

// clears reports whether c ends a lease on the perch.
func (w *world) clears(c Command, perch int) bool {
	return c.Kind == Scatter || c.Kind == Startle && w.perches[perch].Within(c.Radius, c.At)
}

func (w *world) wantsPerch(b *bird) bool { return w.roosting && w.frame >= b.waryUntil }

// A lease is a bird's right to a perch.
type lease struct{ bird, perch, expires int }

func (w *world) newLease(b *bird, perch int) lease {
	return lease{bird: b.id, perch: perch, expires: w.frame + minLease + w.rng.IntN(maxLease-minLease)}
}

// A choice is the best perch that a bird has weighed so far.
type choice struct {
	perch    int
	distance float64
	found    bool
}

// weigh makes the perch b's choice if it is the nearest that b can have. If it is free, held is nil.
func (w *world) weigh(best *choice, b *bird, perch int, held *lease) {
	at := w.perches[perch]
	distance := at.Minus(b.pos).Len()
	if held != nil && w.birds[held.bird].pos.Within(2*distance, at) {
		return
	}
	if !best.found || distance < best.distance {
		*best = choice{perch: perch, distance: distance, found: true}
	}
}

// Saturated returns how many spatial queries have found more than a bird can heed.
func (w *world) Saturated() int { return w.saturated }

func (w *world) addTo(sum *checksum.Sum) {
	for i := range w.birds {
		b := &w.birds[i]
		sum.AddVec(b.pos)
		sum.AddVec(b.vel)
		sum.AddInt(int(b.state))
	}
	sum.AddInt(w.saturated)
}
