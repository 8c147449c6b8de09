package constprop

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// assertionHolds reports whether an assertion to a better interface, as in io.WriteString, holds for every
// type that can reach it. A nil value would fail it, so the fallback must call a method, and then panics.
func (e *Env) assertionHolds(assert *ir.TypeAssert, ok *ir.Extract) bool {
	x, uses := e.value(assert.X), *ok.Referrers()
	better, isInterface := assert.AssertedType.Underlying().(*types.Interface)
	if !x.HasOrigin() || !isInterface || typeid.IsGeneric(assert.AssertedType) || len(uses) != 1 || e.Fn.Recover != nil {
		return false
	}
	branch, isBranch := uses[0].(*ir.If)
	if !isBranch {
		return false
	}
	for _, instr := range branch.Block().Succs[1].Instrs {
		if call, isCall := instr.(*ir.Call); isCall && call.Call.IsInvoke() && call.Call.Value == assert.X {
			result := e.world.graph.Types(x.Origin, assert.X.Type().Underlying().(*types.Interface), call.Call.Method, e.Fn)
			return result.IsComplete() && len(result.Targets) > 0 && !slices.ContainsFunc(result.Targets, func(t callgraph.Target) bool {
				return t.Type == nil || typeid.IsGeneric(t.Type) || !typeid.MayImplement(t.Type, better)
			})
		}
	}
	return false
}
