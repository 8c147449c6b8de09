package escape

import (
	"slices"

	"honnef.co/go/tools/go/ir"
)

// Bounds on the library code under one call from the user's. Past either, the call may keep anything.
const (
	maxLibraryContexts = 2000
	maxLibraryFacts    = 200_000
)

// A libraryCall is the code under one call from the user's into a library, with what that calls back.
type libraryCall struct {
	from        *call
	given       []*node
	contexts    int
	facts       *int // shared with the library calls from the same instruction in other contexts
	isAbandoned bool
}

// libraryCallTo returns the library call that a callee is part of, or nil.
func (k *call) libraryCallTo(fn *ir.Function) *libraryCall {
	if k.library != nil || k.Reach.IsOwn(fn) {
		return k.library
	}
	if k.leaving == nil {
		if k.libraryFacts[k.instr] == nil {
			k.libraryFacts[k.instr] = new(int)
		}
		k.leaving = &libraryCall{from: k, facts: k.libraryFacts[k.instr], given: append(slices.Clip(k.args), k.node(k.common.Value))}
	}
	return k.leaving
}

// abandon stops following a library call, and takes its call for one that cannot be seen.
func (o *libraryCall) abandon(why string) {
	if !o.isAbandoned {
		o.isAbandoned = true
		o.from.later(func() { o.from.lose(o.given, why) })
	}
}

// admits counts a new fact, and reports whether the library call, which may be nil, is still followed.
func (o *libraryCall) admits() bool {
	if o == nil {
		return true
	}
	if *o.facts++; *o.facts > maxLibraryFacts || o.contexts > maxLibraryContexts {
		o.abandon("more library code than is followed")
	}
	return !o.isAbandoned
}

func (c *context) isAbandoned() bool { return c.library != nil && c.library.isAbandoned }

// isChecked reports whether the arena memory that a context takes is followed.
func (c *context) isChecked() bool { return !c.isAbandoned() && !c.isCold }
