// Package particles is a firework display, written twice: [Heap] in the usual way,
// and [Pooled] with no allocation after set-up.
package particles

import (
	"math"
	"math/rand/v2"

	"github.com/zeroalloc/zeroalloc/examples/internal/checksum"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// The size of the sky, in pixels.
const Width, Height = 1200, 520

// Lengths are in pixels, and times in frames.
const (
	minLife, maxLife = 60, 120
	gravity          = 0.022
	drag             = 0.972
)

// A Particle is one spark.
type Particle struct {
	Pos, Vel  vec.Vec
	Hue       float32 // from 0 to 1
	Age, Life int32   // in frames
}

// step moves p on by a frame, and reports whether it is still alive.
func (p *Particle) step() bool {
	p.Vel.Y += gravity
	p.Vel.Scale(drag)
	p.Pos.AddScaled(p.Vel, 1)
	p.Age++
	return p.Age < p.Life
}

// Checksum condenses the particles' state. Their order does not count.
func Checksum(live []*Particle) uint64 {
	var total uint64
	for _, p := range live {
		var sum checksum.Sum
		sum.AddVec(p.Pos)
		sum.AddVec(p.Vel)
		sum.AddInt(int(p.Life - p.Age))
		total += uint64(sum)
	}
	return total
}

// A Scene sets off a burst of Count particles once in Every frames. Both must be positive.
type Scene struct {
	Count, Every int
	Seed         uint64
}

// Heavy is a scene of 600 particles a second.
func Heavy() Scene { return Scene{Count: 60, Every: 6, Seed: 42} }

// Light is a scene of 8 particles a second.
func Light() Scene { return Scene{Count: 8, Every: 60, Seed: 42} }

// MostAlive returns a bound on how many of the scene's particles are alive at once.
func (s Scene) MostAlive() int { return s.Count * (maxLife/s.Every + 1) }

// An emitter makes every random choice, so that both versions make the same ones.
type emitter struct {
	scene Scene
	rng   *rand.Rand
	frame int
}

func newEmitter(scene Scene) emitter {
	return emitter{scene: scene, rng: rand.New(rand.NewPCG(scene.Seed, 0))}
}

// tick counts a frame, and returns the place of the burst that is due in it, if any.
func (e *emitter) tick() (at vec.Vec, due bool) {
	due = e.frame%e.scene.Every == 0
	e.frame++
	if due {
		at = vec.Vec{X: e.between(0.08, 0.92) * Width, Y: e.between(0.15, 0.65) * Height}
	}
	return at, due
}

// A shell is what the sparks of one burst have in common.
type shell struct {
	at         vec.Vec
	hue, speed float64
}

func (e *emitter) shell(at vec.Vec) shell {
	return shell{at: at, hue: e.rng.Float64(), speed: e.between(2, 5)}
}

func (e *emitter) spark(s shell) Particle {
	// Sparks leave on a sphere, which looks densest at its rim.
	depth := e.rng.Float64()
	return Particle{
		Pos:  s.at,
		Vel:  vec.Polar(e.between(0, 2*math.Pi), s.speed*math.Sqrt(1-depth*depth)),
		Hue:  float32(s.hue),
		Life: minLife + e.rng.Int32N(maxLife-minLife),
	}
}

func (e *emitter) between(low, high float64) float64 { return low + (high-low)*e.rng.Float64() }
