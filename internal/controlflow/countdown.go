package controlflow

import (
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Countdowns holds the fields that run down, as in x.delay = max(x.delay-dt, 0), and the floats that run up, as
// in x.progress += dt. A game tests them on each frame, and seldom finds that they have reached their end. It is
// for ranking, and proves nothing.
type Countdowns map[step]bool

// A step is the addition to a field, or the subtraction from it.
type step struct {
	field *types.Var
	op    token.Token
}

// Add adds the fields that fn runs down or up.
func (c Countdowns) Add(fn *ir.Function) {
	for instr := range source.Instructions(fn) {
		store, ok := instr.(*ir.Store)
		if !ok || fieldAt(store.Addr) == nil {
			continue
		}
		values := []ir.Value{store.Val}
		if clamp, ok := store.Val.(*ir.Call); ok {
			values = clamp.Call.Args
		}
		for _, v := range values {
			if b, ok := v.(*ir.BinOp); ok && fieldLoaded(b.X) == fieldAt(store.Addr) && (b.Op == token.SUB || b.Op == token.ADD && isFloat(b.Type())) {
				c[step{fieldLoaded(b.X), b.Op}] = true
			}
		}
	}
}

// haveRunOut reports whether a test has found one of them to be down to zero, or up to another constant.
func (c Countdowns) haveRunOut(t Test) bool {
	if v, isZero := t.Zero(); v != nil {
		return isZero && c[step{fieldLoaded(v), token.SUB}]
	}
	lesser, greater, ok := t.Order()
	if ok && source.IsZero(greater) {
		return c[step{fieldLoaded(lesser), token.SUB}]
	}
	_, isLimit := lesser.(*ir.Const)
	return isLimit && !source.IsZero(lesser) && c[step{fieldLoaded(greater), token.ADD}]
}

func isFloat(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}

func fieldLoaded(v ir.Value) *types.Var {
	if load, ok := v.(*ir.Load); ok {
		return fieldAt(load.X)
	}
	return nil
}

func fieldAt(addr ir.Value) *types.Var {
	if a, ok := addr.(*ir.FieldAddr); ok {
		if s, ok := typeid.Deref(a.X.Type()).Underlying().(*types.Struct); ok {
			return s.Field(a.Field).Origin()
		}
	}
	return nil
}
