package proof

import (
	"cmp"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// Bounds on the callees that one question reads.
const (
	maxCallDepth    = 4
	maxCalleeBlocks = 150
)

// A frame is one activation of a function: the one asked about, or a callee
// read in the context of one call.
type frame struct {
	fn     *ir.Function
	caller *frame
	call   *ir.Call // in caller
	depth  int
	bound  *binding // see binding

	taken     func(from, to *ir.BasicBlock) bool // nil: all edges
	live      []bool                             // by block index
	terms     map[ir.Value]*term
	callees   map[*ir.Call]*frame
	facts     map[ir.Instruction]*factList // what holds just before each
	junctions map[*ir.BasicBlock]*junction
	loops     map[*ir.BasicBlock]*loop
	regions   map[*ir.BasicBlock][]*ir.BasicBlock // see between
	order     *evaluationOrder
}

// newFrame returns nil for a function that the prover cannot read.
func (e *engine) newFrame(fn *ir.Function, taken func(from, to *ir.BasicBlock) bool) *frame {
	if len(fn.Blocks) == 0 {
		return nil
	}
	o := e.outline(fn)
	if o.order == nil {
		o.order = newEvaluationOrder(fn)
		o.isReadable = reducible(fn) && !o.order.hidesRead()
	}
	if !o.isReadable {
		return nil
	}
	f := &frame{
		fn:        fn,
		taken:     taken,
		order:     o.order,
		regions:   map[*ir.BasicBlock][]*ir.BasicBlock{},
		live:      make([]bool, len(fn.Blocks)),
		terms:     map[ir.Value]*term{},
		callees:   map[*ir.Call]*frame{},
		facts:     map[ir.Instruction]*factList{},
		junctions: map[*ir.BasicBlock]*junction{},
		loops:     map[*ir.BasicBlock]*loop{},
	}
	f.markLive(fn.Blocks[0])
	return f
}

func (f *frame) markLive(b *ir.BasicBlock) {
	f.live[b.Index] = true
	for _, next := range b.Succs {
		if !f.live[next.Index] && f.canTake(b, next) {
			f.markLive(next)
		}
	}
}

func (f *frame) canTake(from, to *ir.BasicBlock) bool {
	return f.live[from.Index] && (f.taken == nil || f.taken(from, to))
}

// edgesInto sorts the indexes of b's live predecessors into those that enter
// it and those that loop back to it.
func (f *frame) edgesInto(b *ir.BasicBlock) (entries, latches []int) {
	for i, pred := range b.Preds {
		switch {
		case !f.canTake(pred, b):
		case b.Dominates(pred):
			latches = append(latches, i)
		default:
			entries = append(entries, i)
		}
	}
	return entries, latches
}

// between returns the live blocks on the paths that lead to b from the end of
// its immediate dominator. They include b if it heads a loop.
func (e *engine) between(f *frame, b *ir.BasicBlock) []*ir.BasicBlock {
	if blocks, ok := f.regions[b]; ok {
		return blocks
	}
	seen := map[*ir.BasicBlock]bool{b.Idom(): true}
	blocks := []*ir.BasicBlock{b}
	for i := 0; i < len(blocks); i++ {
		for _, pred := range blocks[i].Preds {
			if !seen[pred] && f.canTake(pred, blocks[i]) {
				seen[pred] = true
				blocks = append(blocks, pred)
			}
		}
	}
	e.step(len(blocks))
	f.regions[b] = blocks[1:]
	return blocks[1:]
}

// reducible reports whether every loop has one header, as only goto can spoil.
func reducible(fn *ir.Function) bool {
	const unseen, open, closed = 0, 1, 2
	state := make([]byte, len(fn.Blocks))
	var visit func(b *ir.BasicBlock) bool
	visit = func(b *ir.BasicBlock) bool {
		state[b.Index] = open
		for _, next := range b.Succs {
			if state[next.Index] == open && !next.Dominates(b) || state[next.Index] == unseen && !visit(next) {
				return false
			}
		}
		state[b.Index] = closed
		return true
	}
	return visit(fn.Blocks[0])
}

// enter returns the frame of the callee of call, or nil if it cannot be read.
func (e *engine) enter(f *frame, call *ir.Call) *frame {
	callee, ok := f.callees[call]
	if ok {
		return callee
	}
	if f.depth < maxCallDepth {
		if fn := e.body(&call.Call); fn != nil && len(fn.Blocks) <= maxCalleeBlocks && e.step(len(fn.Blocks)) {
			callee = e.newFrame(fn, nil)
		}
	}
	if callee != nil {
		callee.caller, callee.call, callee.depth = f, call, f.depth+1
	}
	f.callees[call] = callee
	return callee
}

// body returns the source of a static callee, or nil.
func (c Context) body(call *ir.CallCommon) *ir.Function {
	if callee := call.StaticCallee(); callee != nil && c.Skips != nil && c.Skips(callee) {
		return nil
	}
	if c.Body == nil || call.StaticCallee() == nil {
		return nil
	}
	fn := c.Body(call.StaticCallee())
	if fn == nil || len(fn.Blocks) == 0 || len(fn.Params) != len(call.Args) {
		return nil
	}
	return fn
}

// calleeName names a static callee that is a package-level function.
func calleeName(call *ir.CallCommon) (pkg, name string) {
	if fn := call.StaticCallee(); fn != nil && fn.Signature.Recv() == nil {
		if obj, ok := fn.Object().(*types.Func); ok && obj.Pkg() != nil && obj.Signature().Recv() == nil {
			return obj.Pkg().Path(), obj.Name()
		}
	}
	return "", ""
}

// builtinName returns the name of the built-in function called, or "".
func builtinName(call *ir.CallCommon) string {
	if b, ok := call.Value.(*ir.Builtin); ok {
		return b.Name()
	}
	return ""
}

// position returns the index of instr in its block. IDs ascend within a block.
func position(instr ir.Instruction) int {
	i, _ := slices.BinarySearchFunc(instr.Block().Instrs, instr.ID(), func(other ir.Instruction, id ir.ID) int { return cmp.Compare(other.ID(), id) })
	return i
}

func lastOf(b *ir.BasicBlock) ir.Instruction { return b.Instrs[len(b.Instrs)-1] }
