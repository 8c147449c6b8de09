package reach

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/source"
)

// MayTake reports whether a function can get arena memory other than from its arguments, or change which
// arena or mark its caller works with.
func (x *Index) MayTake(fn *ir.Function) bool {
	if o := op.Of(op.Declared(fn)); o != op.None {
		return o.Takes() || o == op.Mark || o == op.Current
	}
	if known, ok := x.takers[fn]; ok {
		return known
	}
	if !x.IsOwn(fn) && !x.IsNearArena(fn) {
		return false
	}
	x.takers[fn] = true // for a cycle of calls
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
		if call := instr.Common(); call.StaticCallee() == nil && source.Builtin(call) == "" {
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
