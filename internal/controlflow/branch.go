// Package controlflow finds the blocks of a function that lie off its ordinary paths: those that can only end
// in a panic or an exit, and those that return or handle an error.
package controlflow

import (
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An Analysis remembers its answers. It is not safe for concurrent use.
type Analysis struct {
	prog     *program.Program
	doomed   map[*ir.Function][]bool
	failing  map[*ir.Function][]bool
	aborts   map[*ir.Function]bool
	mayAbort map[*machine.Func]bool
}

// New returns an Analysis of a program.
func New(prog *program.Program) *Analysis {
	return &Analysis{prog, map[*ir.Function][]bool{}, map[*ir.Function][]bool{}, map[*ir.Function]bool{}, map[*machine.Func]bool{}}
}

// NeverReturns reports whether b can only end in a panic or an exit, and is taken instead of a block that
// returns or goes on looping. In a function that never does either, nothing is.
func (a *Analysis) NeverReturns(b *ir.BasicBlock) bool {
	fn := b.Parent()
	if a.doomed[fn] == nil {
		a.doomed[fn] = a.offPath(fn, returns)
	}
	return a.doomed[fn][b.Index]
}

func returns(b *ir.BasicBlock) bool {
	_, ok := b.Control().(*ir.Return)
	return ok
}

// offPath returns the blocks that lead neither to a good end nor into a loop that may go on for ever. A
// loop that counts, such as one that builds a message, is good only if the function has nothing better.
func (a *Analysis) offPath(fn *ir.Function, isGoodEnd func(*ir.BasicBlock) bool) []bool {
	good := a.leadingTo(fn, func(b *ir.BasicBlock) bool { return isGoodEnd(b) || isLoopHead(b) && !counts(b) })
	if !good[0] {
		good = a.leadingTo(fn, isLoopHead)
	}
	off := make([]bool, len(good))
	for i := range off {
		off[i] = good[0] && !good[i] && fn.Blocks[i] != fn.Recover
	}
	return off
}

// leadingTo returns the blocks from which a goal can be reached, past no call that aborts.
func (a *Analysis) leadingTo(fn *ir.Function, isGoal func(*ir.BasicBlock) bool) []bool {
	leads := make([]bool, len(fn.Blocks))
	var visit func(*ir.BasicBlock)
	visit = func(b *ir.BasicBlock) {
		if !leads[b.Index] && !slices.ContainsFunc(b.Instrs, a.isAbortingCall) {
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

func (a *Analysis) isAbortingCall(instr ir.Instruction) bool {
	call, ok := instr.(*ir.Call)
	if !ok || call.Call.StaticCallee() == nil {
		return false
	}
	callee, src := call.Call.StaticCallee(), a.prog.Source
	if f, declared := callee.Object().(*types.Func); declared {
		if abortsByName(f) {
			return true
		}
		home := src.PackageOf(callee)
		isBeside := home == src.PackageOf(call.Parent())
		if home == nil || home.Standard && !isBeside {
			return false
		}
		// Loading its source is worth it only if its machine code can abort at all.
		if (home.Standard || !isBeside) && !slices.ContainsFunc(a.prog.Entries(f, callee.TypeArgs()), a.MayReachAbort) {
			return false
		}
	}
	body := src.Body(callee)
	return body != nil && a.AlwaysAborts(body)
}

// BodyBeside returns the body of a callee that is in the package of its caller, or nil.
func (a *Analysis) BodyBeside(callee, caller *ir.Function) *ir.Function {
	if src := a.prog.Source; src.PackageOf(callee) == src.PackageOf(caller) {
		return src.Body(callee)
	}
	return nil
}

// abortsByName reports whether f is one of the standard library's ways to end a goroutine or the program.
func abortsByName(f *types.Func) bool {
	switch name := typeid.Func(f); name {
	case "os.Exit", "syscall.Exit", "runtime.Goexit":
		return true
	default:
		path, name, _ := strings.Cut(name, ".")
		name = strings.TrimPrefix(strings.TrimPrefix(name, "Logger."), "common.")
		return path == "log" && (strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic")) ||
			path == "testing" && (strings.HasPrefix(name, "Fatal") || name == "FailNow")
	}
}

// AlwaysAborts reports whether every call of fn ends in a panic or an exit. One that defers may recover.
func (a *Analysis) AlwaysAborts(fn *ir.Function) bool {
	aborts, ok := a.aborts[fn]
	if !ok {
		a.aborts[fn] = false // a recursive call may return
		aborts = fn.Recover == nil && !a.leadingTo(fn, func(b *ir.BasicBlock) bool {
			return returns(b) || isLoopHead(b) && !counts(b)
		})[0]
		a.aborts[fn] = aborts
	}
	return aborts
}

// MayReachAbort reports whether f leads to an explicit panic or exit by direct calls.
func (a *Analysis) MayReachAbort(f *machine.Func) bool {
	may, ok := a.mayAbort[f]
	if !ok {
		a.mayAbort[f] = false
		may = f.Name == "runtime.gopanic" || f.Name == "runtime.Goexit" || f.Name == "syscall.Exit"
		if _, isLeaf := f.Leaf(); !isLeaf {
			f.Body().EachCall(func(c machine.Call) { may = may || c.Callee != nil && a.MayReachAbort(c.Callee) })
		}
		a.mayAbort[f] = may
	}
	return may
}

// A Test is a condition that has a known outcome whenever some block runs.
type Test struct {
	Cond  ir.Value
	Holds bool
	Arm   *ir.BasicBlock // the first block after the test
}

// Tests yields the tests on the way to b, the nearest first.
func Tests(b *ir.BasicBlock) iter.Seq[Test] {
	return func(yield func(Test) bool) {
		for ; b != nil; b = b.Idom() {
			if len(b.Preds) != 1 {
				continue
			}
			if branch, ok := b.Preds[0].Control().(*ir.If); ok {
				test := Test{branch.Cond, b == b.Preds[0].Succs[0], b}
				for not, ok := test.Cond.(*ir.UnOp); ok; not, ok = test.Cond.(*ir.UnOp) {
					test.Cond, test.Holds = not.X, !test.Holds
				}
				if !yield(test) {
					return
				}
			}
		}
	}
}

// Zero returns the value that the test compares with nil or zero, and whether it is so.
func (t Test) Zero() (v ir.Value, isZero bool) {
	cmp, ok := t.Cond.(*ir.BinOp)
	if !ok || cmp.Op != token.EQL && cmp.Op != token.NEQ {
		return nil, false
	}
	isZero = t.Holds == (cmp.Op == token.EQL)
	if source.IsZero(cmp.Y) {
		return cmp.X, isZero
	} else if source.IsZero(cmp.X) {
		return cmp.Y, isZero
	}
	return nil, false
}
