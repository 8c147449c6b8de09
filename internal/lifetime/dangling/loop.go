package dangling

import (
	"go/token"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A loop counts through the indexes of a list, or ranges over a map. What one turn does to its element is done
// to all of them on the way out.
type loop struct {
	header, test *ir.BasicBlock // the second successor of test is the way out
	isWhole      bool           // it visits every element
	isFixed      bool           // its start and bound are constants
	drained      ir.Value       // the list, if it pops that until it is empty

	releases     []release
	replacements []replacement
	fields       []elementField // that it assigns
}

// loopOver returns the loop that an index or a map's iterator belongs to, or nil.
func loopOver(index ir.Value) *loop {
	if next, ok := index.(*ir.Next); ok {
		if _, isTested := next.Block().Control().(*ir.If); isTested {
			return &loop{header: next.Block(), test: next.Block(), isWhole: true}
		}
		return nil
	}
	if element, ok := index.(*ir.IndexAddr); ok {
		return drainOf(element)
	}
	counter, first := addend(index)
	phi, ok := counter.(*ir.Phi)
	if !ok {
		return nil
	}
	var start, stepped ir.Value
	for i, edge := range phi.Edges {
		if phi.Block().Dominates(phi.Block().Preds[i]) {
			stepped = edge
		} else {
			start = edge
		}
	}
	from, step := addend(stepped)
	if from != counter || start == nil {
		return nil
	}
	base, offset := addend(start)
	for _, referrer := range slices.Concat(*phi.Referrers(), *stepped.Referrers()) {
		test, ok := referrer.(*ir.BinOp)
		if !ok {
			continue
		}
		if branch, ok := test.Block().Control().(*ir.If); ok && branch.Cond == ir.Value(test) && (test.Block() == phi.Block() || test.Block().Succs[0] == phi.Block()) {
			goesUp := step == 1 && base == nil && offset+first == 0 && test.Op == token.LSS && (isConstant(test.Y) || lengthOperand(test.Y) != nil)
			goesDown := step == -1 && lengthOperand(base) != nil && offset+first == -1 && test.Op == token.GEQ && source.IsZero(test.Y)
			return &loop{header: phi.Block(), test: test.Block(), isWhole: goesUp || goesDown, isFixed: base == nil && isConstant(test.Y)}
		}
	}
	return nil
}

// drainOf returns the loop that runs until a list is empty, and takes an element from one end of it in each turn.
func drainOf(element *ir.IndexAddr) *loop {
	if last, n := addend(element.Index); element.Block().SCC == nil || (last != nil || n != 0) && (lengthOperand(last) == nil || n != -1) {
		return nil
	}
	for header := element.Block().Idom(); header != nil && header.SCC == element.Block().SCC; header = header.Idom() {
		branch, ok := header.Control().(*ir.If)
		if !ok || !slices.ContainsFunc(header.Preds, header.Dominates) {
			continue
		}
		test, ok := branch.Cond.(*ir.BinOp)
		if ok && (test.Op == token.GTR || test.Op == token.NEQ) && source.IsZero(test.Y) && header.Succs[0].Dominates(element.Block()) {
			if list := lengthOperand(test.X); list == element.X || isLoadOfSame(list, element.X) {
				return &loop{header: header, test: header, isWhole: true, drained: list}
			}
		}
	}
	return nil
}

func isLoadOfSame(a, b ir.Value) bool {
	x, isLoad := a.(*ir.Load)
	y, isOtherLoad := b.(*ir.Load)
	return isLoad && isOtherLoad && isSamePlace(x.X, y.X)
}

// isDraining reports whether the block at hand is in a loop that pops all of a list, which it cannot break out of.
func (f *function) isDraining() bool {
	return slices.ContainsFunc(f.indexes, func(i index) bool {
		l := i.loop
		return l != nil && l.drained != nil && i.value.(ir.Instruction).Block().Dominates(f.block) && l.runsInEachTurn(f.block) && len(l.test.Succs[1].Preds) == 1
	})
}

// addend splits v into a value, which is nil if v is constant, and an integer that is added to it.
func addend(v ir.Value) (ir.Value, int64) {
	if n, ok := integer(v); ok {
		return nil, n
	}
	if sum, ok := v.(*ir.BinOp); ok {
		if n, ok := integer(sum.Y); ok && sum.Op == token.ADD {
			return sum.X, n
		} else if ok && sum.Op == token.SUB {
			return sum.X, -n
		}
	}
	return v, 0
}

// lengthOperand returns x if v is len(x), and otherwise nil.
func lengthOperand(v ir.Value) ir.Value {
	if call, ok := v.(*ir.Call); ok && source.Builtin(&call.Call) == "len" {
		return call.Call.Args[0]
	}
	return nil
}

// runsInEachTurn reports whether nothing but a test for nil keeps a turn from a block.
func (l *loop) runsInEachTurn(b *ir.BasicBlock) bool {
	isPassed := func(pred *ir.BasicBlock) bool { return l.header.Dominates(pred) && !b.Dominates(pred) }
	for l.header.Dominates(b) && slices.ContainsFunc(l.header.Preds, isPassed) {
		if len(b.Preds) != 1 {
			return false
		}
		b = b.Preds[0]
		if branch, ok := b.Control().(*ir.If); !ok || nilTested(branch.Cond) == nil {
			return false
		}
	}
	return l.header.Dominates(b)
}

// nilTested returns the pointer, slice or map that a condition compares with nil, or nil.
func nilTested(cond ir.Value) ir.Value {
	if test, ok := cond.(*ir.BinOp); ok && source.IsZero(test.Y) && (op.IsPointer(test.X.Type()) || op.HasElements(test.X.Type())) {
		return test.X
	}
	return nil
}

// isLeftBy reports whether an edge ends the loop after its last turn, or skips one that has no turns.
func (l *loop) isLeftBy(from, to *ir.BasicBlock) bool {
	return to == l.test.Succs[1] && (from == l.test || !l.header.Dominates(from) && slices.Contains(from.Succs, l.header))
}

// noteRelease records a release of the element of a loop's turn.
func (f *function) noteRelease(r release) {
	for i, index := range f.indexes {
		step, l := rune(variableIndex+i), index.loop
		if l == nil || !l.isWhole || !r.isCertain && !r.isOfArena() || !r.target.isUnder(step) || !l.runsInEachTurn(f.block) {
			continue
		}
		each := r
		if each.step = step; !slices.ContainsFunc(l.releases, each.isLike) {
			l.releases, f.isIncomplete = append(l.releases, each), true
		}
	}
}

// A replacement is a store over the element of each turn.
type replacement struct {
	list       *object
	in         path
	isFollowed bool // what it stores may be released in its turn
}

// noteReplacement records a store to an element, or its deletion, if that is the element of a loop's turn.
func (f *function) noteReplacement(addr fact, isFollowed bool) {
	for _, step := range addr.in {
		if step < variableIndex {
			continue
		}
		l, r := f.indexes[step-variableIndex].loop, replacement{addr.obj, addr.in.general(), isFollowed}
		if l != nil && (addr.obj.leadsToRelease || addr.obj.holdsFollowed && !isFollowed) && !slices.Contains(l.replacements, r) {
			l.replacements, f.isIncomplete = append(l.replacements, r), true
		}
	}
}

// leaveLoops does to all elements what the loops that an edge ends have done to each.
func (f *function) leaveLoops(from, to *ir.BasicBlock) {
	for _, index := range f.indexes {
		l := index.loop
		if l == nil || !l.isLeftBy(from, to) {
			continue
		}
		f.block = l.header.Idom()
		list := valueOf
		if l.drained != nil { // which has another name in each turn
			list = func(*object) value { return f.value(l.drained) }
		}
		for _, r := range l.releases {
			r.guards, r.isCertain = f.blockGuards(f.block), true
			for _, each := range f.forAll(r, f.instances(r.target, r.step, list)) {
				f.release(each)
			}
		}
		if l.drained != nil && len(l.releases) > 0 {
			f.remove(f.value(l.drained), edited)
		}
		for _, e := range l.fields {
			f.fillElements(l, e)
		}
		for _, r := range l.replacements {
			if !r.isFollowed {
				f.store(value{{obj: r.list, in: r.in}}, f.marker(edited))
			} else if held := f.memory[r.list]; held != nil {
				f.memory[r.list] = held.only(func(x fact) bool { return x.stale == nil || !x.at.general().startsWith(r.in) || !x.stale.isForAll })
			}
		}
	}
}

// forAll returns a release for each of the elements of a list.
func (f *function) forAll(r release, elements value) (all []release) {
	if !r.isOfArena() && !f.releasesList {
		f.releasesList, f.isIncomplete = true, true
	}
	for _, x := range elements {
		if x.at != "" || x.obj == nil || x.obj.kind == forgotten || x.stale != nil {
			continue
		}
		each := r
		each.target, each.in, each.isForAll = x.obj, x.in+r.in, true
		if r.isOfArena() {
			each.target = f.asArena(value{x}, r.target.named)[0].obj
		}
		all = append(all, each)
	}
	return all
}

// instances returns all that an element stands for when a step on the way to it is any index. The step 0 means
// every variable index. Base says what the list is.
func (f *function) instances(o *object, step rune, base func(*object) value) (all value) {
	if o.kind != found || !o.isUnder(step) && !o.isUnder(anyIndex) {
		return base(o)
	}
	in := path(strings.Map(func(s rune) rune {
		if s == step || step == 0 && s >= variableIndex {
			return anyIndex
		}
		return s
	}, string(o.in)))
	for _, x := range f.instances(o.parent, step, base).offset(in) {
		if x.at == "" && x.obj != nil && x.obj.kind != backing {
			all = slices.Concat(all, f.load(value{x}, nil), valueOf(f.part(found, x.obj, x.in)))
		}
	}
	return normal(all)
}

// forget drops the names that a loop gives anew in its next turn: those from a block on, by its order.
func (f *function) forget(from int) {
	isRenewed := func(g guard) bool { return g.born >= from }
	rename := func(x fact) fact {
		x.guards = x.guards.without(isRenewed)
		switch o := x.obj; {
		case o == nil:
		case o.born >= from && o.kind != taken && o.kind != mark:
			if x.maybe = true; !o.isLocalHolder() {
				x.obj = f.earlier(o)
			}
			if x.obj == f.forgotten {
				x.in, x.maybe = "", false
			}
		case f.bornOf(x.in) >= from:
			x.in = x.in.general()
		}
		return x
	}
	f.defers = slices.DeleteFunc(f.defers, func(d deferred) bool { return d.earlier == nil && f.order[d.at.Block().Index] >= from })
	f.change(rename)
	isKept := map[*object]bool{}
	var keep func(value)
	keep = func(v value) {
		for _, x := range v {
			if x.obj != nil && x.obj.born >= from && !isKept[x.obj] {
				isKept[x.obj] = true
				keep(f.memory[x.obj])
			}
		}
	}
	for _, v := range f.values {
		keep(v)
	}
	for o, contents := range f.memory {
		if o.born < from {
			keep(contents)
		}
	}
	for o, contents := range f.memory {
		if o.born >= from && !isKept[o] {
			delete(f.memory, o)
		} else {
			f.memory[o] = contents.only(func(x fact) bool { return f.bornOf(x.at) < from })
		}
	}
	for i := range f.done {
		f.done[i].guards = f.done[i].guards.without(isRenewed)
	}
}

// isLocalHolder reports whether o is a list or a struct of the function's own, with memory in it that may be released.
func (o *object) isLocalHolder() bool {
	return o.holdsFollowed && !o.isReleased && o.source == nil && (o.kind == zeroed || o.kind == found && o.parent.kind == unseen)
}

// earlier returns what stands for all that o was in the past turns of a loop. Only pooled memory has a name for that.
func (f *function) earlier(o *object) *object {
	switch {
	case o.kind == backing:
		return f.part(backing, f.earlier(o.parent), o.in)
	case o.source == nil && (!o.isReleased || o.isUnder(0)):
		return f.forgotten
	}
	past := f.object(identity{kind: earlier, tag: o})
	past.source, past.isReleased = o.source, true
	return past
}
