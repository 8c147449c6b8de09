package arena

import (
	"fmt"
	"reflect"
	"slices"
)

// A cleanup is a pending call. Both interfaces hold one pointer, so filling
// them in allocates nothing.
type cleanup struct {
	callback interface{ call(arg any) }
	arg      any
}

type callback[T any] struct {
	fn func(*T)
}

func (c callback[T]) call(arg any) {
	c.fn(arg.(*T))
}

// Defer arranges for fn(p) to run when a is reset, or rewound to an earlier
// mark. Clean-ups run last in, first out, before any memory is released.
// If one panics, the rest stay pending and nothing is released.
//
// Pass a declared function or a method expression such as (*Sound).Stop:
// a closure that captures variables allocates, and so does a method value.
//
// It panics if fn is nil, and if more are pending than [WithDefers] allows and
// a was made without [WithSpill].
//
//hot:frame
func Defer[T any](a *Arena, fn func(*T), p *T) {
	if fn == nil {
		panic("arena: Defer of a nil function")
	}
	n := len(a.cleanups)
	if n >= a.cleanupLimit {
		if !a.maySpill {
			panic(fmt.Sprintf("arena: full: Defer for %v, and all %d clean-ups are pending; raise arena.WithDefers at %s",
				reflect.TypeFor[T](), a.cleanupLimit, a.bytes.originOrHint()))
		}
		a.spillCleanup()
	}
	a.cleanups = a.cleanups[:n+1]
	a.cleanups[n] = cleanup{callback[T]{fn}, p}
	a.cleanupPeaks.observe(uintptr(n + 1))
}

//hot:cold -- the user chose the heap over a panic with WithSpill
func (a *Arena) spillCleanup() {
	a.spills++
	a.cleanups = slices.Grow(a.cleanups, 1)
}

func (a *Arena) runCleanups(keep int) {
	for len(a.cleanups) > keep {
		// Removed first, so that it runs once even if it panics or defers more.
		last := len(a.cleanups) - 1
		c := a.cleanups[last]
		a.cleanups[last] = cleanup{}
		a.cleanups = a.cleanups[:last]
		c.callback.call(c.arg)
	}
}
