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
	defers []deferred // in order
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
		if x.stale != nil && slices.Contains(x.guards, g.not()) {
			x.stale, x.guards = nil, nil
		}
		return x
	})
	s.done = slices.DeleteFunc(s.done, func(rel release) bool { return slices.Contains(rel.guards, g.not()) })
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
		s.memory[o] = joined(f.contentsIfLinked(s, other, o), f.contentsIfLinked(other, s, o))
	}
	changed = changed || other.marks&^s.marks != 0
	s.marks |= other.marks
	for _, d := range other.defers {
		if !slices.ContainsFunc(s.defers, d.isLike) {
			s.defers, changed = append(s.defers, d), true
		}
	}
	return s.mergeReleases(other.done) || changed
}

func (s *state) mergeReleases(other []release) (changed bool) {
	for i, rel := range s.done {
		both := rel
		both.isCertain = false
		if j := slices.IndexFunc(other, rel.isLike); j >= 0 {
			both.isCertain, both.turns, both.guards = rel.isCertain && other[j].isCertain, max(rel.turns, other[j].turns), rel.guards.common(other[j].guards)
		}
		changed = changed || both.isCertain != rel.isCertain || both.turns != rel.turns || len(both.guards) != len(rel.guards)
		s.done[i] = both
	}
	for _, rel := range other {
		if !slices.ContainsFunc(s.done, rel.isLike) {
			rel.isCertain = false
			s.done, changed = append(s.done, rel), true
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

// contentsIfLinked returns the contents of an object in a state, for a merge with another. If only the other still
// has the object where it was found, then whoever finds it there has come that way, and sees nothing that this one
// has put back.
func (f *function) contentsIfLinked(s, other *state, o *object) value {
	contents := f.contents(s, o)
	if slices.ContainsFunc(contents, fact.isStalePooled) && !f.isLinked(s, o) && f.isLinked(other, o) {
		return contents.revived(isOfPool)
	}
	return contents
}

// isLinked reports whether the pointers by which an object was found may still lead to it.
func (f *function) isLinked(s *state, o *object) bool {
	for ; o.isInMemory(); o = o.parent {
		held := s.memory[o.parent]
		isShifted := o.in.general().hasAny() && (held.has(edited) || held.has(emptied))
		if isShifted || held != nil && !slices.ContainsFunc(f.at(held, o.in), func(x fact) bool { return x.obj == o }) {
			return false
		}
	}
	return true
}

// isInMemory reports whether o was loaded from another object.
func (o *object) isInMemory() bool {
	return o.kind == found && o.parent.kind != arguments && o.parent.kind != unseen
}
