package flock

import "github.com/zeroalloc/zeroalloc/examples/vec"

const (
	minSpeed, maxSpeed = 1.2, 2.5
	waryFrames         = 60 // before a bird that has lost a perch looks for another

	cohesion    = 0.004
	alignment   = 0.05
	separation  = 1.2
	edgeTurning = 0.01
)

type state uint8

const (
	flying state = iota
	approaching
	perched
)

type bird struct {
	id        int
	pos, vel  vec.Vec
	state     state
	perch     int     // unless flying
	travelled float64 // along the approach
	waryUntil int
}

// fly steers b with its neighbours and away from the edges, and moves it.
func (w *world) fly(b *bird, neighbours []int) {
	var steer vec.Vec
	for _, i := range neighbours {
		other := &w.birds[i]
		offset := other.pos.Minus(b.pos)
		steer.AddScaled(offset, cohesion-separation/(1+offset.LenSquared()))
		steer.AddScaled(other.vel.Minus(b.vel), alignment)
	}
	b.vel.AddScaled(steer, 1/float64(max(len(neighbours), 1)))

	inside := vec.Vec{X: min(max(b.pos.X, 0), w.size.X), Y: min(max(b.pos.Y, 0), w.size.Y)}
	b.vel.AddScaled(inside.Minus(b.pos), edgeTurning)
	b.vel.ClampLen(minSpeed, maxSpeed)
	b.pos.AddScaled(b.vel, 1)
}

// setOff lays out b's way to the perch in path.
func (w *world) setOff(b *bird, perch int, path *approach) Event {
	path.lay(b.pos, b.vel, w.perches[perch])
	b.state, b.perch, b.travelled = approaching, perch, 0
	return b.event(Claimed)
}

// glide moves b along its approach at a steady speed, and reports whether it has landed.
func (b *bird) glide(path *approach) bool {
	b.travelled += minSpeed
	next := path.at(b.travelled)
	b.pos, b.vel = next, next.Minus(b.pos)
	if b.travelled < path.length() {
		return false
	}
	b.state, b.vel = perched, vec.Vec{}
	return true
}

// leave returns b to the air when its lease has gone.
func (w *world) leave(b *bird) Event {
	kind := GaveUp
	if b.state == perched {
		kind = TookOff
		b.vel = vec.Vec{X: 2*w.rng.Float64() - 1, Y: -maxSpeed}
	}
	b.state, b.waryUntil = flying, w.frame+waryFrames
	return b.event(kind)
}

func (b *bird) event(kind EventKind) Event { return Event{Kind: kind, Bird: b.id, Perch: b.perch} }
