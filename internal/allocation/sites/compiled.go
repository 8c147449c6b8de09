package sites

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// isByName reports whether the source calls functions with an effect by name, rather than by an operator.
func isByName(effect runtimefn.Effect) bool {
	return effect < runtimefn.NewObject || effect >= runtimefn.PoolMiss
}

// mayCompileTo reports whether the compiler may turn an instruction into a call with an effect.
func mayCompileTo(instr ir.Instruction, effect runtimefn.Effect) bool {
	var own runtimefn.Effect
	switch instr := instr.(type) {
	case *ir.Alloc:
		own = runtimefn.NewObject
		if instr.Comment() == "makeslice" {
			own = runtimefn.MakeSlice
		}
	case *ir.MakeClosure:
		own = runtimefn.NewObject
	case *ir.MakeInterface:
		return (effect == runtimefn.Box || effect == runtimefn.NewObject) && needsBox(instr.X)
	case *ir.ChangeType:
		return (effect == runtimefn.Box || effect == runtimefn.NewObject) &&
			types.IsInterface(instr.Type()) && typeid.IsParam(instr.X.Type())
	case *ir.MakeSlice:
		own = runtimefn.MakeSlice
	case *ir.MakeMap:
		own = runtimefn.MakeMap
	case *ir.MakeChan:
		own = runtimefn.MakeChan
	case *ir.MapUpdate:
		return effect == runtimefn.MapInsert
	case *ir.BinOp:
		return effect == runtimefn.Concat && instr.Op == token.ADD && mayBeString(instr.Type())
	case *ir.Convert:
		if isStringConversion(instr.X.Type(), instr.Type()) {
			own = runtimefn.ConvertString
		}
	case *ir.MultiConvert:
		own = runtimefn.ConvertString
	case *ir.Recv, *ir.Select:
		return effect == runtimefn.AwaitsTimer
	case *ir.Go:
		own = runtimefn.Go
	case *ir.Defer:
		own = runtimefn.DeferOnHeap
	case *ir.Call:
		if name := source.Builtin(&instr.Call); name != "" {
			return effect == runtimefn.GrowSlice && name == "append"
		}
		// A variable of an inlined function that moves to the heap may land on the line of the call.
		return effect == runtimefn.NewObject || isByName(effect)
	}
	return own != runtimefn.Unlisted && (effect == own || effect == runtimefn.NewObject)
}

// needsBox reports whether a value does not fit in an interface as it is.
func needsBox(v ir.Value) bool {
	switch t := v.Type().Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
		return false
	case *types.Basic:
		_, isConstant := v.(*ir.Const)
		_, isSpelled := v.Source().(*ast.BasicLit)
		return t.Kind() != types.UnsafePointer && !(isConstant && isSpelled)
	}
	return true
}

func mayBeString(t types.Type) bool { return typeid.IsString(t) || typeid.IsParam(t) }

func isStringConversion(from, to types.Type) bool {
	return typeid.IsString(from) != typeid.IsString(to) || typeid.IsParam(from) || typeid.IsParam(to)
}

// isAddressTaken reports whether an address is used for more than loads, stores and captures.
func isAddressTaken(addr ir.Value) bool {
	return slices.ContainsFunc(*addr.Referrers(), func(instr ir.Instruction) bool {
		switch instr := instr.(type) {
		case *ir.Load:
			return false
		case *ir.MakeClosure:
			return source.IsWrapper(instr.Fn.(*ir.Function))
		case *ir.Store:
			return instr.Val == addr
		case *ir.FieldAddr, *ir.IndexAddr:
			return isAddressTaken(instr.(ir.Value))
		}
		return true
	})
}

// selectorOf returns x.M for the M in it. Anything else is returned as it is.
func selectorOf(name ast.Node, within *ir.Function) ast.Node {
	if within.Source() != nil {
		for n := range ast.Preorder(within.Source()) {
			if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel == name {
				return selector
			}
		}
	}
	return name
}

// BoxedOperand returns the expression within a statement or call that gives v, or nil.
func BoxedOperand(within ast.Node, v ir.Value) ast.Node {
	if own := v.Source(); own != nil && within.Pos() <= own.Pos() && own.End() <= within.End() {
		if _, isExpr := own.(ast.Expr); isExpr {
			return own
		}
	}
	switch within := within.(type) {
	case *ast.AssignStmt:
		if len(within.Rhs) == 1 && len(within.Lhs) == 1 {
			return within.Rhs[0]
		}
	case *ast.ReturnStmt:
		if len(within.Results) == 1 {
			return within.Results[0]
		}
	case *ast.CallExpr:
	case ast.Expr:
		return within
	}
	return nil
}
