// Package controlflow answers questions about the paths through one function: which conditions hold in a
// block, what a variable holds, and which blocks never return.
package controlflow

import (
	"go/token"
	"iter"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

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
			if test, ok := TestBefore(b); ok && !yield(test) {
				return
			}
		}
	}
}

// TestBefore returns the test that b is an arm of, if there is no other way into it.
func TestBefore(b *ir.BasicBlock) (test Test, ok bool) {
	if len(b.Preds) != 1 {
		return test, false
	}
	branch, ok := b.Preds[0].Control().(*ir.If)
	if !ok {
		return test, false
	}
	return Test{branch.Cond, b == b.Preds[0].Succs[0], b}.WithoutNot(), true
}

// WithoutNot returns the same test, of a condition that is no negation.
func (t Test) WithoutNot() Test {
	for not, ok := t.Cond.(*ir.UnOp); ok; not, ok = t.Cond.(*ir.UnOp) {
		t.Cond, t.Holds = not.X, !t.Holds
	}
	return t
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

// Subject is Zero, but takes any other condition for a flag.
func (t Test) Subject() (v ir.Value, isZero bool) {
	if v, isZero = t.Zero(); v == nil {
		return t.Cond, !t.Holds
	}
	return v, isZero
}

// Order returns the two sides of a test that has found one to be less than the other, or at most equal.
func (t Test) Order() (lesser, greater ir.Value, ok bool) {
	cmp, ok := t.Cond.(*ir.BinOp)
	if !ok {
		return nil, nil, false
	}
	switch cmp.Op {
	case token.LSS, token.LEQ:
		lesser, greater = cmp.X, cmp.Y
	case token.GTR, token.GEQ:
		lesser, greater = cmp.Y, cmp.X
	default:
		return nil, nil, false
	}
	if !t.Holds {
		lesser, greater = greater, lesser
	}
	return lesser, greater, true
}

// InLoop reports whether a block may run again before its function returns.
func InLoop(b *ir.BasicBlock) bool {
	return b.SCC != nil && len(b.SCC.Blocks) > 1 || slices.Contains(b.Succs, b)
}
