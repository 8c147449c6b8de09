package sites

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Reason is why code that calls the allocator does not count. The zero Reason is none.
type Reason uint8

// The reasons.
const (
	Dead Reason = iota + 1
	NoReturn
	CallerMadeRoom
	AppendFits
	CallFits
	MapLiteral
	SmallMap
	StackString
	StackSlice
	ZeroSize
	SmallInteger
	EmptyValue
	NoTimer
	NoAfterFunc
	NothingToMove

	NumReasons = iota + 1
)

// An excuse is a Reason, with the instructions and effects that it is about, and the function that shows it.
type excuse struct {
	reason  Reason
	applies func(ir.Instruction, runtimefn.Effect) bool
	holds   func(expansion, ir.Instruction, machine.Call) bool
}

// on returns a test for instructions of one type that are compiled to one of some effects.
func on[T ir.Instruction](effects ...runtimefn.Effect) func(ir.Instruction, runtimefn.Effect) bool {
	return func(instr ir.Instruction, effect runtimefn.Effect) bool {
		_, ok := instr.(T)
		return ok && slices.Contains(effects, effect)
	}
}

// excuses are tried in order, the cheap ones first. A direct call has no effect of its own.
var excuses = []excuse{
	{CallerMadeRoom, on[*ir.Call](runtimefn.GrowSlice), expansion.callerMadeRoom},
	{AppendFits, on[*ir.Call](runtimefn.GrowSlice), expansion.appendFits},
	{CallFits, on[*ir.Call](runtimefn.Unlisted), expansion.callFits},
	{MapLiteral, on[*ir.MapUpdate](runtimefn.MapInsert), expansion.isInMapLiteral},
	{SmallMap, on[*ir.MapUpdate](runtimefn.MapInsert), expansion.mapStaysSmall},
	{StackString, on[ir.Instruction](runtimefn.Concat, runtimefn.ConvertString), expansion.stringFits},
	{ZeroSize, on[ir.Instruction](runtimefn.MakeSlice), expansion.hasNoSize},
	{StackSlice, on[*ir.MakeSlice](runtimefn.MakeSlice), expansion.makeFits},
	{EmptyValue, on[*ir.MakeInterface](runtimefn.Box), expansion.isEmpty},
	{SmallInteger, on[*ir.MakeInterface](runtimefn.Box), expansion.isSmallInteger},
	{NoTimer, on[ir.Instruction](runtimefn.AwaitsTimer), expansion.awaitsNoTimer},
}

// excuse returns why an instruction cannot allocate, although it is compiled to a call that may, or 0.
func (x expansion) excuse(instr ir.Instruction, c machine.Call) Reason {
	effect := runtimefn.Unlisted
	if !c.IsIndirect() {
		if effect, _ = c.Leaf(); effect == runtimefn.Unlisted {
			return 0
		}
	}
	return x.excuseFor(instr, c, effect)
}

func (x expansion) excuseFor(instr ir.Instruction, c machine.Call, effect runtimefn.Effect) Reason {
	for _, e := range excuses {
		if e.applies(instr, effect) && (x.Assume == e.reason || e.holds(x, instr, c)) {
			return e.reason
		}
	}
	return 0
}

func (x expansion) callerMadeRoom(instr ir.Instruction, _ machine.Call) bool {
	return x.env.HasCapacity(instr.(*ir.Call))
}

// appendFits tries few of the standard library's appends. They are many, and can only fit if it deletes
// elements, tests the capacity or is given a buffer of known size.
func (x expansion) appendFits(instr ir.Instruction, _ machine.Call) bool {
	call := instr.(*ir.Call)
	cut, resliced := call.Call.Args[0].(*ir.Slice)
	if extra := call.Call.Args[1]; !x.env.Calls("cap") && !(resliced && !isArray(cut.X)) && !x.mayBeShort(extra) && x.sizeOfElement(call.Type()) != 0 {
		return false
	}
	return (x.Pkg.Tier() != source.Standard || resliced || x.env.MayBeBounded(call.Call.Args[0]) || x.env.Value(call.Call.Args[1]).Nil == constprop.IsNil) &&
		x.env.AppendFits(call)
}

func isArray(addr ir.Value) bool {
	_, ok := typeid.Deref(addr.Type()).Underlying().(*types.Array)
	return ok
}

// mayBeShort reports whether a bound on the length of v is worth seeking. Most proofs without one would be
// long, and fail.
func (x expansion) mayBeShort(v ir.Value) bool {
	known := x.env.Value(v)
	_, isResult := v.(*ir.Call)
	return known.Const != nil || known.Nil == constprop.IsNil || isResult || x.env.MayBeBounded(v)
}

// sizeOfElement is sizeOf for the elements of a slice.
func (x expansion) sizeOfElement(t types.Type) int64 {
	if slice, ok := typeid.Core(t).(*types.Slice); ok {
		return x.sizeOf(slice.Elem())
	}
	return -1
}

// callFits is for a call of strconv.AppendInt or its kin, with room for the longest output.
func (x expansion) callFits(instr ir.Instruction, _ machine.Call) bool {
	return x.env.Prover().CallFits(instr.(*ir.Call))
}

// isInMapLiteral is for an entry that is part of the finding for its literal, or else goes into a map that
// is on the stack and starts empty.
func (x expansion) isInMapLiteral(instr ir.Instruction, _ machine.Call) bool {
	made := LiteralOf(instr.(*ir.MapUpdate))
	return made != nil && (x.callsMakeMap(made) || x.env.Prover().LiteralFits(made))
}

// LiteralOf returns the map literal that an assignment stands for an entry of, or nil.
func LiteralOf(update *ir.MapUpdate) *ir.MakeMap {
	if made, ok := update.Map.(*ir.MakeMap); ok && update.Source() != nil {
		if literal, ok := made.Source().(*ast.CompositeLit); ok && literal.Pos() <= update.Source().Pos() && update.Source().End() <= literal.End() {
			return made
		}
	}
	return nil
}

func (x expansion) mapStaysSmall(instr ir.Instruction, _ machine.Call) bool {
	update := instr.(*ir.MapUpdate)
	return LiteralOf(update) == nil &&
		(x.env.Value(update.Map).HasCapacity || x.isOnStack(update.Map) && x.env.Prover().MapStaysSmall(update) || x.hasCapacity(update.Map))
}

// hasCapacity reports whether v is a map on this function's stack that has room for all that is ever assigned to it.
func (x expansion) hasCapacity(v ir.Value) bool {
	_, isMap := v.Type().Underlying().(*types.Map)
	return isMap && x.isOnStack(v) && x.env.Prover().SharedMapFits(v)
}

func (x expansion) isOnStack(m ir.Value) bool {
	made := proof.MakerOf(m)
	return made != nil && made.Source() != nil && !x.callsMakeMap(made)
}

// callsMakeMap reports whether the machine code has the runtime make a map, and not the stack.
func (x expansion) callsMakeMap(made *ir.MakeMap) bool {
	from, to := x.Prog.Source.Span(made)
	return slices.ContainsFunc(x.Body.Calls, func(c machine.Call) bool {
		if c.Line < from || to < c.Line {
			return false
		}
		effect, _ := c.Leaf()
		return effect == runtimefn.MakeMap
	})
}

func (x expansion) stringFits(instr ir.Instruction, c machine.Call) bool {
	if from, ok := instr.(*ir.Convert); ok && x.sizeOfElement(from.X.Type()) > 0 && !x.mayBeShort(from.X) {
		return false
	}
	return x.env.Prover().StringFits(instr, c.StackBuffer())
}

func (x expansion) makeFits(instr ir.Instruction, c machine.Call) bool {
	return x.env.Prover().MakeFits(instr.(*ir.MakeSlice), c.StackBuffer())
}

// hasNoSize is for a make whose elements take no memory, or whose constant capacity is zero.
func (x expansion) hasNoSize(instr ir.Instruction, _ machine.Call) bool {
	switch instr := instr.(type) {
	case *ir.MakeSlice:
		return x.sizeOfElement(instr.Type()) == 0
	case *ir.Alloc:
		return x.sizeOf(typeid.Deref(instr.Type())) == 0
	}
	return false
}

// isSmallInteger is for an integer from 0 to 255, for which the runtime has a table. It uses that for
// integers of 2, 4 and 8 bytes, and the compiler does for those of 1.
func (x expansion) isSmallInteger(instr ir.Instruction, _ machine.Call) bool {
	boxed := instr.(*ir.MakeInterface).X
	if basic, ok := boxed.Type().Underlying().(*types.Basic); !ok || basic.Info()&types.IsInteger == 0 {
		return false
	}
	value := x.env.Prover().Bounds(boxed, instr).Value
	return value.Min >= 0 && value.Max <= 255
}

// isEmpty is for a nil slice or an empty string, which the runtime boxes as its shared zero value.
func (x expansion) isEmpty(instr ir.Instruction, _ machine.Call) bool {
	boxed := instr.(*ir.MakeInterface).X
	if c := x.env.Value(boxed).Const; c != nil && c.Kind() == constant.String {
		return typeid.IsString(boxed.Type()) && constant.StringVal(c) == ""
	}
	_, isSlice := boxed.Type().Underlying().(*types.Slice)
	return isSlice && x.env.Value(boxed).Nil == constprop.IsNil
}

func (x expansion) awaitsNoTimer(instr ir.Instruction, _ machine.Call) bool {
	return !proof.MayAwaitTimer(instr)
}

// sizeOf returns the size of a type, or -1 if it depends on type arguments that are not known.
func (x expansion) sizeOf(t types.Type) int64 {
	if t = x.env.Concrete(t); t == nil {
		return -1
	}
	return x.Prog.Source.Sizes.Sizeof(t)
}

// movesNothing reports whether the slice that a line hands on is never in a stack buffer, so that there is
// nothing to move to the heap. Only a literal or an append that does not fit puts it there.
func (m *matching) movesNothing(line int) bool {
	fn, onLine := m.env.Fn, m.index.byLine[line]
	// Once calls are inlined, the slice could be another function's.
	if fn.Parent() != nil || len(fn.AnonFuncs) > 0 || fn.Source() == nil || slices.ContainsFunc(onLine, isCall) {
		return false
	}
	fed := false
	for instr := range source.Instructions(fn) {
		switch instr := instr.(type) {
		case *ir.Slice:
			if _, isLiteral := instr.Source().(*ast.CompositeLit); isLiteral {
				return false
			}
		case *ir.Call:
			if source.Builtin(&instr.Call) != "append" || m.offPath(instr) != 0 {
				break
			}
			if m.excuseFor(instr, machine.Call{}, runtimefn.GrowSlice) == 0 {
				return false
			}
			fed = fed || slices.ContainsFunc(onLine, func(user ir.Instruction) bool { return m.Func.Feeds(instr, user) })
		}
	}
	return fed
}
