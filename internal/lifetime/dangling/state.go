package dangling

import (
	"cmp"
	"maps"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// A state is what is known at one point of a function.
type state struct {
	values map[ir.Value]value
	memory map[*object]value // of the objects that have been written
	marks  uint64            // that may have been made
	done   []release
	defers []*ir.Defer // that may be pending, in order
}

func (s *state) clone() *state {
	return &state{maps.Clone(s.values), maps.Clone(s.memory), s.marks, slices.Clone(s.done), slices.Clone(s.defers)}
}

// change applies a function to every fact.
func (s *state) change(f func(fact) fact) {
	changeAll(s.values, f)
	changeAll(s.memory, f)
}

func changeAll[K comparable](all map[K]value, f func(fact) fact) {
	for key, old := range all {
		if v := old.changed(f); len(v) > 0 && &v[0] != &old[0] {
			all[key] = v
		}
	}
}

// assume drops the releases that cannot have happened if a guard holds.
func (s *state) assume(g guard) {
	s.change(func(x fact) fact {
		if slices.Contains(x.guards, g.not()) {
			x.stale, x.guards = nil, nil
		}
		return x
	})
	s.done = slices.DeleteFunc(s.done, func(d release) bool { return slices.Contains(d.guards, g.not()) })
}

// note records that a guard holds on every path so far.
func (s *state) note(g guard) {
	s.change(func(x fact) fact {
		if x.stale != nil {
			x.guards = x.guards.and(g)
		}
		return x
	})
	for i := range s.done {
		s.done[i].guards = s.done[i].guards.and(g)
	}
}

// merge joins another state into s, and reports whether that changed it.
func (f *function) merge(s, other *state) (changed bool) {
	joined := func(v, w value) value {
		if len(v) > 0 && len(v) == len(w) && &v[0] == &w[0] {
			return v
		}
		both := f.join(v, w)
		changed = changed || !slices.EqualFunc(both, v, fact.equals)
		return both
	}
	for _, v := range inOrder(other.values) {
		s.values[v] = joined(s.values[v], other.values[v])
	}
	for _, o := range written(s, other) {
		s.memory[o] = joined(f.contents(s, o), f.contents(other, o))
	}
	changed = changed || other.marks&^s.marks != 0
	s.marks |= other.marks
	for _, d := range other.defers {
		if !slices.Contains(s.defers, d) {
			s.defers, changed = append(s.defers, d), true
		}
	}
	return s.mergeReleases(other.done) || changed
}

func (s *state) mergeReleases(other []release) (changed bool) {
	for i, d := range s.done {
		both := d
		both.isCertain = false
		if j := slices.IndexFunc(other, d.isLike); j >= 0 {
			both.isCertain, both.turns, both.guards = d.isCertain && other[j].isCertain, max(d.turns, other[j].turns), d.guards.common(other[j].guards)
		}
		changed = changed || both.isCertain != d.isCertain || both.turns != d.turns || len(both.guards) != len(d.guards)
		s.done[i] = both
	}
	for _, d := range other {
		if !slices.ContainsFunc(s.done, d.isLike) {
			d.isCertain = false
			s.done, changed = append(s.done, d), true
		}
	}
	return changed
}

// written returns the objects that some states have written. Their order is fixed, as that of the objects
// which are made on the way must be.
func written(states ...*state) (objects []*object) {
	for _, s := range states {
		objects = slices.AppendSeq(objects, maps.Keys(s.memory))
	}
	slices.SortFunc(objects, func(a, b *object) int { return a.id - b.id })
	return slices.Compact(objects)
}

func inOrder(values map[ir.Value]value) []ir.Value {
	rank := func(v ir.Value) int {
		if instr, ok := v.(ir.Instruction); ok {
			return int(instr.ID())
		}
		return -int(v.Pos()) // a parameter or a captured variable
	}
	return slices.SortedFunc(maps.Keys(values), func(a, b ir.Value) int { return cmp.Compare(rank(a), rank(b)) })
}

// forget drops the names that a loop gives anew in its next turn: those from a block on, by its order.
func (f *function) forget(s *state, from int) {
	isRenewed := func(g guard) bool { return g.born >= from }
	s.change(func(x fact) fact {
		x.guards = x.guards.without(isRenewed)
		switch {
		case x.obj == nil:
		case x.obj.born >= from && x.obj.holdsArenaMemory && x.obj.kind != taken:
			x.maybe = true
		case x.obj.born >= from && x.obj.kind != taken && x.obj.kind != mark:
			x.obj, x.in = f.forgotten, ""
		case f.bornOf(x.in) >= from:
			x.in = x.in.general()
		}
		return x
	})
	for o, contents := range s.memory {
		if o.born >= from && o.kind != taken && !o.holdsArenaMemory {
			delete(s.memory, o)
		} else {
			s.memory[o] = contents.only(func(x fact) bool { return f.bornOf(x.at) < from })
		}
	}
	for i := range s.done {
		s.done[i].guards = s.done[i].guards.without(isRenewed)
	}
	s.defers = slices.DeleteFunc(s.defers, func(d *ir.Defer) bool { return f.order[d.Block().Index] >= from })
}
