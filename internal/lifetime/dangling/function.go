package dangling

import (
	"maps"
	"math"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

const (
	maxRounds = 16 // passes over a function's loops
	maxRuns   = 3  // times that it is begun again with what has been learnt
)

// A function is the analysis of one function.
type function struct {
	*analysis
	variant
	*state // at the instruction being run

	blocks      []*ir.BasicBlock // each before its successors, but for loops
	order       []int            // in blocks, by the index of a block
	block       *ir.BasicBlock   // being run
	isReleasing bool             // it names a function that releases

	objects              map[identity]*object
	arguments, forgotten *object
	indexes              []index          // by their step, less variableIndex
	lastUse              map[ir.Value]int // by the order of blocks
	fills                map[*scratch.Var][]*ir.BasicBlock
	flags                map[string][]ir.Instruction // the loads and stores of booleans, by variableKey
	counts               func() []*ir.BasicBlock     // its countTests
	refills              []refill
	markCount            int
	hasReleased          bool
	releasesList         bool // it puts back all of a list, so any pointer that a call returns may be pooled
	isIncomplete         bool // the run has learnt something that matters to the code that it had passed

	isFinal     bool // the states have settled, so uses are reported and recorded
	isElsewhere bool // a goroutine or a possible callee is being run, whose uses are only reported
	isReplay    bool
	reads       []read
	exits       []exit
}

func (a *analysis) newFunction(v variant) *function {
	f := &function{analysis: a, variant: v, objects: map[identity]*object{}, lastUse: map[ir.Value]int{}, fills: map[*scratch.Var][]*ir.BasicBlock{}, isReleasing: a.Reach.MeetsRelease(v.fn)}
	f.counts = sync.OnceValue(func() []*ir.BasicBlock { return a.countTests(v.fn, countDepth, false) })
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
	for runs := 1; f.isIncomplete && runs < maxRuns; runs++ {
		f.isIncomplete = false
		entries = f.settle()
	}
	f.isFinal = true
	for _, b := range f.blocks {
		if entries[b.Index] != nil {
			f.runBlock(b, entries[b.Index])
		}
	}
	s := f.summarize()
	if len(f.exits) > 0 && f.depth == helperDepth && f.isFrame(f.fn) {
		f.noteEmptied(s)
		f.replay(s)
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
			for i, next := range b.Succs {
				if source.IsCompiledOut(next) {
					continue
				}
				s := end
				if i < len(b.Succs)-1 {
					s = end.clone()
				}
				if s = f.cross(s, b, next); entries[next.Index] == nil || len(next.Preds) == 1 {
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
	f.state, f.block = entry.clone(), b
	f.enterCase(b)
	for _, instr := range b.Instrs {
		f.step(instr)
	}
	return f.state
}

// isLive reports whether a value may be used in a block or after it.
func (f *function) isLive(v ir.Value, b *ir.BasicBlock) bool {
	def, isInstruction := v.(ir.Instruction)
	if !isInstruction {
		return true
	}
	last, ok := f.lastUse[v]
	if !ok {
		last = -1
		for _, referrer := range *v.Referrers() {
			last = max(last, f.lastBlockOf(referrer, def.Block()))
		}
		f.lastUse[v] = last
	}
	return last == math.MaxInt || f.order[b.Index] <= last && def.Block().Dominates(b)
}

// lastBlockOf returns the order of the last block that may come before a use of a value from another, or -1.
func (f *function) lastBlockOf(use ir.Instruction, def *ir.BasicBlock) int {
	b := use.Block()
	switch use.(type) {
	case *ir.Defer, *ir.Select:
		return math.MaxInt
	case *ir.Phi:
	default:
		if b == def {
			return -1
		}
	}
	last := f.order[b.Index]
	if b.SCC != nil {
		for _, inLoop := range b.SCC.Blocks {
			last = max(last, f.order[inLoop.Index])
		}
	}
	return last
}

// cross turns the state at the end of a block into that on arrival in the next.
func (f *function) cross(end *state, from, to *ir.BasicBlock) *state {
	f.state = end
	known := f.blockGuards(from)
	if g, ok := f.edgeGuard(from, to); ok {
		f.assume(g)
		known = known.and(g)
		f.assumeEmpty(from.Control().(*ir.If), to == from.Succs[0])
		if add := failedAdd(g); add != nil {
			f.remove(f.value(add.Call.Args[0]), received)
		}
	}
	f.passRefills(from, to)
	f.leaveLoops(from, to)
	edge, order := slices.Index(to.Preds, from), f.order[to.Index]
	// A cursor has its first value only in a loop's first turn, before the loop has released anything through it.
	isFirstTurn := guard{to, true, order}
	if order > f.order[from.Index] && slices.ContainsFunc(to.Preds, to.Dominates) {
		known = known.and(isFirstTurn)
		for o, held := range f.memory {
			if o.kind == zeroed {
				f.memory[o] = held.under(guards{isFirstTurn})
			}
		}
	}
	var phis []*ir.Phi
	var incoming []value
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ir.Phi); ok {
			phis, incoming = append(phis, phi), append(incoming, f.value(phi.Edges[edge]).under(known))
		}
	}
	maps.DeleteFunc(f.values, func(v ir.Value, _ value) bool { return !f.isLive(v, to) })
	for i, phi := range phis {
		if isTracked(phi.Type()) {
			f.values[phi] = incoming[i]
		}
	}
	if order <= f.order[from.Index] {
		f.carryDefers(order)
		for v := range f.values {
			if phi, ok := v.(*ir.Phi); f.bornAt(v) >= order && (!ok || phi.Block() != to) {
				delete(f.values, v)
			}
		}
		f.change(func(x fact) fact { // a loop that goes on has a reference left
			if x.stale != nil && f.countTestBefore(x.stale) != nil && to.Dominates(f.countTestBefore(x.stale)) && !x.obj.isUnder(0) {
				x.stale, x.guards = nil, nil
			}
			return x
		})
		f.forget(order)
		f.note(isFirstTurn.not())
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
