package dangling

import (
	"go/constant"
	"go/token"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

const maxGuards = 6

// A guard says that a comparison or a boolean is true, or that a value is not zero; or else the opposite.
type guard struct {
	subject any // an ir.Value, a result, a comparison, or the header of a loop that is in its first turn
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

func (gs guards) contradict(other guards) bool {
	return slices.ContainsFunc(gs, func(g guard) bool { return slices.Contains(other, g.not()) })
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
	case *ir.Load:
		if first := f.firstLoad(v); first != v {
			return f.isSet(first)
		}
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

// firstLoad returns the earliest load of the same flag on the way to a load. A flag that the function does not
// assign is taken to keep its value.
func (f *function) firstLoad(load *ir.Load) *ir.Load {
	if !typeid.IsBoolean(load.Type()) || load.Parent() != f.fn {
		return load
	}
	if f.flags == nil {
		f.flags = map[string][]ir.Instruction{}
		for _, b := range f.blocks {
			for _, instr := range b.Instrs {
				if addr := accessed(instr); addr != nil && typeid.IsBoolean(typeid.Deref(addr.Type())) {
					if key, ok := variableKey(addr); ok {
						f.flags[key] = append(f.flags[key], instr)
					}
				}
			}
		}
	}
	key, _ := variableKey(load.X)
	if slices.ContainsFunc(f.flags[key], func(instr ir.Instruction) bool { _, isStore := instr.(*ir.Store); return isStore }) {
		return load
	}
	for _, instr := range f.flags[key] {
		if first := instr.(*ir.Load); first.Block().Dominates(load.Block()) && isSamePlace(first.X, load.X) {
			return first
		}
	}
	return load
}

// accessed returns the address of a load or a store, and otherwise nil.
func accessed(instr ir.Instruction) ir.Value {
	switch instr := instr.(type) {
	case *ir.Load:
		return instr.X
	case *ir.Store:
		return instr.Addr
	}
	return nil
}

// isSamePlace reports whether two addresses select the same fields from one value.
func isSamePlace(a, b ir.Value) bool {
	x, isField := a.(*ir.FieldAddr)
	y, isOtherField := b.(*ir.FieldAddr)
	return a == b || isField && isOtherField && x.Field == y.Field && isSamePlace(x.X, y.X)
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
