package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"
)

// What a loop stores in a field of each struct that a list points to is known, from the end of that loop, of the
// object that stands for all those structs.

// An elementField is a field of all the structs that a list points to.
type elementField struct {
	all *object
	in  path
}

// pending holds what the turns of a loop have stored so far.
func (f *function) pending(e elementField) *object { return f.object(identity{kind: zeroed, tag: e}) }

// noteFieldStore records a store, if it is to a field of the element of a loop's turn.
func (f *function) noteFieldStore(addr fact, v value) {
	if addr.maybe || addr.in.general().hasAny() || !addr.obj.isUnder(0) {
		return
	}
	e := elementField{f.anyOf(addr.obj), addr.in}
	if e.all.isUnder(0) || e.all.kind != found || e.in == "" && f.memory[e.all] == nil {
		return
	}
	for i, index := range f.indexes {
		if l := index.loop; l != nil && addr.obj.isUnder(rune(variableIndex+i)) {
			f.memory[f.pending(e)] = f.join(null, v.only(f.isFollowed))
			if !slices.Contains(l.fields, e) {
				l.fields, f.isIncomplete = append(l.fields, e), true
			}
		}
	}
}

// fillElements ends a loop that assigns a field. What only some turns have put back, their elements may tell of.
func (f *function) fillElements(l *loop, e elementField) {
	stored := f.join(null, f.memory[f.pending(e)]).uncertain().revived(func(why *cause) bool {
		return why.through.Parent() == f.fn && !l.runsInEachTurn(why.through.Block())
	})
	delete(f.memory, f.pending(e))
	f.store(value{{obj: e.all, in: e.in}}, stored)
}

// readField is readElement, with what a loop has stored in each element.
func (f *function) readField(addr fact) value {
	part := f.readElement(addr)
	isField := func(x fact) bool { return x.at != "" && x.at == addr.in }
	if !addr.obj.isUnder(0) || slices.ContainsFunc(f.memory[addr.obj], isField) {
		return part
	}
	if all := f.memory[f.anyOf(addr.obj)]; slices.ContainsFunc(all, isField) {
		return f.join(valueOf(f.object(identity{kind: found, parent: addr.obj, in: addr.in, at: f.blocks[0].Control()})), f.get(all, addr.in).only(f.isFollowed).uncertain())
	}
	return part
}

// A refill is a call that may replace what has been put back in the fields of all elements, in a way that its summary
// does not tell.
type refill struct {
	all *object
	in  *ir.BasicBlock
}

func (f *function) refillsBy(k *call) (refills []refill) {
	for o, held := range f.memory {
		if o.isUnder(anyIndex) && slices.ContainsFunc(held, fact.isStalePooled) && k.mayReach(o) {
			refills = append(refills, refill{o, f.block})
		}
	}
	return refills
}

// mayReach reports whether a callee can name o, or one of the elements that o stands for.
func (k *call) mayReach(o *object) bool {
	operands := slices.Concat(k.callee, slices.Concat(k.args...))
	for ; o != nil; o = o.parent {
		if o.kind == global || slices.ContainsFunc(operands, func(x fact) bool { return o.covers(x.obj) || x.obj != nil && x.obj.at != nil && x.obj.kind == zeroed }) {
			return true
		}
	}
	return false
}

func (f *function) makeRefills(refills []refill) {
	for _, r := range refills {
		if held := f.memory[r.all]; held != nil {
			f.memory[r.all] = held.revived(isOfPool)
		}
		if !slices.Contains(f.refills, r) {
			f.refills, f.isIncomplete = append(f.refills, r), true
		}
	}
}

// passRefills makes the refills that an edge goes round, since a loop with no turns has no elements to leave stale.
func (f *function) passRefills(from, to *ir.BasicBlock) {
	for i, r := range f.refills {
		if from.Dominates(r.in) && !to.Dominates(r.in) && len(from.Succs) > 1 {
			f.makeRefills(f.refills[i : i+1])
		}
	}
}
