package sites

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Reportable returns the kinds of finding that an instruction could get, from some compiler and caller.
func Reportable(instr ir.Instruction) finding.Kinds {
	kinds := finding.Dangling.Set()
	switch instr := instr.(type) {
	case ir.CallInstruction:
		if source.Builtin(instr.Common()) == "" {
			return finding.Waivable
		}
		kinds |= finding.Escape.Set()
	case *ir.Store, *ir.MapUpdate, *ir.Send, *ir.Select:
		kinds |= finding.Escape.Set()
	case *ir.Alloc:
		return finding.Heap.Set() | finding.Closure.Set()
	case *ir.MakeClosure:
		return kinds | finding.Closure.Set()
	case *ir.CompositeValue: // a variable too large for the stack leaves no Alloc if it is only copied
		if _, isArray := instr.Type().Underlying().(*types.Array); isArray || typeid.IsParam(instr.Type()) {
			kinds |= finding.Heap.Set()
		}
	}
	for effect := runtimefn.Box; effect <= runtimefn.DeferOnHeap; effect++ {
		if mayCompileTo(instr, effect) {
			kinds |= KindOf(effect).Set()
		}
	}
	return kinds
}
