package proof

import (
	"slices"

	"honnef.co/go/tools/go/ir"
)

// An outline is what is known of a function in any context.
type outline struct {
	// returning holds the blocks from which it may return. If it defers a call,
	// which may recover, that is all of them.
	returning []*ir.BasicBlock
	takesCap  bool

	order      *evaluationOrder // set with isReadable by the first frame
	isReadable bool
}

func (e *engine) outline(fn *ir.Function) *outline {
	o := e.outlines[fn]
	if o == nil {
		o = &outline{returning: returningBlocks(fn), takesCap: anyCall(fn, func(call *ir.Call) bool { return builtinName(&call.Call) == "cap" })}
		e.outlines[fn] = o
	}
	return o
}

func returningBlocks(fn *ir.Function) []*ir.BasicBlock {
	blocks, seen := []*ir.BasicBlock{}, make([]bool, len(fn.Blocks))
	for b := range fn.Returns() {
		blocks, seen[b.Index] = append(blocks, b), true
	}
	if fn.Recover != nil {
		return fn.Blocks
	}
	for i := 0; i < len(blocks); i++ {
		for _, pred := range blocks[i].Preds {
			if !seen[pred.Index] {
				blocks, seen[pred.Index] = append(blocks, pred), true
			}
		}
	}
	return blocks
}

func anyCall(fn *ir.Function, match func(*ir.Call) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *ir.BasicBlock) bool {
		return slices.ContainsFunc(b.Instrs, func(instr ir.Instruction) bool {
			call, ok := instr.(*ir.Call)
			return ok && match(call)
		})
	})
}
