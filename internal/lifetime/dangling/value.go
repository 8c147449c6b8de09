package dangling

import (
	"cmp"
	"slices"
)

// maxFacts bounds the things that one part of a value is known to refer to.
const maxFacts = 8

// A fact says that a part of a value refers to a part of an object, or is nil if there is no object.
type fact struct {
	at         path
	obj        *object
	in         path
	maybe      bool // the value has a name of its own, and this is one of the things that it can be
	isUnsure   bool // it may not be in this part of memory on the paths that release it, so a Put passes it over
	isDetached bool // it was loaded from a list that has lost elements since

	stale  *cause
	guards guards // hold on every path on which it is stale; if it is not, on which it is so

	marks uint64 // made before the arena memory was taken
	age   int    // turns of its rotation since then
	// ifSame has released the arena memory if two of the arenas that the caller supplies are one.
	ifSame *release
}

// A value is a sorted list of facts, which is never changed. Those of a part hide those of the whole, which
// stand for the rest of it.
type value []fact

var null = value{{}}

func valueOf(o *object) value { return value{{obj: o}} }

func (x fact) isArenaMemory() bool { return x.obj != nil && x.obj.kind == taken }

func compareFacts(x, y fact) int {
	rank := func(x fact) (id int) {
		if x.obj != nil {
			id = 2 * x.obj.id
		}
		if x.stale != nil {
			id++
		}
		return id
	}
	if x.at != y.at {
		return cmp.Compare(x.at, y.at)
	}
	if d := rank(x) - rank(y); d != 0 {
		return d
	}
	return cmp.Compare(x.in, y.in)
}

func (x fact) equals(y fact) bool {
	return x.obj == y.obj && x.at == y.at && x.in == y.in && (x.stale == nil) == (y.stale == nil) &&
		x.maybe == y.maybe && x.isDetached == y.isDetached && x.isUnsure == y.isUnsure &&
		x.marks == y.marks && x.age == y.age &&
		(x.ifSame == nil) == (y.ifSame == nil) && len(x.guards) == len(y.guards)
}

// normal sorts and merges facts in place.
func normal(facts []fact) value {
	slices.SortStableFunc(facts, compareFacts)
	v := facts[:0]
	for _, x := range facts {
		n := len(v)
		switch {
		case n > 0 && compareFacts(v[n-1], x) == 0:
			last := &v[n-1]
			last.maybe, last.marks, last.age = last.maybe && x.maybe, last.marks|x.marks, max(last.age, x.age)
			last.isDetached, last.isUnsure = last.isDetached || x.isDetached, last.isUnsure || x.isUnsure
			last.guards, last.ifSame = last.guards.common(x.guards), cmp.Or(last.ifSame, x.ifSame)
		case n < maxFacts || v[n-maxFacts].at != x.at || !x.maybe && n < 4*maxFacts:
			v = append(v, x)
		}
	}
	return v
}

// changed returns v with each fact replaced by what change makes of it.
func (v value) changed(change func(fact) fact) value {
	var result value
	for i, x := range v {
		if y := change(x); result != nil {
			result[i] = y
		} else if !y.equals(x) {
			result = slices.Clone(v)
			result[i] = y
		}
	}
	if result == nil {
		return v
	}
	return normal(result)
}

func (v value) only(keep func(fact) bool) value {
	drop := func(x fact) bool { return !keep(x) }
	if !slices.ContainsFunc(v, drop) {
		return slices.Clip(v)
	}
	return slices.DeleteFunc(slices.Clone(v), drop)
}

func (v value) uncertain() value {
	return v.changed(func(x fact) fact { x.maybe = true; return x })
}

// under returns v as it is on the paths where some guards hold. A release on the others does not concern it.
func (v value) under(known guards) value {
	return v.changed(func(x fact) fact {
		if x.mayBecomeStale() {
			all := slices.Concat(x.guards, known.without(func(g guard) bool { return slices.Contains(x.guards, g) }))
			x.guards = all[:min(len(all), maxGuards)]
		}
		return x
	})
}

// mayBecomeStale reports whether x is live, and is or leads to pooled memory.
func (x fact) mayBecomeStale() bool {
	o := x.obj
	if o != nil && o.kind == backing {
		o = o.parent
	}
	return x.stale == nil && o != nil && (o.mayBeReleased() || o.holdsFollowed)
}

// where returns v without the staleness that some guards rule out.
func (v value) where(known guards) value {
	if len(known) == 0 {
		return v
	}
	return v.changed(func(x fact) fact {
		if x.stale != nil && x.guards.contradict(known) {
			x.stale, x.guards = nil, nil
		}
		return x
	})
}

// revived returns v without the staleness that has certain causes.
func (v value) revived(by func(*cause) bool) value {
	return v.changed(func(x fact) fact {
		if x.stale != nil && by(x.stale) {
			x.stale, x.guards = nil, nil
		}
		return x
	})
}

// offset returns the address of a part of what v points to.
func (v value) offset(p path) value {
	return v.changed(func(x fact) fact {
		if x.obj != nil && len(x.in) < 8*maxDepth {
			x.in += p
		}
		return x
	})
}

// certain returns the one thing that v refers to, unless it is nil.
func (v value) certain() (only fact, ok bool) {
	for _, x := range v {
		if x.at != "" || x.obj == nil || x.maybe {
			continue
		}
		if x.obj.kind == forgotten || ok && (x.obj != only.obj || x.in != only.in) {
			return fact{}, false
		}
		only, ok = x, true
	}
	return only, ok
}

// with returns v with a part replaced.
func (v value) with(p path, part value) value {
	result := v.only(func(x fact) bool { return !x.at.startsWith(p) })
	for _, x := range part {
		x.at = p + x.at
		result = append(result, x)
	}
	return normal(result)
}

// get returns a part of v.
func (f *function) get(v value, p path) value {
	part := f.at(v, p)
	for _, x := range v {
		if len(x.at) > len(p) && x.at.startsWith(p) {
			x.at = x.at[len(p):]
			part = append(part, x)
		}
	}
	return normal(part)
}

// at returns the facts that stand for a part of v as a whole.
func (f *function) at(v value, p path) (facts []fact) {
	longest := -1
	for _, x := range v {
		if p.startsWith(x.at) {
			longest = max(longest, len(x.at))
		}
	}
	for _, x := range v {
		if len(x.at) != longest || !p.startsWith(x.at) {
			continue
		}
		if rest := p[longest:]; rest != "" && x.obj != nil {
			whole := x.obj
			x = fact{obj: f.forgotten, maybe: x.maybe}
			if whole.kind == found {
				x.obj = f.object(identity{kind: found, parent: whole.parent, in: whole.in + rest, at: whole.at})
			}
		}
		x.at = ""
		facts = append(facts, x)
	}
	return facts
}

// join returns a value that may be either of two.
func (f *function) join(v, w value) value {
	if len(v) == 0 || slices.EqualFunc(v, w, fact.equals) {
		return w
	}
	both := slices.Concat(v, w)
	fill := func(from, by value) {
		for i, x := range by {
			if (i == 0 || by[i-1].at != x.at) && !slices.ContainsFunc(from, func(y fact) bool { return y.at == x.at }) {
				for _, y := range f.at(from, x.at) {
					y.at = x.at
					both = append(both, y)
				}
			}
		}
	}
	fill(v, w)
	fill(w, v)
	return f.thinned(normal(both))
}

// thinned forgets the alternatives of which nothing will ever be said, where a part has several.
func (f *function) thinned(v value) value {
	isThinned := false
	for i, j := 0, 0; i < len(v); i = j {
		count := 0
		for j = i; j < len(v) && v[j].at == v[i].at; j++ {
			if v[j].isPlain() && !v[j].maybe {
				count++
			}
		}
		for k := i; k < j; k++ {
			if v[k].isPlain() && (count > 1 || v[k].maybe) {
				v[k].obj, v[k].in, isThinned = f.forgotten, "", true
			}
		}
	}
	if isThinned {
		return normal(v)
	}
	return v
}

func (x fact) isPlain() bool {
	o := x.obj
	return o != nil && x.stale == nil && (o.kind == forgotten || o.kind == found && !o.isInput && o.named == nil && o.fn == nil && !o.holdsFollowed && !o.mayBeReleased())
}

func (x fact) isStalePooled() bool { return x.stale != nil && !x.stale.isOfArena() }

func isOfPool(why *cause) bool { return !why.isOfArena() }

func always(*cause) bool { return true }

func (v value) withUnsure(isUnsure bool) value {
	return v.changed(func(x fact) fact { x.isUnsure = isUnsure && x.obj != nil && x.stale == nil; return x })
}
