package controlflow

import (
	"go/types"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Nestings returns the conditions and loops around each block of fn, by its index, given the edges that can be
// taken. A branch is a condition of the blocks that it may skip. That leaves out the test of a loop, a check
// that there was no error, and a branch whose other side only panics. It is for ranking, and proves nothing.
func Nestings(fn *ir.Function, isTaken func(from, to *ir.BasicBlock) bool, countdowns Countdowns) []finding.Nesting {
	forward, backward := make([][]int, len(fn.Blocks)), make([][]int, 1+len(fn.Blocks)) // backward starts at the exit
	for _, b := range fn.Blocks {
		if _, returns := b.Control().(*ir.Return); returns {
			backward[0] = append(backward[0], 1+b.Index)
		}
		for _, next := range b.Succs {
			if isTaken(b, next) {
				forward[b.Index], backward[1+next.Index] = append(forward[b.Index], next.Index), append(backward[1+next.Index], 1+b.Index)
			}
		}
	}
	idom, order := Dominators(forward)
	postdom, _ := Dominators(backward)
	nestings, bodies := make([]finding.Nesting, len(fn.Blocks)), make([]int, len(fn.Blocks))
	for _, i := range order[1:] {
		b, above, n := fn.Blocks[i], idom[i], nestings[idom[i]]
		switch bodies[i] = bodies[above]; {
		case isLoopBody(b):
			bodies[i]++
		case len(forward[above]) > 1 && postdom[1+above] != 1+i && !followsSuccess(b):
			n.Conditions++
			if test, ok := TestBefore(b); ok && countdowns.haveRunOut(test) {
				n.Countdowns++
			}
		}
		if n.Loops = max(bodies[i], 1); !InLoop(b) {
			n.Loops, bodies[i] = 0, 0
		}
		nestings[i] = n
	}
	return nestings
}

func isLoopBody(b *ir.BasicBlock) bool {
	return strings.HasSuffix(b.Comment, ".body") && (strings.HasPrefix(b.Comment, "for.") || strings.HasPrefix(b.Comment, "range"))
}

// followsSuccess reports whether b is the arm of a test that has found an error to be nil.
func followsSuccess(b *ir.BasicBlock) bool {
	test, ok := TestBefore(b)
	if !ok {
		return false
	}
	v, isNil := test.Zero()
	return isNil && types.Identical(v.Type(), types.Universe.Lookup("error").Type())
}
