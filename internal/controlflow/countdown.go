package controlflow

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Countdowns holds the fields that run down, as in x.delay = max(x.delay-dt, 0). A game tests them on each frame,
// and seldom finds that they have run out. It is for ranking, and proves nothing.
type Countdowns map[*types.Var]bool

// Add adds the fields that fn runs down.
func (c Countdowns) Add(fn *ir.Function) {
	for instr := range source.Instructions(fn) {
		if store, ok := instr.(*ir.Store); ok {
			if field := fieldAt(store.Addr); field != nil && subtractsFrom(store.Val, field, true) {
				c[field] = true
			}
		}
	}
}

// subtractsFrom reports whether v is a field less something, or may be a call that clamps that.
func subtractsFrom(v ir.Value, field *types.Var, mayClamp bool) bool {
	switch v := v.(type) {
	case *ir.BinOp:
		return v.Op == token.SUB && fieldLoaded(v.X) == field
	case *ir.Call:
		return mayClamp && slices.ContainsFunc(v.Call.Args, func(arg ir.Value) bool { return subtractsFrom(arg, field, false) })
	}
	return false
}

// haveRunOut reports whether a test has found one of them to be zero, or less.
func (c Countdowns) haveRunOut(t Test) bool {
	if v, isZero := t.Zero(); v != nil {
		return isZero && c[fieldLoaded(v)]
	}
	lesser, greater, ok := t.Order()
	return ok && source.IsZero(greater) && c[fieldLoaded(lesser)]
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
