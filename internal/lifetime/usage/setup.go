package usage

import (
	"go/ast"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// isSetUp reports whether an instruction is shown not to recur with the frames that use an arena. Every way to
// it must be from init, main or a function that has just made the arena, and through no loop that can run a frame.
func (g *Graph) isSetUp(at ir.Instruction, o *origin, seen map[*ir.Function]bool) bool {
	fn := at.Parent()
	if closure, ok := at.(*ir.MakeClosure); ok {
		return isOnlyPassedToOnce(closure)
	}
	if _, isCall := at.(ir.CallInstruction); !isCall || seen[fn] || g.prog.Source.IsMarked(fn) {
		return false
	}
	seen[fn] = true
	defer delete(seen, fn)
	isMaker := g.isMadeBefore(at, o, maxConstructors)
	sites, complete := g.callersOf(fn)
	if g.returnsFrame(fn) && (isMaker || len(sites) == 0) {
		return true
	}
	for _, b := range loopAround(at) {
		if slices.ContainsFunc(b.Instrs, func(instr ir.Instruction) bool { return g.mayRunFrame(instr, map[*ir.Function]bool{}) }) {
			return false
		}
	}
	if fn.Parent() == nil && isEntry(fn) || isMaker {
		return !g.runsEachFrame(fn)
	}
	if referrers := g.flow.Referrers(fn); op.Declared(fn) != nil && !op.Declared(fn).Exported() && len(referrers) == 1 && isOnlyPassedToOnce(referrers[0]) {
		return !slices.ContainsFunc(sites, func(site ir.CallInstruction) bool { return site.Common().IsInvoke() })
	}
	return isPassedToOnce(fn) || complete && len(sites) > 0 && !slices.ContainsFunc(sites, func(site ir.CallInstruction) bool {
		_, isGo := site.(*ir.Go)
		return isGo || !g.isSetUp(site, o, seen)
	})
}

func isPassedToOnce(literal *ir.Function) bool {
	if literal.Parent() == nil {
		return false
	}
	for instr := range source.Instructions(literal.Parent()) {
		if isOnce(instr) && funcOf(instr.(*ir.Call).Call.Args[1]) == literal {
			return true
		}
	}
	return false
}

func isOnce(instr ir.Instruction) bool {
	call, ok := instr.(*ir.Call)
	return ok && op.Declared(call.Call.StaticCallee()) != nil && source.Name(call.Call.StaticCallee()) == "sync.Once.Do"
}

// isOnlyPassedToOnce reports whether the function that an instruction names goes to a sync.Once, and nowhere else.
func isOnlyPassedToOnce(referrer ir.Instruction) bool {
	if closure, ok := referrer.(*ir.MakeClosure); ok {
		return len(*closure.Referrers()) == 1 && isOnce((*closure.Referrers())[0])
	}
	return isOnce(referrer)
}

// returnsFrame reports whether a declared function returns a root, or a func that calls one.
func (g *Graph) returnsFrame(fn *ir.Function) bool {
	for instr := range source.Instructions(fn) {
		if ret, ok := instr.(*ir.Return); ok && fn.Parent() == nil && len(ret.Results) > 0 {
			if frame := funcOf(ret.Results[0]); frame != nil && (g.prog.Source.IsMarked(frame) || g.callsRoot(frame)) {
				return true
			}
		}
	}
	return false
}

func funcOf(v ir.Value) *ir.Function { return (&ir.CallCommon{Value: v}).StaticCallee() }

func (g *Graph) callsRoot(fn *ir.Function) bool {
	for instr := range source.Instructions(fn) {
		if site, ok := instr.(ir.CallInstruction); ok && g.calleeOf(site) != nil && g.prog.Source.IsMarked(g.calleeOf(site)) {
			return true
		}
	}
	return false
}

func isEntry(fn *ir.Function) bool {
	f := op.Declared(fn)
	return f == nil || f.Signature().Recv() == nil && (f.Name() == "init" || f.Name() == "main" && f.Pkg().Name() == "main")
}

// loopAround returns the blocks of the outermost loop that holds an instruction.
func loopAround(at ir.Instruction) []*ir.BasicBlock {
	switch b := at.Block(); {
	case b.SCC != nil && len(b.SCC.Blocks) > 1:
		return b.SCC.Blocks
	case slices.Contains(b.Succs, b):
		return []*ir.BasicBlock{b}
	}
	return nil
}

// isMadeBefore reports whether every path to an instruction within its function makes an arena.
func (g *Graph) isMadeBefore(at ir.Instruction, o *origin, depth int) bool {
	for b := at.Block(); b != nil; b = b.Idom() {
		for _, instr := range b.Instrs {
			if instr == at {
				break
			}
			if call, ok := instr.(*ir.Call); ok && (call == o.call || depth > 0 && g.alwaysMakes(g.calleeOf(call), o, depth-1)) {
				return true
			}
		}
	}
	return false
}

func (g *Graph) alwaysMakes(fn *ir.Function, o *origin, depth int) bool {
	if fn == nil {
		return false
	}
	returns := false
	for instr := range source.Instructions(fn) {
		if _, ok := instr.(*ir.Return); ok {
			if returns = true; !g.isMadeBefore(instr, o, depth) {
				return false
			}
		}
	}
	return returns
}

// calleeOf returns the body of a static callee that can name an arena, or nil.
func (g *Graph) calleeOf(site ir.CallInstruction) *ir.Function {
	if callee := site.Common().StaticCallee(); callee != nil && slices.Contains(g.packages, g.prog.Source.PackageOf(callee)) {
		return g.prog.Source.Body(callee)
	}
	return nil
}

// runsEachFrame reports whether a function calls a root, and has no loop or func literal that may run more
// frames. Its resets are then all that its frames need.
func (g *Graph) runsEachFrame(fn *ir.Function) bool {
	for instr := range source.Instructions(fn) {
		if len(loopAround(instr)) > 0 && g.mayRunFrame(instr, map[*ir.Function]bool{}) {
			return false
		}
	}
	return g.callsRoot(fn) && !slices.ContainsFunc(fn.AnonFuncs, g.callsRoot)
}

// mayRunFrame reports whether a frame can run during an instruction, on this goroutine or while it waits.
func (g *Graph) mayRunFrame(instr ir.Instruction, seen map[*ir.Function]bool) bool {
	switch instr := instr.(type) {
	case *ir.Recv, *ir.Send, *ir.Select:
		return true
	case ir.CallInstruction:
		if source.Builtin(instr.Common()) != "" || op.OfCall(instr.Common()) != op.None && op.OfCall(instr.Common()) != op.For {
			return false
		}
		callee := g.calleeOf(instr)
		return callee == nil || g.funcMayRunFrame(callee, seen)
	}
	return false
}

func (g *Graph) funcMayRunFrame(fn *ir.Function, seen map[*ir.Function]bool) bool {
	if seen[fn] {
		return false
	}
	seen[fn] = true
	return g.prog.Source.IsMarked(fn) || slices.ContainsFunc(fn.Blocks, func(b *ir.BasicBlock) bool {
		return slices.ContainsFunc(b.Instrs, func(instr ir.Instruction) bool { return g.mayRunFrame(instr, seen) })
	})
}

// callersOf returns the calls of a function. They are not complete if it is a value, or if an importer that is not in
// the build may name it.
func (g *Graph) callersOf(fn *ir.Function) (sites []ir.CallInstruction, complete bool) {
	f := op.Declared(fn)
	if f == nil {
		return callsOfLiteral(fn)
	}
	sites, complete = g.flow.Callers(fn)
	isValue := slices.ContainsFunc(g.flow.Referrers(fn), func(referrer ir.Instruction) bool { return !op.IsCallOf(referrer, fn) })
	return sites, complete && !isValue && !(f.Exported() && g.hasHiddenImporters(f.Pkg()))
}

// callsOfLiteral returns the call of a func literal that is called where it stands.
func callsOfLiteral(fn *ir.Function) (sites []ir.CallInstruction, complete bool) {
	if fn.Parent() == nil {
		return nil, false
	}
	for instr := range source.Instructions(fn.Parent()) {
		if site, ok := instr.(*ir.Call); ok && site.Call.StaticCallee() == fn {
			if call, ok := site.Source().(*ast.CallExpr); ok && ast.Unparen(call.Fun) == fn.Source() {
				return []ir.CallInstruction{site}, true
			}
		}
	}
	return nil, false
}
