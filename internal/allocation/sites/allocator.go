package sites

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// runtimeCall adds the site for a call into the runtime, unless all that it may be for is off the path. If
// that is one instruction, its proof is put off.
func (m *matching) runtimeCall(c machine.Call, effect runtimefn.Effect) {
	if m.env.IsCoarse() && effect != runtimefn.RunsC {
		return
	}
	explains := func(instr ir.Instruction) bool { return mayCompileTo(instr, effect) }
	candidates := m.index.on(c.Line, explains)
	if isByName(effect) {
		candidates = m.nearest(candidates, c.Line)
	}
	m.noteExcused(candidates, c.Line, &c)
	live := m.onPath(candidates)
	isPutOff := len(live) == 1 && !m.matched[live[0]] && effect != runtimefn.NewObject
	if !isPutOff {
		live = slices.DeleteFunc(live, func(instr ir.Instruction) bool {
			reason := m.excuse(instr, c)
			if reason != 0 {
				m.explain(&Item{In: m.Node, Instr: instr, Syntax: source.Syntax(instr), Line: c.Line, Excuse: reason, resolved: true})
			}
			return reason != 0
		})
	}
	if len(live) == 0 {
		if len(candidates) == 0 && !m.isExcusedLine(c.Line, explains) {
			m.unmatchedCall(c, effect)
		}
		return
	}
	best := slices.MaxFunc(live, func(a, b ir.Instruction) int { return m.likelihood(a, c) - m.likelihood(b, c) })
	if m.matched[best] {
		m.resolveMatched(best)
		return
	}
	m.matched[best] = true
	it := m.newItem(best, c.Line, allocating)
	if m.bareCall(it, c, effect); it.site != nil {
		it.resolved = !isPutOff
		m.refine(it)
	}
}

// resolveMatched keeps the site of an instruction that a second call has no excuse for.
func (m *matching) resolveMatched(instr ir.Instruction) {
	for _, it := range slices.Backward(m.items) {
		if it.Instr == instr && it.form == allocating {
			it.resolved = true
			return
		}
	}
}

// bareCall fills in an item from what the runtime table says of its call.
func (x *Expander) bareCall(it *Item, c machine.Call, effect runtimefn.Effect) {
	it.resolved = true
	switch {
	case effect == runtimefn.RunsC:
		it.form, it.targets = dynamic, new(Targets)
		for _, f := range x.Prog.Code.CgoExports() {
			it.targets.add(f.Entry(), Edge{Dynamic: true, memory: steady.RootMemory})
		}
	case effect == runtimefn.ResetsTimer && (x.Assume == NoAfterFunc || !x.hasAfterFunc()):
		it.Excuse = NoAfterFunc
	default:
		it.site = &Site{Kind: KindOf(effect), Effect: effect, Call: c, Certain: isCertain(c, effect)}
		if effect == runtimefn.NewObject {
			it.site.Size = c.TypeSize
		}
	}
}

// hasAfterFunc reports whether some timer in the program may be one that starts a goroutine.
func (x *Expander) hasAfterFunc() bool {
	reach := x.Graph.Reach()
	return !reach.IsClosed() && x.Prog.PackageView ||
		slices.ContainsFunc(x.Prog.Code.FuncsNamed("time.AfterFunc"), func(f *machine.Func) bool { return reach.Holds(f) || reach.Inlines(f) })
}

// KindOf returns the kind of a site that is known only by its effect.
func KindOf(effect runtimefn.Effect) finding.Kind {
	switch effect {
	case runtimefn.Box:
		return finding.Box
	case runtimefn.GrowSlice, runtimefn.MapInsert, runtimefn.PoolMiss:
		return finding.Growth
	case runtimefn.Concat, runtimefn.ConvertString:
		return finding.String
	case runtimefn.Go, runtimefn.DeferOnHeap, runtimefn.ResetsTimer:
		return finding.Closure
	}
	if effect >= runtimefn.NewObject {
		return finding.Heap
	}
	return finding.Unknown
}

// isCertain reports whether a call allocates whatever its arguments are.
func isCertain(c machine.Call, effect runtimefn.Effect) bool {
	return effect == runtimefn.NewObject || effect == runtimefn.MakeChan || slices.Contains([]string{
		"runtime.convT", "runtime.convTnoptr", "runtime.makemap_small", "runtime.newcoro", "time.newTimer",
	}, c.Name)
}

// MaxStackVariable is the size above which the compiler puts a declared variable on the heap.
const MaxStackVariable = 128 << 10

// refine fills in what the instruction of an item says of its site, and narrows its syntax to the cause.
func (m *matching) refine(it *Item) {
	s := it.site
	become := func(effect runtimefn.Effect) { s.Kind, s.Effect, s.Size = KindOf(effect), effect, 0 }
	sized := func(kind finding.Kind, t types.Type) {
		if s.Kind, s.Size = kind, m.sizeOf(t); s.Size < 0 {
			s.Size = s.Call.TypeSize
		}
	}
	_, isLoop := it.Syntax.(*ast.RangeStmt)
	switch instr := it.Instr.(type) {
	case *ir.Alloc:
		sized(finding.Heap, typeid.Deref(instr.Type()))
		s.Certain = s.Certain || s.Size > 0 && instr.Comment() == "makeslice"
		switch syntax := it.Syntax.(type) {
		case *ast.CompositeLit:
			if instr.Comment() != "slicelit" && syntax.Type != nil {
				it.Syntax = &ast.UnaryExpr{OpPos: syntax.Pos() - 1, Op: token.AND, X: syntax}
			}
		case *ast.CallExpr:
		default:
			if isLoop && strings.HasPrefix(instr.Comment(), "jump$") || s.Size <= MaxStackVariable && isOnlyCaptured(instr) {
				s.Kind = finding.Closure
			}
		}
	case *ir.MakeClosure:
		if s.Kind, s.Size = finding.Closure, s.Call.TypeSize; instr.Fn.Parent() == nil {
			it.Syntax = selectorOf(it.Syntax, m.env.Fn)
		}
	case *ir.MakeInterface, *ir.ChangeType:
		boxed := *instr.Operands(nil)[0]
		if sized(finding.Box, boxed.Type()); BoxedOperand(it.Syntax, boxed) != nil {
			it.Syntax = BoxedOperand(it.Syntax, boxed)
		}
	case *ir.MakeSlice:
		become(runtimefn.MakeSlice)
		if slice, ok := typeid.Core(instr.Type()).(*types.Slice); ok && m.sizeOf(slice.Elem()) > 0 && s.Call.StackBuffer() == 0 {
			size := m.env.Value(instr.Cap).Const
			s.Certain = size != nil && constant.Sign(size) > 0
		}
	case *ir.MakeMap:
		if become(runtimefn.MakeMap); instr.Reserve != nil {
			size := m.env.Value(instr.Reserve).Const
			s.Certain = s.Certain || size != nil && constant.Compare(size, token.GTR, constant.MakeInt64(proof.GroupSlots))
		}
	case *ir.Go:
		become(runtimefn.Go)
	case *ir.Defer:
		become(runtimefn.DeferOnHeap)
	case *ir.Convert, *ir.MultiConvert:
		become(runtimefn.ConvertString)
	case *ir.Call:
		if isLoop && s.Effect == runtimefn.NewObject {
			s.Kind = finding.Closure
		}
	}
}

// isOnlyCaptured reports whether a func literal captures a variable, whose address is not otherwise taken.
func isOnlyCaptured(variable *ir.Alloc) bool {
	isClosure := func(instr ir.Instruction) bool { _, ok := instr.(*ir.MakeClosure); return ok }
	return slices.ContainsFunc(*variable.Referrers(), isClosure) && !isAddressTaken(variable)
}

// unmatchedCall adds the site for a call that matches no instruction. A range over a function prepares for
// the defers in its body before it starts, which is put down to the first of them.
func (m *matching) unmatchedCall(c machine.Call, effect runtimefn.Effect) {
	it := m.newItem(nil, c.Line, allocating)
	if m.bareCall(it, c, effect); effect != runtimefn.DeferOnHeap {
		return
	}
	for n := range ast.Preorder(m.env.Fn.Source()) {
		if stmt, ok := n.(*ast.DeferStmt); ok && m.Prog.Source.Position(n.Pos()).Line >= c.Line {
			it.Syntax, it.Line = stmt, m.Prog.Source.Position(n.Pos()).Line
			return
		}
	}
}

// move handles the copy to the heap of a slice that grew on the stack. It is part of the cost of the
// appends that feed it, and shares their class and their waivers.
func (m *matching) move(c machine.Call) {
	for _, it := range m.items {
		if call, ok := it.Instr.(*ir.Call); ok && it.site != nil && it.site.Kind == finding.Growth && source.Builtin(&call.Call) == "append" &&
			slices.ContainsFunc(m.index.byLine[c.Line], func(instr ir.Instruction) bool { return m.Func.Feeds(call, instr) }) {
			if m.resolve(it); it.site != nil {
				return
			}
		}
	}
	switch {
	case m.isExcusedLine(c.Line, func(ir.Instruction) bool { return false }):
	case m.Assume == NothingToMove || m.movesNothing(c.Line):
		m.explain(&Item{In: m.Node, Line: c.Line, Excuse: NothingToMove, resolved: true})
	default:
		m.bareCall(m.newItem(nil, c.Line, allocating), c, runtimefn.MoveSlice)
	}
}
