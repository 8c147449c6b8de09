package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/source"
)

// maxRounds bounds the passes over a function's loops.
const maxRounds = 16

// A frame is the run of one function.
type frame struct {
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

func (a *analysis) newFrame(v variant) *frame {
	f := &frame{analysis: a, variant: v, objects: map[identity]*object{}, indexSteps: map[ir.Value]path{}, isHelper: !a.Reach.Releases(v.fn) && v.depth < helperDepth}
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

func (f *frame) run() *summary {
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
func (f *frame) settle() []*state {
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
				// Only at the head of a loop does what came before still count.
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

func (f *frame) runBlock(b *ir.BasicBlock, entry *state) *state {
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
	return slices.ContainsFunc(*v.Referrers(), func(user ir.Instruction) bool {
		switch user.(type) {
		case *ir.Phi, *ir.Defer:
			return true
		}
		return user.Block() != b
	})
}

// cross returns the state on arrival in a block.
func (f *frame) cross(end *state, from, to *ir.BasicBlock) *state {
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

// isTracked reports whether the values of a type can refer to memory that is released.
func isTracked(t types.Type) bool {
	if op.HoldsPointers(t) || isToken(t) {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return isTracked(v.Type()) })
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return isTracked(v.Type()) })
	}
	return false
}

func isToken(t types.Type) bool { return op.TypeName(t) == "Handle" || op.TypeName(t) == "Mark" }

func hasParts(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array, *types.Tuple:
		return !isToken(t)
	}
	return false
}

// start returns the state on entry.
func (f *frame) start() *state {
	s := &state{values: map[ir.Value]value{}, memory: map[*object]value{}}
	give := func(v ir.Value, o *object) {
		if op.IsArena(v.Type()) {
			o.named = v
		}
		if isTracked(v.Type()) {
			s.values[v] = valueOf(o)
		}
	}
	for i, param := range f.fn.Params {
		give(param, f.parameter(i))
	}
	for i, captured := range f.fn.FreeVars {
		give(captured, f.captured(i))
	}
	if isTableLoop(f.fn) {
		give(f.fn.Params[1], f.part(row, f.parameter(0), ""))
	}
	return s
}

func (f *frame) parameter(i int) *object { return f.part(found, f.arguments, field(i)) }

func (f *frame) captured(i int) *object {
	return f.part(found, f.parameter(len(f.fn.Params)), field(i))
}

func (f *frame) value(v ir.Value) value {
	switch v := v.(type) {
	case *ir.Global:
		return valueOf(f.object(identity{kind: global, tag: v.Pkg.Pkg.Path() + "." + v.Name()}))
	case *ir.Function:
		o := f.object(identity{kind: zeroed, tag: v})
		o.fn = v
		return valueOf(o)
	}
	if known := f.values[v]; known != nil {
		return known
	}
	return null
}

// define sets a value. One that can be several things gets a name of its own, which a release can act on.
func (f *frame) define(v ir.Value, facts value) {
	if !isTracked(v.Type()) {
		return
	}
	if op.IsArena(v.Type()) {
		facts = f.asArena(facts, v)
	}
	if _, ok := facts.certain(); !ok && !hasParts(v.Type()) && (len(facts) == 0 || facts[len(facts)-1].at == "") {
		facts = normal(append(slices.Clone(facts.uncertain()), fact{obj: f.fresh(v.(ir.Instruction), nil)}))
	}
	f.values[v] = facts
}

func (f *frame) asArena(facts value, name ir.Value) value {
	return facts.changed(func(x fact) fact {
		if x.obj = f.timeless(x.obj); x.obj != nil && x.obj.named == nil && x.obj.kind != forgotten {
			x.obj.named = name
		}
		return x
	})
}

// isTableLoop reports whether fn is the body of a loop over Table.All, which gets a handle and its row.
func isTableLoop(fn *ir.Function) bool {
	if fn.Parent() == nil || len(fn.Params) != 2 || op.TypeName(fn.Params[0].Type()) != "Handle" {
		return false
	}
	named := types.Unalias(fn.Params[0].Type()).(*types.Named)
	return types.Identical(types.NewPointer(named.TypeArgs().At(0)), fn.Params[1].Type())
}
