package arena

import (
	"fmt"
	"unsafe"
)

// A Pool holds a fixed number of values that are taken and released one by one.
// Make one with [NewPool]. It must not be copied, and is not safe for
// concurrent use.
type Pool[T any] struct {
	_      noCopy
	slots  []poolSlot[T]
	free   int // first free slot, or len(slots)
	length int
	peak   int
	origin string
	guard  guard
}

// The link also gives values of no size an address each.
type poolSlot[T any] struct {
	value T
	next  int // next free slot, or taken
}

const taken = -1

// NewPool returns a pool of n values. It panics if n is negative or too large.
func NewPool[T any](n int) *Pool[T] {
	p := &Pool[T]{origin: userCallSite()}
	checkCapacity("NewPool", n, unsafe.Sizeof(p.slots[0]))
	p.slots = make([]poolSlot[T], n)
	touchPages(p.slots)
	for i := range p.slots {
		p.slots[i].next = i + 1
	}
	return p
}

// Get returns a zero T that is valid until it is given to [Pool.Put]. The one
// released last is reused first. It panics if every value is taken.
//
//hot:frame
func (p *Pool[T]) Get() *T {
	return inlined(func() *T {
		v, ok := p.TryGet()
		if !ok {
			panic(p.fullMessage())
		}
		return v
	})
}

// TryGet is like [Pool.Get], but returns nil and false if every value is taken.
//
//hot:frame
func (p *Pool[T]) TryGet() (*T, bool) {
	i := p.free
	if uint(i) >= uint(len(p.slots)) {
		return nil, false
	}
	slot := &p.slots[i]
	p.free, slot.next = slot.next, taken
	p.length++
	p.peak = max(p.peak, p.length)
	if Guarded {
		return guardTakeSlot[T](&p.guard, i), true
	}
	return &slot.value, true
}

// Put zeroes *v and releases it. It panics if v is not from this pool or is
// already released. It cannot tell a second Put once Get has reused the value;
// the guards can.
//
//hot:frame
func (p *Pool[T]) Put(v *T) {
	inlined(func() (_ struct{}) {
		size := unsafe.Sizeof(p.slots[0])
		offset := uintptr(unsafe.Pointer(v)) - uintptr(unsafe.Pointer(unsafe.SliceData(p.slots)))
		if Guarded {
			offset = uintptr(p.guard.slotAt(uintptr(unsafe.Pointer(v)))) * size
		}
		i := offset / size
		if i >= uintptr(len(p.slots)) || i*size != offset {
			panic(p.foreignMessage())
		}
		slot := &p.slots[i]
		if slot.next != taken {
			panic(p.secondPutMessage())
		}
		setZero(&slot.value)
		slot.next, p.free = p.free, int(i)
		p.length--
		if Guarded {
			p.guard.releaseSlot(int(i), "Put")
		}
		return
	})
}

// Len returns how many values are taken.
//
//hot:frame
func (p *Pool[T]) Len() int { return p.length }

// Cap returns how many values the pool has in all.
//
//hot:frame
func (p *Pool[T]) Cap() int { return len(p.slots) }

// Peak returns the highest that Len has been.
//
//hot:frame
func (p *Pool[T]) Peak() int { return p.peak }

func (p *Pool[T]) fullMessage() string {
	return fmt.Sprintf("arena: full: all %d values of Pool[%s] are taken; raise the size at %s, or check for a missing Put",
		len(p.slots), nameOf[T](), p.origin)
}

func (p *Pool[T]) foreignMessage() string {
	message := fmt.Sprintf("arena: Put of a foreign %s: it is not from the pool made at %s", nameOf[T](), p.origin)
	if Guarded {
		// Guards never reuse an address, so a released one is unknown too.
		message += ", or this is its second Put"
	}
	return message
}

func (p *Pool[T]) secondPutMessage() string {
	return fmt.Sprintf("arena: second Put of the same %s to the pool made at %s", nameOf[T](), p.origin)
}
