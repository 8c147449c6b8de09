package steady

import (
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A check is a test on one way into its arm. If it calls an accessor, as in !q.full(), it is the test in that.
type check struct {
	controlflow.Test
	head *ir.BasicBlock // that branches
	via  *ir.Call       // of the accessor, or nil
}

// checkOn returns the check on the edge between two blocks, if there is one.
func (a *Analysis) checkOn(head, arm *ir.BasicBlock) (c check, ok bool) {
	branch, ok := head.Control().(*ir.If)
	if !ok || head.Succs[0] == head.Succs[1] {
		return c, false
	}
	c = check{controlflow.Test{Cond: branch.Cond, Holds: arm == head.Succs[0], Arm: arm}.WithoutNot(), head, nil}
	c.Cond, c.via = a.accessed(c.Cond, nil)
	c.Test = c.WithoutNot()
	return c, true
}

// other returns the block that runs if the check comes out the other way.
func (c check) other() *ir.BasicBlock { return c.head.Succs[1-slices.Index(c.head.Succs, c.Arm)] }

func (c check) isLoopExit() bool {
	return controlflow.InLoop(c.head) && c.head.SCC != c.Arm.SCC && slices.ContainsFunc(c.head.Preds, c.head.Dominates)
}

// accessed returns what v stands for, and the call that leads to it. That is v and via, unless v is the first
// call on the way, and is of a function that only reads and computes.
func (a *Analysis) accessed(v ir.Value, via *ir.Call) (ir.Value, *ir.Call) {
	call, ok := v.(*ir.Call)
	if !ok || via != nil || call.Call.Signature().Results().Len() != 1 {
		return v, via
	}
	body := a.nearbyBodyOf(call)
	if body == nil || len(body.Blocks) != 1 || !returns(body.Blocks[0]) || slices.ContainsFunc(body.Blocks[0].Instrs, hasEffect) {
		return v, nil
	}
	return body.Blocks[0].Control().(*ir.Return).Results[0], call
}

func hasEffect(instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case *ir.FieldAddr, *ir.Load, *ir.BinOp, *ir.UnOp, *ir.Convert, *ir.Return:
		return false
	case *ir.Call:
		name := source.Builtin(&instr.Call)
		return name != "len" && name != "cap" && !strings.HasPrefix(atomicOp(instr), "Load")
	}
	return true
}

// A cell is memory that a check reads, and that outlasts the frame.
type cell struct {
	at    Location
	from  ir.Value // its address, or its map
	owner ir.Value // if an accessor reads it through a parameter: the argument
}

// cellOf returns the cell that v is read from, if there is one. With via, v is a value of that call's callee.
func (f *Func) cellOf(v ir.Value, via *ir.Call) (c cell, ok bool) {
	if c.at, c.from = (locator{f.Env.Types}).source(v); c.from == nil || via == nil {
		return c, c.from != nil && f.lasts(c.from).Outlasts()
	}
	switch root := controlflow.Enclosing(c.from).(type) {
	case *ir.Parameter:
		c.owner = via.Call.Args[slices.Index(root.Parent().Params, root)]
		return c, c.at.kind == whole && f.lasts(c.owner).Outlasts()
	case *ir.Global:
		return c, c.at.kind == whole
	}
	return c, false
}

// isSetBy reports whether a write goes to the cell, and not to the same field of another struct. That of a
// callee may, unless its owner is known.
func (c cell) isSetBy(w write) bool {
	if read, ok := c.from.(*ir.FieldAddr); ok && w.at == c.at && w.owner != nil && c.owner == nil {
		return mayBeSame(w.owner, read.X)
	} else if w.at != c.at || w.inCallee {
		return w.at == c.at
	} else if c.owner == nil {
		return mayBeSame(w.addr, c.from) && !isMovedBetween(c.from, w.addr)
	}
	to := w.addr
	for read, ok := c.from.(*ir.FieldAddr); ok; read, ok = read.X.(*ir.FieldAddr) {
		written, ok := to.(*ir.FieldAddr)
		if !ok || written.Field != read.Field {
			return false
		}
		to = written.X
	}
	return mayBeSame(to, c.owner)
}
