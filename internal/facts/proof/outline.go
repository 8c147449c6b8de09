package proof

import (
	"go/constant"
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
	return cached(&e.Cache.outlines, maxOutlines, fn, func() *outline {
		return &outline{returning: returningBlocks(fn), takesCap: anyCall(fn, func(call *ir.Call) bool { return builtinName(&call.Call) == "cap" })}
	})
}

func returningBlocks(fn *ir.Function) []*ir.BasicBlock {
	if fn.Recover != nil {
		return fn.Blocks
	}
	blocks, pending := []*ir.BasicBlock{}, make([]bool, len(fn.Blocks))
	if len(fn.Blocks) > 0 {
		markReachable(fn.Blocks[0], pending)
	}
	add := func(b *ir.BasicBlock) {
		if pending[b.Index] {
			blocks, pending[b.Index] = append(blocks, b), false
		}
	}
	for b := range fn.Returns() {
		add(b)
	}
	for i := 0; i < len(blocks); i++ {
		for _, pred := range blocks[i].Preds {
			add(pred)
		}
	}
	return blocks
}

// markReachable leaves out what a constant turns off, as in "if debug".
func markReachable(b *ir.BasicBlock, reached []bool) {
	reached[b.Index] = true
	next := b.Succs
	if branch, ok := b.Control().(*ir.If); ok {
		if c, ok := branch.Cond.(*ir.Const); ok && c.Value != nil {
			if next = b.Succs[1:]; constant.BoolVal(c.Value) {
				next = b.Succs[:1]
			}
		}
	}
	for _, succ := range next {
		if !reached[succ.Index] {
			markReachable(succ, reached)
		}
	}
}

func anyCall(fn *ir.Function, match func(*ir.Call) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *ir.BasicBlock) bool {
		return slices.ContainsFunc(b.Instrs, func(instr ir.Instruction) bool {
			call, ok := instr.(*ir.Call)
			return ok && match(call)
		})
	})
}
