package arena

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Push is append(s, v), except that it grows s inside a. The slice may be nil,
// or come from anywhere. Treat the result as arena memory: valid until a is
// reset, or rewound to an earlier mark.
//
// A slice that was the last thing taken grows where it is. So, unlike with
// append, the result may share its elements with s even when s was at capacity.
//
// It panics where [New] would.
//
//hot:frame
func Push[T any](a *Arena, s []T, v T) []T {
	n := len(s)
	s = inlined(func() []T {
		if n == cap(s) {
			return grow(a, s, 1)
		}
		return s
	})[:n+1]
	s[n] = v
	return s
}

// Append is like [Push] for any number of values.
//
//hot:frame
func Append[T any](a *Arena, s []T, v ...T) []T {
	n := len(s)
	if len(v) > cap(s)-n {
		s = grow(a, s, len(v))
	}
	s = s[:n+len(v)]
	copy(s[n:], v)
	return s
}

// grow returns s with room for extra more values than it holds.
// Spare capacity is never the reason why the arena overflows.
func grow[T any](a *Arena, s []T, extra int) []T {
	need := len(s) + extra
	if need < 0 {
		panic(fmt.Sprintf("arena: the length of a slice of %v overflows int", reflect.TypeFor[T]()))
	}
	size := unsafe.Sizeof(s[0])
	if size == 0 {
		return unsafe.Slice(take[T](a, need, spillOrPanic), need)[:len(s)]
	}
	sp := spaceFor[T](a)
	start := alignUp(sp.used, unsafe.Alignof(s[0]))
	room := int((sp.limit - min(start, sp.limit)) / max(size, 1))

	if missing := need - cap(s); missing <= room && endsAtTop(a, sp, s) {
		// Nothing is copied, so a small step is enough to amortize the call.
		return extend(a, sp, s, min(max(missing, cap(s)/4, 4), room))
	}
	capacity := max(need, 2*cap(s), 4)
	if capacity > room && (need <= room || !a.maySpill) {
		capacity = need
	}
	moved := unsafe.Slice(takeZeroed[T](a, capacity, spillOrPanic), capacity)
	return moved[:copy(moved, s)]
}

// endsAtTop reports whether the free part of sp begins where s's capacity ends.
func endsAtTop[T any](a *Arena, sp *space, s []T) bool {
	bytes := uintptr(cap(s)) * unsafe.Sizeof(s[0])
	if bytes == 0 || bytes > sp.used {
		return false
	}
	end := uintptr(unsafe.Pointer(unsafe.SliceData(s))) + bytes
	if Guarded {
		return a.guard.endsAtTop(sp == &a.bytes, typeOf[T](), end)
	}
	return end == uintptr(sp.base)+sp.used
}

// extend adds n values of capacity to a slice that ends at the top of sp.
func extend[T any](a *Arena, sp *space, s []T, n int) []T {
	sp.used += uintptr(n) * unsafe.Sizeof(s[0])
	if Guarded {
		// Charged like growth in place, so that guards need no larger arena.
		moved := unsafe.Slice(guardTake[T](&a.guard, cap(s)+n), cap(s)+n)
		return moved[:copy(moved, s)]
	}
	longer := unsafe.Slice(unsafe.SliceData(s), cap(s)+n)
	clear(longer[cap(s):])
	return longer[:len(s)]
}
