package arena

import (
	"iter"
	"sync/atomic"
	"unsafe"
)

// A Table holds a fixed number of values that are reached through handles.
// Make one with [NewTable]. It must not be copied, and is not safe for
// concurrent use.
type Table[T any] struct {
	_      noCopy
	slots  []tableSlot[T]
	free   int // first free slot, or len(slots)
	length int
	peak   int // also the number of slots ever used, as freed ones go first
	id     uint32
	guard  guard
}

type tableSlot[T any] struct {
	value T
	// Odd while the slot holds a value. At 64 bits it never wraps.
	generation uint64
	next       int
}

// A Handle names a value in a [Table]. It holds no pointer, is comparable and
// may be kept for any time: once its value is removed it is stale for good.
// The zero Handle, and one from another table, are stale too.
type Handle[T any] struct {
	generation uint64
	index      uint32
	table      uint32
}

var tablesMade atomic.Uint32

// NewTable returns a table for n values.
// It panics if n is negative or too large.
func NewTable[T any](n int) *Table[T] {
	t := &Table[T]{id: tablesMade.Add(1)}
	checkCapacity("NewTable", n, unsafe.Sizeof(t.slots[0]))
	if uint64(n) >= 1<<32 {
		panic("arena: NewTable: the capacity overflows a handle's 32-bit index")
	}
	t.slots = make([]tableSlot[T], n)
	touchPages(t.slots)
	for i := range t.slots {
		t.slots[i].next = i + 1
	}
	return t
}

// Insert adds v and returns its handle, or the zero Handle and false if the
// table is full.
//
//hot:frame
func (t *Table[T]) Insert(v T) (Handle[T], bool) {
	i := t.free
	if uint(i) >= uint(len(t.slots)) {
		return Handle[T]{}, false
	}
	slot := &t.slots[i]
	t.free = slot.next
	slot.generation++
	t.length++
	t.peak = max(t.peak, t.length)
	if Guarded {
		*guardTakeSlot[T](&t.guard, i) = v
	} else {
		slot.value = v
	}
	return Handle[T]{slot.generation, uint32(i), t.id}, true
}

// Get returns the value that h names, or nil if h is stale. The pointer is
// valid until that value is removed: keep the handle instead.
//
//hot:frame
func (t *Table[T]) Get(h Handle[T]) *T {
	if h.table != t.id || uint(h.index) >= uint(len(t.slots)) {
		return nil
	}
	slot := &t.slots[h.index]
	if slot.generation != h.generation || h.generation%2 == 0 {
		return nil
	}
	return t.valueIn(slot, int(h.index))
}

// valueIn returns the value of slot, which is the ith.
func (t *Table[T]) valueIn(slot *tableSlot[T], i int) *T {
	if Guarded {
		return (*T)(t.guard.slotValue(i))
	}
	return &slot.value
}

// Remove zeroes and releases the value that h names.
// It does nothing and returns false if h is stale.
//
//hot:frame
func (t *Table[T]) Remove(h Handle[T]) bool {
	if t.Get(h) == nil {
		return false
	}
	slot := &t.slots[h.index]
	setZero(&slot.value)
	slot.generation++
	slot.next, t.free = t.free, int(h.index)
	t.length--
	if Guarded {
		t.guard.releaseSlot(int(h.index), "Remove")
	}
	return true
}

// All iterates over the values in slot order, in time proportional to Peak.
// The loop may remove any value; one that it inserts may or may not be visited.
//
// Ranging over the call allocates nothing, because All is inlined.
// An iterator that is stored for later may allocate.
func (t *Table[T]) All() iter.Seq2[Handle[T], *T] {
	return func(yield func(Handle[T], *T) bool) {
		for i := range t.peak {
			slot := &t.slots[i]
			if slot.generation%2 == 0 {
				continue
			}
			if !yield(Handle[T]{slot.generation, uint32(i), t.id}, t.valueIn(slot, i)) {
				return
			}
		}
	}
}

// Len returns how many values the table holds.
//
//hot:frame
func (t *Table[T]) Len() int { return t.length }

// Cap returns how many values the table can hold.
//
//hot:frame
func (t *Table[T]) Cap() int { return len(t.slots) }

// Peak returns the highest that Len has been.
//
//hot:frame
func (t *Table[T]) Peak() int { return t.peak }
