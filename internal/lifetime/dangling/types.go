package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

// isTracked reports whether the values of a type can refer to memory that is released.
func isTracked(t types.Type) bool {
	if op.HoldsPointers(t) || isToken(t) {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return isTracked(v.Type()) })
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return isTracked(v.Type()) })
	}
	return false
}

func isToken(t types.Type) bool { return op.TypeName(t) == "Handle" || op.TypeName(t) == "Mark" }

func hasParts(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array, *types.Tuple:
		return !isToken(t)
	}
	return false
}

// isTableLoop reports whether fn is the body of a loop over Table.All, which gets a handle and its row.
func isTableLoop(fn *ir.Function) bool {
	if fn.Parent() == nil || len(fn.Params) != 2 || op.TypeName(fn.Params[0].Type()) != "Handle" {
		return false
	}
	named := types.Unalias(fn.Params[0].Type()).(*types.Named)
	return types.Identical(types.NewPointer(named.TypeArgs().At(0)), fn.Params[1].Type())
}

// canBeView reports whether a value of type t can refer to the bytes of a buffer. An error is taken not to.
func canBeView(t types.Type) bool {
	if results, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(results.Variables()), func(v *types.Var) bool { return canBeView(v.Type()) })
	}
	return op.HoldsPointers(t) && !isError(t)
}

// mayPointToPointers reports whether a callee could store anything that is tracked through a value of type t.
func mayPointToPointers(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return isTracked(pointer.Elem())
	}
	return isTracked(t) && !op.HasPlainElements(t)
}
