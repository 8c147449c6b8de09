package particles

import (
	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// Pooled takes its particles from a pool, and keeps one list of them for good.
type Pooled struct {
	emitter emitter
	pool    *arena.Pool[Particle]
	live    []*Particle
	dropped int
}

// NewPooled returns a display with room for capacity particles. See [Scene.MostAlive].
func NewPooled(scene Scene, capacity int) *Pooled {
	return &Pooled{
		emitter: newEmitter(scene),
		pool:    arena.NewPool[Particle](capacity),
		live:    make([]*Particle, 0, capacity),
	}
}

// Update plays one frame.
//
//hot:frame
func (s *Pooled) Update() {
	if at, due := s.emitter.tick(); due {
		s.Burst(at)
	}
	// Backwards, so that the particle swapped into a gap has already had its step.
	for i := len(s.live) - 1; i >= 0; i-- {
		if p := s.live[i]; !p.step() {
			last := len(s.live) - 1
			s.live[i], s.live[last] = s.live[last], nil
			s.live = s.live[:last]
			s.pool.Put(p)
		}
	}
}

// Burst sets off a firework. Sparks that do not fit are dropped, and counted.
//
//hot:frame
func (s *Pooled) Burst(at vec.Vec) {
	shell := s.emitter.shell(at)
	for left := s.emitter.scene.Count; left > 0; left-- {
		if len(s.live) == cap(s.live) {
			s.dropped += left
			return
		}
		p := s.pool.Get()
		*p = s.emitter.spark(shell)
		s.live = append(s.live, p)
	}
}

// Live returns the particles that are alive, in no order. They are valid until the next Update.
func (s *Pooled) Live() []*Particle { return s.live }

// Dropped returns how many sparks have found the pool full.
func (s *Pooled) Dropped() int { return s.dropped }

// Created returns how many of the pool's particles have ever been used, and the one list.
func (s *Pooled) Created() (objects, slices int) { return s.pool.Peak(), 1 }
