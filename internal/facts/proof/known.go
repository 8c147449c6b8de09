package proof

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// This file says what the functions whose source does not tell may write.

const arenaPath = "github.com/zeroalloc/zeroalloc/arena"

// writtenByKnown answers for a call of one of them, in a function with that binding.
func (p place) writtenByKnown(call *ir.CallCommon, b binding) (writes, known bool) {
	switch builtinName(call) {
	case "":
	case "append", "copy", "clear":
		target := call.Args[0]
		if _, ok := core(b.types.Apply(target.Type())).(*types.Map); ok {
			return false, true
		}
		return b.mayBePunned(target) || p.mayBeInElement(sliceElem(b.types.Apply(target.Type()))), true
	default:
		return false, true
	}
	if onlyComputes(call) {
		return false, true
	}
	if outputBound(call) != nil {
		return p.punned() || p.fitsIn(types.Typ[types.Byte]), true
	}
	return p.writtenByArena(call, b)
}

// mayBeInElement reports whether p may be, or be in, an element of a slice of elem.
func (p place) mayBeInElement(elem types.Type) bool {
	return p.punned() || p.fitsIn(elem) && (isAggregate(elem) || p.addr.kind == elemAddr || !p.addr.exact())
}

// onlyComputes recognizes the functions that write nothing of their caller's,
// but are in assembly or in the runtime.
func onlyComputes(call *ir.CallCommon) bool {
	switch pkg, name := calleeName(call); pkg {
	case "math", "math/bits", "internal/bytealg":
		return true
	case "math/rand", "math/rand/v2", "hash/maphash":
		return name == "runtime_rand"
	case "time":
		return slices.Contains([]string{"now", "runtimeNow", "runtimeNano", "runtimeIsBubbled"}, name)
	}
	return false
}

// writtenByArena answers for the functions of package arena that use package unsafe, or a lock when
// they are guarded. None of them runs code of its caller's.
func (p place) writtenByArena(call *ir.CallCommon, b binding) (writes, known bool) {
	callee := call.StaticCallee()
	if callee == nil || source.IsWrapper(callee) {
		return true, false
	}
	fn, ok := callee.Object().(*types.Func)
	if !ok || !isOfArena(fn) || p.isArenaState() {
		return true, false
	}
	switch typeid.Short(fn) {
	case "New", "TryNew", "MakeSlice", "TryMakeSlice", "String", "Concat", "FormatInt", "FormatFloat", "PadLeft", "Sprintf",
		"Arena.Mark", "Pool.Get", "Pool.TryGet", "Map.Get", "Map.Set", "Map.Delete", "Map.Clear":
		return false, true // nothing else refers to the memory that they write
	case "Push", "Append", "Pool.Put", "Table.Insert", "Table.Remove":
		args := callee.TypeArgs()
		return len(args) != 1 || slices.ContainsFunc(call.Args, func(v ir.Value) bool { return isSlice(v.Type()) && b.mayBePunned(v) }) ||
			p.mayBeInElement(b.types.Apply(args[0])), true
	}
	return true, false
}

// isArenaState reports whether p lies in a value of a type of package arena, as the length of a pool
// does. The prover meets such places when it reads a function like Len.
func (p place) isArenaState() bool {
	isArenas := func(t types.Type) bool {
		named, ok := types.Unalias(t).(*types.Named)
		return ok && isOfArena(named.Obj())
	}
	for addr := p.addr; addr != addr.root(); addr = addr.operands[0] {
		if isArenas(addr.typ) {
			return true
		}
	}
	return isArenas(p.typ)
}

func isOfArena(obj types.Object) bool { return obj.Pkg() != nil && obj.Pkg().Path() == arenaPath }
