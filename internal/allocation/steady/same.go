package steady

import (
	"cmp"
	"go/constant"
	"go/token"
	"reflect"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// isSame reports whether two values of a function are computed in the same way. A Location cannot tell
// a.items from b.items, and this can.
func isSame(a, b ir.Value) bool {
	const limit = 12
	return isSameWithin(a, b, limit)
}

func isSameWithin(a, b ir.Value, depth int) bool {
	if a, b = unchanging(a), unchanging(b); a == b {
		return true
	}
	if depth == 0 || reflect.TypeOf(a) != reflect.TypeOf(b) {
		return false
	}
	switch a := a.(type) {
	case *ir.Const:
		other := b.(*ir.Const).Value
		return a.Value == nil && other == nil || a.Value != nil && other != nil && a.Value.Kind() == other.Kind() && constant.Compare(a.Value, token.EQL, other)
	case *ir.Builtin:
		return a.Name() == b.Name()
	case *ir.FieldAddr:
		return a.Field == b.(*ir.FieldAddr).Field && isSameWithin(a.X, b.(*ir.FieldAddr).X, depth-1)
	case *ir.Field:
		return a.Field == b.(*ir.Field).Field && isSameWithin(a.X, b.(*ir.Field).X, depth-1)
	case *ir.Extract:
		return a.Index == b.(*ir.Extract).Index && isSameWithin(a.Tuple, b.(*ir.Extract).Tuple, depth-1)
	case *ir.BinOp:
		if a.Op != b.(*ir.BinOp).Op {
			return false
		}
	case *ir.Call:
		if a.Call.Method != b.(*ir.Call).Call.Method {
			return false
		}
	case *ir.Load, *ir.IndexAddr, *ir.Index, *ir.MapLookup, *ir.UnOp, *ir.Convert, *ir.ChangeType, *ir.TypeAssert, *ir.Slice,
		*ir.CompositeValue, *ir.MakeInterface, *ir.StringLookup:
	default:
		return false
	}
	return slices.EqualFunc(a.(ir.Instruction).Operands(nil), b.(ir.Instruction).Operands(nil), func(x, y *ir.Value) bool {
		return isSameWithin(*x, *y, depth-1)
	})
}

// unchanging returns the value of a captured variable that v is loaded from, if it has only one, or else v.
func unchanging(v ir.Value) ir.Value {
	if load, ok := v.(*ir.Load); ok {
		if variable, ok := controlflow.Variable(load.X).(*ir.Alloc); ok && variable.Heap {
			return cmp.Or(controlflow.OnlyValue(variable), v)
		}
	}
	return v
}

// mayBeSame is isSame for two addresses or maps, but allows for a variable that is one or the other.
func mayBeSame(a, b ir.Value) bool {
	return isChoice(controlflow.Enclosing(a)) || isChoice(controlflow.Enclosing(b)) || isSame(a, b)
}

// isChoice reports whether v is one of several values, and no pointer that a loop moves along.
func isChoice(v ir.Value) bool {
	phi, ok := v.(*ir.Phi)
	return ok && (typeid.Deref(v.Type()) == v.Type() || !slices.ContainsFunc(phi.Block().Preds, phi.Block().Dominates))
}

// isMovedBetween reports whether an index in memory changes between two addresses that are computed from it.
func isMovedBetween(first, last ir.Value) bool {
	switch a := first.(type) {
	case *ir.FieldAddr:
		b, ok := last.(*ir.FieldAddr)
		return ok && isMovedBetween(a.X, b.X)
	case *ir.IndexAddr:
		b, ok := last.(*ir.IndexAddr)
		return ok && (isMovedBetween(a.X, b.X) || isMovedBetween(a.Index, b.Index))
	case *ir.Load:
		b, ok := last.(*ir.Load)
		if !ok || a == b || a.Parent() != b.Parent() {
			return false
		}
		return isMovedBetween(a.X, b.X) || typeid.IsInteger(a.Type()) && controlflow.Precedes(a, b) && anyBetween(a, b, func(instr ir.Instruction) bool {
			store, ok := instr.(*ir.Store)
			return ok && isSame(store.Addr, a.X)
		})
	}
	return false
}

// mayHaveKey reports whether an insert is under a key of the function in question. That of a callee may be, and
// a string may have been cloned.
func (w write) mayHaveKey(key ir.Value) bool {
	return w.inCallee || w.key == nil || typeid.IsString(w.key.Type()) || mayBeSame(w.key, key)
}
