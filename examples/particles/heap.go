package particles

import "github.com/zeroalloc/zeroalloc/examples/vec"

// Heap makes an object for each particle, and a new list of the survivors each frame.
type Heap struct {
	emitter         emitter
	live            []*Particle
	objects, slices int
}

func NewHeap(scene Scene) *Heap { return &Heap{emitter: newEmitter(scene)} }

// Update plays one frame.
func (h *Heap) Update() {
	if at, due := h.emitter.tick(); due {
		h.Burst(at)
	}
	survivors := make([]*Particle, 0, len(h.live))
	if cap(survivors) > 0 {
		h.slices++
	}
	for _, p := range h.live {
		if p.step() {
			survivors = append(survivors, p)
		}
	}
	h.live = survivors
}

// Burst sets off a firework.
func (h *Heap) Burst(at vec.Vec) {
	shell := h.emitter.shell(at)
	for range h.emitter.scene.Count {
		p := h.emitter.spark(shell)
		h.objects++
		if len(h.live) == cap(h.live) {
			h.slices++
		}
		h.live = append(h.live, &p)
	}
}

// Live returns the particles that are alive.
func (h *Heap) Live() []*Particle { return h.live }

// Created returns how many particle objects and lists have been made.
func (h *Heap) Created() (objects, slices int) { return h.objects, h.slices }
