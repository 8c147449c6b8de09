package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// translateRelease returns a release of the callee's in the caller's terms, unless it is not made or its target
// is not certain. One of all the elements of a list becomes one for each that the caller knows of.
func (a *application) translateRelease(r release) []release {
	if a.k.exit != nil && !r.isCertain && !a.isMadeOnExit(r) {
		return nil
	}
	if a.k.isGuess && !r.isOfArena() { // most that can be closed, for one, do not go back to a pool
		return nil
	}
	if r.mark != nil {
		m, ok := a.resolve(r.mark).certain()
		if !ok {
			return nil
		}
		r.mark = m.obj
	}
	guards, isPossible := a.translateGuards(r.guards)
	if !isPossible {
		return nil
	}
	r.isByMethod = r.isByMethod || !r.isOfArena() && a.k.common.IsInvoke()
	r.through, r.guards, r.isCertain = a.at, guards, r.isCertain && a.k.isCertain
	if r.target.isUnder(anyIndex) {
		return a.forAll(r, a.instances(r.target, anyIndex, a.resolveCertain))
	}
	target, ok := a.resolve(r.target).offset(r.in).certain()
	if !ok || r.op == op.Next && target.obj.kind != current {
		return nil
	}
	if t := target.obj.boxedAs; t != nil && r.typ != nil && target.in == "" && !typeid.MayMatch(t, r.typ) { // the callee tests its type
		return nil
	}
	r.target, r.in = target.obj, target.in
	return []release{r}
}

// resolveCertain is resolve without the alternatives, if the value has a name of its own.
func (a *application) resolveCertain(o *object) value {
	if x, ok := a.resolve(o).certain(); ok {
		return value{x}
	}
	return a.resolve(o)
}

// translateGuards returns the conditions of the call and those of the callee, unless an argument rules them out.
func (a *application) translateGuards(theirs guards) (all guards, isPossible bool) {
	all = a.k.guards
	for _, g := range theirs {
		mine, isKnown := a.translateGuard(g)
		if isKnown && mine.subject == nil && !mine.holds {
			return nil, false
		} else if isKnown && mine.subject != nil {
			all = all.and(mine)
		}
	}
	return all, true
}

// translateGuard returns a guard on a parameter or a result in the caller's terms. One that a constant
// argument decides has no subject.
func (a *application) translateGuard(g guard) (mine guard, ok bool) {
	if !a.k.isCertain || a.k.at == nil {
		return guard{}, false
	}
	switch subject := g.subject.(type) {
	case result:
		if v := a.k.at.Value(); v != nil && subject.of == nil {
			return guard{result{v, subject.index}, g.holds, a.bornAt(v)}, true
		}
	case *ir.Parameter:
		args := a.k.common.Args
		if i := slices.Index(a.s.fn.Params, subject) - len(a.k.args) + len(args); i >= 0 && i < len(args) {
			if truth, ok := a.truthOf(args[i], nil); ok {
				return guard{holds: truth == g.holds}, true
			}
			if mine = a.isSet(args[i]); !g.holds {
				mine = mine.not()
			}
			return mine, true
		}
	}
	return guard{}, false
}

// translate returns a value of the callee's in the caller's terms, as it is after the call.
func (a *application) translate(theirs value) (mine value) {
	for len(theirs) > 0 {
		at := theirs[0].at
		var part value
		for ; len(theirs) > 0 && theirs[0].at == at; theirs = theirs[1:] {
			part = a.join(part, a.translateFact(theirs[0]))
		}
		if !at.hasVariable() {
			mine = mine.with(at, part)
		}
	}
	return mine
}

func (a *application) translateFact(theirs fact) value {
	if theirs.obj == nil {
		return null
	}
	if theirs.in.hasVariable() {
		theirs.in = theirs.in.general()
	}
	return a.resolve(theirs.obj).offset(theirs.in).changed(func(x fact) fact {
		x.maybe, x.isUnsure = x.maybe || theirs.maybe, theirs.isUnsure
		if theirs.obj.kind != taken {
			for _, rel := range a.releases {
				if rel.isOfArena() || theirs.stale != nil && theirs.stale.call == rel.call {
					x = a.afterRelease(x, rel)
				}
			}
			if theirs.isStalePooled() && !theirs.obj.isInput && x.obj != nil && x.stale == nil && !x.obj.isInput && !a.k.isGuess {
				if guards, isPossible := a.translateGuards(theirs.guards); isPossible {
					why := *theirs.stale
					why.through, why.isAlways = a.at, false
					x.stale, x.guards = &why, guards
				}
			}
			return x
		}
		for bit, m := range a.marks {
			if x.marks &^= m.bit; theirs.marks&bit != 0 {
				x.marks |= m.bit
			}
		}
		if x.age = theirs.age; theirs.stale != nil {
			why := *theirs.stale
			why.through = a.at
			x.stale, x.guards = &why, a.k.guards
		} else if theirs.ifSame != nil {
			if target, ok := a.resolve(theirs.ifSame.target).certain(); ok {
				rel := release{cause: theirs.ifSame.cause, target: target.obj, guards: a.k.guards}
				rel.op, rel.through = op.Reset, a.at // whether it was taken since the mark is settled
				x = a.afterRelease(x, rel)
			}
		}
		return x
	})
}
