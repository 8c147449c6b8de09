package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

const (
	maxWrites  = 16 // objects that a function is known to write
	maxWritten = 24 // facts about each
	maxReads   = 48
)

// A summary is what a function does, in terms of its own objects.
type summary struct {
	fn       *ir.Function
	reads    []read
	releases []release // their guards are about the function's parameters, and its results as a result of nil
	writes   []write
	results  value // nil if it never returns

	lends     bool // it releases something and may pass it to a callback first, or returns a func that releases
	mayRefuse bool // it has a result that can say that it did not keep what it was given
}

// hasRelease reports whether a caller can see that the function has released something.
func (s *summary) hasRelease() bool {
	isStale := func(x fact) bool { return x.stale != nil }
	return s.lends || len(s.releases) > 0 || slices.ContainsFunc(s.writes, func(w write) bool { return slices.ContainsFunc(w.contents, isStale) })
}

// A write is the contents of an object when the function returns.
type write struct {
	to       *object
	contents value
	slots    map[path]*slot // the parts that are scratch places
}

// An exit is a return statement.
type exit struct {
	at      *ir.Return
	state   *state
	results value
}

func (f *function) leave(ret *ir.Return) {
	for _, v := range ret.Results {
		held := f.withHeld(f.value(v))
		if op.HasElements(v.Type()) { // as when it appends to a parameter
			held = slices.Concat(held, f.load(f.value(v).offset(anyElement), nil).only(fact.isStalePooled))
		}
		f.reportStale(held, read{at: ret}, ret)
	}
	if !f.isFinal {
		return
	}
	results := f.tuple(ret.Results)
	if len(ret.Results) == 1 {
		results = f.value(ret.Results[0])
	}
	f.exits = append(f.exits, exit{ret, &state{memory: f.clone().memory, values: map[ir.Value]value{}, done: slices.Clone(f.done)}, results})
}

func (f *function) summarize() *summary {
	s := &summary{fn: f.fn, reads: f.reads}
	s.lends = f.hasReleased && slices.ContainsFunc(f.fn.Params, func(p *ir.Parameter) bool { return typeid.IsFunc(p.Type()) })
	if len(f.exits) == 0 {
		return s
	}
	end := f.exits[0].state.clone()
	for _, e := range f.exits {
		f.merge(end, e.state)
		s.results = f.join(s.results, e.results)
	}
	s.lends = s.lends || slices.ContainsFunc(s.results, func(x fact) bool {
		return x.obj != nil && x.obj.fn != nil && x.obj.fn.Parent() == f.fn && f.Reach.Releases(x.obj.fn)
	})
	for result := range f.fn.Signature.Results().Variables() {
		s.mayRefuse = s.mayRefuse || len(f.exits) > 1 && isOutcomeType(result.Type())
	}
	for _, rel := range end.done {
		if !rel.isCertain && !rel.isOfArena() && f.testsCount() {
			continue
		}
		rel.guards = f.exitGuards(rel.cause, rel.guards, rel.isCertain, func(e exit) (guards, bool) {
			if i := slices.IndexFunc(e.state.done, rel.isLike); i >= 0 {
				return e.state.done[i].guards, true
			}
			return nil, false
		})
		rel.isUnlinked = !rel.isOfArena() && rel.target.isInMemory() && (!f.isLinked(end, rel.target.parent) ||
			!slices.ContainsFunc(f.at(f.contents(end, rel.target.parent), rel.target.in), fact.isStalePooled))
		if rel.isUnlinked && !f.Reach.IsNearArena(f.fn) {
			rel.hops += rel.target.depth - 1
		}
		if rel.hops <= maxHops {
			s.releases = append(s.releases, rel)
		}
	}
	seen := map[*object]bool{}
	var pending []*object
	expose := func(o *object) {
		if end.memory[o] != nil && !seen[o] {
			seen[o], pending = true, append(pending, o)
		}
	}
	for _, rel := range s.releases { // above all, whether what is released is still where it was found
		expose(rel.target.parent)
	}
	limit := len(pending) + maxWrites
	for _, x := range s.results {
		expose(x.obj)
	}
	for _, o := range written(end) {
		if o.isInput {
			expose(o)
		}
	}
	for ; len(pending) > 0 && len(s.writes) < limit; pending = pending[1:] {
		w := f.newWrite(pending[0], f.outline(pending[0], end.memory[pending[0]]))
		s.writes = append(s.writes, w)
		for _, x := range w.contents {
			expose(x.obj)
		}
	}
	return s
}

func (f *function) newWrite(o *object, contents value) write {
	w := write{to: o, contents: slices.Clone(contents)}
	for _, held := range o.slots {
		// It is assigned, or zeroed with the struct around it.
		if slices.ContainsFunc(contents, func(x fact) bool { return x.at == held.in || x.obj == nil && held.in.startsWith(x.at) }) {
			if w.slots == nil {
				w.slots = map[path]*slot{}
			}
			w.slots[held.in] = held.slot
		}
	}
	for i, x := range contents {
		switch {
		case !x.isStalePooled():
		case f.testsCount(), x.obj.isInMemory() && !x.obj.isInput, x.obj.kind == backing && x.obj.parent == o:
			w.contents[i].stale, w.contents[i].guards = nil, nil
		default:
			w.contents[i].guards = f.exitGuards(*x.stale, x.guards, false, func(e exit) (guards, bool) {
				held := e.state.memory[o]
				if i := slices.IndexFunc(held, func(y fact) bool { return compareFacts(x, y) == 0 }); i >= 0 {
					return held[i].guards, true
				}
				return nil, false
			})
		}
	}
	return w
}

// outline returns the contents of an object, or if there is much to say, only the arena memory among them.
func (f *function) outline(o *object, contents value) value {
	if len(contents) <= maxWritten {
		return contents
	}
	kept := contents.only(func(x fact) bool { return x.at != "" && x.isArenaMemory() })
	return normal(append(kept, fact{obj: f.object(identity{kind: found, parent: o, at: f.exits[0].at})}))
}

// exitGuards returns those conditions of a release that are about parameters, and what the results are whenever it
// has been made, so that a caller who tests them may go on using the memory. madeBefore says if it has at an exit.
func (f *function) exitGuards(why cause, own guards, isCertain bool, madeBefore func(exit) (guards, bool)) guards {
	all := slices.Clip(own.without(func(g guard) bool { _, isParam := g.subject.(*ir.Parameter); return !isParam }))
	if isCertain {
		return all
	}
	// An error that is returned after a release is taken to be a failure, unless the release is made whatever happens.
	isRegardless := why.isAlways && !slices.ContainsFunc(f.exits, func(e exit) bool { return !why.through.Block().Dominates(e.at.Block()) })
	for i := range f.fn.Signature.Results().Len() {
		seen := map[bool]bool{}
		for _, e := range f.exits {
			known, isMade := madeBefore(e)
			if !isMade {
				continue
			}
			v := returned(e.at, i)
			truth, ok := f.truthOf(v, slices.Concat(known, f.blockGuards(e.at.Block())))
			if !ok && isError(v.Type()) && !isRegardless {
				truth, ok = true, true
			}
			if seen[truth] = true; !ok {
				seen[!truth] = true
			}
		}
		if len(seen) == 1 {
			all = append(all, guard{subject: result{nil, i}, holds: seen[true]})
		}
	}
	return all
}

// returned returns a result as the source has it. In a function with defers it goes through a variable.
func returned(ret *ir.Return, i int) ir.Value {
	if load, ok := ret.Results[i].(*ir.Load); ok {
		for _, instr := range slices.Backward(ret.Block().Instrs) {
			if store, ok := instr.(*ir.Store); ok && store.Addr == load.X {
				return store.Val
			}
		}
	}
	return ret.Results[i]
}
