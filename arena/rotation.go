package arena

import (
	"fmt"
	"io"
)

// A Rotation is a set of arenas that take turns, for memory that must last a
// few frames, such as work handed to a job or a renderer.
// Make one with [NewRotation]. It is not safe for concurrent use.
type Rotation struct {
	arenas  []*Arena
	current int
	wrapped bool // every arena has had a turn
}

// NewRotation returns a rotation of n arenas, each made by
// NewArena(bytes, opts...). What is taken from the current one is valid until
// the nth call of [Rotation.Next] from then. It panics if n < 1.
func NewRotation(n, bytes int, opts ...Option) *Rotation {
	if n < 1 {
		panic(fmt.Sprintf("arena: NewRotation of %d arenas: need at least 1", n))
	}
	r := &Rotation{arenas: make([]*Arena, n)}
	for i := range r.arenas {
		r.arenas[i] = NewArena(bytes, opts...)
	}
	return r
}

// ReserveEach calls [Reserve] on every arena of r.
func ReserveEach[T any](r *Rotation, n int) {
	for _, a := range r.arenas {
		Reserve[T](a, n)
	}
}

// Next resets the oldest arena, makes it current and returns it.
// Whoever was handed memory from that arena must have finished with it.
//
//hot:frame
func (r *Rotation) Next() *Arena {
	next := r.current + 1
	if next == len(r.arenas) {
		next, r.wrapped = 0, true
	}
	a := r.arenas[next]
	// Before its first turn, a Reset would only put an empty frame on record.
	if r.wrapped {
		a.Reset()
	}
	r.current = next
	return a
}

// Current returns the arena that Next last returned, or before that the first.
//
//hot:frame
func (r *Rotation) Current() *Arena {
	return r.arenas[r.current]
}

// WriteSizing is [Arena.WriteSizing] over the frames of all the arenas.
func (r *Rotation) WriteSizing(w io.Writer) error {
	constructorPrefix := fmt.Sprintf("r := arena.NewRotation(%d, ", len(r.arenas))
	return measure(r.arenas).write(w, constructorPrefix, "arena.ReserveEach[%s](r, %d)\n")
}
