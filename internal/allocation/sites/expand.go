package sites

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// An expansion works on a node that has source.
type expansion struct {
	*Expander
	*Node
	env *constprop.Env
}

// A matching finds the items of a node, by matching each call in its machine code to the instructions on
// that line.
type matching struct {
	expansion
	index     *lineIndex
	callItems map[ir.Instruction]*Item
	matched   map[ir.Instruction]bool // has a site
}

func (x *Expander) expand(n *Node) {
	n.Func.Env.Forget()
	m := &matching{expansion{x, n, n.Func.Env}, x.linesOf(n.Source()), map[ir.Instruction]*Item{}, map[ir.Instruction]bool{}}
	var moves []machine.Call
	var indirect []int
	for _, c := range append(m.allocatedInWrappers(), n.Body.Calls...) {
		switch effect, isLeaf := c.Leaf(); {
		case c.IsIndirect():
			indirect = append(indirect, c.Line)
		case c.IsAllocationFree() || effect == runtimefn.RunsDefers || c.IsSend() && effect.IsHarmless():
		case effect == runtimefn.MoveSlice:
			if !m.env.IsCoarse() {
				moves = append(moves, c)
			}
		case isLeaf && m.switchCoroutine(c.Line):
		case isLeaf:
			m.runtimeCall(c, effect)
		default:
			var bodies []*machine.Body
			for _, f := range c.Callee.Copies() {
				bodies = append(bodies, f.Body())
			}
			m.directCall(c.Line, bodies...)
		}
	}
	for _, inner := range n.Body.Inlined {
		if !inner.IsAllocationFree() {
			m.directCall(inner.Line, inner)
		}
	}
	for _, c := range moves {
		m.move(c)
	}
	m.indirectCalls(indirect)
	for _, instr := range m.onPath(m.index.unseen) {
		m.callItem(instr, dynamic)
	}
	slices.SortStableFunc(n.items, func(a, b *Item) int { return a.Line - b.Line })
	for _, it := range n.items {
		m.addAllows(it)
		m.explain(it)
	}
}

// allocatedInWrappers returns the allocations that the wrappers of the function's defer statements make for it,
// such as that of a variadic call's slice.
func (x expansion) allocatedInWrappers() (calls []machine.Call) {
	if x.env.Fn.Recover == nil || x.Body != x.Body.In.Body() {
		return nil
	}
	for _, wrapper := range x.Body.In.DeferWrappers() {
		for _, c := range wrapper.Body().Calls {
			if effect, _ := c.Leaf(); !isByName(effect) {
				calls = append(calls, c)
			}
		}
	}
	return calls
}

// offPath returns why an instruction does not count in this context, or 0 if it does.
func (x expansion) offPath(instr ir.Instruction) Reason {
	switch ending := x.flow.EndingOf(instr.Block()); {
	case !x.env.IsLive(instr.Block()) || x.Assume == Dead && len(instr.Block().Preds) > 0:
		return Dead
	case ending == controlflow.Exits || ending == controlflow.Panics && !x.isRecovered(nil) || x.Assume == NoReturn && len(instr.Block().Preds) > 0:
		return NoReturn
	}
	return 0
}

// isRecovered reports whether code outside the standard library recovers from a panic under a call, or if that
// is nil, in the function itself.
func (x expansion) isRecovered(instr ir.Instruction) bool {
	return x.recovers || (x.Own || x.Pkg.Tier() != source.Standard) && x.env.Fn.Recover != nil && x.defersRecovery(instr)
}

// defersRecovery reports whether a deferred call, other than the one that panics, recovers.
func (x expansion) defersRecovery(panics ir.Instruction) bool {
	return slices.ContainsFunc(x.linesOf(x.env.Fn).unseen, func(instr ir.Instruction) bool {
		d, ok := instr.(*ir.Defer)
		if !ok || instr == panics || !x.env.IsLive(d.Block()) {
			return false
		}
		if fn := d.Call.StaticCallee(); fn != nil && x.Prog.Source.PackageOf(fn).Tier() == source.Standard {
			return false
		}
		callees, _ := x.Graph.Callees(&d.Call, x.env.Fn)
		return slices.ContainsFunc(callees, func(c callgraph.Callee) bool {
			if source.IsWrapper(c.Body) {
				c.Body = x.Prog.Source.Declared(c.Body.Object().(*types.Func))
			}
			return c.Body == nil || x.flow.Recovers(c.Body) // that of an interface may
		})
	})
}

// onPath returns the instructions that count in this context.
func (m *matching) onPath(instrs []ir.Instruction) []ir.Instruction {
	return slices.DeleteFunc(slices.Clone(instrs), func(instr ir.Instruction) bool { return m.offPath(instr) != 0 })
}

// noteExcused keeps, for an explanation, the candidates for a call that are off the path.
func (m *matching) noteExcused(candidates []ir.Instruction, line int, c *machine.Call) {
	if line != m.Explain.Line {
		return
	}
	for _, instr := range candidates {
		if reason := m.offPath(instr); reason != 0 && (c == nil || m.likelihood(instr, *c) > 0) {
			m.explain(&Item{In: m.Node, Instr: instr, Syntax: source.Syntax(instr), Line: line, Excuse: reason, resolved: true})
		}
	}
}

func (m *matching) explain(it *Item) {
	if m.Explain.IsValid() {
		if at, _ := m.Position(it); at.Filename == m.Explain.Filename && at.Line == m.Explain.Line {
			m.explained = append(m.explained, it)
		}
	}
}

// isExcusedLine reports whether a call that matches no instruction may be dropped: all on its line are off
// the path, or the body is a copy of another func literal that starts on the same line and explains it.
func (m *matching) isExcusedLine(line int, explains func(ir.Instruction) bool) bool {
	all := m.index.byLine[line]
	return len(all) > 0 && len(m.onPath(all)) == 0 ||
		slices.ContainsFunc(m.siblings, func(fn *ir.Function) bool { return len(m.linesOf(fn).on(line, explains)) > 0 })
}

func (n *Node) newItem(instr ir.Instruction, line int, form form) *Item {
	it := &Item{In: n, Instr: instr, Line: line, form: form, resolved: instr == nil}
	if instr != nil {
		it.Syntax = source.Syntax(instr)
	}
	n.items = append(n.items, it)
	return it
}

// callItem returns the item of a call. One that the machine code makes both ways is dynamic.
func (m *matching) callItem(call ir.Instruction, form form) *Item {
	if m.callItems[call] == nil {
		m.callItems[call] = m.newItem(call, m.callLine(call), form)
	}
	m.callItems[call].form = max(m.callItems[call].form, form)
	return m.callItems[call]
}

func (m *matching) addAllows(it *Item) {
	set := m.Pkg.Directives()
	if len(set.Allows) == 0 {
		return
	}
	at, _ := m.Position(it)
	lines := []int{at.Line}
	if it.Instr != nil {
		from, _ := m.Prog.Source.Span(it.Instr)
		lines = append(lines, from)
	}
	for _, line := range slices.Compact(lines) {
		it.Allows = append(it.Allows, set.AllowsAt(at.Filename, line)...)
	}
}

// expandBare finds the items of a node without source, where nothing can be excused.
func (x *Expander) expandBare(n *Node) {
	call := func(line int, form form, bodies ...*machine.Body) *Targets {
		it := n.newItem(nil, line, form)
		it.targets = &Targets{Complete: form == static}
		for _, body := range bodies {
			it.targets.add(body, *n.pending)
		}
		return it.targets
	}
	if program.HasSource(n.Body.Of) && n.Pkg.LacksBodies(source.Filter{}) {
		n.newItem(nil, n.Body.Of.Line, allocating).site = unknown(Unbuilt, "")
	}
	for _, c := range n.Body.Calls {
		switch effect, isLeaf := c.Leaf(); {
		case c.IsAllocationFree() || c.IsSend() && effect.IsHarmless():
		case c.Forward != nil:
			targets := call(c.Line, dynamic)
			for _, t := range x.Graph.Guess(*c.Forward, false).Targets {
				targets.add(t.Impl.Entry.Entry(), Edge{Dynamic: true, Guess: &t, memory: n.pending.memory, recovers: n.recovers})
			}
		case c.IsIndirect() && n.Body.Of.IsAssembly():
			n.newItem(nil, c.Line, allocating).site = unknown(Register, "")
		case c.IsIndirect() || effect == runtimefn.RunsDefers:
			n.newItem(nil, c.Line, allocating).site = unknown(NoSource, "")
		case isLeaf:
			x.bareCall(n.newItem(nil, c.Line, allocating), c, effect)
		default:
			call(c.Line, static, entries(c.Callee.Copies())...)
		}
	}
	for _, inner := range n.Body.Inlined {
		if !inner.IsAllocationFree() {
			call(inner.Line, static, inner)
		}
	}
}

func entries(funcs []*machine.Func) (bodies []*machine.Body) {
	for _, f := range funcs {
		bodies = append(bodies, f.Entry())
	}
	return bodies
}

// add adds an edge like another, unless the body never allocates.
func (t *Targets) add(body *machine.Body, like Edge) {
	if t.count++; body.IsAllocationFree() {
		t.Free = append(t.Free, body.Of)
		return
	}
	like.Body, like.nodes = body, nil
	t.Edges = append(t.Edges, &like)
}
