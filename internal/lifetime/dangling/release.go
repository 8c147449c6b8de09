package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

const (
	maxReleases = 24 // releases of what its caller can name that a function is known to make
	maxTurns    = 8  // of a rotation that are counted
)

// afterRelease returns what becomes of a fact.
func (f *function) afterRelease(x fact, d release) fact {
	if x.obj == nil || x.stale != nil {
		return x
	}
	isReleased := false
	switch {
	case !d.isOfArena():
		isReleased = x.obj == d.target && x.in.startsWith(d.in) || x.obj.kind == backing && x.obj.parent == d.target && x.obj.in.startsWith(d.in)
	case x.obj.kind != taken:
	case !f.isFrom(x.obj, d.target):
		if x.obj.arena != nil && x.obj.arena.isInput && d.target.isInput && (d.op == op.Reset || d.op == op.Rewind && x.marks&d.mark.bit != 0) {
			undecided := d
			x.ifSame = &undecided
		}
	case d.op == op.Rewind && d.mark.kind == mark:
		isReleased = x.marks&d.mark.bit != 0
	case d.op == op.Rewind: // a mark from the caller is older than all that this function has taken
		isReleased = x.obj.place == nil && d.mark.isInput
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
		x.stale, x.guards = &why, d.guards
	}
	return x
}

// isFrom reports whether some memory is taken from an arena.
func (f *function) isFrom(memory, arena *object) bool {
	if place := memory.place; place != nil {
		name := arena.named
		if arena.kind == current {
			name = arena.parent.named
		}
		mayDiffer := func(v ir.Value) bool { return name == nil || !f.Arenas.MayBeSame(v, name) }
		return place.IsFilledElsewhere || len(place.Arenas) > 0 && !slices.ContainsFunc(place.Arenas, mayDiffer)
	}
	from := memory.arena
	return from == arena || from != nil && from.named != nil && arena.named != nil && f.Arenas.Same(from.named, arena.named)
}

// release makes stale all that refers to the target of a release.
func (f *function) release(d release) {
	if d.target.kind == forgotten {
		return
	}
	if o := d.target; !d.isOfArena() {
		f.releasesMore = f.releasesMore || !o.mayBeReleased()
		o.isReleased = true
		for parent := o.parent; parent != nil; parent = parent.parent {
			parent.leadsToRelease = true
		}
		if o.kind == found && o.parent.kind != arguments && o.parent.kind != unseen { // it may still lie where it was found
			whole := f.contents(f.state, o.parent)
			f.memory[o.parent] = whole.with(o.in, f.get(whole, o.in))
		}
	}
	f.change(func(x fact) fact { return f.afterRelease(x, d) })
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
