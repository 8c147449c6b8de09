package flock

import (
	"math"

	"github.com/zeroalloc/zeroalloc/arena"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// A square is one tile of an endless grid.
type square struct{ x, y int32 }

func squareAt(p vec.Vec, side float64) square {
	return square{int32(math.Floor(p.X / side)), int32(math.Floor(p.Y / side))}
}

// block returns s and the eight squares round it.
func (s square) block() (block [9]square) {
	for i := range int32(len(block)) {
		block[i] = square{s.x + i%3 - 1, s.y + i/3 - 1}
	}
	return block
}

// A spatialHash finds the points within a fixed radius of a place. Each square's points are a list
// threaded through one array of entries, so no crowd in one square can make anything grow.
type spatialHash struct {
	radius  float64
	newest  *arena.Map[square, *entry]
	entries []entry // by id
}

type entry struct {
	id   int
	pos  vec.Vec
	next *entry
}

// newSpatialHash returns a hash for the ids from 0 to n-1.
func newSpatialHash(n int, radius float64) *spatialHash {
	return &spatialHash{radius: radius, newest: arena.NewMap[square, *entry](n), entries: make([]entry, n)}
}

func (h *spatialHash) clear() { h.newest.Clear() }

// insert adds an id that has not been added since the last clear.
func (h *spatialHash) insert(id int, pos vec.Vec) {
	s := squareAt(pos, h.radius)
	next, _ := h.newest.Get(s)
	h.entries[id] = entry{id: id, pos: pos, next: next}
	h.newest.Set(s, &h.entries[id]) // never full: there are no more squares than ids
}

// near fills buf with the ids within the radius of pos, and reports whether there were more than it holds.
// Several goroutines may call it at once.
func (h *spatialHash) near(pos vec.Vec, buf []int) (ids []int, saturated bool) {
	n := 0
	for _, s := range squareAt(pos, h.radius).block() {
		for e, _ := h.newest.Get(s); e != nil; e = e.next {
			if !e.pos.Within(h.radius, pos) {
				continue
			}
			if n == len(buf) {
				return buf, true
			}
			buf[n] = e.id
			n++
		}
	}
	return buf[:n], false
}
