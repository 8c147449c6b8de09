package walk

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// runtimeCall adds the site for a call at which the walk stops, unless all that it may be for is excused.
func (x *expansion) runtimeCall(c machine.Call, effect runtimefn.Effect) {
	explains := func(instr ir.Instruction) bool { return mayCompileTo(instr, effect) }
	candidates := x.index.on(c.Line, explains)
	if isByName(effect) {
		candidates = x.nearest(candidates, c.Line)
	}
	live := x.onPath(candidates)
	unproved := func(instr ir.Instruction) bool { return !x.isProved(instr, effect, c.StackBuffer()) }
	var isExcused func() bool
	if effect == runtimefn.GrowSlice && x.pkg.Standard && !x.own {
		isExcused = sync.OnceValue(func() bool { return !slices.ContainsFunc(live, unproved) })
	} else {
		live = slices.DeleteFunc(live, func(instr ir.Instruction) bool { return !unproved(instr) })
	}
	if len(live) == 0 {
		if len(candidates) == 0 && !x.isExcusedLine(c.Line, explains) {
			x.unmatchedCall(c, effect)
		}
		return
	}
	best := slices.MaxFunc(live, func(a, b ir.Instruction) int { return x.likelihood(a, c) - x.likelihood(b, c) })
	if x.explained[best] {
		return
	}
	x.explained[best] = true
	it := x.newItem(best, c.Line)
	it.isExcused = isExcused
	x.describe(it, c, effect)
	switch best := best.(type) {
	case *ir.MapUpdate:
		it.claims = steady.Insert(best, x.env)
	case *ir.Call:
		if effect == runtimefn.GrowSlice {
			it.claims = steady.Append(best, x.env)
		}
	}
}

// unmatchedCall adds the site for a call that matches no instruction. A range over a function prepares for
// the defers in its body before it starts, which is put down to the first of them.
func (x *expansion) unmatchedCall(c machine.Call, effect runtimefn.Effect) {
	it := x.newItem(nil, c.Line)
	x.describeBare(it, c, effect)
	if effect != runtimefn.DeferOnHeap {
		return
	}
	for n := range ast.Preorder(x.env.Fn.Source()) {
		if line := x.prog.Source.Position(n.Pos()).Line; line >= c.Line {
			if stmt, ok := n.(*ast.DeferStmt); ok {
				it.syntax, it.line, it.site.expr = stmt, line, ""
				return
			}
		}
	}
}

// isByName reports whether the source calls functions with an effect by name, rather than by an operator.
func isByName(effect runtimefn.Effect) bool {
	return effect < runtimefn.NewObject || effect >= runtimefn.PoolMiss
}

// mayCompileTo reports whether the compiler may turn an instruction into a call with an effect.
func mayCompileTo(instr ir.Instruction, effect runtimefn.Effect) bool {
	var own runtimefn.Effect
	switch instr := instr.(type) {
	case *ir.Alloc:
		own = runtimefn.NewObject
		if instr.Comment() == "makeslice" {
			own = runtimefn.MakeSlice
		}
	case *ir.MakeClosure:
		own = runtimefn.NewObject
	case *ir.MakeInterface:
		return (effect == runtimefn.Box || effect == runtimefn.NewObject) && needsBox(instr.X)
	case *ir.ChangeType:
		return (effect == runtimefn.Box || effect == runtimefn.NewObject) &&
			types.IsInterface(instr.Type()) && typeid.IsParam(instr.X.Type())
	case *ir.MakeSlice:
		own = runtimefn.MakeSlice
	case *ir.MakeMap:
		own = runtimefn.MakeMap
	case *ir.MakeChan:
		own = runtimefn.MakeChan
	case *ir.MapUpdate:
		return effect == runtimefn.MapInsert
	case *ir.BinOp:
		return effect == runtimefn.Concat && instr.Op == token.ADD && mayBeString(instr.Type())
	case *ir.Convert:
		if isStringConversion(instr.X.Type(), instr.Type()) {
			own = runtimefn.ConvertString
		}
	case *ir.MultiConvert:
		own = runtimefn.ConvertString
	case *ir.Recv, *ir.Select:
		return effect == runtimefn.AwaitsTimer
	case *ir.Go:
		own = runtimefn.Go
	case *ir.Defer:
		own = runtimefn.DeferOnHeap
	case *ir.Call:
		if name := source.Builtin(&instr.Call); name != "" {
			return effect == runtimefn.GrowSlice && name == "append"
		}
		// A variable of an inlined function that moves to the heap may land on the line of the call.
		return effect == runtimefn.NewObject || isByName(effect)
	}
	return own != runtimefn.Unlisted && (effect == own || effect == runtimefn.NewObject)
}

// needsBox reports whether a value does not fit in an interface as it is.
func needsBox(v ir.Value) bool {
	switch t := v.Type().Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
		return false
	case *types.Basic:
		_, isConstant := v.(*ir.Const)
		_, isSpelled := v.Source().(*ast.BasicLit)
		return t.Kind() != types.UnsafePointer && !(isConstant && isSpelled)
	}
	return true
}

func mayBeString(t types.Type) bool { return typeid.IsString(t) || typeid.IsParam(t) }

func isStringConversion(from, to types.Type) bool {
	return typeid.IsString(from) != typeid.IsString(to) || typeid.IsParam(from) || typeid.IsParam(to)
}

// move handles the copy to the heap of a slice that grew on the stack. It is part of the cost of the
// appends that feed it, and shares their class and their waivers.
func (x *expansion) move(c machine.Call) {
	for _, it := range x.items {
		if call, ok := it.instr.(*ir.Call); ok && it.site != nil && it.site.kind == finding.Growth &&
			slices.ContainsFunc(x.index.byLine[c.Line], func(instr ir.Instruction) bool { return steady.Feeds(call, instr) }) {
			return
		}
	}
	if !x.isExcusedLine(c.Line, func(ir.Instruction) bool { return false }) && !x.movesNothing(c.Line) {
		x.describeBare(x.newItem(nil, c.Line), c, runtimefn.MoveSlice)
	}
}
