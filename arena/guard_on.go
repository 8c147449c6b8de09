//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"reflect"
	"unsafe"
	"weak"
)

// Guarded reports whether the program was built with a guard tag.
// See [Check].
const Guarded = true

// The build tag sets mode to one of these.
const (
	faultMode = iota
	guardMode
	strictMode
)

const (
	// Values without pointers go on pages that are protected on release.
	paging = mode == faultMode && canProtect
	// The collector is asked whether released values are still reachable.
	collecting = !paging
	// It is asked at once.
	strict = mode == strictMode
)

// A guard supplies the memory of one arena, pool or table. The owner still does
// its own accounting, so it fills up exactly as it does without guards, but no
// address is handed out twice: a stale pointer can never pass for a fresh one.
type guard struct {
	live   []*loan // an arena's, in order; a pool's or table's, by slot
	slots  map[uintptr]int
	serial uint64 // of the latest mark
	frame  uint64
	window window
	ledger *ledger
}

// A loan is the memory handed out by one call.
type loan struct {
	value         unsafe.Pointer     // nil while nothing but the user may hold it
	watched       weak.Pointer[byte] // see letGoOfLiveLoans
	address, size uintptr
	typ           reflect.Type
	count         int
	wipe          func(unsafe.Pointer) // set if the values hold pointers
	chunk         *chunk               // set if the values are on protected pages

	serial   uint64
	taken    callStack
	released *release
}

// A release is one call of Reset, Rewind, Put or Remove.
type release struct {
	operation string
	frame     uint64 // counted from 1; 0 for a pool or table
	stack     callStack
}

func newLoan[T any](g *guard, n int) *loan {
	t := reflect.TypeFor[T]()
	l := &loan{typ: t, count: n, size: t.Size() * uintptr(n), serial: g.serial, taken: currentStack()}
	switch {
	case typeOf[T]().ptrBytes != 0:
		l.value = unsafe.Pointer(&make([]T, n)[0])
		l.wipe = func(p unsafe.Pointer) { clear(unsafe.Slice((*T)(p), n)) }
	case paging:
		l.value, l.chunk = g.window.take(max(l.size, 1))
	default:
		// Objects under 16 bytes share a block, and would keep each other alive.
		l.value = unsafe.Pointer(&make([]uint64, max((l.size+7)/8, 2))[0])
	}
	l.address = uintptr(l.value)
	return l
}

//hot:cold -- debug guard
func guardTake[T any](g *guard, n int) *T {
	l := newLoan[T](g, n)
	g.live = append(g.live, l)
	p := (*T)(l.value)
	if collecting && l.wipe != nil {
		l.hold()
	}
	return p
}

//hot:cold -- debug guard
func (g *guard) mark(serial uint64) {
	g.serial = serial
	g.window.endPage()
}

//hot:cold -- debug guard
func (g *guard) rewind(serial uint64) {
	keep := len(g.live)
	for keep > 0 && g.live[keep-1].serial >= serial {
		keep--
	}
	g.releaseFrom(keep, "Rewind")
	g.ledger.afterRelease(false)
}

//hot:cold -- debug guard
func (g *guard) reset() {
	g.releaseFrom(0, "Reset")
	g.frame++
	g.ledger.afterRelease(true)
}

func (g *guard) releaseFrom(keep int, operation string) {
	g.release(g.live[keep:], &release{operation, g.frame + 1, currentStack()})
	clear(g.live[keep:])
	g.live = g.live[:keep]
}

func (g *guard) release(loans []*loan, r *release) {
	if g.ledger == nil {
		g.ledger = new(ledger)
	}
	var paged []*loan
	for _, l := range loans {
		l.released = r
		l.reclaim()
		if l.chunk != nil {
			paged = append(paged, l)
		} else if l.value != nil { // or it has been collected, so nothing kept it
			g.ledger.add(l)
		}
	}
	g.window.protect(paged)
}

// endsAtTop reports whether the latest loan from the block of bytes, or else
// from the region of t, ends at the given address.
func (g *guard) endsAtTop(plain bool, t *rtype, end uintptr) bool {
	for i := len(g.live) - 1; i >= 0; i-- {
		if l := g.live[i]; plain && l.wipe == nil || rtypeOf(l.typ) == t {
			return l.address+l.size == end
		}
	}
	return false
}

//hot:cold -- debug guard
func guardTakeSlot[T any](g *guard, slot int) *T {
	l := newLoan[T](g, 1)
	g.window.endPage()
	for len(g.live) <= slot {
		g.live = append(g.live, nil)
	}
	if g.slots == nil {
		g.slots = make(map[uintptr]int)
	}
	g.live[slot], g.slots[l.address] = l, slot
	return (*T)(l.value)
}

func (g *guard) slotValue(slot int) unsafe.Pointer {
	return g.live[slot].value
}

// slotAt returns the slot whose value has the given address, or -1.
//
//hot:cold -- debug guard
func (g *guard) slotAt(address uintptr) int {
	if slot, ok := g.slots[address]; ok {
		return slot
	}
	if l := releasedAt(g.ledger, address); l != nil && l.released.operation == "Put" {
		panic(&finding{"second Put at " + userCallSite() + " of " + l.String()})
	}
	return -1
}

//hot:cold -- debug guard
func (g *guard) releaseSlot(slot int, operation string) {
	delete(g.slots, g.live[slot].address)
	g.release(g.live[slot:slot+1], &release{operation, 0, currentStack()})
	g.live[slot] = nil
	g.ledger.afterRelease(false)
}
