package arena

import "unsafe"

// A Heap is a priority queue of fixed capacity, which gives its least value
// first. Make one with [NewHeap]. It must not be copied, and is not safe for
// concurrent use.
type Heap[T any] struct {
	_      noCopy
	values []T // none is less than its parent, at (i-1)/2
	less   func(a, b T) bool
}

// NewHeap returns a heap for n values, ordered by less, which must not use the
// heap. Equal values leave in an order that depends only on the calls made.
// It panics if less is nil, or if n is negative or too large.
func NewHeap[T any](n int, less func(a, b T) bool) *Heap[T] {
	if less == nil {
		panic("arena: NewHeap with a nil function")
	}
	h := &Heap[T]{less: less}
	checkCapacity("NewHeap", n, unsafe.Sizeof(h.values[0]))
	h.values = make([]T, 0, n)
	touchPages(h.values[:n])
	return h
}

// Push adds v, or returns false if the heap is full.
//
//hot:frame
func (h *Heap[T]) Push(v T) bool {
	n := len(h.values)
	if n == cap(h.values) {
		return false
	}
	h.values = h.values[:n+1]
	h.siftUp(n, v)
	return true
}

// Pop removes and returns the least value, or returns false if there is none.
//
//hot:frame
func (h *Heap[T]) Pop() (least T, ok bool) {
	values := h.values
	last := len(values) - 1
	if last < 0 {
		return
	}
	least = values[0]
	// The last value nearly always belongs near the bottom. So the hole goes
	// all the way down, at one comparison a level, and the value rises from there.
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += oneIf(h.less(values[child+1], values[child]))
		values[hole] = values[child]
		hole = child
	}
	if hole < last {
		h.siftUp(hole, values[last])
	}
	setZero(&values[last])
	h.values = h.values[:last]
	return least, true
}

// Peek returns what Pop would, and leaves it in the heap.
//
//hot:frame
func (h *Heap[T]) Peek() (least T, ok bool) {
	if len(h.values) == 0 {
		return
	}
	return h.values[0], true
}

// Clear removes every value, in time proportional to Len.
//
//hot:frame
func (h *Heap[T]) Clear() {
	clear(h.values)
	h.values = h.values[:0]
}

// Len returns how many values the heap holds.
//
//hot:frame
func (h *Heap[T]) Len() int { return len(h.values) }

// Cap returns how many values the heap can hold.
//
//hot:frame
func (h *Heap[T]) Cap() int { return cap(h.values) }

// siftUp stores v at the hole, or as far above it as v belongs.
func (h *Heap[T]) siftUp(hole int, v T) {
	values := h.values
	for hole > 0 {
		parent := (hole - 1) >> 1
		if !h.less(v, values[parent]) {
			break
		}
		values[hole] = values[parent]
		hole = parent
	}
	values[hole] = v
}

// oneIf compiles to no branch, so an unpredictable condition costs nothing.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
