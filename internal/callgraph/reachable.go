package callgraph

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// canRun reports whether an instruction is in reachable code.
func (g *Graph) canRun(instr ir.Instruction) bool {
	return !source.IsCompiledOut(instr.Block()) && g.IsReachable(instr.Parent())
}

// mayRun is canRun without a search.
func (g *Graph) mayRun(instr ir.Instruction) bool { return !source.IsCompiledOut(instr.Block()) }

// IsReachable reports whether a function with source can run. The machine code says so of most. One that
// is inlined may leave no trace there, so for the rest it looks for a reachable referrer in the source.
func (g *Graph) IsReachable(fn *ir.Function) bool {
	fn = source.Outermost(fn)
	if known, ok := g.reachable[fn]; ok {
		return known
	}
	pending, seen := []*ir.Function{fn}, map[*ir.Function]bool{fn: true}
	for i := 0; i < len(pending); i++ {
		referrers, reachable := g.referrersOf(pending[i])
		if reachable {
			g.reachable[fn] = true
			return true
		}
		for _, referrer := range referrers {
			if referrer = source.Outermost(referrer); !seen[referrer] {
				seen[referrer] = true
				pending = append(pending, referrer)
			}
		}
	}
	for _, unreached := range pending {
		g.reachable[unreached] = false
	}
	return false
}

// referrersOf returns the functions that refer to fn, unless it is known to be reachable without them.
func (g *Graph) referrersOf(fn *ir.Function) (referrers []*ir.Function, reachable bool) {
	if known, ok := g.reachable[fn]; ok {
		return nil, known
	}
	home := g.prog.Source.PackageOf(fn)
	f, declared := fn.Object().(*types.Func)
	if !declared || source.IsWrapper(fn) || f.Name() == "init" || g.Reach().IsLibrary(home.Package) {
		return nil, true
	}
	copies := g.prog.Compiled(fn)
	if slices.ContainsFunc(copies, g.Reach().Holds) || slices.ContainsFunc(copies, g.Reach().Inlines) {
		return nil, true
	}
	if len(copies) > 0 && !slices.ContainsFunc(copies, (*machine.Func).MayVanish) {
		return nil, false
	}
	references, complete := g.references(f)
	for _, u := range references {
		referrers = append(referrers, u.at.Parent())
	}
	// The compiler may have resolved an interface call, and then inlined it.
	if home.Tier() != source.Standard {
		calls, _ := g.invocations(f, g.dependentsOf(home))
		for _, call := range calls {
			referrers = append(referrers, call.Parent())
		}
	}
	return referrers, !complete
}
