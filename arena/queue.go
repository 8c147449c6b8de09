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
	values   []T
	_        cacheLinePad
	producer queueEnd
	_        cacheLinePad
	consumer queueEnd
	_        cacheLinePad
}

// cacheLinePad keeps what two processors write out of one line of their caches.
// Apple's lines, and the pairs that Intel's processors fetch, have 128 bytes.
type cacheLinePad [128]byte

// A queueEnd is written by one goroutine only.
type queueEnd struct {
	count atomic.Uintptr // of values that have passed; it may wrap
	limit uintptr        // count can reach this without a look at the other end
	index int            // of the next value
}

// NewQueue returns a queue for n values.
// It panics if n is negative or too large.
func NewQueue[T any](n int) *Queue[T] {
	q := new(Queue[T])
	checkCapacity("NewQueue", n, unsafe.Sizeof(q.values[0]))
	q.values = make([]T, n)
	touchPages(q.values)
	return q
}

// Push adds v as the newest value, or returns false if the queue is full.
// Only one goroutine at a time may call it.
//
//hot:frame
func (q *Queue[T]) Push(v T) bool {
	end := &q.producer
	count := end.count.Load()
	if count == end.limit {
		end.limit = q.consumer.count.Load() + uintptr(len(q.values))
		if count == end.limit {
			return false
		}
	}
	q.values[end.advance(len(q.values))] = v
	end.count.Store(count + 1)
	return true
}

// Pop removes and returns the oldest value, or returns false if there is none.
// Only one goroutine at a time may call it.
//
//hot:frame
func (q *Queue[T]) Pop() (v T, ok bool) {
	end := &q.consumer
	count := end.count.Load()
	if count == end.limit {
		end.limit = q.producer.count.Load()
		if count == end.limit {
			return
		}
	}
	slot := &q.values[end.advance(len(q.values))]
	v = *slot
	if typeOf[T]().ptrBytes != 0 {
		// Otherwise a write would only take the line from the producer's cache.
		setZero(slot)
	}
	end.count.Store(count + 1)
	return v, true
}

// Len returns how many values the queue holds. Any goroutine may call it, but
// the answer can be out of date by the time it returns.
//
//hot:frame
func (q *Queue[T]) Len() int {
	// In this order the difference cannot be negative.
	popped := q.consumer.count.Load()
	return int(min(q.producer.count.Load()-popped, uintptr(len(q.values))))
}

// Cap returns how many values the queue can hold.
//
//hot:frame
func (q *Queue[T]) Cap() int { return len(q.values) }

// advance returns the index of the next value, and moves past it.
func (e *queueEnd) advance(capacity int) int {
	i := e.index
	e.index++
	if e.index == capacity {
		e.index = 0
	}
	return i
}
