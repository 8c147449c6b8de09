//go:build !arenaguard && !arenastrict && !arenafault

package arena

import "unsafe"

// Guarded reports whether the program was built with a guard tag.
// See [Check].
const Guarded = false

type guard struct{}

// Every call of these is under "if Guarded", so none is compiled.

func guardTake[T any](*guard, int) *T     { return nil }
func guardTakeSlot[T any](*guard, int) *T { return nil }

func (*guard) mark(uint64)                          {}
func (*guard) rewind(uint64)                        {}
func (*guard) reset()                               {}
func (*guard) endsAtTop(bool, *rtype, uintptr) bool { return false }
func (*guard) slotAt(uintptr) int                   { return 0 }
func (*guard) slotValue(int) unsafe.Pointer         { return nil }
func (*guard) releaseSlot(int, string)              {}

func runOnWorker(f func()) { f() }

func runGuarded(f func()) error {
	f()
	return nil
}
