package arena

import (
	"fmt"
	"reflect"
	"unsafe"
)

// New returns a pointer to a zero T that is valid until a is reset, or rewound
// to an earlier mark.
//
// It panics if T holds pointers and has no [Reserve], and if a is full and was
// made without [WithSpill].
//
//hot:frame
func New[T any](a *Arena) *T {
	return inlined(func() *T {
		var p *T
		size, align := unsafe.Sizeof(*p), unsafe.Alignof(*p)
		if !Guarded && size > 0 {
			if t := typeOf[T](); t.ptrBytes == 0 {
				start := alignUp(a.bytes.used, align)
				if end := start + size; end <= a.bytes.limit {
					a.bytes.used = end
					// The mask changes nothing, but makes the compiler add once
					// and not again for each store.
					p = (*T)(unsafe.Pointer((uintptr(a.bytes.base) + start) &^ (align - 1)))
					setZero(p)
					return p
				}
			} else {
				// The first turn is written out, or the compiler would expect the loop to go on.
				r := &a.buckets[t.hash%regionBuckets]
				if r.typ == t && r.used < r.limit {
					return (*T)(r.bump(size))
				}
				for r = r.next; r != nil; r = r.next {
					if r.typ == t && r.used < r.limit {
						return (*T)(r.bump(size))
					}
				}
			}
		}
		return takeZeroed[T](a, 1, spillOrPanic)
	})
}

// TryNew is like [New], but if a is full it returns nil and false, takes
// nothing and does not spill. A missing [Reserve] is still a panic.
//
//hot:frame
func TryNew[T any](a *Arena) (*T, bool) {
	p := takeZeroed[T](a, 1, refuse)
	return p, p != nil
}

// MakeSlice is make([]T, len, cap) in a. The slice is valid until a is reset,
// or rewound to an earlier mark. Grow it with [Push] or [Append]: beyond cap,
// the built-in append moves it to the heap.
//
// It panics where [New] or make would.
//
//hot:frame
func MakeSlice[T any](a *Arena, len, cap int) []T {
	s, _ := makeSlice[T](a, len, cap, spillOrPanic)
	return s
}

// TryMakeSlice is like [MakeSlice], but if a is full it returns nil and false,
// takes nothing and does not spill. A missing [Reserve] and a negative or
// overflowing size are still panics.
//
//hot:frame
func TryMakeSlice[T any](a *Arena, len, cap int) ([]T, bool) {
	return makeSlice[T](a, len, cap, refuse)
}

func makeSlice[T any](a *Arena, len, cap int, full whenFull) ([]T, bool) {
	if len < 0 || len > cap {
		panic(fmt.Sprintf("arena: slice of %v with len %d and cap %d: need 0 <= len <= cap", reflect.TypeFor[T](), len, cap))
	}
	if cap == 0 {
		return []T{}, true
	}
	p := takeZeroed[T](a, cap, full)
	if full == refuse && p == nil { // so that the linter knows the capacity that MakeSlice returns
		return nil, false
	}
	return unsafe.Slice(p, cap)[:len], true
}

// whenFull says what to do with a request that does not fit.
type whenFull bool

const (
	spillOrPanic whenFull = false
	refuse       whenFull = true
)

// zeroSized is the address of every value that has no size.
var zeroSized uint64

// takeZeroed is take, with the values cleared.
func takeZeroed[T any](a *Arena, n int, full whenFull) *T {
	p := take[T](a, n, full)
	if p != nil && typeOf[T]().ptrBytes == 0 {
		clear(unsafe.Slice(p, n))
	}
	return p
}

// take returns the first of n > 0 values, or nil if it refuses.
// Values without pointers may hold what an earlier frame left.
func take[T any](a *Arena, n int, full whenFull) *T {
	var p *T
	if unsafe.Sizeof(*p) == 0 {
		return (*T)(unsafe.Pointer(&zeroSized))
	}
	s := spaceFor[T](a)
	start := alignUp(s.used, unsafe.Alignof(*p))
	end := start + sizeOfMany[T](n)
	switch {
	case end <= s.limit:
		s.used = end
		if Guarded {
			return guardTake[T](&a.guard, n)
		}
		return (*T)(unsafe.Add(s.base, start))
	case full == refuse:
		a.refusals++
		return nil
	case !a.maySpill:
		panic(fullMessage[T](a, s, n))
	}
	s.used = min(end, maxBytes)
	a.spills++
	return spill[T](a, n)
}

//hot:cold -- the user chose the heap over a panic with WithSpill
func spill[T any](a *Arena, n int) *T {
	if Guarded {
		return guardTake[T](&a.guard, n)
	}
	return &make([]T, n)[0]
}

func spaceFor[T any](a *Arena) *space {
	t := typeOf[T]()
	if t.ptrBytes == 0 {
		return &a.bytes
	}
	r := a.regionOf(t)
	if r == nil {
		panic(a.noReservationMessage(reflect.TypeFor[T]()))
	}
	return &r.space
}

// sizeOfMany returns the bytes in n >= 0 values.
func sizeOfMany[T any](n int) uintptr {
	var p *T
	size := unsafe.Sizeof(*p)
	if uintptr(n) > maxBytes/max(size, 1) {
		panic(fmt.Sprintf("arena: the size of %d × %v overflows int", n, reflect.TypeFor[T]()))
	}
	return uintptr(n) * size
}

func fullMessage[T any](a *Arena, s *space, n int) string {
	t := reflect.TypeFor[T]()
	if s == &a.bytes {
		return fmt.Sprintf("arena: full: %d × %v needs %d B, and %d of %d B are in use; raise the size at %s, or check that Reset runs every frame",
			n, t, uintptr(n)*t.Size(), s.used, s.limit, s.originOrHint())
	}
	return fmt.Sprintf("arena: full: %d × %v requested, and %d of the %d reserved are in use; raise the Reserve at %s, or check that Reset runs every frame",
		n, t, s.used/t.Size(), s.limit/t.Size(), s.origin)
}

func (s *space) originOrHint() string {
	if s.origin == "" {
		return "the declaration of this Arena, which needs NewArena"
	}
	return s.origin
}

func alignUp(position, align uintptr) uintptr {
	return (position + align - 1) &^ (align - 1)
}

// inlined lets a function that is over the inliner's budget be inlined anyway:
// the caller is charged little for a literal, and a literal that is called
// once has a far larger budget of its own.
func inlined[R any](body func() R) R {
	return body()
}

// setZero is *p = T{} for any T.
func setZero[T any](p *T) {
	// A variable that is huge, or more aligned than the stack, is moved to
	// the heap; clear needs none, but is a slow call on wasm.
	if unsafe.Sizeof(*p) <= 256 && unsafe.Alignof(*p) <= unsafe.Sizeof(p) {
		var zero T
		*p = zero
	} else {
		clear(unsafe.Slice(p, 1))
	}
}
