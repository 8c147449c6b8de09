package constprop

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// MayBeBounded reports whether anything could be proved of the length or capacity of v: it is cut from
// something of known size, or the function tests sizes itself. Proofs are costly, and most would fail.
//
// In the standard library only a buffer that the caller sized counts, or a test of capacity.
func (e *Env) MayBeBounded(v ir.Value) bool {
	pkg := e.world.src.PackageOf(e.Fn)
	standard := pkg == nil || pkg.Standard
	seen := map[ir.Value]bool{}
	var visit func(ir.Value) bool
	visit = func(v ir.Value) bool {
		if seen[v] || !hasLength(v.Type()) {
			return false
		}
		seen[v] = true
		if known := e.Value(v); known.Bounds != nil || known.Const != nil && !standard {
			return true
		}
		switch v := v.(type) {
		case *ir.MakeSlice:
			return true
		case *ir.Slice:
			_, ofArray := v.X.Type().Underlying().(*types.Pointer)
			return ofArray || v.High != nil && !standard || visit(v.X)
		case *ir.ChangeType:
			return visit(v.X)
		case *ir.Convert:
			return visit(v.X)
		case *ir.BinOp:
			return visit(v.X) && visit(v.Y)
		case *ir.Phi:
			return slices.ContainsFunc(v.Edges, visit)
		case *ir.Call:
			return (!standard || source.Builtin(&v.Call) != "") && slices.ContainsFunc(v.Call.Args[:min(len(v.Call.Args), 2)], visit)
		case *ir.Load:
			_, local := v.X.(*ir.Alloc)
			return local && !standard
		}
		return false
	}
	return visit(v) || e.Calls("cap") || !standard && pkg.User && e.Calls("len")
}

// Calls reports whether the function calls a built-in one.
func (e *Env) Calls(builtin string) bool {
	if e.builtins == nil {
		e.builtins = map[string]bool{}
		for instr := range source.Instructions(e.Fn) {
			if call, ok := instr.(*ir.Call); ok {
				e.builtins[source.Builtin(&call.Call)] = true
			}
		}
	}
	return e.builtins[builtin]
}
