package flock

import (
	"math"
	"math/bits"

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

// A spatialHash finds the points within a fixed radius of a place. Each bucket is a list threaded
// through one array of entries, so no crowd in one square can make anything grow.
type spatialHash struct {
	radius  float64
	buckets []int32 // the first entry of each; a power of two of them
	entries []entry // by id
}

type entry struct {
	pos    vec.Vec
	square square
	next   int32
}

const noEntry = -1

// newSpatialHash returns a hash for the ids from 0 to n-1.
func newSpatialHash(n int, radius float64) *spatialHash {
	h := &spatialHash{
		radius:  radius,
		buckets: make([]int32, 2<<bits.Len(uint(n))),
		entries: make([]entry, n),
	}
	h.clear()
	return h
}

func (h *spatialHash) clear() {
	for i := range h.buckets {
		h.buckets[i] = noEntry
	}
}

// insert adds an id that has not been added since the last clear.
func (h *spatialHash) insert(id int, pos vec.Vec) {
	s := squareAt(pos, h.radius)
	first := h.bucket(s)
	h.entries[id] = entry{pos: pos, square: s, next: *first}
	*first = int32(id)
}

// near fills buf with the ids within the radius of pos, and reports whether there were more than it holds.
func (h *spatialHash) near(pos vec.Vec, buf []int) (ids []int, saturated bool) {
	n := 0
	for _, s := range squareAt(pos, h.radius).block() {
		for id := *h.bucket(s); id != noEntry; id = h.entries[id].next {
			// Squares can share a bucket, and its entries must not be counted once for each.
			if e := &h.entries[id]; e.square != s || !e.pos.Within(h.radius, pos) {
				continue
			}
			if n == len(buf) {
				return buf, true
			}
			buf[n] = int(id)
			n++
		}
	}
	return buf[:n], false
}

func (h *spatialHash) bucket(s square) *int32 {
	hash := uint32(s.x)*73856093 ^ uint32(s.y)*19349663
	return &h.buckets[hash&uint32(len(h.buckets)-1)]
}
