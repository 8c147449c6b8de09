package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

// A cause is why memory is stale.
type cause struct {
	op      op.Op
	call    ir.Instruction // the call of Reset or its kin
	through ir.Instruction // the call that leads to it from the function at hand, or the same
	source  ir.Instruction // the call that took the memory, or nil
	typ     types.Type     // of the pointer that is put back, if known
	// isByMethod is set if it takes an interface value of a certain type to release the memory.
	isByMethod bool
}

// A release ends the lifetime of an object, or of what was taken from an arena.
type release struct {
	cause
	target *object // an arena, or the object that is released
	in     path
	mark   *object // of a Rewind
	turns  int     // calls of Next

	guards    guards
	isCertain bool // it is on every path to this point
}

func (d release) isLike(e release) bool {
	return d.op == e.op && d.target == e.target && d.in == e.in && d.mark == e.mark
}

func (d release) isOfArena() bool { return d.op != op.Put && d.op != op.Remove }

// translateRelease returns a release of the callee's in the caller's terms, unless it is not made or its target
// is not certain.
func (a *application) translateRelease(d release) (release, bool) {
	_, isDeferred := a.at.(*ir.Defer)
	if isDeferred && a.s.fn.Parent() != nil && !d.isCertain { // a clean-up that looks at how things went
		return d, false
	}
	if a.k.isGuess && !d.isOfArena() { // most that can be closed, for one, do not go back to a pool
		return d, false
	}
	target, ok := a.resolve(d.target).offset(d.in).certain()
	if !ok || d.op == op.Next && target.obj.kind != current {
		return d, false
	}
	if d.mark != nil {
		m, ok := a.resolve(d.mark).certain()
		if !ok {
			return d, false
		}
		d.mark = m.obj
	}
	d.isByMethod = d.isByMethod || !d.isOfArena() && a.k.common.IsInvoke()
	theirs := d.guards
	d.target, d.in, d.through, d.guards, d.isCertain = target.obj, target.in, a.at, a.k.guards, d.isCertain && a.k.isCertain
	for _, g := range theirs {
		mine, isKnown := a.translateGuard(g)
		if isKnown && mine.subject == nil && !mine.holds {
			return d, false
		} else if isKnown && mine.subject != nil {
			d.guards = d.guards.and(mine)
		}
	}
	return d, true
}

// translateGuard returns a guard on a parameter or a result in the caller's terms. One that a constant
// argument decides has no subject.
func (a *application) translateGuard(g guard) (mine guard, ok bool) {
	if !a.k.isCertain || a.k.at == nil {
		return guard{}, false
	}
	switch subject := g.subject.(type) {
	case result:
		if v := a.k.at.Value(); v != nil && subject.of == nil {
			return guard{result{v, subject.index}, g.holds, a.bornAt(v)}, true
		}
	case *ir.Parameter:
		args := a.k.common.Args
		if i := slices.Index(a.s.fn.Params, subject) - len(a.k.args) + len(args); i >= 0 && i < len(args) {
			if truth, ok := a.truthOf(args[i], nil); ok {
				return guard{holds: truth == g.holds}, true
			}
			if mine = a.isSet(args[i]); !g.holds {
				mine = mine.not()
			}
			return mine, true
		}
	}
	return guard{}, false
}
