package dangling

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A deferred is a call that may be pending.
type deferred struct {
	at      *ir.Defer
	earlier *call // with the operands that it had in the past turns of a loop, or nil
}

func (d deferred) isLike(e deferred) bool {
	return d.at == e.at && (d.earlier == nil) == (e.earlier == nil)
}

func (f *function) pushDefer(d deferred) {
	if !slices.ContainsFunc(f.defers, d.isLike) {
		f.defers = append(f.defers, d)
	}
}

// carryDefers keeps the calls that this turn of a loop has deferred, from a block on by its order.
func (f *function) carryDefers(from int) {
	for _, d := range f.defers {
		callee, isStatic := d.at.Call.Value.(*ir.Function)
		if d.earlier != nil || f.order[d.at.Block().Index] < from || !isStatic || !f.Reach.Releases(callee) {
			continue
		}
		k := f.newCall(d.at)
		k.guards, k.isCertain = nil, false
		for i, arg := range k.args {
			k.args[i] = arg.changed(func(x fact) fact {
				if x.stale = nil; x.obj != nil && x.obj.born >= from {
					f.isIncomplete, x.obj.isReleased = f.isIncomplete || !x.obj.isReleased, true
					x.obj = f.earlier(x.obj)
				}
				return x
			})
		}
		f.pushDefer(deferred{d.at, k})
	}
}

func (f *function) runDefers(exit *ir.RunDefers) {
	for _, d := range slices.Backward(f.defers) {
		k := d.earlier
		if k == nil {
			k = f.newCall(d.at)
			k.exit = exit
		}
		if !k.guards.contradict(f.blockGuards(exit.Block())) {
			f.call(k)
		}
	}
	f.defers = nil
}

// A cleanup is a deferred function at one exit of the function that deferred it.
type cleanup struct {
	*function
	k         *call
	variables map[ir.Value]*ir.Alloc // of the deferring function, by the parameter or free variable that points to one
	target    *ir.BasicBlock
	reaches   map[*ir.BasicBlock]bool
}

// isMadeOnExit reports whether a deferred function makes a release that is not on all its paths. It often looks
// at how things went, and frees only what will not be returned.
func (a *application) isMadeOnExit(r release) bool {
	c := cleanup{a.function, a.k, map[ir.Value]*ir.Alloc{}, r.through.Block(), map[*ir.BasicBlock]bool{}}
	bind := func(inner, outer ir.Value) {
		if variable, ok := outer.(*ir.Alloc); ok {
			c.variables[inner] = variable
		}
	}
	if closure, ok := a.k.common.Value.(*ir.MakeClosure); ok && closure.Fn == ir.Value(a.s.fn) {
		for i, bound := range closure.Bindings {
			bind(a.s.fn.FreeVars[i], bound)
		}
	}
	for i, arg := range a.k.common.Args {
		if len(a.k.common.Args) == len(a.s.fn.Params) {
			bind(a.s.fn.Params[i], arg)
		}
	}
	if a.s.fn.Parent() == nil && len(c.variables) == 0 {
		return true
	}
	// A callee that it passes a flag or an error to decides by what is not known here.
	if call, ok := r.through.(ir.CallInstruction); ok && r.through != r.call && slices.ContainsFunc(call.Common().Args, isOutcome) {
		return false
	}
	return c.leadsToRelease(a.s.fn.Blocks[0])
}

func isOutcome(v ir.Value) bool {
	return !isConstant(v) && isOutcomeType(v.Type())
}

func (c cleanup) leadsToRelease(b *ir.BasicBlock) bool {
	if known, ok := c.reaches[b]; ok || b == c.target {
		return known || b == c.target
	}
	c.reaches[b] = false
	branch, isBranch := b.Control().(*ir.If)
	if !isBranch {
		c.reaches[b] = len(b.Succs) == 1 && c.leadsToRelease(b.Succs[0])
		return c.reaches[b]
	}
	yes, no := c.leadsToRelease(b.Succs[0]), c.leadsToRelease(b.Succs[1])
	can := c.outcomes(branch.Cond)
	c.reaches[b] = yes && no || yes && can.beTrue || no && can.beFalse
	return c.reaches[b]
}

// outcomes are the values that a condition is shown to have on some way out of the function.
type outcomes struct{ beTrue, beFalse bool }

func (o outcomes) not() outcomes { return outcomes{o.beFalse, o.beTrue} }

func (c cleanup) outcomes(cond ir.Value) outcomes {
	either := outcomes{true, true}
	g := c.isSet(cond)
	var can outcomes
	switch subject := g.subject.(type) {
	case *ir.Load:
		if variable := c.variables[subject.X]; variable != nil {
			can = c.valueOnExit(variable)
		} else if nilTested(cond) != nil || c.isSetting(subject.X) {
			can = either
		}
	case *ir.Parameter: // its guard is translated with the release
		can = either
	case result:
		if call, ok := subject.of.(*ir.Call); ok && source.Builtin(&call.Call) == "recover" {
			can.beFalse = true
		} else if _, isLoop := subject.of.(*ir.Next); isLoop || ok && !isOutcomeType(call.Type()) {
			can = either
		}
	case comparison: // of sizes, as when only small buffers are kept
		if subject.op == token.LSS && !c.readsResult(cond.(ir.Instruction)) {
			can = either
		}
	}
	if !g.holds {
		return can.not()
	}
	return can
}

// isSetting reports whether an address is that of a field or package variable that its package sets only in literals
// and initializers, and that the deferring function does not look at.
func (c cleanup) isSetting(addr ir.Value) bool {
	key, ok := variableKey(addr)
	pkg := c.Program.Source.PackageOf(c.fn)
	if !ok || pkg == nil {
		return false
	}
	for _, fn := range pkg.Funcs() {
		for instr := range source.Instructions(fn) {
			var accessed ir.Value
			if store, ok := instr.(*ir.Store); ok && fn.Source() != nil {
				accessed = store.Addr
			} else if load, ok := instr.(*ir.Load); ok && fn == c.fn {
				accessed = load.X
			}
			if other, _ := variableKey(accessed); other == key {
				return false
			}
		}
	}
	return true
}

func (c cleanup) readsResult(test ir.Instruction) bool {
	return slices.ContainsFunc(test.Operands(nil), func(operand *ir.Value) bool {
		load, ok := (*operand).(*ir.Load)
		return ok && c.variables[load.X] != nil && c.isReturned(c.variables[load.X])
	})
}

func (c cleanup) isReturned(variable *ir.Alloc) bool {
	ret, ok := c.k.exit.Block().Control().(*ir.Return)
	if !ok {
		return false
	}
	for i, v := range ret.Results {
		if isLoadOf(v, variable) || isLoadOf(returned(ret, i), variable) {
			return true
		}
	}
	return false
}

func isLoadOf(v ir.Value, variable *ir.Alloc) bool {
	load, ok := v.(*ir.Load)
	return ok && load.X == ir.Value(variable)
}

// valueOnExit returns whether a variable is set, by the last store or test on each path to the exit. Where the
// paths disagree, the results are likely to differ with them, so neither is shown.
func (c cleanup) valueOnExit(variable *ir.Alloc) outcomes {
	if isWrittenElsewhere(variable, c.k.at) {
		return outcomes{}
	}
	can, seen := outcomes{true, true}, map[*ir.BasicBlock]bool{}
	meet := func(isSet bool) { can.beTrue, can.beFalse = can.beTrue && isSet, can.beFalse && !isSet }
	// Where nothing was taken, nothing can be stale. So a path that only declares a pointer does not disagree with
	// those that take its value and store it.
	isUnset, isTaken, isCopied := false, false, false
	var search func(b *ir.BasicBlock, instrs []ir.Instruction)
	search = func(b *ir.BasicBlock, instrs []ir.Instruction) {
		for _, instr := range slices.Backward(instrs) {
			if instr == ir.Instruction(variable) {
				isUnset = true
				return
			}
			if store, ok := instr.(*ir.Store); ok && store.Addr == ir.Value(variable) && !isLoadOf(store.Val, variable) {
				if isResultIn(store.Val, b) {
					isTaken = true
				} else {
					isCopied = true
				}
				if truth, ok := c.truthOf(store.Val, slices.Concat(c.blockGuards(b), c.blockGuards(c.k.exit.Block()))); ok {
					meet(truth)
				} else if isError(store.Val.Type()) || isOutcome(store.Val) && c.isReturned(variable) {
					can = outcomes{} // the caller is told
				} else if c.isReturned(variable) {
					meet(true)
				}
				return
			}
		}
		for _, pred := range b.Preds {
			g, _ := c.edgeGuard(pred, b)
			if tested, ok := g.subject.(ir.Value); ok && isLoadOf(tested, variable) {
				meet(g.holds)
			} else if !seen[pred] {
				seen[pred] = true
				search(pred, pred.Instrs)
			}
		}
	}
	b := c.k.exit.Block()
	search(b, b.Instrs[:slices.Index(b.Instrs, c.k.exit)])
	if isUnset && (isCopied || !isTaken) {
		meet(false)
	}
	return can
}

// isResultIn reports whether v is a pointer or slice that a call in a block returns.
func isResultIn(v ir.Value, b *ir.BasicBlock) bool {
	isMemory := op.IsPointer(v.Type()) || op.IsSlice(v.Type())
	if asserted, ok := v.(*ir.TypeAssert); ok {
		v = asserted.X
	}
	call, ok := v.(*ir.Call)
	return ok && isMemory && call.Block() == b
}

// isWrittenElsewhere reports whether any code but its own function and one deferred call may store to a variable.
func isWrittenElsewhere(addr ir.Value, except ir.CallInstruction) bool {
	_, isOwn := addr.(*ir.Alloc)
	return slices.ContainsFunc(*addr.Referrers(), func(referrer ir.Instruction) bool {
		switch referrer := referrer.(type) {
		case *ir.Load:
			return false
		case *ir.Store:
			return !isOwn || referrer.Val == addr
		case *ir.MakeClosure:
			return except.Common().Value != ir.Value(referrer) &&
				isWrittenElsewhere(referrer.Fn.(*ir.Function).FreeVars[slices.Index(referrer.Bindings, addr)], except)
		}
		return referrer != ir.Instruction(except)
	})
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// isOutcomeType reports whether t is one of those by which a function tells how it went.
func isOutcomeType(t types.Type) bool { return typeid.IsBoolean(t) || isError(t) }
