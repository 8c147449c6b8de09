package steady

import (
	"go/token"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A guard is a test on the way to some blocks that comes out the other way once its arm has run.
type guard struct {
	claim  Claim
	covers func(b *ir.BasicBlock, instr ir.Instruction) bool // of the arm; instr may be nil
}

// guardsOf returns the guards whose arms hold b.
func (f *Func) guardsOf(b *ir.BasicBlock) []guard {
	if b == nil {
		return nil
	}
	guards, ok := f.guards[b]
	if !ok {
		if f.guards == nil {
			f.guards = map[*ir.BasicBlock][]guard{}
		}
		f.guards[b] = nil // what its own test finds
		guards = append(slices.Clip(f.guardsOf(b.Idom())), f.guardsInto(b)...)
		f.guards[b] = guards
	}
	return guards
}

// guardsInto returns the guards of which b is the arm. With several ways in, as under p == nil || len(p) < n,
// each needs one.
func (f *Func) guardsInto(b *ir.BasicBlock) (guards []guard) {
	const maxWays = 3
	isNoCheck := func(pred *ir.BasicBlock) bool { _, ok := pred.Control().(*ir.If); return !ok || b.Dominates(pred) }
	if len(b.Preds) > maxWays || slices.ContainsFunc(b.Preds, isNoCheck) {
		return f.emptyChannel(b)
	}
	for i, pred := range b.Preds {
		c, ok := f.checkOn(pred, b)
		if !ok {
			return nil
		}
		own := slices.Concat(f.poolMiss(c), f.resize(c), f.highWaterMark(c), f.firstUse(c), f.cacheMiss(c), f.freeList(c))
		if i > 0 {
			own = joined(guards, own)
		}
		if guards = own; guards == nil {
			break
		}
	}
	return guards
}

// joined returns a guard for each pair, which holds where both do.
func joined(some, others []guard) (all []guard) {
	for _, a := range some {
		for _, b := range others {
			claim := Claim{a.claim.Rule, slices.Concat(a.claim.Assumes, b.claim.Assumes)}
			if b.claim.Rule.Class() < claim.Rule.Class() {
				claim.Rule = b.claim.Rule
			}
			all = append(all, guard{claim, func(at *ir.BasicBlock, instr ir.Instruction) bool { return a.covers(at, instr) && b.covers(at, instr) }})
		}
	}
	return all
}

func everywhere(*ir.BasicBlock, ir.Instruction) bool { return true }

// eachIn visits the instructions in the arm of a test.
func eachIn(arm *ir.BasicBlock, visit func(ir.Instruction)) {
	for _, instr := range arm.Instrs {
		visit(instr)
	}
	for _, inner := range arm.Dominees() {
		eachIn(inner, visit)
	}
}

// inLineWith returns a test for the blocks that lie on the way to some instruction of an arm, or from it on.
// It searches the arm only when it is first asked.
func inLineWith(arm *ir.BasicBlock, matches func(ir.Instruction) bool) func(*ir.BasicBlock, ir.Instruction) bool {
	blocks := sync.OnceValue(func() (blocks []*ir.BasicBlock) {
		eachIn(arm, func(instr ir.Instruction) {
			if matches(instr) {
				blocks = append(blocks, instr.Block())
			}
		})
		return blocks
	})
	return func(b *ir.BasicBlock, _ ir.Instruction) bool {
		return slices.ContainsFunc(blocks(), func(other *ir.BasicBlock) bool { return other.Dominates(b) || b.Dominates(other) })
	}
}

// poolMiss is the test that a sync.Pool was empty: what Get returned is nil, or failed a type assertion.
func (f *Func) poolMiss(test check) []guard {
	subject, isZero := test.Subject()
	if part, ok := subject.(*ir.Extract); ok {
		subject = part.Tuple
	}
	if assert, ok := subject.(*ir.TypeAssert); ok {
		subject = assert.X
	}
	if isZero && calleeName(subject) == "sync.Pool.Get" {
		for _, claim := range f.callClaims(subject.(*ir.Call)) {
			return []guard{{claim, everywhere}}
		}
	}
	return nil
}

// resize is the test that a slice is too small, where a larger one then takes its place. That is an append
// written by hand.
func (f *Func) resize(test check) (guards []guard) {
	small := f.tooSmall(test)
	if small.slice == nil || test.isLoopExit() {
		return nil
	}
	invariant := KeepsCapacity
	if small.byLength {
		invariant = KeepsLength
	}
	if c, ok := f.cellOf(small.slice, small.via); ok {
		if small.byLength && isMap(c.from.Type()) { // any insert keeps the length of the map itself
			invariant |= StaysFilled | KeepsCapacity
		}
		replaces := func(w write) bool {
			if call, ok := w.value.(*ir.Call); ok && small.byLength && !w.inCallee && source.Builtin(&call.Call) == "append" && f.families().family(call).isResliced {
				return false // append(s[:0], v) may leave it as short as it was
			}
			return c.isSetBy(w) && w.value != nil && (w.inCallee || small.isMetBy(w.value)) && !w.isOnlyResliced()
		}
		covers := inLineWith(test.Arm, func(instr ir.Instruction) bool { return f.mayWrite(instr, 0, c.at, replaces) })
		if f.prog.Source.PackageOf(f.Env.Fn).Tier() == source.User { // one that may stay too small is tested again
			isSlab := f.resetsOffset(test)
			covers = f.alwaysWith(test.Arm, c.at, func(w write) bool {
				return replaces(w) && (!isSlab || small.isOutgrownBy(w.value)) && !f.fallsShort(small, w.value, w.inCallee, 0)
			})
		}
		guards = append(guards, guard{assuming(Resize, c.at, invariant), covers})
	}
	if small.byLength || small.via != nil {
		return guards
	}
	fs := f.families()
	keepingOf := func(made ir.Value) *keeping {
		_, isParameter := small.slice.(*ir.Parameter)
		if k := f.keepingOf(made); k != nil || !isParameter || !slices.ContainsFunc(fs.family(made).destinations, isReturn) {
			return k
		}
		return f.keepingOf(small.slice) // it is returned in place of that
	}
	isKept := func(instr ir.Instruction) bool {
		made, ok := instr.(ir.Value)
		return ok && isSlice(made.Type()) && len(fs.parents(made)) == 0 && small.isMetBy(made) && keepingOf(made) != nil
	}
	var assumes []Assumption
	eachIn(test.Arm, func(instr ir.Instruction) {
		if isKept(instr) {
			assumes = append(assumes, keepingOf(instr.(ir.Value)).assumes...)
		}
	})
	guards = append(guards, guard{Claim{Resize, assumes}, inLineWith(test.Arm, isKept)})
	return guards
}

// resetsOffset reports whether the arm of a test sets back an integer that the test reads, as a slab allocator does
// when it starts a block. That is used up in turn, unless it is larger than the last.
func (f *Func) resetsOffset(test check) bool {
	return isComputedFrom(test.Cond, func(v ir.Value) (isReset bool) {
		if at, from := (locator{f.Env.Types}).source(v); from != nil && typeid.IsInteger(v.Type()) {
			resets := func(w write) bool {
				return w.at == at && w.value != nil && !(isSum(w.value) && isComputedFrom(w.value, func(v ir.Value) bool { return spelling(v) == at }))
			}
			eachIn(test.Arm, func(instr ir.Instruction) { isReset = isReset || f.mayWrite(instr, 0, at, resets) })
		}
		return isReset
	})
}

func isReturn(instr ir.Instruction) bool {
	_, ok := instr.(*ir.Return)
	return ok
}

// highWaterMark is the test that a size in a field is too small, where the arm raises it. Timers and scores are
// raised like that for ever, so it covers only the making of slices of just that size.
func (f *Func) highWaterMark(test check) []guard {
	c, raises := f.markOf(test)
	return when(raises != nil, []guard{{assuming(Resize, c.at, KeepsLength), func(b *ir.BasicBlock, instr ir.Instruction) bool {
		made, ok := instr.(*ir.MakeSlice)
		return ok && f.alwaysWith(test.Arm, c.at, func(w write) bool {
			return raises(w) && (spelling(made.Cap) == c.at || isSame(made.Cap, w.value))
		})(b, nil)
	}}})
}

// markOf returns the integer that a check has found too small, and a test for the writes that raise it, or nil.
func (f *Func) markOf(test check) (c cell, raises func(write) bool) {
	size, need, ok := test.Order()
	if _, isFixed := need.(*ir.Const); !ok || isFixed || test.via != nil || test.isLoopExit() || !typeid.IsInteger(size.Type()) {
		return c, nil
	}
	if c, ok = f.cellOf(size, nil); !ok || c.at.kind != whole {
		return c, nil
	}
	op := test.Cond.(*ir.BinOp).Op
	small := shortage{slice: size, need: need, orEqual: (op == token.LEQ || op == token.GEQ) == test.Holds}
	return c, func(w write) bool {
		if sum, ok := w.value.(*ir.BinOp); ok && sum.Op != token.ADD && sum.Op != token.MUL && sum.Op != token.SHL {
			return false
		}
		return w.value != nil && !w.inCallee && c.isSetBy(w) && !isSame(w.value, size) && small.isMetAt(w.value, w.block)
	}
}

// firstUse is a nil or flag check that its arm satisfies.
func (f *Func) firstUse(test check) []guard {
	subject, isZero := test.Subject()
	if !isZero && subject != test.Cond {
		return nil
	}
	invariant := StaysSet
	subject, via := f.accessed(subject, test.via)
	if call, ok := subject.(*ir.Call); ok && source.Builtin(&call.Call) == "len" {
		subject, invariant = call.Call.Args[0], StaysFilled
	} else if !isZero {
		invariant = StaysClear
	}
	c, ok := f.cellOf(subject, via)
	// A check that panics once it is satisfied guards against misuse: something must undo it before the next call.
	if !ok || isMap(c.from.Type()) || slices.ContainsFunc(test.head.Succs, f.flow.NeverReturns) {
		return nil
	}
	satisfies := func(w write) bool { return c.isSetBy(w) && f.makes(w, invariant) }
	return []guard{{assuming(FirstUse, c.at, invariant), f.alwaysWith(test.Arm, c.at, satisfies)}}
}

// alwaysWith returns a test for the blocks of an arm that do not run without some write.
func (f *Func) alwaysWith(arm *ir.BasicBlock, at Location, matches func(write) bool) func(*ir.BasicBlock, ir.Instruction) bool {
	known := map[*ir.BasicBlock]bool{}
	var covers func(*ir.BasicBlock, ir.Instruction) bool
	covers = func(b *ir.BasicBlock, _ ir.Instruction) bool {
		if _, ok := known[b]; !ok {
			known[b] = f.alwaysWrites(b, 0, at, matches) || b != arm && covers(b.Idom(), nil)
		}
		return known[b]
	}
	return covers
}

// alwaysWrites reports whether every ordinary path from start makes a write before it leaves the blocks that
// start dominates.
func (f *Func) alwaysWrites(start *ir.BasicBlock, depth int, at Location, matches func(write) bool) bool {
	writes := func(instr ir.Instruction) bool {
		if slices.ContainsFunc(f.writesOf(instr, depth), func(w write) bool { w.inCallee = depth > 0; return matches(w) }) {
			return true
		}
		call, ok := instr.(ir.CallInstruction)
		if _, isGo := instr.(*ir.Go); !ok || isGo || depth == maxDepth {
			return false
		}
		body := f.nearbyBodyOf(call)
		return body != nil && f.writesTo(body, at, depth+1) && f.alwaysWrites(body.Blocks[0], depth+1, at, func(w write) bool {
			return matches(w.seenFrom(call, body))
		})
	}
	seen := map[*ir.BasicBlock]bool{}
	var escapes func(*ir.BasicBlock) bool
	escapes = func(b *ir.BasicBlock) bool {
		// If start itself ends in a panic, it is asked about only since that is recovered.
		if seen[b] || f.flow.NeverReturns(b) && !f.flow.NeverReturns(start) || b != start && f.isErrorPath(b) && !f.isErrorPath(start) {
			return false
		}
		seen[b] = true
		return !start.Dominates(b) || !slices.ContainsFunc(b.Instrs, writes) && (len(b.Succs) == 0 || slices.ContainsFunc(b.Succs, escapes))
	}
	return !escapes(start)
}

// mayWrite reports whether an instruction makes a write, itself or on some path of a callee.
func (f *Func) mayWrite(instr ir.Instruction, depth int, at Location, matches func(write) bool) bool {
	if slices.ContainsFunc(f.writesOf(instr, depth), func(w write) bool { w.inCallee = depth > 0; return matches(w) }) {
		return true
	}
	_, isCall := instr.(*ir.Call)
	if _, isDeferred := instr.(*ir.Defer); (isCall || isDeferred && depth > 0) && depth < maxDepth {
		if body := f.nearbyBodyOf(instr.(ir.CallInstruction)); body != nil && f.writesTo(body, at, depth+1) {
			for inner := range source.Instructions(body) {
				if f.mayWrite(inner, depth+1, at, matches) {
					return true
				}
			}
		}
	}
	return false
}
