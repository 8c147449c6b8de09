package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

const (
	maxReleases = 24 // releases of what its caller can name that a function is known to make
	maxHops     = 3  // callers, one above the other, that may hold a copy of a pointer which is put back and unlinked
	maxTurns    = 8  // of a rotation that are counted
)

// A cause is why memory is stale.
type cause struct {
	op       op.Op
	call     ir.Instruction // the call of Reset or its kin
	through  ir.Instruction // the call that leads to it from the function at hand, or the same
	source   ir.Instruction // the call that took the memory, or nil
	isForAll bool           // the release is one of those that a loop makes for all of a list
	sentAt   ir.Instruction // that gave the memory to another goroutine just before, or nil
	typ      types.Type     // of the pointer that is put back, if known
	// isByMethod is set if it takes an interface value of a certain type to release the memory.
	isByMethod bool
}

// A release ends the lifetime of an object, or of what was taken from an arena.
type release struct {
	cause
	target     *object // an arena, or the object that is released
	in         path
	mark       *object // of a Rewind
	turns      int     // calls of Next
	step       rune    // the index of the loop that makes it for each element
	hops       int     // calls that it has come through since it was unlinked
	isUnlinked bool    // the function does not leave the pointer where it found it

	guards    guards
	isCertain bool // it is on every path to this point
}

func (d release) isLike(e release) bool {
	return d.op == e.op && d.target == e.target && d.in == e.in && d.mark == e.mark
}

func (c cause) isOfArena() bool { return c.op != op.Put && c.op != op.Remove }

// afterRelease returns what becomes of a fact.
func (f *function) afterRelease(x fact, d release) fact {
	if x.obj == nil || x.stale != nil {
		return x
	}
	isReleased := false
	switch {
	case !d.isOfArena():
		o, in := x.obj, x.in
		if o.kind == backing && o != d.target {
			o, in = o.parent, o.in
		}
		isReleased = !x.isUnsure && in.startsWith(d.in) && (o == d.target || d.isForAll && !x.isDetached && d.target.covers(o))
		if d.isForAll && x.obj.kind == earlier && x.in == "" { // other turns may have put theirs in other lists
			isReleased = false
		}
	case x.obj.kind != taken:
	case !f.isFrom(x.obj, d.target):
		if x.obj.arena != nil && x.obj.arena.isInput && d.target.isInput && (d.op == op.Reset || d.op == op.Rewind && x.marks&d.mark.bit != 0) {
			undecided := d
			x.ifSame = &undecided
		}
	case d.op == op.Rewind && d.mark.kind == mark:
		isReleased = x.marks&d.mark.bit != 0
	case d.op == op.Rewind: // a mark from the caller is older than all that this function has taken
		isReleased = x.obj.leftIn == nil && d.mark.isInput
	case d.op == op.Next:
		x.age = min(x.age+d.turns, maxTurns)
		isReleased = x.age >= f.Arenas.Turns(d.target.parent.named)
	default:
		isReleased = true
	}
	if isReleased {
		why := d.cause
		why.source = x.obj.source
		if why.source == nil && !d.isOfArena() {
			why.source = d.target.source
		}
		if x.obj.kind == backing || x.in != d.in { // it has a type of its own
			why.typ, why.isByMethod = nil, false
		}
		x.stale, x.guards = &why, d.guards
	}
	return x
}

// isFrom reports whether some memory is taken from an arena.
func (f *function) isFrom(memory, arena *object) bool {
	if place := memory.leftIn; place != nil {
		name := arena.named
		if arena.kind == current {
			name = arena.parent.named
		}
		mayDiffer := func(v ir.Value) bool { return name == nil || !f.Arenas.MayBeSame(v, name) }
		return place.IsFilledElsewhere || len(place.Arenas) > 0 && !slices.ContainsFunc(place.Arenas, mayDiffer)
	}
	from := memory.arena
	switch {
	case arena.covers(from):
		return true
	case from == nil || from.named == nil || arena.named == nil:
		return false
	case arena.isUnder(anyIndex):
		return f.Arenas.IsAmong(from.named, arena.named)
	}
	return f.Arenas.Same(from.named, arena.named)
}

// release makes stale all that refers to the target of a release.
func (f *function) release(d release) {
	if d.target.kind == forgotten {
		return
	}
	f.hasReleased = true
	if o := d.target; !d.isOfArena() {
		f.isIncomplete = f.isIncomplete || !o.isReleased && (!o.mayBeReleased() || o.mayHaveView)
		o.isReleased = true
		for parent := o.parent; parent != nil; parent = parent.parent {
			parent.leadsToRelease = true
		}
		if o.isInMemory() && !o.parent.isUnder(anyIndex) { // it may still lie where it was found
			whole := f.contents(f.state, o.parent)
			held := f.get(whole, o.in)
			if o.in.hasAny() {
				o.parent.hasElementsReleased = true
				held = normal(append(held, fact{obj: o})).uncertain()
			}
			f.memory[o.parent] = whole.with(o.in, held)
		}
	}
	f.change(func(x fact) fact { return f.afterRelease(x, d) })
	for o, held := range f.memory {
		if slices.ContainsFunc(held, func(x fact) bool { return x.isStalePooled() && x.obj.parent != o }) {
			o.noteStaleContents()
		}
	}
	if f.noteRelease(d); !d.isOfArena() && f.hasHandoff() {
		f.checkHandoffs(d)
	}
	if !d.target.isInput || d.mark != nil && !d.mark.isInput {
		return
	}
	switch i := slices.IndexFunc(f.done, d.isLike); {
	case i >= 0:
		earlier := f.done[i]
		d.turns, d.isCertain = min(d.turns+earlier.turns, maxTurns), d.isCertain || earlier.isCertain
		f.done[i] = d
	case len(f.done) < maxReleases:
		f.done = append(f.done, d)
	}
}
