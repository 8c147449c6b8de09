package arena

import (
	"sync/atomic"
	"unsafe"
)

// A Queue is a first-in, first-out queue of fixed capacity between two
// goroutines: one may call Push while the other calls Pop, and neither ever
// waits. What the producer did before a Push is visible to the consumer after
// the Pop of that value. Make one with [NewQueue]. It must not be copied.
type Queue[T any] struct {
	_        noCopy
	slots    []queueSlot[T]
	_        cacheLinePad
	producer int // the slot that it fills next
	_        cacheLinePad
	consumer int // the slot that it empties next
	_        cacheLinePad
}

// cacheLinePad keeps what two processors write out of one line of their caches.
// Apple's lines, and the pairs that Intel's processors fetch, have 128 bytes.
type cacheLinePad [128]byte

// A queueSlot says itself whether it is full. So only the lines that carry
// values pass between the processors, and in an order that they can prefetch. A
// shared count would go back and forth whenever the queue is near empty or full.
type queueSlot[T any] struct {
	turns atomic.Uint32 // its pushes and pops, so odd while it is full; it may wrap
	value T
}

// NewQueue returns a queue for n values.
// It panics if n is negative or too large.
func NewQueue[T any](n int) *Queue[T] {
	q := new(Queue[T])
	checkCapacity("NewQueue", n, unsafe.Sizeof(q.slots[0]))
	q.slots = make([]queueSlot[T], n)
	touchPages(q.slots)
	return q
}

// Push adds v as the newest value, or returns false if the queue is full.
// Only one goroutine at a time may call it.
//
//hot:frame
func (q *Queue[T]) Push(v T) bool {
	i := q.producer
	if uint(i) >= uint(len(q.slots)) {
		return false
	}
	slot := &q.slots[i]
	turns := slot.turns.Load()
	if turns%2 != 0 {
		return false
	}
	slot.value = v
	q.producer = following(i, len(q.slots))
	slot.turns.Store(turns + 1) // last, since the consumer may then pass this end to another goroutine
	return true
}

// Pop removes and returns the oldest value, or returns false if there is none.
// Only one goroutine at a time may call it.
//
//hot:frame
func (q *Queue[T]) Pop() (v T, ok bool) {
	i := q.consumer
	if uint(i) >= uint(len(q.slots)) {
		return
	}
	slot := &q.slots[i]
	turns := slot.turns.Load()
	if turns%2 == 0 {
		return
	}
	v = slot.value
	setZero(&slot.value)
	q.consumer = following(i, len(q.slots))
	slot.turns.Store(turns + 1)
	return v, true
}

func following(i, capacity int) int {
	if i+1 == capacity {
		return 0
	}
	return i + 1
}

// Len returns how many values the queue holds, in time proportional to the
// logarithm of Cap. Any goroutine may call it, but the answer can be out of date
// by the time it returns: too high for the producer, or too low for the consumer.
//
//hot:frame
func (q *Queue[T]) Len() int {
	if len(q.slots) == 0 {
		return 0
	}
	// One end has passed the first slot since the other did, and is behind it in the slots.
	latest := q.slots[0].turns.Load()
	between := q.reached(latest-1) - q.reached(latest)
	if latest%2 != 0 { // that is the producer, so the slots between them are the free ones
		return len(q.slots) - max(between, 0)
	}
	return max(between, 0)
}

// reached counts the slots that have had a turn. They take each turn in order.
func (q *Queue[T]) reached(turn uint32) int {
	low, high := 1, len(q.slots)
	for low < high {
		if middle := low + (high-low)/2; int32(q.slots[middle].turns.Load()-turn) >= 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// Cap returns how many values the queue can hold.
//
//hot:frame
func (q *Queue[T]) Cap() int { return len(q.slots) }
