package dangling

import (
	"go/constant"
	"go/token"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

const maxGuards = 6

// A guard says that a comparison or a boolean is true, or that a value is not zero; or else the opposite.
type guard struct {
	subject any // an ir.Value, a result or a comparison
	holds   bool
	born    int // the order of the last block that the subject depends on
}

type result struct {
	of    ir.Value
	index int
}

type comparison struct {
	op   token.Token
	x, y any
}

// guards is a list that is never changed.
type guards []guard

func (g guard) not() guard {
	g.holds = !g.holds
	return g
}

func (gs guards) common(other guards) guards {
	return gs.without(func(g guard) bool { return !slices.Contains(other, g) })
}

func (gs guards) without(drop func(guard) bool) guards {
	if !slices.ContainsFunc(gs, drop) {
		return gs
	}
	return slices.DeleteFunc(slices.Clone(gs), drop)
}

func (gs guards) and(g guard) guards {
	if slices.Contains(gs, g) {
		return gs
	}
	return append(guards{g}, gs[:min(len(gs), maxGuards-1)]...)
}

// isSet returns the guard that says that v is true, or not zero.
func (f *function) isSet(v ir.Value) guard {
	switch v := v.(type) {
	case *ir.UnOp:
		if v.Op == token.NOT {
			return f.isSet(v.X).not()
		}
	case *ir.BinOp:
		switch v.Op {
		case token.EQL:
			return f.areEqual(v.X, v.Y)
		case token.NEQ:
			return f.areEqual(v.X, v.Y).not()
		case token.LSS:
			return f.compare(token.LSS, v.X, v.Y)
		case token.GEQ:
			return f.compare(token.LSS, v.X, v.Y).not()
		case token.GTR:
			return f.compare(token.LSS, v.Y, v.X)
		case token.LEQ:
			return f.compare(token.LSS, v.Y, v.X).not()
		}
	}
	return guard{subjectOf(v), true, f.bornAt(v)}
}

func (f *function) areEqual(x, y ir.Value) guard {
	if source.IsZero(y) {
		return f.isSet(x).not()
	}
	return f.compare(token.EQL, x, y)
}

func (f *function) compare(op token.Token, x, y ir.Value) guard {
	return guard{comparison{op, subjectOf(x), subjectOf(y)}, true, max(f.bornAt(x), f.bornAt(y))}
}

// subjectOf returns one key for the values that are computed alike from the same operands.
func subjectOf(v ir.Value) any {
	switch v := v.(type) {
	case *ir.Const:
		if v.Value != nil {
			return v.Value.ExactString()
		}
	case *ir.Extract:
		return result{v.Tuple, v.Index}
	case *ir.Call:
		return result{v, 0}
	case *ir.BinOp:
		if isConstant(v.Y) {
			return comparison{v.Op, subjectOf(v.X), subjectOf(v.Y)}
		}
	}
	return v
}

// edgeGuard returns what is known on going from one block to another.
func (f *function) edgeGuard(from, to *ir.BasicBlock) (g guard, ok bool) {
	branch, ok := from.Control().(*ir.If)
	if !ok || from.Succs[0] == from.Succs[1] {
		return guard{}, false
	}
	if g = f.isSet(branch.Cond); to == from.Succs[1] {
		g = g.not()
	}
	return g, true
}

// blockGuards returns the nearest conditions that hold in a block.
func (f *function) blockGuards(b *ir.BasicBlock) (all guards) {
	for ; b != nil && len(all) < maxGuards; b = b.Idom() {
		if len(b.Preds) == 1 {
			if g, ok := f.edgeGuard(b.Preds[0], b); ok {
				all = append(all, g)
			}
		}
	}
	return all
}

// truthOf returns whether v is true or not zero, if a constant or some guards say so.
func (f *function) truthOf(v ir.Value, known guards) (truth, ok bool) {
	switch v := v.(type) {
	case *ir.Const:
		isFalse := v.Value != nil && v.Value.Kind() == constant.Bool && !constant.BoolVal(v.Value)
		return !source.IsZero(v) && !isFalse, true
	case *ir.MakeInterface, *ir.Alloc:
		return true, true
	}
	g := f.isSet(v)
	return slices.Contains(known, g), slices.Contains(known, g) || slices.Contains(known, g.not())
}
