package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
)

func (f *function) contents(s *state, o *object) value {
	switch {
	case s.memory[o] != nil:
		return s.memory[o]
	case o.kind == zeroed || o.kind == taken:
		return null
	}
	return valueOf(f.part(found, o, ""))
}

// read returns a part of a value. An element may be any arena memory that was put among the elements.
func (f *function) read(whole value, p path) value {
	part := f.get(whole, p)
	if general := p.general(); general != p && !slices.ContainsFunc(whole, func(x fact) bool { return x.at == p }) {
		if among := f.get(whole, general).only(fact.isArenaMemory); len(among) > 0 {
			return f.join(part, among.uncertain())
		}
	}
	return part
}

// write returns a value with a part replaced, or if that is not certain, perhaps replaced.
func (f *function) write(whole value, p path, part value, isCertain bool) value {
	general := p.general()
	if general != p || slices.Contains([]rune(p), anyIndex) {
		// Whoever fills a list anew does not go on to read what it held before.
		among := slices.Concat(f.get(whole, general).only(func(x fact) bool { return x.stale == nil }), part)
		whole = whole.with(general, normal(among.only(fact.isArenaMemory)).uncertain())
		if general == p {
			return whole
		}
	}
	if !isCertain {
		part = f.join(f.get(whole, p).revived(func(*cause) bool { return true }), part) // it may be the one that is read
	}
	return whole.with(p, part)
}

// load returns what an address refers to. The place is its scratch place, or nil.
func (f *function) load(addr value, place *scratch.Var) (loaded value) {
	if x, ok := addr.certain(); ok && slices.ContainsFunc(f.memory[x.obj], func(y fact) bool { return y.at == x.in && y.at != "" }) {
		addr = value{x} // what was stored through this pointer is there, whichever object it is
	}
	for _, x := range addr {
		if x.at != "" || x.obj == nil || x.obj.kind == backing {
			continue
		}
		part := f.read(f.contents(f.state, x.obj), x.in)
		if x.maybe {
			part = part.uncertain()
		}
		loaded = f.join(loaded, part)
	}
	if place != nil && len(loaded) == 1 && loaded[0].obj != nil && loaded[0].obj.isInput {
		loaded[0].obj.place = place
		return normal(append(slices.Clone(loaded), f.leftOver(place)))
	}
	return loaded
}

// leftOver returns the arena memory that a scratch place held when the function was called.
func (f *function) leftOver(place *scratch.Var) fact {
	x := fact{obj: f.object(identity{kind: taken, tag: place}), maybe: true}
	x.obj.place = place
	for _, d := range f.done {
		if d.isCertain {
			x = f.afterRelease(x, d)
		}
	}
	return x
}

func (f *function) loadValue(load *ir.Load) {
	addr := f.value(load.X)
	var place *scratch.Var
	if !hasParts(load.Type()) {
		place = f.Scratch.At(load.X)
	}
	loaded := f.load(addr, place)
	_, wasCertain := loaded.certain()
	f.define(load, loaded)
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

func (f *function) store(addr, v value) {
	for _, x := range addr {
		if x.at != "" || x.obj == nil || x.obj.kind == forgotten || x.obj.kind == backing {
			continue
		}
		only, ok := addr.certain()
		isCertain := ok && only.obj == x.obj && only.in == x.in
		if x.obj.hasBacking {
			f.detach(x, v)
		}
		x.obj.isRefilled = x.obj.isRefilled || slices.Contains([]rune(x.in.general()), anyIndex)
		if !x.obj.holdsArenaMemory && slices.ContainsFunc(v, fact.isArenaMemory) {
			x.obj.holdsArenaMemory = true
		}
		f.memory[x.obj] = f.write(f.contents(f.state, x.obj), x.in, v, isCertain)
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
