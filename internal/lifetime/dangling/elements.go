package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
	"honnef.co/go/tools/go/types/typeutil"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// The elements of a slice, an array, a map, a channel or a container, all called a list here, are known in two
// ways. A store at an index is remembered under that index. Memory that may be released is also noted under
// anyIndex, until something happens that may have taken it out of the list.

// mapKeys is where the keys of a map or a Map are noted.
var mapKeys = field(0) + anyElement

// A removal is a change that may take elements out of a list. It is noted among them, for the callers.
type removal uint8

const (
	received removal = iota + 1 // it takes out live pooled memory
	edited                      // and the stale
	emptied                     // and arena memory
)

func (x fact) removal() removal {
	if x.obj == nil || x.obj.kind != removed {
		return 0
	}
	return x.obj.tag.(removal)
}

func (r removal) spares(x fact) bool {
	switch {
	case x.isArenaMemory():
		return r < emptied && x.stale == nil
	case x.removal() != 0:
		return true
	}
	return r == 0 || r == received && x.stale != nil
}

func (v value) has(r removal) bool {
	return slices.ContainsFunc(v, func(x fact) bool { return x.removal() == r })
}

func (f *function) marker(r removal) value { return valueOf(f.object(identity{kind: removed, tag: r})) }

func (f *function) remove(list value, r removal) { f.store(list.offset(anyElement), f.marker(r)) }

// isFollowed reports whether a fact is worth noting among the elements of a list.
func (f *function) isFollowed(x fact) bool {
	o := x.obj
	if o != nil && o.kind == backing {
		o = o.parent
	}
	return o != nil && (x.stale != nil || o.kind == taken || o.source != nil || o.named != nil || o.isReleased || o.holdsFollowed || o.isInMemory() && o.parent.hasElementsReleased ||
		o.isInput && o.kind != global && (!f.isReleasing || o.scratchPlace() != nil))
}

// among returns what is noted for all the elements at a general path. What they were on entry matters only in
// a scratch place, which may have kept them from the last frame.
func (f *function) among(whole value, general path) value {
	noted := f.get(whole, general)
	return noted.only(func(x fact) bool {
		if first := whole[0]; x.stale == nil && x.obj != nil && x.obj.kind == found && x.obj.in.hasAny() && first.obj != nil && first.obj.parent == x.obj.parent {
			return x.obj.scratchPlace() != nil && !noted.has(edited)
		}
		return f.isFollowed(x)
	})
}

// read returns a part of a value.
func (f *function) read(whole value, p path) value {
	part := f.get(whole, p)
	switch general := p.general(); {
	case general == p && p.hasAny():
		if part = part.only(func(x fact) bool { return x.removal() == 0 }); len(part) == 0 {
			return null
		}
	case general != p && !slices.ContainsFunc(whole, func(x fact) bool { return x.at == p }):
		if among := f.among(whole, general); len(among) > 0 {
			return f.join(part, among.uncertain())
		}
	}
	return part
}

// write returns a value with a part replaced, or if that is not certain, perhaps replaced.
func (f *function) write(whole value, p path, part value, isCertain bool) value {
	general := p.general()
	if general.hasAny() {
		if whole = f.noteElement(whole, p, part); general == p {
			return whole
		}
	}
	if !isCertain {
		part = f.join(f.get(whole, p).revived(always), part) // it may be the one that is read
	}
	return whole.with(p, part)
}

// noteElement returns a list with what is stored in one element noted for all.
func (f *function) noteElement(whole value, p path, part value) value {
	general := p.general()
	var change removal
	for _, x := range part {
		change = max(change, x.removal())
	}
	if change >= edited { // the indexes may have shifted
		whole = whole.only(func(x fact) bool { return x.at == x.at.general() || !x.at.general().startsWith(general) })
	}
	added := part.only(func(x fact) bool { return x.removal() != 0 || f.isFollowed(x) })
	if p.hasVariable() { // it may replace any of them
		change, added = edited, slices.Concat(added, f.marker(edited))
	}
	var replaced value
	if general != p {
		replaced = f.get(whole, p)
	}
	markers := f.get(whole, general).only(func(x fact) bool { return x.removal() != 0 && change != emptied })
	kept := f.among(whole, general).only(func(x fact) bool {
		return change.spares(x) && (x.isArenaMemory() || !slices.ContainsFunc(replaced, func(y fact) bool { return y.obj == x.obj }))
	})
	all := normal(slices.Concat(markers, kept, added)).uncertain()
	if len(all) == 0 && general != p {
		return whole.only(func(x fact) bool { return !x.at.startsWith(general) })
	}
	return whole.with(general, all)
}

// readElement is read for an address. An element at a variable index of a list that began empty gets a symbol.
func (f *function) readElement(addr fact) value {
	whole := f.contents(f.state, addr.obj)
	part := f.read(whole, addr.in)
	if !addr.in.hasVariable() || addr.maybe || len(part) > 0 && part[0].obj != nil && !part[0].maybe {
		return part
	}
	if element := addr.in.throughVariable(); slices.ContainsFunc(whole, func(x fact) bool { return x.at.startsWith(element) }) {
		return part
	}
	return f.join(part, valueOf(f.part(found, addr.obj, addr.in)))
}

// anyItem returns one of the elements or keys of a list.
func (f *function) anyItem(at ir.Instruction, list value, in path) value {
	items := f.load(list.offset(in), nil).only(func(x fact) bool { return f.isFollowed(x) || x.obj != nil && x.obj.isInput })
	return f.join(items.uncertain(), valueOf(f.fresh(at, in)))
}

// add puts a value in a list, under no particular index.
func (f *function) add(list value, in path, v value) {
	if v = v.only(f.isFollowed); len(v) > 0 {
		f.store(list.offset(in), v)
	}
}

// reslice notes what cutting a slice says about its elements. A list of pointers that is cut has lost some of
// them, whereas one of strings or slices is mostly trimmed to what was put in it.
func (f *function) reslice(v *ir.Slice) {
	slice, ok := typeutil.CoreType(v.X.Type()).(*types.Slice)
	if !ok || !isTracked(slice.Elem()) || v.High == nil && v.Low == nil {
		return
	}
	isKept := func(referrer ir.Instruction) bool { // in a loop that filters the list in place, say
		call, isCall := referrer.(*ir.Call)
		_, isStore := referrer.(*ir.Store)
		return !isStore && (!isCall || source.Builtin(&call.Call) != "append")
	}
	switch isCleared := v.High != nil && source.IsZero(v.High); {
	case isCleared && !slices.ContainsFunc(*v.Referrers(), isKept):
		f.remove(f.value(v.X), emptied)
	case isCleared, !op.IsSlice(slice.Elem()) && !typeid.IsString(slice.Elem()):
		f.remove(f.value(v.X), edited)
	}
}

// detachElements marks the pointers that were loaded from a list as no longer in it. What was put back from under
// an element may have gone with it.
func (f *function) detachElements(list *object) {
	isDraining := f.isDraining() // they are all released at its end, or none is
	f.change(func(x fact) fact {
		x.isDetached = x.isDetached || !isDraining && x.obj != nil && x.obj.kind == found && x.obj.parent == list && x.stale == nil
		return x
	})
	for o, held := range f.memory {
		for inner := o; inner.isInMemory(); inner = inner.parent {
			if inner.parent == list {
				f.memory[o] = held.revived(isOfPool)
			}
		}
	}
}

// operateContainer runs a method of Map, Heap, Queue or Ring.
func (f *function) operateContainer(k *call, o op.Op) value {
	container, result := k.args[0], valueOf(f.fresh(k.at, nil))
	hasKey := len(k.args) > 2 || len(k.args) == 2 && o != op.Add
	if hasKey && len(k.common.Args) == len(k.args) {
		f.useText(k.at, k.common.Args[1])
		if typeid.IsString(k.common.Args[1].Type()) { // the keys that are there are compared with it
			f.useFacts(f.load(container.offset(mapKeys), nil), read{at: k.at}, k.at)
		}
	}
	switch o {
	case op.Add:
		if f.add(container, anyElement, k.args[len(k.args)-1]); hasKey {
			f.add(container, mapKeys, k.args[1])
		}
	case op.Lookup, op.Extract:
		result = f.inTuple(k.at, true, 0, f.anyItem(k.at, container, anyElement))
	case op.Address:
		result = container.offset(anyElement).uncertain()
	case op.Entries:
		if x, ok := container.certain(); ok {
			result = valueOf(f.part(iterator, x.obj, ""))
		}
	}
	if o == op.Extract || o == op.Discard { // a loop of these is how one is drained
		f.empty(container)
	}
	return result
}

func (f *function) empty(container value) {
	f.remove(container, emptied)
	f.store(container.offset(mapKeys), f.marker(emptied))
}

// failedAdd returns the call that has not added to a container if a guard holds, or nil.
func failedAdd(g guard) *ir.Call {
	if r, ok := g.subject.(result); ok && !g.holds {
		if call, ok := r.of.(*ir.Call); ok && op.OfCall(&call.Call) == op.Add {
			return call
		}
	}
	return nil
}
