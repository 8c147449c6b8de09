package escape

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// isOrdinary reports whether a call gives a function only lasting memory, and gets none back. All such calls
// are alike, so they share a context. Most calls in a game are.
func (k *call) isOrdinary(fn *ir.Function, lastingParams []*ir.Parameter) bool {
	differs := func(p *ir.Parameter) bool { return op.HoldsPointers(p.Type()) && !slices.Contains(lastingParams, p) }
	return k.isDirect(fn) && len(fn.FreeVars) == 0 && fn.TypeParams().Len() == 0 && k.flagsFor(fn) == nil &&
		!op.HoldsPointers(fn.Signature.Results()) && !slices.ContainsFunc(fn.Params, differs)
}

// isDirect reports whether the call names fn, so that its arguments are fn's.
func (k *call) isDirect(fn *ir.Function) bool {
	callee := k.common.StaticCallee()
	return callee != nil && k.Program.Source.Body(callee) == fn && len(k.common.Args) == len(fn.Params)
}

func (k *call) lastingArguments(fn *ir.Function) (params []*ir.Parameter) {
	if k.isDirect(fn) {
		for i, arg := range k.common.Args {
			if k.isLasting(arg) {
				params = append(params, fn.Params[i])
			}
		}
	}
	return params
}

// isLasting reports whether the syntax alone shows that v points to nothing but lasting memory.
func (c *context) isLasting(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Const:
		return typeid.IsString(v.Type())
	case *ir.Parameter:
		return slices.Contains(c.lastingParams, v)
	case *ir.Global:
		return c.Scratch.At(v) == nil
	case *ir.FieldAddr:
		return c.Scratch.At(v) == nil && c.isLasting(v.X)
	case *ir.Load:
		return c.isLasting(v.X)
	case *ir.IndexAddr:
		return c.isLasting(v.X)
	case *ir.Slice:
		return c.isLasting(v.X)
	}
	return false
}
