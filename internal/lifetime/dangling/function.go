package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// maxRounds bounds the passes over a function's loops.
const maxRounds = 16

// A function is the analysis of one function.
type function struct {
	*analysis
	variant
	*state // at the instruction being run

	blocks   []*ir.BasicBlock // each before its successors, but for loops
	order    []int            // in blocks, by the index of a block
	isHelper bool             // it releases nothing, so all that matters is what becomes of its arguments

	objects              map[identity]*object
	arguments, forgotten *object
	indexSteps           map[ir.Value]path
	indexBorn            []int
	markCount            int
	releasesMore         bool // than was known when the run began

	isFinal bool // the states have settled, so uses are reported and recorded
	reads   []read
	exits   []exit
}

func (a *analysis) newFunction(v variant) *function {
	f := &function{analysis: a, variant: v, objects: map[identity]*object{}, indexSteps: map[ir.Value]path{}, isHelper: !a.Reach.Releases(v.fn) && v.depth < helperDepth}
	f.order = make([]int, len(v.fn.Blocks))
	seen := make([]bool, len(v.fn.Blocks))
	var visit func(*ir.BasicBlock)
	visit = func(b *ir.BasicBlock) {
		if !seen[b.Index] && !source.IsCompiledOut(b) {
			seen[b.Index] = true
			for _, next := range slices.Backward(b.Succs) {
				visit(next)
			}
			f.blocks = append(f.blocks, b)
		}
	}
	visit(v.fn.Blocks[0])
	slices.Reverse(f.blocks)
	for i, b := range f.blocks {
		f.order[b.Index] = i
	}
	f.arguments, f.forgotten = f.object(identity{kind: arguments}), f.object(identity{kind: forgotten})
	for _, c := range v.callbacks {
		switch {
		case c.fn == nil:
		case c.isCaptured:
			f.part(found, f.captured(c.index), "").fn = c.fn
		default:
			f.parameter(c.index).fn = c.fn
		}
	}
	return f
}

func (f *function) run() *summary {
	entries := f.settle()
	if f.releasesMore { // calls that were passed over may matter now
		entries = f.settle()
	}
	f.isFinal = true
	for _, b := range f.blocks {
		if entries[b.Index] != nil {
			f.runBlock(b, entries[b.Index])
		}
	}
	s := f.summarize()
	if f.Program.Source.IsMarked(f.fn) && len(f.Scratch) > 0 {
		f.repeat(s)
	}
	return s
}

// settle returns the state at the start of each block.
func (f *function) settle() []*state {
	entries, isDue := make([]*state, len(f.fn.Blocks)), make([]bool, len(f.fn.Blocks))
	entries[0], isDue[0] = f.start(), true
	for round := 0; round < maxRounds && slices.Contains(isDue, true); round++ {
		for _, b := range f.blocks {
			if !isDue[b.Index] {
				continue
			}
			isDue[b.Index] = false
			end := f.runBlock(b, entries[b.Index])
			for _, next := range b.Succs {
				if source.IsCompiledOut(next) {
					continue
				}
				if s := f.cross(end, b, next); entries[next.Index] == nil || len(next.Preds) == 1 {
					entries[next.Index], isDue[next.Index] = s, true
				} else if f.merge(entries[next.Index], s) {
					isDue[next.Index] = true
				}
			}
		}
	}
	return entries
}

func (f *function) runBlock(b *ir.BasicBlock, entry *state) *state {
	f.state = entry.clone()
	for _, instr := range b.Instrs {
		f.step(instr)
	}
	for _, instr := range b.Instrs {
		if v, ok := instr.(ir.Value); ok && f.values[v] != nil && !outlivesBlock(v, b) {
			delete(f.values, v)
		}
	}
	return f.state
}

func outlivesBlock(v ir.Value, b *ir.BasicBlock) bool {
	return slices.ContainsFunc(*v.Referrers(), func(referrer ir.Instruction) bool {
		switch referrer.(type) {
		case *ir.Phi, *ir.Defer:
			return true
		}
		return referrer.Block() != b
	})
}

// cross returns the state on arrival in a block.
func (f *function) cross(end *state, from, to *ir.BasicBlock) *state {
	f.state = end.clone()
	known := f.blockGuards(from)
	if g, ok := f.edgeGuard(from, to); ok {
		f.assume(g)
		known = known.and(g)
	}
	edge := slices.Index(to.Preds, from)
	var phis []*ir.Phi
	var incoming []value
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ir.Phi); ok {
			phis, incoming = append(phis, phi), append(incoming, f.value(phi.Edges[edge]))
		}
	}
	for i, phi := range phis {
		if isTracked(phi.Type()) {
			f.values[phi] = incoming[i]
		}
	}
	if order := f.order[to.Index]; order <= f.order[from.Index] {
		f.forget(f.state, order)
		for v := range f.values {
			if phi, ok := v.(*ir.Phi); f.bornAt(v) >= order && (!ok || phi.Block() != to) {
				delete(f.values, v)
			}
		}
	}
	for _, phi := range phis { // a flag can say whether the release was made
		if truth, ok := f.truthOf(phi.Edges[edge], known); ok {
			g := f.isSet(phi)
			g.holds = truth
			f.note(g)
		}
	}
	return f.state
}
