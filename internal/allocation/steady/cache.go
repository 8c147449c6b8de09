package steady

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// cacheMiss is the test that a search of a map, a sync.Map or a slice has failed, where its arm then adds to
// what was searched. If that went on for ever, so would the growth of a container that nothing empties.
func (f *Func) cacheMiss(test check) (guards []guard) {
	searched, needsValue := f.searchedBy(test)
	lookup := lookupIn(test)
	for _, at := range searched {
		invariant := KeepsEntries | KeepsLength
		if needsValue {
			invariant |= StaysSet
		}
		adds := func(w write) bool {
			return w.at == at && (w.isInsert && (!needsValue || f.makes(w, StaysSet)) || w.isAppend()) && (lookup == nil || w.mayHaveKey(lookup.Index))
		}
		covers := inLineWith(test.Arm, func(instr ir.Instruction) bool { return f.mayWrite(instr, 0, at, adds) })
		if f.prog.Source.PackageOf(f.Env.Fn).Tier() == source.User { // a cache that can be full is none
			covers = f.alwaysWith(test.Arm, at, adds)
		}
		guards = append(guards, guard{assuming(CacheMiss, at, invariant), covers})
	}
	return guards
}

func lookupIn(test check) *ir.MapLookup {
	subject, _ := test.Subject()
	if part, ok := subject.(*ir.Extract); ok {
		subject = part.Tuple
	}
	lookup, _ := subject.(*ir.MapLookup)
	return lookup
}

// searchedBy returns the containers in which a test has not found something, and whether it takes a zero
// value for a miss.
func (f *Func) searchedBy(test check) (searched []Location, needsValue bool) {
	l := locator{f.Env.Types}
	subject, isMiss := test.Subject()
	if lesser, greater, ok := test.Order(); ok && source.IsZero(greater) { // an index of -1
		subject, isMiss = lesser, true
	} else if cmp, ok := test.Cond.(*ir.BinOp); ok && (cmp.Op == token.EQL) == test.Holds && isMinusOne(cmp.Y) {
		subject, isMiss = cmp.X, true
	}
	part, isPart := subject.(*ir.Extract)
	if isPart {
		subject = part.Tuple
	}
	if test.isLoopExit() {
		return f.searchedByLoop(test), false
	}
	switch subject := subject.(type) {
	case *ir.MapLookup:
		if isMiss && f.lasts(subject.X).Outlasts() {
			return []Location{l.elementOf(subject.X)}, !isPart || part.Index == 0
		}
	case *ir.Call:
		if !isMiss || typeid.IsError(test.Cond.Type()) || part != nil && typeid.IsError(part.Type()) || typeid.IsError(subject.Type()) {
			break
		}
		if calleeName(subject) == "sync.Map.Load" && f.lasts(subject.Call.Args[0]).Outlasts() {
			return []Location{l.at(subject.Call.Args[0])}, false
		}
		args := subject.Call.Args
		if strings.HasPrefix(calleeName(subject), "slices.") && len(args) > 0 {
			at, from := l.source(args[0])
			return when(from != nil && f.lasts(from).Outlasts(), []Location{at}), false
		}
		if body := f.nearbyBodyOf(subject); body != nil && (body.Signature.Recv() == nil || f.lasts(args[0]).Outlasts()) {
			result := 0
			if isPart {
				result = part.Index
			}
			return when(!f.mayRejectHit(body, result), f.containersReadBy(body, 1)), returnsEntry(body, result)
		}
	}
	return nil, false
}

// mayRejectHit reports whether a result of the user's function may be zero after it has found a key, as for an
// entry that is out of date. To replace that adds nothing to the map.
func (a *Analysis) mayRejectHit(fn *ir.Function, result int) bool {
	if a.prog.Source.PackageOf(fn).Tier() != source.User {
		return false
	}
	afterHit := map[*ir.BasicBlock]bool{}
	var visit func(*ir.BasicBlock)
	visit = func(b *ir.BasicBlock) {
		if !afterHit[b] && !slices.ContainsFunc(b.Instrs, isInnerLookup) {
			afterHit[b] = true
			for _, next := range b.Succs {
				visit(next)
			}
		}
	}
	for _, b := range fn.Blocks {
		for _, arm := range b.Succs {
			if test, ok := a.checkOn(b, arm); ok && a.isOfSearch(test) {
				if _, isMiss := test.Subject(); !isMiss {
					visit(arm)
				}
			}
		}
	}
	rejects := func(v ir.Value) bool {
		switch v.(type) {
		case *ir.BinOp, *ir.UnOp, *ir.Load, *ir.Field, *ir.Call:
			return typeid.IsBoolean(v.Type())
		}
		return source.IsZero(v)
	}
	for b := range fn.Returns() {
		v := controlflow.Result(b.Control().(*ir.Return), result)
		if afterHit[b] && rejects(v) || isFieldOfEntry(v) && rejects(v) {
			return true
		} else if phi, ok := v.(*ir.Phi); ok {
			for i, edge := range phi.Edges {
				if afterHit[phi.Block().Preds[i]] && rejects(edge) {
					return true
				}
			}
		}
	}
	return false
}

// isFieldOfEntry reports whether v is computed from a field of what a map holds.
func isFieldOfEntry(v ir.Value) bool {
	return isComputedFrom(v, func(v ir.Value) bool {
		var entry ir.Value
		switch v := v.(type) {
		case *ir.Field:
			entry = v.X
		case *ir.Load:
			entry = controlflow.Enclosing(v.X)
		}
		_, ok := entry.(*ir.MapLookup)
		return ok
	})
}

// returnsEntry reports whether a result of a function may be what a map holds, so that a zero there is a miss.
func returnsEntry(fn *ir.Function, result int) bool {
	return slices.ContainsFunc(slices.Collect(fn.Returns()), func(b *ir.BasicBlock) bool {
		_, ok := controlflow.Result(b.Control().(*ir.Return), result).(*ir.MapLookup)
		return ok
	})
}

// isOfSearch reports whether a test is of what a map, a sync.Map or a callee that searches has returned.
func (a *Analysis) isOfSearch(test check) bool {
	subject, _ := test.Subject()
	if part, ok := subject.(*ir.Extract); ok {
		subject = part.Tuple
	}
	call, ok := subject.(*ir.Call)
	if !ok {
		return lookupIn(test) != nil
	}
	body := a.nearbyBodyOf(call)
	return calleeName(call) == "sync.Map.Load" ||
		body != nil && !returnsError(body) && !controlflow.InLoop(call.Block()) && len(a.containersReadBy(body, 1)) > 0
}

// isInnerLookup reports whether an instruction looks in a map that another holds, so that the search goes on.
func isInnerLookup(instr ir.Instruction) bool {
	lookup, ok := instr.(*ir.MapLookup)
	return ok && isComputedFrom(lookup.X, func(v ir.Value) bool { _, ok := v.(*ir.MapLookup); return ok })
}

func isMinusOne(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && c.Value != nil && c.Value.Kind() == constant.Int && constant.Sign(c.Value) < 0
}

// searchedByLoop returns the slice that a loop has run through, if it leaves early on finding something.
func (f *Func) searchedByLoop(exit check) []Location {
	head, small := exit.head, f.tooSmall(exit)
	c, ok := f.cellOf(small.slice, small.via)
	if !ok || head.SCC == nil {
		return nil
	}
	leavesEarly := slices.ContainsFunc(head.SCC.Blocks, func(b *ir.BasicBlock) bool {
		return b != head && slices.ContainsFunc(b.Succs, func(next *ir.BasicBlock) bool {
			return next.SCC != head.SCC && !f.flow.NeverReturns(next) && !f.isErrorPath(next)
		})
	})
	return when(leavesEarly, []Location{c.at})
}

// containersReadBy returns the maps that a function looks in, and the slices that it loops over.
func (a *Analysis) containersReadBy(fn *ir.Function, depth int) []Location {
	key := depthKey{fn, depth}
	all, ok := a.reads[key]
	if ok {
		return all
	}
	add := func(found ...Location) {
		for _, at := range found {
			if at.name != "" && !slices.Contains(all, at) {
				all = append(all, at)
			}
		}
	}
	for instr := range source.Instructions(fn) {
		switch instr := instr.(type) {
		case *ir.MapLookup:
			add(locator{}.elementOf(instr.X))
		case *ir.IndexAddr:
			if at, from := (locator{}).source(instr.X); from != nil && controlflow.InLoop(instr.Block()) {
				add(at)
			}
		case *ir.Call:
			if calleeName(instr) == "sync.Map.Load" {
				add(locator{}.at(instr.Call.Args[0]))
			} else if body := a.nearbyBodyOf(instr); body != nil && depth < maxDepth {
				add(a.containersReadBy(body, depth+1)...)
			}
		}
	}
	a.reads[key] = all
	return all
}

// freeList is the test that a list of spares is empty, where the other arm takes one from it. It covers only
// the making of such a spare, and holds if hot code puts spares back.
func (f *Func) freeList(test check) []guard {
	list, isEmpty := test.Zero()
	via := test.via
	if small := f.tooSmall(test); small.slice != nil && small.byLength && (source.IsZero(small.need) || isOne(small.need)) {
		list, isEmpty, via = small.slice, true, small.via
	}
	if list == nil || !isEmpty {
		return nil
	}
	c, ok := f.cellOf(list, via)
	if !ok {
		return nil
	}
	l, at := locator{f.Env.Types}, c.at
	spare := list.Type()
	if isSlice(spare) {
		spare = elemOf(spare)
	}
	takes := func(instr ir.Instruction) bool {
		return slices.ContainsFunc(l.directWrites(instr), func(w write) bool { return w.at == at && l.isTakenFrom(w) })
	}
	return []guard{{Claim{PoolMiss, []Assumption{{at, IsRefilled}, {at, KeepsEntries}}}, func(_ *ir.BasicBlock, instr ir.Instruction) bool {
		made, ok := instr.(ir.Value)
		other := test.other()
		if !ok || !isSpare(made, spare) || len(other.Preds) != 1 {
			return false
		}
		isTaken := false
		eachIn(other, func(instr ir.Instruction) { isTaken = isTaken || takes(instr) })
		return isTaken
	}}}
}

// emptyChannel is freeList for the default case of a select that only receives from a channel of spares.
func (f *Func) emptyChannel(b *ir.BasicBlock) []guard {
	if len(b.Preds) != 1 {
		return nil
	}
	choice, ok := b.Preds[0].Control().(*ir.ConstantSwitch)
	if !ok {
		return nil
	}
	index, ok := choice.Tag.(*ir.Extract)
	if !ok || index.Index != 0 {
		return nil
	}
	receive, ok := index.Tuple.(*ir.Select)
	if !ok || len(receive.States) != 1 || receive.States[0].Dir != types.RecvOnly || !isMinusOne(choice.Conds[slices.Index(b.Preds[0].Succs, b)]) {
		return nil
	}
	channel := receive.States[0].Chan
	claim := assuming(PoolMiss, locator{f.Env.Types}.bufferOfChannel(channel), IsRefilled)
	return when(f.lasts(channel).Outlasts(), []guard{{claim, func(_ *ir.BasicBlock, instr ir.Instruction) bool {
		made, ok := instr.(ir.Value)
		return ok && isSpare(made, elemOf(channel.Type()))
	}}})
}

func isOne(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && c.Value != nil && c.Value.Kind() == constant.Int && c.Int64() == 1
}

// isSpare reports whether v is of a type, or is the array behind a slice of it.
func isSpare(v ir.Value, t types.Type) bool {
	return typeid.Of(v.Type()) == typeid.Of(t) || slices.ContainsFunc(*v.Referrers(), func(use ir.Instruction) bool {
		slice, ok := use.(*ir.Slice)
		return ok && typeid.Of(slice.Type()) == typeid.Of(t)
	})
}

// isTakenFrom reports whether a write shortens a list: it cuts the slice, or steps to the next link.
func (l locator) isTakenFrom(w write) bool {
	var list ir.Value
	switch v := w.value.(type) {
	case *ir.Slice:
		list = v.X
	case *ir.Load:
		list = controlflow.Enclosing(v.X)
	}
	at, from := l.source(list)
	return from != nil && at == w.at
}
