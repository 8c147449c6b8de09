package arena

import (
	"fmt"
	"reflect"
	"unsafe"
)

// A region holds the values of one type with pointers. Its memory is a real
// []T, because the collector does not look for pointers in a block of bytes.
// Everything from used on is zero.
type region struct {
	typ  *rtype  // nil in a bucket that is empty
	next *region // in the same bucket
	space

	peaks     *peaks
	described reflect.Type
	wipe      func(from, to uintptr) // clears the values between two byte offsets
	marked    []markedPosition
}

// Reserve makes room in a for n values of T a frame. Call it at set-up for each
// type that holds pointers (strings, slices, maps, channels, functions and
// interfaces all do) and is to be taken from a. For any other type it does
// nothing, since those share the bytes given to [NewArena].
//
// Calls for one type do not add up: the largest n holds. Values already taken
// stay valid. Reserve allocates, and panics if n is negative or too large.
func Reserve[T any](a *Arena, n int) {
	t := typeOf[T]()
	checkCapacity("Reserve", n, t.size)
	if t.ptrBytes == 0 {
		return
	}
	r := a.regionOf(t)
	if r == nil {
		if r = &a.buckets[t.hash%regionBuckets]; r.typ != nil {
			r.next = &region{next: r.next}
			r = r.next
		}
		r.typ, r.described, r.peaks = t, reflect.TypeFor[T](), new(peaks)
		a.regions = append(a.regions, r)
	} else if uintptr(n)*t.size <= r.limit {
		return
	}
	values := make([]T, n)
	touchPages(values)
	r.base = unsafe.Pointer(unsafe.SliceData(values))
	r.limit = uintptr(n) * t.size
	r.origin = userCallSite()
	r.wipe = func(from, to uintptr) {
		size := unsafe.Sizeof(values[0])
		clear(values[from/max(size, 1) : to/max(size, 1)])
	}
	r.marked = append(make([]markedPosition, 0, max(n, len(r.marked))), r.marked...)
}

func (a *Arena) noReservationMessage(t reflect.Type) string {
	name := sourceName(t.String())
	problem := "arena: " + name + " holds pointers and has no reservation; "
	if owner := hiddenIn(t, a.maker); owner != "" {
		return fmt.Sprintf("%sonly package %s can name it, so pass that package's option to the set-up at %s (it makes one with arena.WithReserve[%s](n))",
			problem, owner, a.bytes.originOrHint(), name)
	}
	return fmt.Sprintf("%[1]sadd arena.Reserve[%[2]s](a, n), or the option arena.WithReserve[%[2]s](n), to the set-up at %[3]s",
		problem, name, a.bytes.originOrHint())
}

// regionOf returns nil if t has not been reserved.
func (a *Arena) regionOf(t *rtype) *region {
	r := &a.buckets[t.hash%regionBuckets]
	for r != nil && r.typ != t {
		r = r.next
	}
	return r
}

// bump takes a value for which there is room.
func (r *region) bump(size uintptr) unsafe.Pointer {
	p := unsafe.Add(r.base, r.used)
	r.used += size
	return p
}

func (r *region) releaseTo(position uintptr) {
	r.peaks.observe(r.used / r.typ.size)
	if end := min(r.used, r.limit); position < end {
		r.wipe(position, end)
	}
	r.used = position
}
