package constprop

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// rangeOf returns the range of an integer, if a glance at its definition tells; otherwise nil.
func (e *Env) rangeOf(v ir.Value) *proof.Interval {
	const glance = 3
	return e.rangeWithin(v, glance)
}

func (e *Env) rangeWithin(v ir.Value, depth int) *proof.Interval {
	basic, ok := v.Type().Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsInteger == 0 || depth < 0 {
		return nil
	}
	if known := e.value(v); known.Const != nil || known.Bounds != nil {
		if r := boundsOf(known).Value; r.Min != math.MinInt64 && r.Max != math.MaxInt64 {
			return &r
		}
		return nil
	}
	switch v := v.(type) {
	case *ir.Call:
		if source.Builtin(&v.Call) == "len" && isFieldList(v.Call.Args[0]) {
			return e.world.numFields()
		}
		if source.Builtin(&v.Call) == "len" && e.value(v.Call.Args[0]).Bounds != nil {
			return &e.value(v.Call.Args[0]).Bounds.Len
		}
		if source.Builtin(&v.Call) == "cap" && e.value(v.Call.Args[0]).Bounds != nil {
			return &proof.Interval{Min: e.value(v.Call.Args[0]).Bounds.Cap, Max: math.MaxInt64}
		}
	case *ir.Convert:
		r := e.rangeWithin(v.X, depth-1)
		fits := func(n int64) bool { return e.integer(constant.MakeInt64(n), v.Type()).Const != nil }
		if r != nil && fits(r.Min) && fits(r.Max) {
			return r
		}
	case *ir.BinOp:
		isRemainder := v.Op == token.REM && basic.Info()&types.IsUnsigned != 0
		if v.Op != token.AND && !isRemainder {
			return nil
		}
		switch y := e.rangeWithin(v.Y, depth-1); {
		case y == nil || y.Min < 0:
		case !isRemainder:
			return &proof.Interval{Max: y.Max}
		case y.Min > 0:
			return &proof.Interval{Max: y.Max - 1}
		}
	case *ir.Phi:
		return e.rangeOfChoice(v, depth)
	}
	return nil
}

// rangeAsIndex returns the range of a parameter that the tests just before a block have bounded, or nil.
func (e *Env) rangeAsIndex(v ir.Value, b *ir.BasicBlock) *proof.Interval {
	const nearest = 4
	if _, ok := v.(*ir.Parameter); !ok || !typeid.IsInteger(v.Type()) {
		return nil
	}
	n := 0
	for test := range controlflow.Tests(b) {
		if lesser, greater, _ := test.Order(); lesser == v {
			if r := e.rangeOf(greater); r != nil && r.Max != math.MaxInt64 {
				return &proof.Interval{Min: math.MinInt64, Max: r.Max}
			}
		}
		if n++; n == nearest {
			break
		}
	}
	return nil
}

// isFieldList reports whether v is the fields in the runtime's descriptor of a struct type.
func isFieldList(v ir.Value) bool {
	if load, ok := v.(*ir.Load); ok {
		if addr, ok := load.X.(*ir.FieldAddr); ok && typeid.Struct(addr.X.Type()) != nil {
			f := typeid.Struct(addr.X.Type()).Field(addr.Field)
			return f.Name() == "Fields" && f.Pkg().Path() == "internal/abi"
		}
	}
	return false
}

// fieldRange returns the range of the number of fields of the program's structs, or nil.
func fieldRange(graph *callgraph.Graph) *proof.Interval {
	if n, ok := graph.MaxFields(); ok {
		return &proof.Interval{Max: n}
	}
	return nil
}

func (e *Env) rangeOfChoice(phi *ir.Phi, depth int) (all *proof.Interval) {
	for i, choice := range phi.Edges {
		if !e.isTaken(phi.Block().Preds[i], phi.Block()) {
			continue
		}
		switch r := e.rangeWithin(choice, depth-1); {
		case r == nil:
			return nil
		case all == nil:
			all = r
		default:
			all = &proof.Interval{Min: min(all.Min, r.Min), Max: max(all.Max, r.Max)}
		}
	}
	return all
}

func compareRanges(x *proof.Interval, op token.Token, y *proof.Interval) (holds, ok bool) {
	if x == nil || y == nil {
		return false, false
	}
	switch op {
	case token.GTR:
		return compareRanges(y, token.LSS, x)
	case token.GEQ:
		return compareRanges(y, token.LEQ, x)
	case token.LSS:
		return x.Max < y.Min, x.Max < y.Min || x.Min >= y.Max
	case token.LEQ:
		return x.Max <= y.Min, x.Max <= y.Min || x.Min > y.Max
	}
	return op == token.NEQ, x.Max < y.Min || x.Min > y.Max
}
