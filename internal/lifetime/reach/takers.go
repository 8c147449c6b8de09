package reach

import (
	"go/types"
	"maps"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// findTakers works out which dynamic calls may take, from the functions that can name an arena.
func (x *Index) findTakers() {
	near := x.ArenaUsers()
	source.Each(near, func(pkg *source.Package) { pkg.Funcs() })
	for count := -1; count != len(x.takers); {
		count = len(x.takers)
		for _, pkg := range near {
			for _, fn := range pkg.Funcs() {
				if !x.MayTake(fn) {
					continue
				}
				x.takingCalls[funcKey(fn.Signature)] = true
				if f := op.Declared(fn); f != nil && f.Signature().Recv() != nil {
					x.takingCalls[methodKey(f)] = true
				}
			}
		}
		maps.DeleteFunc(x.takers, func(_ *ir.Function, takes bool) bool { return !takes }) // that may have changed
	}
}

// An arity stands for any func value with so many parameters and results, which allows for generic ones.
type arity struct{ params, results int }

func funcKey(sig *types.Signature) arity { return arity{sig.Params().Len(), sig.Results().Len()} }

// CallMayTake reports whether some function that fits a dynamic call may take.
func (x *Index) CallMayTake(call *ir.CallCommon) bool {
	if call.IsInvoke() {
		return x.takingCalls[methodKey(call.Method)]
	}
	key := funcKey(call.Signature())
	asMethodExpression := arity{key.params - 1, key.results}
	return x.takingCalls[key] || x.takingCalls[asMethodExpression] || slices.ContainsFunc(call.Args, func(arg ir.Value) bool { return op.IsArena(arg.Type()) })
}

// MayTake reports whether a function can get arena memory other than from its arguments, or change which
// arena or mark its caller works with.
func (x *Index) MayTake(fn *ir.Function) bool {
	if o := op.Of(op.Declared(fn)); o != op.None {
		return o.Takes() || o == op.Mark || o == op.Current || o == op.For || o == op.Unknown
	}
	if known, ok := x.takers[fn]; ok {
		return known
	}
	if !x.IsOwn(fn) && !x.IsNearArena(fn) {
		return false
	}
	x.takers[fn] = false // for a cycle of calls, until the next round
	if body := x.prog.Source.Body(fn); body != fn {
		x.takers[fn] = body != nil && x.MayTake(body)
	} else {
		x.takers[fn] = slices.ContainsFunc(fn.Blocks, func(b *ir.BasicBlock) bool { return slices.ContainsFunc(b.Instrs, x.leadsToArena) })
	}
	return x.takers[fn]
}

func (x *Index) leadsToArena(instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case ir.CallInstruction:
		if call := instr.Common(); call.StaticCallee() == nil && source.Builtin(call) == "" && x.CallMayTake(call) {
			return true
		}
	case *ir.Store:
		if op.IsArena(instr.Val.Type()) {
			return true
		}
	case *ir.Field:
		return x.places.Field(instr.X.Type(), instr.Field) != nil
	case *ir.FieldAddr:
		if x.places.At(instr) != nil {
			return true
		}
	}
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ir.Value) bool {
		fn, isFunc := (*operand).(*ir.Function)
		global, isGlobal := (*operand).(*ir.Global)
		return isFunc && x.MayTake(fn) || isGlobal && x.places.At(global) != nil
	})
}
