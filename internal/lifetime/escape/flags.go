package escape

import (
	"go/constant"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// flagsFor returns the boolean parameters of a static callee whose arguments are known.
func (k *call) flagsFor(fn *ir.Function) map[ir.Value]bool {
	if !k.isDirect(fn) {
		return nil
	}
	var flags map[ir.Value]bool
	for i, arg := range k.common.Args {
		truth, ok := k.flags[arg]
		if c, isConstant := arg.(*ir.Const); isConstant && c.Value != nil && c.Value.Kind() == constant.Bool {
			truth, ok = constant.BoolVal(c.Value), true
		}
		if ok && flags == nil {
			flags = map[ir.Value]bool{}
		}
		if ok {
			flags[fn.Params[i]] = truth
		}
	}
	return flags
}

// canPass reports whether control can go from one block to the next in this context.
func (c *context) canPass(from, to *ir.BasicBlock) bool {
	if branch, ok := from.Control().(*ir.If); ok {
		if truth, ok := c.flags[branch.Cond]; ok {
			return truth && to == from.Succs[0] || !truth && to == from.Succs[1]
		}
	}
	return true
}

// canRun reports whether a block can run in this context.
func (c *context) canRun(b *ir.BasicBlock) bool {
	if source.IsCompiledOut(b) {
		return false
	}
	for ; b != nil && len(c.flags) > 0; b = b.Idom() {
		if len(b.Preds) > 0 && !slices.ContainsFunc(b.Preds, func(pred *ir.BasicBlock) bool { return c.canPass(pred, b) }) {
			return false
		}
	}
	return true
}
