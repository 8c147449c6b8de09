package dangling

import (
	"cmp"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A read is a use of an object that the caller can name.
type read struct {
	obj       *object
	at        ir.Instruction // the innermost one on the way to it that can hold a finding, if any
	loadedFor ir.Instruction // the use in the function that loads it from memory, or nil if it is passed all the way
	after     *release       // a release of an arena that may come first, or nil
	isPut     bool
	isDeep    bool // it may read what the object holds, too
	isCall    bool // it is a func value, and is called
	isCertain bool // the function has not put anything else in its place

	// Of a scratch place: some paths fill it first, and the read is under a condition that could tell which.
	isPartlyFilled, mayKnowOfFill bool
}

func (f *function) use(at ir.Instruction, v ir.Value) { f.useFacts(f.value(v), read{at: at}, at) }

// useArguments stands for a callee that reads all that it is given.
func (f *function) useArguments(k *call) {
	for _, arg := range k.args {
		f.useFacts(f.withHeld(arg), read{at: k.at, isDeep: true}, k.at)
	}
}

// useLists stands for a call that reads its arguments, and only moves the pointers in them.
func (f *function) useLists(k *call) {
	for _, arg := range k.args {
		f.useFacts(arg, read{at: k.at}, k.at)
	}
}

// withHeld adds to a value what the structs and lists that this function made for it hold.
func (f *function) withHeld(v value) value {
	all := v
	var seen []*object
	for i := 0; i < len(all); i++ {
		x := all[i]
		if x.obj == nil || x.obj.fn != nil || x.in != "" || x.stale != nil || slices.Contains(seen, x.obj) {
			continue
		}
		if x.obj.kind == zeroed && i < len(v) || x.obj.isLocalHolder() {
			seen = append(seen, x.obj)
			all = append(slices.Clip(all), f.memory[x.obj].only(func(y fact) bool { return x.obj.kind == zeroed || y.at.startsWith(anyElement) })...)
		}
	}
	return all
}

func (f *function) useFacts(facts value, r read, where ir.Instruction) {
	if r.isCall {
		f.runClosures(facts, where)
	}
	f.reportStale(facts, r, where)
	f.record(facts, r, where, f.done)
}

// runClosures reports the stale memory that is read by the closures which a func value may be.
func (f *function) runClosures(callee value, at ir.Instruction) {
	for _, x := range callee {
		if !f.isFinal || f.isElsewhere || x.obj == nil || x.obj.fn == nil || !x.obj.holdsFollowed || x.isUnsure || !f.Reach.IsOwn(x.obj.fn) {
			continue
		}
		if s := f.summaryOf(variant{fn: x.obj.fn, depth: helperDepth, watchesInputs: true}); s != nil {
			f.isElsewhere = true
			f.newApplication(&call{common: new(ir.CallCommon), callee: valueOf(x.obj)}, s, at, 0).checkReads()
			f.isElsewhere = false
		}
	}
}

// record notes a use for the callers, which know whether the memory is stale, or from an arena that some
// earlier releases reset.
func (f *function) record(facts value, r read, where ir.Instruction, earlier []release) {
	if !f.isFinal || f.isElsewhere || f.isReplay {
		return
	}
	isDirect := r.obj == nil
	add := func(after *release) {
		r.after = after
		isSame := func(other read) bool {
			return other.obj == r.obj && other.isDeep == r.isDeep && other.isCall == r.isCall && (!other.mayKnowOfFill || r.mayKnowOfFill) && (other.after == nil) == (after == nil) && (after == nil || after.isLike(*other.after))
		}
		if len(f.reads) < maxReads && !slices.ContainsFunc(f.reads, isSame) {
			f.reads = append(f.reads, r)
		}
	}
	wasCertain := isDirect || r.isCertain
	inner := r
	isFilled := slices.ContainsFunc(facts, func(x fact) bool { return x.isArenaMemory() && x.obj.leftIn == nil })
	for _, x := range facts {
		if x.obj != nil && !x.obj.isInput {
			x.obj, x.maybe = f.anyOf(x.obj), true
		}
		if x.obj == nil || !x.obj.isInput || x.obj.kind == global || x.obj.kind == row || x.obj.named != nil || x.stale != nil {
			continue
		}
		r.obj, r.isCertain = x.obj, wasCertain && !x.maybe
		r.isPartlyFilled, r.mayKnowOfFill, r.loadedFor = inner.isPartlyFilled, inner.mayKnowOfFill, inner.loadedFor
		if r.loadedFor == nil && f.list.CanHold(where) && f.isOwnChoice(x.obj) {
			r.loadedFor = where
		}
		if place := x.obj.scratchPlace(); place != nil {
			r.isPartlyFilled, r.mayKnowOfFill = r.isPartlyFilled || isFilled, r.mayKnowOfFill || f.mayKnowOfFill(place)
			if r.isPartlyFilled && r.mayKnowOfFill {
				continue
			}
		} else if f.hasMarks {
			r.mayKnowOfFill = r.mayKnowOfFill || f.mayKnowOfFill(nil)
		}
		add(nil)
		for _, rel := range earlier {
			if rel.isOfArena() && rel.target.isInput && (rel.isCertain || !isFilled) && (rel.mark == nil || rel.mark.isInput) {
				add(&rel)
			}
		}
	}
}

// isOwnChoice reports whether the function itself chooses to read an object, which its caller does not pass to it.
// One that many pass their lists to does not choose their elements.
func (f *function) isOwnChoice(o *object) bool {
	return o.isInMemory() && (o.parent.isInMemory() || !o.in.general().startsWith(anyElement) || len(f.Flow.Referrers(f.fn)) == 1)
}

// reportStale reports a use of stale facts, and then forgets that they are, so that one fault is one finding.
func (f *function) reportStale(facts value, r read, where ir.Instruction) {
	for _, x := range facts {
		if x.stale == nil || f.isReplay && x.stale.isOfArena() && r.obj.scratchPlace() == nil { // that is an escape
			continue
		}
		if f.isFlagged(x.stale, r.at) || f.isFlagged(x.stale, where) {
			continue
		}
		if !f.list.CanHold(where) {
			where = x.stale.through
		}
		if f.isFinal && f.list.CanHold(where) && !f.isCountedAgain(x.stale) {
			f.report(x, r, where)
		}
		f.change(func(y fact) fact {
			if y.stale != nil && y.stale.call == x.stale.call && y.stale.source == x.stale.source {
				y.stale, y.guards = nil, nil
			}
			return y
		})
	}
}

// isFlagged reports whether a use is under a test of a flag or a count, to which the callee that put the memory back
// gives a constant value. That is how a second Close does nothing, and how a list with a count is dropped.
func (f *function) isFlagged(why *cause, use ir.Instruction) bool {
	call, ok := why.through.(ir.CallInstruction)
	if !ok || why.isOfArena() || why.through == why.call || use == nil || use.Block() == nil {
		return false
	}
	releasers := []*ir.Function{why.call.Parent()}
	if callee := call.Common().StaticCallee(); callee != nil && f.Program.Source.Body(callee) != nil {
		releasers = append(releasers, f.Program.Source.Body(callee))
	}
	isSet := func(v ir.Value) bool {
		load, ok := v.(*ir.Load)
		if !ok || isTracked(load.Type()) {
			return false
		}
		key, ok := variableKey(load.X)
		return ok && slices.ContainsFunc(releasers, func(fn *ir.Function) bool { return fn != f.fn && setsConstant(fn, key) })
	}
	for b := use.Block(); b.Idom() != nil; b = b.Idom() {
		branch, ok := b.Idom().Control().(*ir.If)
		if ok && slices.Contains(b.Preds, b.Idom()) && !slices.ContainsFunc(b.Preds, func(pred *ir.BasicBlock) bool { return pred != b.Idom() && !b.Dominates(pred) }) {
			if isSet(branch.Cond) || slices.ContainsFunc(operandsOf(branch.Cond), isSet) {
				return true
			}
		}
	}
	return false
}

func operandsOf(cond ir.Value) []ir.Value {
	switch cond := cond.(type) {
	case *ir.UnOp:
		return []ir.Value{cond.X}
	case *ir.BinOp:
		return []ir.Value{cond.X, cond.Y}
	}
	return nil
}

func setsConstant(fn *ir.Function, key string) bool {
	for instr := range source.Instructions(fn) {
		if store, ok := instr.(*ir.Store); ok && isConstant(store.Val) {
			if other, _ := variableKey(store.Addr); other == key {
				return true
			}
		}
	}
	return false
}

func (f *function) report(x fact, r read, where ir.Instruction) {
	var place *scratch.Var
	if x.obj != nil {
		place = cmp.Or(x.obj.leftIn, r.obj.scratchPlace())
	}
	add := func() {
		f.cited[x.stale.sentAt] = true
		f.list.Add(finding.Dangling, where, false, func() finding.Finding { return f.describe(x, r, where, place) })
	}
	if place == nil || !f.isReplay && x.obj.leftIn == nil { // it is not from an earlier frame
		add()
		return
	}
	f.postponed = append(f.postponed, func() {
		if !f.isExcused[place] {
			add()
		}
	})
}
