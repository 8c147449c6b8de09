package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

const (
	maxDeeds = 24 // releases of what its caller can name that a function is known to make
	maxTurns = 8  // of a rotation that are counted
)

// A cause is why memory is stale.
type cause struct {
	op      op.Op
	release ir.Instruction // the call of Reset or its kin
	through ir.Instruction // the call that leads to it from the function at hand, or the same
	source  ir.Instruction // the call that took the memory, or nil
	typ     types.Type     // of the pointer that is put back, if known
	// isByMethod is set if it takes an interface value of a certain type to release the memory.
	isByMethod bool
}

// A deed is a release.
type deed struct {
	cause
	target *object // an arena, or the object that is released
	in     path
	mark   *object // of a Rewind
	turns  int     // calls of Next

	guards    guards
	isCertain bool // it is on every path to this point
}

func (d deed) isLike(e deed) bool {
	return d.op == e.op && d.target == e.target && d.in == e.in && d.mark == e.mark
}

func (d deed) isOfArena() bool { return d.op != op.Put && d.op != op.Remove }

// afterRelease returns what becomes of a fact.
func (f *frame) afterRelease(x fact, d deed) fact {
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
func (f *frame) isFrom(memory, arena *object) bool {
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

// release makes stale all that refers to the target of a deed.
func (f *frame) release(d deed) {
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
	case len(f.done) < maxDeeds:
		f.done = append(f.done, d)
	}
}

// operate runs a function of package arena or sync.Pool.
func (f *frame) operate(k *call, o op.Op) value {
	first, _ := k.args[0].certain()
	d := deed{cause: cause{op: o, release: k.at, through: k.at}, target: first.obj, guards: k.guards, isCertain: k.isCertain}
	var result value
	switch o {
	case op.Take, op.Text, op.Push, op.Append:
		result = f.take(k, o, first.obj)
	case op.Mark:
		return valueOf(f.newMark(k.at, nil))
	case op.Get:
		result = valueOf(f.fresh(k.at, "pooled"))
		result[0].obj.source = k.at
	case op.Row, op.Remove:
		handle, ok := k.args[1].certain()
		if !ok {
			return valueOf(f.fresh(k.at, nil))
		}
		d.target = f.part(row, handle.obj, "")
		if result = valueOf(d.target); o == op.Row && d.target.kind == row {
			d.target.source = k.at
		}
	case op.Current, op.Next:
		if result = valueOf(f.fresh(k.at, nil)); first.obj != nil {
			d.target, d.turns = f.part(current, first.obj, ""), 1
			result = valueOf(d.target)
		}
	case op.Rewind:
		if m, ok := k.args[1].certain(); ok {
			d.mark = m.obj
		} else {
			d.target = nil
		}
	case op.Put:
		f.useFacts(k.args[1], read{at: k.at, isPut: true}, k.at)
		put, _ := k.args[1].certain()
		if d.target, d.in, d.typ = put.obj, put.in, k.typePut(); d.typ != nil && hasParts(d.typ) {
			d.target = nil // the pool gets a copy
		}
	case op.Reset:
	default:
		f.runCallbacks(k)
		return valueOf(f.fresh(k.at, nil))
	}
	if o.Releases() && d.target != nil {
		f.release(d)
	}
	return f.inTuple(k.at, k.common.Signature().Results().Len() > 1, 0, result)
}

// typePut returns the dynamic type of the argument of a Put, or nil.
func (k *call) typePut() types.Type {
	if len(k.common.Args) > 0 {
		if boxed, ok := k.common.Args[len(k.common.Args)-1].(*ir.MakeInterface); ok {
			return boxed.X.Type()
		}
	}
	return nil
}

func (f *frame) take(k *call, o op.Op, arena *object) value {
	memory := f.made(taken, k.at, arena)
	memory.source, memory.arena = k.at, arena
	result := value{{obj: memory, marks: f.marks}}
	switch o {
	case op.Push:
		f.useFacts(k.args[1], read{at: k.at}, k.at)
	case op.Append:
		f.useLists(k)
	default:
		f.useArguments(k)
	}
	if o != op.Push && o != op.Append {
		delete(f.memory, memory)
		return result
	}
	elements := k.args[2]
	if o == op.Append {
		elements = f.load(elements.offset(anyElement), nil)
	}
	elements = slices.Concat(elements, f.load(k.args[1].offset(anyElement), nil))
	f.memory[memory] = f.write(null, anyElement, elements, true)
	// It stays where it is if it has room.
	return normal(append(k.args[1].uncertain().only(func(x fact) bool { return x.stale == nil }), result...))
}

// newMark makes a mark. No memory that exists is newer than it.
func (f *frame) newMark(at ir.Instruction, tag any) *object {
	m := f.made(mark, at, tag)
	if m.bit == 0 {
		m.bit = 1 << f.markCount // 0 past the 64th, whose Rewind releases nothing
		f.markCount++
	}
	f.marks |= m.bit
	f.change(func(x fact) fact { x.marks &^= m.bit; return x })
	return m
}
