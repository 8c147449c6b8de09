package steady

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// isReset reports whether a write removes something, stores a constant, or cuts a slice at its front or to a fixed length.
func isReset(w write) bool {
	switch v := w.value.(type) {
	case nil, *ir.Const:
		return true
	case *ir.Slice:
		_, isFixed := v.High.(*ir.Const)
		return v.Low != nil && !source.IsZero(v.Low) || isFixed && w.isOnlyResliced()
	}
	return false
}

// isPassedIn reports whether v is something that the function did not make, or zero.
func isPassedIn(v ir.Value) bool {
	switch v.(type) {
	case *ir.Const, *ir.Alloc:
		return false
	}
	return true
}

// isMoved reports whether a write puts back what was at its location, as a swap of two elements does.
func (l locator) isMoved(w write) bool {
	if w.value == nil {
		return false
	}
	if load, ok := w.value.(*ir.Load); ok {
		if variable, ok := load.X.(*ir.Alloc); ok && controlflow.OnlyValue(variable) != nil {
			w.value = controlflow.OnlyValue(variable)
		}
	}
	if at, from := l.source(w.value); from != nil && at == w.at {
		return w.addr != nil && (isInOneContainer(from, w.addr) || isWrittenBeside(from, w))
	}
	// All the elements of a slice.
	return w.at.kind == element && isSlice(w.value.Type()) && !types.Identical(w.value.Type(), w.typ) && l.elementOf(w.value) == w.at &&
		w.addr != nil && isInOneContainer(w.value, w.addr)
}

// isOutdated reports whether a write restores what was saved before a change that a claim may rest on.
func (f *Func) isOutdated(w write) bool {
	l, saved := locator{f.Env.Types}, uncut(w.value)
	if w.instr == nil || saved == nil {
		return false
	}
	if isSlice(w.typ) && deferOf(f.Env.Fn) != nil && f.isOutdatedAtExit(w) {
		return true
	}
	if load, ok := saved.(*ir.Load); ok {
		if c := asWorkingCopy(load.X); c != nil {
			saved = c.read.Val
		} else if variable, ok := load.X.(*ir.Alloc); ok {
			saved = controlflow.OnlyValue(variable)
		}
	}
	if at, from := l.source(saved); from == nil || at != w.at {
		return false
	}
	parts := []Location{w.at}
	if s, ok := w.typ.Underlying().(*types.Struct); ok {
		parts = nil
		for i := range s.NumFields() {
			if _, isBasic := s.Field(i).Type().Underlying().(*types.Basic); !isBasic || typeid.IsBoolean(s.Field(i).Type()) {
				parts = append(parts, fieldLocation(w.typ, i))
			}
		}
	}
	return slices.ContainsFunc(parts, func(at Location) bool {
		return anyBetween(saved.(ir.Instruction), w.instr, func(instr ir.Instruction) bool {
			return !changesCopy(instr, w.value) && f.mayRenew(instr, at)
		})
	})
}

// isOutdatedAtExit is isOutdated for a slice that a deferred func literal has from the function around it.
func (f *Func) isOutdatedAtExit(w write) bool {
	outer := f.Env.Fn.Parent()
	if slices.ContainsFunc(f.families().family(w.value).origins, func(v ir.Value) bool { return v.Parent() == outer }) {
		for instr := range source.Instructions(outer) {
			if f.mayRenew(instr, w.at) {
				return true
			}
		}
	}
	return false
}

// mayRenew reports whether an instruction may store something at a location that was not there before.
func (f *Func) mayRenew(instr ir.Instruction, at Location) bool {
	return f.mayWrite(instr, 0, at, func(w write) bool {
		return w.at == at && w.value != nil && !source.IsZero(w.value) && !w.isOnlyResliced() && !(locator{f.Env.Types}).isMoved(w)
	})
}

// anyBetween reports whether a test holds of an instruction on some path from one to another that it dominates.
func anyBetween(first, last ir.Instruction, test func(ir.Instruction) bool) bool {
	seen := map[*ir.BasicBlock]bool{}
	var search func(b *ir.BasicBlock, end int) bool
	search = func(b *ir.BasicBlock, end int) bool {
		for _, instr := range slices.Backward(b.Instrs[:end]) {
			if instr == first || test(instr) {
				return instr != first
			}
		}
		return slices.ContainsFunc(b.Preds, func(pred *ir.BasicBlock) bool {
			isNew := !seen[pred]
			seen[pred] = true
			return isNew && search(pred, len(pred.Instrs))
		})
	}
	return search(last.Block(), slices.Index(last.Block().Instrs, last))
}

func isInOneContainer(a, b ir.Value) bool {
	for {
		x, isField := a.(*ir.FieldAddr)
		y, isOtherField := b.(*ir.FieldAddr)
		if !isField || !isOtherField {
			return mayBeSame(containerOf(a), containerOf(b))
		}
		if a, b = x.X, y.X; x.Field != y.Field {
			return false
		}
	}
}

func containerOf(v ir.Value) ir.Value {
	switch v := v.(type) {
	case *ir.IndexAddr:
		return containerOf(v.X)
	case *ir.Slice:
		return containerOf(v.X)
	case *ir.Alloc: // the copy that a range makes of an element
		if element, ok := controlflow.OnlyValue(v).(*ir.Load); ok {
			return containerOf(element.X)
		}
	}
	return v
}

// isWrittenBeside reports whether the block of a write also stores at an address, as the other half of a swap.
func isWrittenBeside(addr ir.Value, w write) bool {
	return slices.ContainsFunc(w.block.Instrs, func(instr ir.Instruction) bool {
		store, ok := instr.(*ir.Store)
		return ok && isSame(store.Addr, addr)
	})
}

// invariantsKeptBy returns the invariants that still hold after a write, if they did before.
func (f *Func) invariantsKeptBy(w write) (kept Invariant) {
	if w.value == nil {
		return 0
	}
	if _, isStruct := w.typ.Underlying().(*types.Struct); !isStruct && !isEmptied(w.value) || w.isInsert {
		kept |= KeepsEntries
	}
	for _, invariant := range []Invariant{StaysSet, StaysFilled, StaysClear} {
		if (invariant != StaysFilled || isSlice(w.typ) || typeid.IsString(w.typ)) && f.makes(w, invariant) {
			kept |= invariant
		}
	}
	for test := range controlflow.Tests(when(typeid.IsInteger(w.typ), w.block)) {
		c, _ := f.checkOn(test.Arm.Preds[0], test.Arm)
		if _, raises := f.markOf(c); raises != nil && raises(w) {
			kept |= KeepsLength
		}
	}
	if !isSlice(w.value.Type()) {
		return kept | when(w.isInsert, KeepsLength)
	}
	return kept | f.sizesKeptBy(w) | when(w.isInsert, KeepsLength)
}

func isEmptied(v ir.Value) bool {
	slice, ok := v.(*ir.Slice)
	return ok && slice.High != nil && source.IsZero(slice.High) || source.IsZero(v)
}

func (f *Func) sizesKeptBy(w write) (kept Invariant) {
	l, fs := locator{f.Env.Types}, f.families()
	isAt := func(v ir.Value) bool {
		at, from := l.source(v)
		if from == nil || at != w.at {
			return false
		} else if w.inCallee {
			return mayBeSame(controlflow.Enclosing(from), w.root)
		}
		return w.addr == nil || isInOneContainer(from, w.addr) || isWrittenBeside(from, w)
	}
	if old, size := doubledBy(w.value); old != nil && isAt(old) {
		kept |= size | StaysSet
	}
	if slice, ok := w.value.(*ir.Slice); ok && isAt(slice.X) {
		kept |= StaysSet
	}
	for test := range controlflow.Tests(w.block) {
		if large := tooLarge(test); large != nil && isAt(large) {
			return kept | KeepsCapacity
		}
	}
	fam := fs.family(w.value)
	isOwn, isSwapped := true, true
	for _, origin := range fam.origins {
		if !isAt(origin) && !fs.isEnlargement(origin) {
			isOwn, isSwapped = false, isSwapped && f.isSwappedWith(origin, w)
		}
	}
	if isOwn && !fam.isResliced {
		kept |= KeepsLength | StaysFilled
	}
	return kept | when(isOwn, StaysSet) | when(isSwapped, KeepsCapacity)
}

// isSwappedWith reports whether v is read from a location that gets what a write replaces, as with two buffers.
func (f *Func) isSwappedWith(v ir.Value, w write) bool {
	l, fs := locator{f.Env.Types}, f.families()
	other, from := l.source(v)
	if from == nil || other == w.at || other.name == "" && w.at.name != "" { // what is behind a pointer may be a temporary
		return false
	}
	for instr := range source.Instructions(f.Env.Fn) {
		if store, ok := instr.(*ir.Store); ok && isSlice(store.Val.Type()) && l.at(store.Addr) == other &&
			slices.ContainsFunc(fs.family(store.Val).origins, func(origin ir.Value) bool { at, from := l.source(origin); return from != nil && at == w.at }) &&
			(store.Block().Dominates(w.block) || f.alwaysWrites(w.block, 0, other, func(w write) bool { return w.instr == store })) {
			return true
		}
	}
	return false
}
