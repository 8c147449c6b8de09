package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

func (f *function) contents(s *state, o *object) value {
	switch {
	case s.memory[o] != nil:
		return s.memory[o]
	case o.kind == zeroed || o.kind == taken || o.kind == handoff:
		return null
	}
	return valueOf(f.part(found, o, ""))
}

// load returns what an address refers to. The slot is the one that it is the address of, or nil.
func (f *function) load(addr value, slot *slot) (loaded value) {
	if slot != nil {
		f.markSlot(addr, slot)
	}
	if x, ok := addr.certain(); ok && slices.ContainsFunc(f.memory[x.obj], func(y fact) bool { return y.at == x.in && y.at != "" && !y.at.hasAny() }) {
		addr = value{x} // what was stored through this pointer is there, whichever object it is
	}
	for _, x := range addr {
		if x.at != "" || x.obj == nil || x.obj.kind == backing {
			continue
		}
		part := f.readField(x).where(x.guards)
		if x.maybe {
			part = part.uncertain()
		}
		loaded = f.join(loaded, part)
	}
	if slot != nil && slot.isWhole && len(loaded) == 1 && loaded[0].obj != nil && loaded[0].obj.slot != nil {
		return normal(append(slices.Clone(loaded), f.leftOver(slot.place)))
	}
	return loaded
}

func (f *function) loadValue(load *ir.Load) {
	addr := f.value(load.X)
	loaded := f.load(addr, f.slotAt(load.X))
	_, wasCertain := loaded.certain()
	f.define(load, loaded.withUnsure(false))
	from, ok := addr.certain()
	if ok && !wasCertain && !hasParts(load.Type()) && from.in.general() == from.in { // so that it keeps its new name
		f.memory[from.obj] = f.contents(f.state, from.obj).with(from.in, f.values[load])
	}
	if op.IsSlice(load.Type()) {
		f.values[load] = normal(slices.Concat(f.values[load], f.backings(addr)))
	}
}

// backings returns the facts that a slice has for being loaded from an address.
func (f *function) backings(addr value) (facts value) {
	for _, x := range addr {
		if x.at == "" && x.obj != nil && x.obj.kind != taken && x.obj.kind != global && x.in.general() == x.in {
			facts = append(facts, fact{obj: f.part(backing, x.obj, x.in), maybe: true})
		}
	}
	return normal(facts)
}

func (f *function) storeValue(store *ir.Store) {
	addr := f.value(store.Addr)
	if slot := f.slotAt(store.Addr); slot != nil {
		f.fillSlot(addr, slot)
	}
	f.store(addr, f.value(store.Val))
}

func (f *function) store(addr, v value) {
	if slices.ContainsFunc(v, fact.mayBecomeStale) {
		v = v.under(f.blockGuards(f.block))
	}
	for _, x := range addr {
		if x.at != "" || x.obj == nil || x.obj.kind == forgotten || x.obj.kind == backing {
			continue
		}
		only, ok := addr.certain()
		isCertain := ok && only.obj == x.obj && only.in == x.in
		if x.obj.hasBacking {
			f.detach(x, v)
		}
		if x.in.general().hasAny() {
			x.obj.isEdited = true
			x.obj.isRefilled = x.obj.isRefilled || slices.ContainsFunc(v, func(y fact) bool { return y.removal() == 0 })
			if x.in.hasVariable() {
				f.noteReplacement(x, slices.ContainsFunc(v, f.isFollowed))
			} else if v.has(edited) || v.has(emptied) || !x.in.hasAny() && !x.in.hasVariable() && x.obj.kind != zeroed {
				f.detachElements(x.obj)
			}
		}
		f.noteFill(x.obj.scratchPlace())
		x.obj.holdsFollowed = x.obj.holdsFollowed || slices.ContainsFunc(v, func(y fact) bool {
			return y.isArenaMemory() || f.isFollowed(y) && (!x.obj.isInput || x.in.general().hasAny() && !y.obj.isInput)
		})
		if slices.ContainsFunc(v, func(y fact) bool { return y.isStalePooled() || y.obj != nil && y.obj.fn != nil && y.obj.holdsFollowed }) {
			x.obj.noteStaleContents()
		}
		f.noteFieldStore(x, v)
		stored := v
		if x.maybe && !x.in.general().hasAny() { // what is stored may depend on which object it is
			stored = v.withUnsure(true)
		}
		f.memory[x.obj] = f.write(f.contents(f.state, x.obj), x.in, stored, isCertain)
	}
}

// detach frees the slices that were loaded from an address from its object, unless they are stored back.
func (f *function) detach(addr fact, stored value) {
	isDetached := func(o *object) bool {
		return o != nil && o.kind == backing && o.parent == addr.obj && o.in.startsWith(addr.in) &&
			!slices.ContainsFunc(stored, func(x fact) bool {
				return x.obj == o || x.obj != nil && x.obj.kind == found && x.obj.parent == o.parent && o.in.startsWith(x.obj.in)
			})
	}
	f.change(func(x fact) fact {
		if x.stale == nil && isDetached(x.obj) {
			x.obj, x.in = nil, ""
		}
		return x
	})
}

// overwrite allows for a call that may have written anything at an address. Live arena memory, arenas and
// marks are taken to stay.
func (f *function) overwrite(by ir.Instruction, addr value) {
	for _, x := range addr {
		if x.obj == nil || x.obj.kind == forgotten || x.obj.fn != nil || x.obj.kind == backing {
			continue
		}
		old := f.get(f.contents(f.state, x.obj), x.in)
		kept := old.only(func(y fact) bool {
			return y.obj != nil && y.stale == nil && (y.obj.kind == taken || y.obj.kind == mark || y.obj.named != nil)
		})
		if !slices.ContainsFunc(kept, func(y fact) bool { return y.at == "" }) {
			kept = append(kept, fact{obj: f.object(identity{kind: found, parent: x.obj, in: x.in, at: by})})
		}
		f.memory[x.obj] = f.contents(f.state, x.obj).with(x.in, kept)
	}
}

// hold sets all the contents of an object that has just been made.
func (f *function) hold(o *object, contents value) {
	f.memory[o] = contents
	o.holdsFollowed = o.holdsFollowed || slices.ContainsFunc(contents, f.isFollowed)
}

// noteStaleContents makes it worth following the calls that can reach o.
func (o *object) noteStaleContents() {
	for ; o != nil && o.kind != arguments && o.kind != unseen; o = o.parent {
		o.holdsFollowed = true
	}
}
