package walk

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/known"
	"github.com/zeroalloc/zeroalloc/internal/machine"
	"github.com/zeroalloc/zeroalloc/internal/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/source"
	"github.com/zeroalloc/zeroalloc/internal/typeid"
	"github.com/zeroalloc/zeroalloc/internal/upkeep"
)

// runtimeCall adds the site for a call at which the walk stops, unless all that it may be for is excused.
func (x *expansion) runtimeCall(c machine.Call, effect runtimefn.Effect) {
	explains := func(instr ir.Instruction) bool { return mayCompileTo(instr, effect) }
	candidates := x.index.on(c.Line, explains)
	if isByName(effect) {
		candidates = x.nearest(candidates, c.Line)
	}
	live := x.onPath(candidates)
	unproved := func(instr ir.Instruction) bool { return !x.isProved(instr, effect) }
	var isExcused func() bool
	if effect == runtimefn.GrowSlice && x.pkg.Standard && !x.own {
		isExcused = sync.OnceValue(func() bool { return !slices.ContainsFunc(live, unproved) })
	} else {
		live = slices.DeleteFunc(live, func(instr ir.Instruction) bool { return !unproved(instr) })
	}
	if len(live) == 0 {
		if len(candidates) == 0 && !x.isExcusedLine(c.Line, explains) {
			x.describeBare(x.newItem(nil, c.Line), c, effect)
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
		it.claims = upkeep.Insert(best, x.env)
	case *ir.Call:
		if effect == runtimefn.GrowSlice {
			it.claims = upkeep.Append(best, x.env)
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

func isString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

func mayBeString(t types.Type) bool { return isString(t) || typeid.IsParam(t) }

func isStringConversion(from, to types.Type) bool {
	return isString(from) != isString(to) || typeid.IsParam(from) || typeid.IsParam(to)
}

// isProved reports whether an instruction cannot allocate, although its code calls an allocator.
func (x *expansion) isProved(instr ir.Instruction, effect runtimefn.Effect) bool {
	switch instr := instr.(type) {
	case *ir.Call:
		return effect == runtimefn.GrowSlice && x.isWorthProving(instr) && x.env.Prover().AppendFits(instr)
	case *ir.MapUpdate:
		made := x.env.Prover().MapStaysSmall(instr)
		return made != nil && x.isOnStack(made)
	case *ir.BinOp, *ir.Convert:
		return effect != runtimefn.NewObject && x.env.Prover().StringFits(instr)
	case *ir.MakeSlice:
		return effect == runtimefn.MakeSlice && x.env.Prover().Bounds(instr.Cap, instr).Value.Max <= 0
	case *ir.Alloc:
		return effect == runtimefn.MakeSlice && x.sizeOf(typeid.Deref(instr.Type())) == 0
	case *ir.MakeInterface:
		return effect == runtimefn.Box && x.isSmallInteger(instr)
	}
	return false
}

// isWorthProving reports whether to try a proof for an append. Those of the standard library are many, and
// can only fit if it deletes elements, tests the capacity or is given a buffer of known size.
func (x *expansion) isWorthProving(call *ir.Call) bool {
	_, resliced := call.Call.Args[0].(*ir.Slice)
	return !x.pkg.Standard || resliced || x.env.MayBeBounded(call.Call.Args[0]) || x.env.Value(call.Call.Args[1]).Nil == known.IsNil
}

// isOnStack reports whether the machine code makes a map without the runtime.
func (x *expansion) isOnStack(made *ir.MakeMap) bool {
	from, to := x.prog.Source.Span(made)
	return from > 0 && !slices.ContainsFunc(x.frame.Calls, func(c machine.Call) bool {
		effect, _ := c.Leaf()
		return effect == runtimefn.MakeMap && from <= c.Line && c.Line <= to
	})
}

// isSmallInteger reports whether a boxed value is an integer from 0 to 255, for which the runtime has a
// table. It uses that for integers of 2, 4 and 8 bytes, and the compiler does for those of 1.
func (x *expansion) isSmallInteger(box *ir.MakeInterface) bool {
	if basic, ok := box.X.Type().Underlying().(*types.Basic); !ok || basic.Info()&types.IsInteger == 0 {
		return false
	}
	value := x.env.Prover().Bounds(box.X, box).Value
	return value.Min >= 0 && value.Max <= 255
}

// sizeOf returns the size of a type, or -1 if it depends on type arguments that are not known.
func (x *expansion) sizeOf(t types.Type) int64 {
	if t = x.env.Concrete(t); t == nil {
		return -1
	}
	return x.prog.Source.Sizes.Sizeof(t)
}

// likelihood ranks the instructions that a call may be for. It decides the wording, not the verdict.
func (x *expansion) likelihood(instr ir.Instruction, c machine.Call) int {
	typeName := strings.TrimPrefix(c.TypeName, "noalg.")
	isClosure := strings.HasPrefix(typeName, "struct { F uintptr")
	matches := func(t types.Type) int {
		if t = x.env.Concrete(t); t == nil || typeName == "" || strings.Contains(typeName, "go.shape.") {
			return 0
		}
		if name, sure := typeid.Link(t); name == typeName || !sure && !isClosure && x.sizeOf(t) == c.TypeSize {
			return 40
		}
		return -40
	}
	score := 0
	switch instr := instr.(type) {
	case *ir.Alloc:
		if score = 14 + matches(typeid.Deref(instr.Type())); !instr.Heap {
			score -= 8
		}
	case *ir.MakeClosure, *ir.Go, *ir.Defer:
		if score = 12; isClosure {
			score += 40
		} else if typeName != "" {
			score -= 40
		}
	case *ir.MakeInterface:
		score = 10 + x.boxLikelihood(instr, c.Name)
		if !strings.HasPrefix(c.Name, "runtime.convT") {
			score += matches(instr.X.Type()) - 20
		}
	case *ir.Call:
		if callee := instr.Call.StaticCallee(); callee != nil && callee.Object() != nil && strings.HasSuffix(c.Name, "."+callee.Object().Name()) {
			score = 40
		}
	case *ir.BinOp: // the whole of a + b + c
		score = min(int(instr.Source().End()-instr.Source().Pos()), 1000)
		if x.explained[instr] {
			return score
		}
	default:
		score = 2
	}
	if x.explained[instr] {
		score -= 5
	}
	return score
}

func (x *expansion) boxLikelihood(box *ir.MakeInterface, converter string) int {
	size := x.sizeOf(box.X.Type())
	_, isConstant := box.X.(*ir.Const)
	if isConstant || size == 0 || size == 1 {
		return -8
	}
	_, isSlice := box.X.Type().Underlying().(*types.Slice)
	fits, special := map[string]bool{
		"runtime.convTstring": isString(box.X.Type()), "runtime.convTslice": isSlice,
		"runtime.convT16": size == 2, "runtime.convT32": size == 4, "runtime.convT64": size == 8,
	}[converter]
	if special && !fits {
		return -6
	}
	return 0
}

// move handles the copy to the heap of a slice that grew on the stack. It is part of the cost of the
// appends that feed it, and shares their class and their waivers.
func (x *expansion) move(c machine.Call) {
	for _, it := range x.items {
		if call, ok := it.instr.(*ir.Call); ok && it.site != nil && it.site.kind == finding.Growth &&
			slices.ContainsFunc(x.index.byLine[c.Line], func(instr ir.Instruction) bool { return upkeep.Feeds(call, instr) }) {
			return
		}
	}
	if !x.isExcusedLine(c.Line, func(ir.Instruction) bool { return false }) {
		x.describeBare(x.newItem(nil, c.Line), c, runtimefn.MoveSlice)
	}
}
