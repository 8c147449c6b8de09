package walk

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// isProved reports whether an instruction cannot allocate, although its code calls an allocator.
func (x *expansion) isProved(instr ir.Instruction, effect runtimefn.Effect, buffer int64) bool {
	switch instr := instr.(type) {
	case *ir.Call:
		return effect == runtimefn.GrowSlice && (x.env.HasRoom(instr) || x.isWorthProving(instr) && x.env.Prover().AppendFits(instr))
	case *ir.MapUpdate:
		if made, ok := instr.Map.(*ir.MakeMap); ok && isEntryOf(instr, made) {
			// It is part of the finding for the literal, or else the map is on the stack and starts empty.
			return x.callsMakeMap(made) || x.env.Prover().LiteralFits(made)
		}
		return x.env.Value(instr.Map).Roomy || x.isOnStack(x.env.Prover().MapStaysSmall(instr)) || x.isRoomy(instr.Map)
	case *ir.BinOp, *ir.Convert:
		return effect != runtimefn.NewObject && x.env.Prover().StringFits(instr, buffer)
	case *ir.MakeSlice:
		slice, ok := instr.Type().Underlying().(*types.Slice)
		return effect == runtimefn.MakeSlice && (ok && x.sizeOf(slice.Elem()) == 0 || x.env.Prover().MakeFits(instr, buffer))
	case *ir.Recv, *ir.Select:
		return !proof.MayAwaitTimer(instr)
	case *ir.Alloc:
		return effect == runtimefn.MakeSlice && x.sizeOf(typeid.Deref(instr.Type())) == 0
	case *ir.MakeInterface:
		return effect == runtimefn.Box && (x.isSmallInteger(instr) || x.isEmpty(instr.X))
	}
	return false
}

// isWorthProving reports whether to try a proof for an append. Those of the standard library are many, and
// can only fit if it deletes elements, tests the capacity or is given a buffer of known size.
func (x *expansion) isWorthProving(call *ir.Call) bool {
	_, resliced := call.Call.Args[0].(*ir.Slice)
	return !x.pkg.Standard || resliced || x.env.MayBeBounded(call.Call.Args[0]) || x.env.Value(call.Call.Args[1]).Nil == constprop.IsNil
}

// isEntryOf reports whether an assignment stands for an entry of the literal that makes its map.
func isEntryOf(update *ir.MapUpdate, made *ir.MakeMap) bool {
	literal, ok := made.Source().(*ast.CompositeLit)
	return ok && update.Source() != nil && literal.Pos() <= update.Source().Pos() && update.Source().End() <= literal.End()
}

// isRoomy reports whether v is a map on this frame's stack that has room for all that is ever assigned to it.
func (x *expansion) isRoomy(v ir.Value) bool {
	_, isMap := v.Type().Underlying().(*types.Map)
	return isMap && x.isOnStack(x.env.Prover().SharedMapFits(v))
}

func (x *expansion) isOnStack(made *ir.MakeMap) bool {
	return made != nil && made.Source() != nil && !x.callsMakeMap(made)
}

// callsMakeMap reports whether the machine code has the runtime make a map, and not the stack.
func (x *expansion) callsMakeMap(made *ir.MakeMap) bool {
	from, to := x.prog.Source.Span(made)
	return slices.ContainsFunc(x.frame.Calls, func(c machine.Call) bool {
		effect, _ := c.Leaf()
		return effect == runtimefn.MakeMap && from <= c.Line && c.Line <= to
	})
}

// isSmallInteger reports whether a boxed value is an integer from 0 to 255, for which the runtime has a
// table. It uses that for integers of 2, 4 and 8 bytes, and the compiler does for those of 1.
func (x *expansion) isSmallInteger(box *ir.MakeInterface) bool {
	if basic, ok := box.X.Type().Underlying().(*types.Basic); !ok || basic.Info()&types.IsInteger == 0 {
		return false
	}
	value := x.env.Prover().Bounds(box.X, box).Value
	return value.Min >= 0 && value.Max <= 255
}

// isEmpty reports whether v is a nil slice or an empty string, which the runtime boxes as its shared zero value.
func (x *expansion) isEmpty(v ir.Value) bool {
	if c := x.env.Value(v).Const; c != nil && c.Kind() == constant.String {
		return typeid.IsString(v.Type()) && constant.StringVal(c) == ""
	}
	_, isSlice := v.Type().Underlying().(*types.Slice)
	return isSlice && x.env.Value(v).Nil == constprop.IsNil
}

// sizeOf returns the size of a type, or -1 if it depends on type arguments that are not known.
func (x *expansion) sizeOf(t types.Type) int64 {
	if t = x.env.Concrete(t); t == nil {
		return -1
	}
	return x.prog.Source.Sizes.Sizeof(t)
}

// movesNothing reports whether the slice that a line hands on is never in a stack buffer, so that there is
// nothing to move to the heap. Only a literal or an append that does not fit puts it there.
func (x *expansion) movesNothing(line int) bool {
	fn, onLine := x.env.Fn, x.index.byLine[line]
	// Once calls are inlined, the slice could be another function's.
	if fn.Parent() != nil || len(fn.AnonFuncs) > 0 || fn.Source() == nil || slices.ContainsFunc(onLine, isCall) {
		return false
	}
	fed := false
	for instr := range source.Instructions(fn) {
		switch instr := instr.(type) {
		case *ir.Slice:
			if _, isLiteral := instr.Source().(*ast.CompositeLit); isLiteral {
				return false
			}
		case *ir.Call:
			if source.Builtin(&instr.Call) != "append" || x.isOffPath(instr) {
				break
			}
			if !x.isProved(instr, runtimefn.GrowSlice, 0) {
				return false
			}
			fed = fed || slices.ContainsFunc(onLine, func(user ir.Instruction) bool { return steady.Feeds(instr, user) })
		}
	}
	return fed
}
