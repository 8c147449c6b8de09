package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// An application is a summary at one call.
type application struct {
	*function
	k        *call
	s        *summary
	at       ir.Instruction
	turn     int               // tells apart the applications at one instruction
	meaning  map[*object]value // of the callee's objects, as things stood at the call
	releases []release         // its releases, in the caller's terms
	marks    map[uint64]*object
}

// A calleeObject is the tag of an object that a callee made.
type calleeObject struct {
	of   *object
	turn int
}

func (f *function) apply(k *call, s *summary) value { return f.newApplication(k, s, k.at, 0).run() }

func (f *function) newApplication(k *call, s *summary, at ir.Instruction, turn int) *application {
	return &application{function: f, k: k, s: s, at: at, turn: turn, meaning: map[*object]value{}, marks: map[uint64]*object{}}
}

func (a *application) run() value {
	for _, rel := range a.s.releases {
		a.releases = append(a.releases, a.translateRelease(rel)...)
	}
	a.checkReads()
	clear(a.meaning) // a finding takes the staleness away
	results := a.translate(a.s.results)
	var stores []func()
	for _, r := range a.s.releases {
		if r.isUnlinked {
			stores = append(stores, a.prepareUnlink(r))
		}
	}
	for _, w := range a.s.writes {
		stores = append(stores, a.prepareWrite(w)...)
	}
	for _, rel := range a.releases {
		a.release(rel)
	}
	for _, store := range stores {
		store()
	}
	return results
}

func (a *application) checkReads() {
	for _, r := range a.s.reads {
		facts := a.resolve(r.obj).only(func(x fact) bool { return x.at == "" })
		if r.isDeep {
			facts = a.withHeld(facts)
		}
		if !a.list.CanHold(r.at) && a.list.CanHold(a.at) {
			r.at = a.at
		}
		where := a.at
		// Memory that is handed over stale is reported here. What the callee finds by itself is reported there.
		if in := r.at.Parent(); a.isReplay || r.obj.scratchPlace() != nil || in.Parent() != nil && source.Outermost(in) == source.Outermost(a.fn) {
			where = r.at
		} else if r.loadedFor != nil {
			where = r.loadedFor
		}
		if r.after == nil {
			a.useFacts(facts, r, where)
			continue
		}
		for _, rel := range a.translateRelease(*r.after) {
			live := facts.only(func(x fact) bool { return x.stale == nil })
			a.reportStale(live.changed(func(x fact) fact { return a.afterRelease(x, rel) }), r, r.at)
			a.record(live, r, where, []release{rel})
		}
	}
}

// resolve returns what an object of the callee is to the caller.
func (a *application) resolve(o *object) value {
	v, ok := a.meaning[o]
	if !ok {
		if v = a.meaningOf(o); o.named != nil {
			v = a.asArena(v, o.named)
		}
		a.meaning[o] = v
	}
	return v
}

func (a *application) meaningOf(o *object) value {
	switch {
	case o.kind == forgotten:
		return valueOf(a.forgotten)
	case o.kind == global, o.kind == removed:
		return valueOf(a.object(o.identity))
	case o.kind == found && o.parent.kind == arguments:
		return a.argument(o.in)
	case o.kind == found && o.isInput:
		return a.load(a.resolve(o.parent).offset(o.in), o.slot)
	case o.kind == backing && !o.in.hasVariable():
		return a.backings(a.resolve(o.parent).offset(o.in))
	case o.kind == row || o.kind == current || o.kind == iterator:
		if parent, ok := a.resolve(o.parent).certain(); ok {
			return valueOf(a.part(o.kind, parent.obj, ""))
		}
	case o.kind == taken && o.leftIn != nil: // it comes along with the input that it was loaded as
		return nil
	case o.kind == taken:
		var arena fact
		if o.arena != nil && o.arena.isElementOfInput() {
			arena, _ = a.asArena(a.instances(o.arena, 0, a.resolveCertain), o.arena.named).certain()
		} else if o.arena != nil {
			arena, _ = a.resolve(o.arena).certain()
		}
		memory := a.made(taken, a.at, [...]any{a.turn, o.source, arena.obj}) // one for all the ways to that call
		memory.source, memory.arena = o.source, arena.obj
		return value{{obj: memory, marks: a.state.marks}}
	case o.kind == mark:
		a.marks[o.bit] = a.newMark(a.at, calleeObject{o, a.turn})
		return valueOf(a.marks[o.bit])
	case o.kind == zeroed:
		mine := a.made(zeroed, a.at, calleeObject{o, a.turn})
		mine.fn, mine.holdsFollowed = o.fn, mine.holdsFollowed || o.fn != nil && o.holdsFollowed
		return valueOf(mine)
	}
	mine := a.fresh(a.at, calleeObject{o, a.turn})
	if mine.source = o.source; o.isElementOfInput() {
		return a.join(valueOf(mine), a.instances(o, 0, a.resolve).only(a.isFollowed).uncertain())
	}
	return valueOf(mine)
}

func (a *application) argument(p path) value {
	switch i := int([]rune(p)[0]) - 1; {
	case i == len(a.s.fn.Params):
		return a.k.callee
	case i < len(a.k.args):
		return a.get(a.k.args[i], p[len(field(i)):])
	}
	return valueOf(a.fresh(a.at, p))
}

// prepareWrite works out the stores of a write, which must wait until all else has been translated.
func (a *application) prepareWrite(w write) (stores []func()) {
	to := a.resolve(w.to).only(func(x fact) bool { return x.at == "" })
	if w.to.isChannel {
		markChannel(to)
	}
	if !w.to.isInput { // the callee made it, so all that it holds is known
		contents := a.translate(w.contents.only(func(x fact) bool { return x.at != "" || !x.obj.isFoundIn(w.to, "") }))
		only, ok := to.certain()
		if !ok {
			return nil
		}
		return []func(){func() {
			delete(a.memory, only.obj)
			if len(contents) == 0 || contents[0].at != "" {
				contents = slices.Concat(a.contents(a.state, only.obj), contents)
			}
			a.hold(only.obj, contents)
		}}
	}
	for at, slot := range w.slots {
		a.fillSlot(to.offset(at), slot)
	}
	var additions []func()
	for rest := w.contents; len(rest) > 0; {
		at := rest[0].at
		var part value
		for ; len(rest) > 0 && rest[0].at == at; rest = rest[1:] {
			x := rest[0]
			x.at = ""
			part = append(part, x)
		}
		isAsFound := func(x fact) bool { return x.obj.isFoundIn(w.to, at) }
		switch {
		case at.hasVariable():
			element := []rune(at.throughVariable())
			stores = append(stores, func() { a.overwrite(a.at, to.offset(path(element[:len(element)-1]))) })
		case at.hasAny():
			added := a.translateElements(w, at, part)
			additions = append(additions, func() { a.store(to.offset(at), added) })
		case slices.ContainsFunc(part, func(x fact) bool { return !isAsFound(x) }):
			stored := a.translate(part.only(func(x fact) bool { return !isAsFound(x) }))
			if old := part.only(isAsFound); len(old) > 0 {
				stored = a.join(stored.withUnsure(a.s.mayRefuse), a.translateUnreplaced(old, stored))
			}
			stores = append(stores, func() { a.store(to.offset(at), stored) })
		case slices.ContainsFunc(part, func(x fact) bool { return x.obj.at != nil }):
			stores = append(stores, func() { a.overwrite(a.at, to.offset(at)) })
		}
	}
	return append(stores, additions...)
}

// translateUnreplaced returns what is left in a part of memory on those paths of the callee that do not store there.
func (a *application) translateUnreplaced(old, stored value) value {
	if slices.ContainsFunc(stored, fact.isArenaMemory) { // a reset on some paths is taken to be on those that refill
		defer func(all []release) { a.releases = all }(a.releases)
		a.releases = slices.DeleteFunc(slices.Clone(a.releases), func(r release) bool { return r.isOfArena() && !r.isCertain })
	}
	kept := a.translate(old)
	if a.s.mayRefuse { // as an iterator's Next tells whether it has replaced the current value
		kept = kept.revived(func(why *cause) bool { return isOfPool(why) && why.through != a.at })
	}
	return kept.only(func(x fact) bool { return x.obj == nil || x.obj.leftIn == nil }).withUnsure(true)
}

// translateElements returns what the callee has added to a list, with its removals.
func (a *application) translateElements(w write, at path, noted value) value {
	// What was there stays, unless it is removed. In a scratch place it stays if only some paths remove it.
	keepsOld := w.to.scratchPlace() != nil && noted.has(emptied) && !noted.has(edited)
	added := a.translate(noted.only(func(x fact) bool { return x.obj != nil && (keepsOld || !x.obj.isFoundIn(w.to, at)) }))
	return added.only(func(x fact) bool { return x.removal() != 0 || a.isFollowed(x) || keepsOld }).withUnsure(a.s.mayRefuse)
}

// prepareUnlink allows for a callee that does not leave a pointer where it was, once it has put it back. If it does
// that on only some paths, it may have tested whether it is the owner, so copies in other structs are passed over too.
func (a *application) prepareUnlink(r release) func() {
	from := a.resolve(r.target.parent).offset(r.target.in)
	return func() {
		for o, held := range a.memory {
			a.memory[o] = held.changed(func(x fact) fact {
				if x.stale == nil || x.stale.call != r.call || x.stale.through != a.at {
					return x
				}
				isCopy := !r.isCertain && o.kind == found && x.obj.kind != backing && x.in == r.in
				if isCopy || slices.ContainsFunc(from, func(addr fact) bool { return addr.obj == o && addr.in == x.at }) {
					x.stale, x.guards = nil, nil
				}
				return x
			})
		}
	}
}

// isFoundIn reports whether o, which may be nil, stands for whatever is in a part of an object.
func (o *object) isFoundIn(parent *object, p path) bool {
	return o != nil && o.kind == found && o.parent == parent && o.in == p
}
