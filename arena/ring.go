package arena

import (
	"fmt"
	"unsafe"
)

// A Ring is a first-in, first-out queue of fixed capacity. Make one with
// [NewRing]. It must not be copied, and is not safe for concurrent use.
type Ring[T any] struct {
	_      noCopy
	values []T
	oldest int
	length int
}

// NewRing returns a ring for n values. It panics if n is negative or too large.
func NewRing[T any](n int) *Ring[T] {
	r := new(Ring[T])
	checkCapacity("NewRing", n, unsafe.Sizeof(r.values[0]))
	r.values = make([]T, n)
	touchPages(r.values)
	return r
}

// Push adds v as the newest value, or returns false if the ring is full.
//
//hot:frame
func (r *Ring[T]) Push(v T) bool {
	if r.length == len(r.values) {
		return false
	}
	r.values[r.position(r.length)] = v
	r.length++
	return true
}

// PushOverwrite adds v as the newest value, dropping the oldest if the ring is
// full. A ring of no capacity drops v.
//
//hot:frame
func (r *Ring[T]) PushOverwrite(v T) {
	if r.length < len(r.values) {
		r.values[r.position(r.length)] = v
		r.length++
	} else if r.length > 0 {
		r.values[r.oldest] = v
		r.oldest = r.position(1)
	}
}

// Pop removes and returns the oldest value, or returns false if there is none.
//
//hot:frame
func (r *Ring[T]) Pop() (v T, ok bool) {
	if r.length == 0 {
		return
	}
	v, ok = r.values[r.oldest], true
	setZero(&r.values[r.oldest])
	r.oldest = r.position(1)
	r.length--
	return
}

// At returns the ith value, counting from the oldest. The pointer is valid until
// that value is popped, overwritten or cleared. It panics unless 0 <= i < Len.
//
//hot:frame
func (r *Ring[T]) At(i int) *T {
	if uint(i) >= uint(r.length) {
		panic(fmt.Sprintf("arena: Ring.At(%d) with length %d", i, r.length))
	}
	return &r.values[r.position(i)]
}

// Len returns how many values the ring holds.
//
//hot:frame
func (r *Ring[T]) Len() int { return r.length }

// Cap returns how many values the ring can hold.
//
//hot:frame
func (r *Ring[T]) Cap() int { return len(r.values) }

// Clear removes every value, in time proportional to Len.
//
//hot:frame
func (r *Ring[T]) Clear() {
	untilEnd := min(r.length, len(r.values)-r.oldest)
	clear(r.values[r.oldest:][:untilEnd])
	clear(r.values[:r.length-untilEnd])
	r.oldest, r.length = 0, 0
}

// truncate keeps the n oldest values. It does not clear the others.
func (r *Ring[T]) truncate(n int) { r.length = n }

// position returns where the ith value is stored, for 0 <= i <= Cap.
func (r *Ring[T]) position(i int) int {
	if untilEnd := len(r.values) - r.oldest; i >= untilEnd {
		return i - untilEnd
	}
	return r.oldest + i
}
