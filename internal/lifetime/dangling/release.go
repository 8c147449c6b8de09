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
	isAlways bool           // through makes it on all its paths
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

func (rel release) isLike(e release) bool {
	return rel.op == e.op && rel.target == e.target && rel.in == e.in && rel.mark == e.mark
}

func (c cause) isOfArena() bool { return c.op != op.Put && c.op != op.Remove }

// afterRelease returns what becomes of a fact.
func (f *function) afterRelease(x fact, rel release) fact {
	if x.obj == nil || x.stale != nil || x.guards.contradict(rel.guards) {
		return x
	}
	isReleased := false
	switch {
	case !rel.isOfArena():
		o, in := x.obj, x.in
		if o.kind == backing && o != rel.target {
			o, in = o.parent, o.in
		}
		isReleased = !x.isUnsure && in.startsWith(rel.in) && (o == rel.target || rel.isForAll && !x.isDetached && rel.target.covers(o))
		if rel.isForAll && x.obj.kind == earlier && x.in == "" { // other turns may have put theirs in other lists
			isReleased = false
		}
	case x.obj.kind != taken:
	case !f.isFrom(x.obj, rel.target):
		if x.obj.arena != nil && x.obj.arena.isInput && rel.target.isInput && (rel.op == op.Reset || rel.op == op.Rewind && x.marks&rel.mark.bit != 0) {
			undecided := rel
			x.ifSame = &undecided
		}
	case rel.op == op.Rewind && rel.mark.kind == mark:
		isReleased = x.marks&rel.mark.bit != 0
	case rel.op == op.Rewind: // a mark from the caller is older than all that this function has taken
		isReleased = x.obj.leftIn == nil && rel.mark.isInput
	case rel.op == op.Next:
		x.age = min(x.age+rel.turns, maxTurns)
		isReleased = x.age >= f.Arenas.Turns(rel.target.parent.named)
	default:
		isReleased = true
	}
	if isReleased {
		why := rel.cause
		why.source, why.isAlways = x.obj.source, rel.isCertain
		if why.source == nil && !rel.isOfArena() {
			why.source = rel.target.source
		}
		if x.obj.kind == backing || x.in != rel.in { // it has a type of its own
			why.typ, why.isByMethod = nil, false
		}
		x.stale, x.guards = &why, rel.guards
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
func (f *function) release(rel release) {
	if rel.target.kind == forgotten {
		return
	}
	f.hasReleased = true
	if o := rel.target; !rel.isOfArena() {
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
	f.change(func(x fact) fact { return f.afterRelease(x, rel) })
	for o, held := range f.memory {
		if slices.ContainsFunc(held, func(x fact) bool { return x.isStalePooled() && x.obj.parent != o }) {
			o.noteStaleContents()
		}
	}
	if f.noteRelease(rel); !rel.isOfArena() && f.hasHandoff() {
		f.checkHandoffs(rel)
	}
	if !rel.target.isInput || rel.mark != nil && !rel.mark.isInput {
		return
	}
	switch i := slices.IndexFunc(f.done, rel.isLike); {
	case i >= 0:
		earlier := f.done[i]
		rel.turns, rel.isCertain = min(rel.turns+earlier.turns, maxTurns), rel.isCertain || earlier.isCertain
		f.done[i] = rel
	case len(f.done) < maxReleases:
		f.done = append(f.done, rel)
	}
}
