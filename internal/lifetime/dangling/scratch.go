package dangling

import (
	"go/token"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A slot is a scratch place, or a field of one.
type slot struct {
	place   *scratch.Var
	isWhole bool // it is all of the place, and can itself point into an arena
}

func (f *function) slotAt(addr ir.Value) *slot {
	for outer := addr; ; {
		if place := f.Scratch.At(outer); place != nil {
			t := typeid.Deref(addr.Type())
			return &slot{place, outer == addr && !hasParts(t) && !op.IsContainer(t)}
		}
		selected, ok := outer.(*ir.FieldAddr)
		if !ok {
			return nil
		}
		outer = selected.X
	}
}

// scratchPlace returns the place through which the caller can reach o, or nil.
func (o *object) scratchPlace() *scratch.Var {
	for ; o != nil; o = o.parent {
		if o.slot != nil {
			return o.slot.place
		}
	}
	return nil
}

// markSlot notes that an address is that of a slot.
func (f *function) markSlot(addr value, s *slot) {
	for _, x := range addr {
		if x.at == "" && x.obj != nil && x.obj.isInput && x.obj.kind != backing {
			if held := f.part(found, x.obj, x.in); held.isInput {
				if held.slot == nil {
					x.obj.slots = append(x.obj.slots, held)
				}
				held.slot = s
			}
		}
	}
}

// noteFill records that the block at hand stores in a scratch place, which may be nil.
func (f *function) noteFill(place *scratch.Var) {
	if place != nil && !slices.Contains(f.fills[place], f.block) {
		f.fills[place] = append(f.fills[place], f.block)
	}
}

// fillSlot is markSlot and noteFill for a store. Callers do not hear of one in an element at a variable index, and
// a loop with a constant bound would seem to skip it.
func (f *function) fillSlot(addr value, s *slot) {
	f.markSlot(addr, s)
	f.noteFill(s.place)
	if slices.ContainsFunc(addr, func(x fact) bool { return x.obj.isUnder(0) || x.in.hasVariable() }) || isInFixedLoop(f.block) {
		f.isExcused[s.place] = true
	}
}

// isInFixedLoop reports whether a block runs in each turn of a loop whose bound is a constant.
func isInFixedLoop(b *ir.BasicBlock) bool {
	for header := b; header != nil; header = header.Idom() {
		for _, instr := range header.Instrs {
			if phi, ok := instr.(*ir.Phi); ok {
				if l := loopOver(phi); l != nil && l.isFixed && header.SCC == b.SCC && l.runsInEachTurn(b) {
					return true
				}
			}
		}
	}
	return false
}

// leftOver returns the arena memory that a scratch place held when the function was called.
func (f *function) leftOver(place *scratch.Var) fact {
	x := fact{obj: f.object(identity{kind: taken, tag: place}), maybe: true}
	x.obj.leftIn = place
	for _, r := range f.done {
		if r.isCertain {
			x = f.afterRelease(x, r)
		}
	}
	return x
}

// assumeEmpty clears a scratch place or a container on the side of a branch where it is nil or has no elements.
func (f *function) assumeEmpty(branch *ir.If, holds bool) {
	test, ok := branch.Cond.(*ir.BinOp)
	if !ok || !source.IsZero(test.Y) || (test.Op == token.EQL || test.Op == token.LEQ) != holds || test.Op == token.LSS || test.Op == token.GEQ {
		return
	}
	tested := test.X
	if list := lengthOperand(tested); list != nil {
		tested = list
	}
	if call, ok := tested.(*ir.Call); ok && op.OfCall(&call.Call) == op.NoEffect && len(call.Call.Args) == 1 && op.IsContainer(call.Call.Args[0].Type()) {
		f.empty(f.value(call.Call.Args[0]))
	} else if load, ok := tested.(*ir.Load); ok && load.Block() == branch.Block() && f.Scratch.At(load.X) != nil && isTracked(load.Type()) {
		f.store(f.value(load.X), null)
	}
}

// mayKnowOfFill reports whether the block at hand runs under a condition that could tell whether this frame has
// filled a place. One that the filling is under too cannot, nor can a test of the place itself.
func (f *function) mayKnowOfFill(place *scratch.Var) bool {
	for b := f.block; b != nil && !slices.ContainsFunc(f.fills[place], b.Dominates); b = b.Idom() {
		if len(b.Preds) != 1 {
			continue
		}
		switch branch := b.Preds[0].Control().(type) {
		case *ir.If:
			panics := func(next *ir.BasicBlock) bool { _, ok := next.Control().(*ir.Panic); return ok }
			if !slices.ContainsFunc(b.Preds[0].Succs, panics) && !f.isAbout(branch.Cond, place, map[ir.Value]bool{}) {
				return true
			}
		case *ir.ConstantSwitch:
			return true
		}
	}
	return false
}

// isAbout reports whether a value depends only on constants, switches, and what is in a scratch place or a list
// that was passed. With no place, any pointer or list in memory will do.
func (f *function) isAbout(v ir.Value, place *scratch.Var, seen map[ir.Value]bool) bool {
	if seen[v] || place != nil && f.Scratch.Around(v) == place {
		return true
	}
	seen[v] = true
	operandIs := func(operand *ir.Value) bool { return f.isAbout(*operand, place, seen) }
	switch v := v.(type) {
	case *ir.Const:
		return !isOutcomeType(v.Type()) // a flag is made of those
	case *ir.Parameter:
		return op.HasElements(v.Type())
	case *ir.Load:
		if place == nil {
			return op.IsPointer(v.Type()) || op.HasElements(v.Type()) || typeid.IsString(v.Type())
		}
		return f.Scratch.Around(v.X) == place || f.isSwitch(v)
	case *ir.Call:
		return (source.Builtin(&v.Call) != "" || op.OfCall(&v.Call) != op.None) && len(v.Call.Args) > 0 && operandIs(&v.Call.Args[0])
	case *ir.MapLookup:
		return operandIs(&v.X)
	case *ir.Phi:
		return loopOver(v) != nil
	case *ir.BinOp, *ir.UnOp, *ir.Extract, *ir.Next, *ir.Range:
		return !slices.ContainsFunc(v.(ir.Instruction).Operands(nil), func(operand *ir.Value) bool { return !operandIs(operand) })
	}
	return false
}

// isSwitch reports whether a load is the only test of an unexported flag, which is set in literals and by functions
// that do nothing but flip it. Nothing then ties it to what a frame has filled.
func (f *function) isSwitch(load *ir.Load) bool {
	selected, ok := load.X.(*ir.FieldAddr)
	if !ok || !typeid.IsBoolean(load.Type()) || typeid.Struct(selected.X.Type()) == nil {
		return false
	}
	flag := typeid.Struct(selected.X.Type()).Field(selected.Field).Origin()
	pkg := f.Program.Source.PackageOf(f.fn)
	if flag.Exported() || pkg == nil {
		return false
	}
	isFlag := func(v ir.Value) bool {
		other, ok := v.(*ir.FieldAddr)
		return ok && typeid.Struct(other.X.Type()) != nil && typeid.Struct(other.X.Type()).Field(other.Field).Origin() == flag
	}
	for _, fn := range pkg.Funcs() {
		for instr := range source.Instructions(fn) {
			switch instr := instr.(type) {
			case *ir.FieldAddr:
				if instr != selected && isFlag(instr) && !isSetInLiteral(instr) && !onlyFlips(fn, isFlag) {
					return false
				}
			case *ir.CompositeValue:
				if s := typeid.Struct(instr.Type()); s != nil && selected.Field < s.NumFields() && s.Field(selected.Field).Origin() == flag && !isConstant(instr.Values[selected.Field]) {
					return false
				}
			case *ir.Field:
				if s := typeid.Struct(instr.X.Type()); s == nil || s.Field(instr.Field).Origin() == flag {
					return false
				}
			}
		}
	}
	return true
}

// isSetInLiteral reports whether an address is only that of a constant in a new struct.
func isSetInLiteral(addr *ir.FieldAddr) bool {
	_, isNew := addr.X.(*ir.Alloc)
	return isNew && !slices.ContainsFunc(*addr.Referrers(), func(use ir.Instruction) bool {
		store, ok := use.(*ir.Store)
		return !ok || !isConstant(store.Val)
	})
}

// onlyFlips reports whether a function does nothing but negate a flag.
func onlyFlips(fn *ir.Function, isFlag func(ir.Value) bool) bool {
	flips := false
	for instr := range source.Instructions(fn) {
		switch instr := instr.(type) {
		case *ir.Store:
			if _, flips = instr.Val.(*ir.UnOp); !flips || !isFlag(instr.Addr) {
				return false
			}
		case *ir.Load:
			if !isFlag(instr.X) {
				return false
			}
		case ir.CallInstruction, *ir.If:
			return false
		}
	}
	return flips
}

// isFrame reports whether a function is marked or calls one that is, and so is taken to run again and again.
func (a *analysis) isFrame(fn *ir.Function) bool {
	if !a.hasMarks || !a.Reach.IsOwn(fn) {
		return false
	}
	if len(a.Scratch) == 0 {
		return a.Program.Source.IsMarked(fn)
	}
	for instr := range source.Instructions(fn) {
		if call, ok := instr.(*ir.Call); ok && call.Call.StaticCallee() != nil && a.Reach.IsOwn(call.Call.StaticCallee()) && op.OfCall(&call.Call) == op.None {
			if body := a.Program.Source.Body(call.Call.StaticCallee()); body != nil && a.Program.Source.IsMarked(body) {
				return true
			}
		}
	}
	return a.Program.Source.IsMarked(fn)
}

// noteEmptied records the scratch places that a frame leaves with no arena memory in them.
func (f *function) noteEmptied(s *summary) {
	isEmptied := map[*scratch.Var]bool{}
	note := func(place *scratch.Var, held value, isCleared func(fact) bool) {
		switch was, ok := isEmptied[place]; {
		case slices.ContainsFunc(held, func(x fact) bool { return x.isArenaMemory() && x.obj.leftIn == nil }):
			isEmptied[place] = false
		case slices.ContainsFunc(held, isCleared):
			isEmptied[place] = was || !ok
		}
	}
	for _, w := range s.writes {
		if place := w.to.scratchPlace(); place != nil {
			note(place, w.contents, func(x fact) bool { return x.removal() == emptied || x.at == "" && x.obj == nil })
		}
		for at, slot := range w.slots {
			held := f.get(w.contents, at)
			// Paths that leave it alone do no harm in the frame that resets the arena, unless another place was moved here.
			isMoved := slices.ContainsFunc(held, func(x fact) bool {
				return x.obj != nil && x.obj.slot != nil && !x.obj.isFoundIn(w.to, at)
			})
			isUntouched := slices.ContainsFunc(held, func(x fact) bool { return x.obj.isFoundIn(w.to, at) })
			note(slot.place, held, func(x fact) bool {
				return x.obj == nil && !isMoved && (!isUntouched || slices.ContainsFunc(s.releases, release.isOfArena))
			})
		}
	}
	for place, is := range isEmptied {
		f.isExcused[place] = f.isExcused[place] || is
	}
}

// replay runs a frame again and again, to see whether it reads what an earlier one has left: arena memory in a
// scratch place whose arena has come round, or memory that the frame took from a pool and put back.
func (f *function) replay(s *summary) {
	again := *s
	// A reset that only some frames make, for a new level say, may well come with a refill. What the frame was
	// given and put back, its caller may replace.
	again.releases = slices.DeleteFunc(slices.Clone(s.releases), func(r release) bool {
		return !r.isOfArena() || !r.isCertain && !f.precedesFills(r)
	})
	resets := slices.ContainsFunc(again.releases, func(r release) bool { return r.op != op.Rewind })
	leavesPooled := slices.ContainsFunc(s.writes, func(w write) bool { return slices.ContainsFunc(w.contents, fact.isStalePooled) })
	again.reads = slices.DeleteFunc(slices.Clone(s.reads), func(r read) bool {
		if r.obj.scratchPlace() != nil {
			return !resets || r.mayKnowOfFill && !r.isCertain
		}
		return !leavesPooled || r.mayKnowOfFill || r.after != nil || !r.isCertain && !r.obj.isUnder(anyIndex)
	})
	f.state, f.block, f.isReplay = f.start(), f.fn.Blocks[0], true
	k := &call{common: new(ir.CallCommon), callee: valueOf(f.parameter(len(f.fn.Params))), isCertain: true}
	for _, param := range f.fn.Params {
		k.args = append(k.args, f.value(param))
	}
	for turn := 0; turn <= maxTurns && len(again.reads) > 0; turn++ {
		f.newApplication(k, &again, f.exits[0].at, turn).run()
	}
}

// precedesFills reports whether the frames that skip a reset also leave the scratch places alone, as paused ones do.
func (f *function) precedesFills(r release) bool {
	for _, blocks := range f.fills {
		for _, b := range blocks {
			if !r.through.Block().Dominates(b) {
				return false
			}
		}
	}
	return r.call == r.through
}
