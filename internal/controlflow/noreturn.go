package controlflow

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// An Ending is how a path ends if it does not return.
type Ending uint8

// The endings.
const (
	Returns Ending = iota
	Panics         // by an explicit panic, which a deferred call can recover
	Exits          // it ends the goroutine or the program
)

// An Analysis remembers its answers. It is not safe for concurrent use.
type Analysis struct {
	prog     *program.Program
	funcs    map[*ir.Function]*endings
	mayAbort map[*machine.Func]bool
}

// maxCallDepth is how many calls deep a function is read to show that it never returns.
const maxCallDepth = 4

// endings is what has been worked out of one function.
type endings struct {
	ofCall, ofBody [maxCallDepth + 1]memo // by depth
	hasBlocks      bool
	ofBlocks       []Ending // nil if all return
}

type memo struct {
	Ending
	isKnown bool
}

func (m *memo) get(work func() Ending) Ending {
	if !m.isKnown {
		*m = memo{work(), true}
	}
	return m.Ending
}

func (a *Analysis) of(fn *ir.Function) *endings {
	if a.funcs[fn] == nil {
		a.funcs[fn] = new(endings)
	}
	return a.funcs[fn]
}

// New returns an Analysis of a program.
func New(prog *program.Program) *Analysis {
	return &Analysis{prog, map[*ir.Function]*endings{}, map[*machine.Func]bool{}}
}

// NeverReturns reports whether b can only end in a panic or an exit, and is taken instead of a block that
// returns or goes on looping. In a function that never does either, no block is.
func (a *Analysis) NeverReturns(b *ir.BasicBlock) bool { return a.EndingOf(b) != Returns }

// EndingOf returns Panics if b NeverReturns and may end in a panic, Exits if it NeverReturns otherwise.
func (a *Analysis) EndingOf(b *ir.BasicBlock) Ending {
	fn := b.Parent()
	known := a.of(fn)
	if !known.hasBlocks {
		if off := a.OffPath(fn, returns, nil); slices.Contains(off, true) {
			panics := a.leadingToPanic(fn, 0)
			known.ofBlocks = make([]Ending, len(off))
			for i := range off {
				if off[i] && panics[i] {
					known.ofBlocks[i] = Panics
				} else if off[i] {
					known.ofBlocks[i] = Exits
				}
			}
		}
		known.hasBlocks = true
	}
	if known.ofBlocks == nil {
		return Returns
	}
	return known.ofBlocks[b.Index]
}

func returns(b *ir.BasicBlock) bool {
	_, ok := b.Control().(*ir.Return)
	return ok
}

// OffPath returns the blocks that lead neither to a good end nor into a loop that may go on for ever, other
// than past a bad block. A loop that counts, such as one that builds a message, is good only if the function
// has nothing better.
func (a *Analysis) OffPath(fn *ir.Function, isGoodEnd, isBad func(*ir.BasicBlock) bool) []bool {
	stops := func(b *ir.BasicBlock) bool { return a.endingWithin(b, 0) != Returns || isBad != nil && isBad(b) }
	good := leadingTo(fn, func(b *ir.BasicBlock) bool { return isGoodEnd(b) || isLoopHead(b) && !counts(b) }, stops)
	if !good[0] {
		good = leadingTo(fn, isLoopHead, stops)
	}
	off := make([]bool, len(good))
	for i := range off {
		off[i] = good[0] && !good[i] && fn.Blocks[i] != fn.Recover
	}
	return off
}

// leadingTo returns the blocks from which a goal can be reached, through no block that stops.
func leadingTo(fn *ir.Function, isGoal, stops func(*ir.BasicBlock) bool) []bool {
	leads := make([]bool, len(fn.Blocks))
	var visit func(*ir.BasicBlock)
	visit = func(b *ir.BasicBlock) {
		if !leads[b.Index] && !stops(b) {
			leads[b.Index] = true
			for _, pred := range b.Preds {
				visit(pred)
			}
		}
	}
	for _, b := range fn.Blocks {
		if isGoal(b) {
			visit(b)
		}
	}
	return leads
}

func (a *Analysis) leadingToPanic(fn *ir.Function, depth int) []bool {
	return leadingTo(fn, func(b *ir.BasicBlock) bool {
		_, panics := b.Control().(*ir.Panic)
		return panics && b.Control().Source() != nil || a.endingWithin(b, depth) == Panics
	}, func(b *ir.BasicBlock) bool { return a.endingWithin(b, depth) == Exits })
}

func isLoopHead(b *ir.BasicBlock) bool {
	return slices.ContainsFunc(b.Preds, b.Dominates) || b.SCC != nil && len(b.SCC.Blocks) > 1 && isEntered(b)
}

// isEntered reports whether b is a way into its cycle. With goto, a cycle can have several.
func isEntered(b *ir.BasicBlock) bool {
	return slices.ContainsFunc(b.Preds, func(pred *ir.BasicBlock) bool { return pred.SCC != b.SCC })
}

// counts reports whether a loop ranges over a collection, or tests a variable that it steps itself.
func counts(head *ir.BasicBlock) bool {
	if strings.HasPrefix(head.Comment, "range") {
		return !strings.HasPrefix(head.Comment, "rangechan")
	}
	branch, ok := head.Control().(*ir.If)
	if !ok || head.Comment != "for.loop" {
		return false
	}
	test, ok := branch.Cond.(*ir.BinOp)
	return ok && slices.ContainsFunc([]ir.Value{test.X, test.Y}, func(v ir.Value) bool {
		phi, ok := v.(*ir.Phi)
		return ok && phi.Block() == head && slices.ContainsFunc(phi.Edges, func(next ir.Value) bool {
			step, ok := next.(*ir.BinOp)
			return ok && step.X == phi
		})
	})
}

// endingWithin returns the ending of the first call in b that never returns.
func (a *Analysis) endingWithin(b *ir.BasicBlock, depth int) Ending {
	for _, instr := range b.Instrs {
		if call, ok := instr.(*ir.Call); ok && call.Call.StaticCallee() != nil {
			if ending := a.endingOfCall(call, depth); ending != Returns {
				return ending
			}
		}
	}
	return Returns
}

func (a *Analysis) endingOfCall(call *ir.Call, depth int) Ending {
	callee, src := call.Call.StaticCallee(), a.prog.Source
	return a.of(callee).ofCall[depth].get(func() Ending {
		if f, declared := callee.Object().(*types.Func); declared {
			home := src.PackageOf(callee)
			isBeside := home == src.PackageOf(call.Parent())
			// Building its source is worth it only if its machine code can abort at all.
			if ending := endingByName(f); ending != Returns || home.Tier() == source.Standard && !isBeside ||
				(home.Tier() != source.User || !isBeside) && !a.mayAbortAs(f, callee.TypeArgs()) {
				return ending
			}
		}
		if body := src.Body(callee); body != nil && depth < maxCallDepth {
			return a.endingOfFunc(body, depth+1)
		}
		return Returns
	})
}

func (a *Analysis) mayAbortAs(f *types.Func, typeArgs []types.Type) bool {
	entries := a.prog.Entries(f, typeArgs)
	return slices.ContainsFunc(entries, a.MayAbort)
}

// endingByName knows the standard library's ways to end a goroutine or the program.
func endingByName(f *types.Func) Ending {
	if f.Pkg() == nil {
		return Returns
	}
	switch path, name := f.Pkg().Path(), f.Name(); {
	case path == "log" && strings.HasPrefix(name, "Panic"):
		return Panics
	case (path == "os" || path == "syscall") && name == "Exit", path == "runtime" && name == "Goexit",
		(path == "log" || path == "testing") && strings.HasPrefix(name, "Fatal"), path == "testing" && name == "FailNow":
		return Exits
	}
	return Returns
}

// EndingOfFunc returns how every call of fn ends, if none returns. One that defers may recover.
func (a *Analysis) EndingOfFunc(fn *ir.Function) Ending { return a.endingOfFunc(fn, 0) }

func (a *Analysis) endingOfFunc(fn *ir.Function, depth int) Ending {
	return a.of(fn).ofBody[depth].get(func() Ending {
		switch {
		case fn.Recover != nil || a.returnsFrom(fn.Blocks[0], depth, nil):
			return Returns
		case a.leadingToPanic(fn, depth)[0]:
			return Panics
		}
		return Exits
	})
}

// returnsFrom reports whether some path from a block returns, or loops for ever. It takes no edge that skips
// passes, and stops at the first such path, so that few callees are read.
func (a *Analysis) returnsFrom(start *ir.BasicBlock, depth int, skips func(to *ir.BasicBlock) bool) bool {
	seen := make([]bool, len(start.Parent().Blocks))
	queue := append(make([]*ir.BasicBlock, 0, 32), start)
	for i := 0; i < len(queue); i++ {
		b := queue[i]
		if seen[b.Index] || skips != nil && skips(b) {
			continue
		}
		if seen[b.Index] = true; a.endingWithin(b, depth) != Returns {
			continue
		}
		if returns(b) || isLoopHead(b) && !counts(b) {
			return true
		}
		queue = append(queue, b.Succs...)
	}
	return false
}

// MayAbort reports whether f has an explicit panic or exit within a few direct calls.
func (a *Analysis) MayAbort(f *machine.Func) bool {
	may, ok := a.mayAbort[f]
	if !ok {
		may = abortsWithin(f, maxCallDepth+2, map[*machine.Func]int{})
		a.mayAbort[f] = may
	}
	return may
}

func abortsWithin(f *machine.Func, depth int, tried map[*machine.Func]int) (may bool) {
	if _, isLeaf := f.Leaf(); isLeaf || tried[f] >= depth {
		return f.Name == "runtime.gopanic" || f.Name == "runtime.Goexit" || f.Name == "syscall.Exit"
	}
	tried[f] = depth
	f.Body().EachCall(func(c machine.Call) { may = may || c.Callee != nil && abortsWithin(c.Callee, depth-1, tried) })
	return may
}

// Recovers reports whether fn, when it is deferred, may stop a panic and not raise it again.
func (a *Analysis) Recovers(fn *ir.Function) bool {
	for instr := range source.Instructions(fn) {
		if call, ok := instr.(*ir.Call); ok && source.Builtin(&call.Call) == "recover" {
			ifNone := func(b *ir.BasicBlock) bool {
				test, ok := TestBefore(b)
				v, isNil := test.Zero()
				return ok && v == call && isNil
			}
			if fn.Recover != nil || a.returnsAfter(call, ifNone) { // what it defers may stop the new panic
				return true
			}
		}
	}
	return false
}

// returnsAfter is returnsFrom for the result of recover, given that it is not nil.
func (a *Analysis) returnsAfter(call *ir.Call, isArmForNil func(*ir.BasicBlock) bool) bool {
	b := call.Block()
	if branch, ok := b.Control().(*ir.If); ok {
		if v, isNil := (Test{Cond: branch.Cond, Holds: true}).Zero(); v == call && isNil {
			b = b.Succs[1]
		} else if v == call {
			b = b.Succs[0]
		}
	}
	return a.returnsFrom(b, 0, isArmForNil)
}
