package usage

import (
	"go/constant"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Same reports whether two values are certain to be one arena: both can only come from one call of
// NewArena or NewWorkers, which runs once.
func (g *Graph) Same(a, b ir.Value) bool { return g.IsAmong(a, b) && g.IsAmong(b, a) }

// IsAmong reports whether a value is certain to be one arena, and that is among those that another can be.
func (g *Graph) IsAmong(a, b ir.Value) bool {
	p, q := g.nodes[a], g.nodes[b]
	if p == nil || q == nil || p.open || len(p.origins) != 1 || !slices.Contains(q.origins, p.origins[0]) {
		return false
	}
	o := p.origins[0]
	return op.OfCall(&o.call.Call) != op.NewRotation && g.runsOnce(o.calls[len(o.calls)-1])
}

// MayBeSame reports whether two values can be one arena.
func (g *Graph) MayBeSame(a, b ir.Value) bool {
	p, q := g.nodes[a], g.nodes[b]
	if p == nil || q == nil || len(p.origins) == 0 || len(q.origins) == 0 {
		x, y := fieldRead(a), fieldRead(b)
		return x == nil || y == nil || x.X.Type() != y.X.Type() && x.X.Type().String() != y.X.Type().String() || x.Field == y.Field
	}
	return slices.ContainsFunc(p.origins, func(o *origin) bool {
		return o.anyAlias(func(alias *origin) bool { return slices.Contains(q.origins, alias) })
	})
}

func fieldRead(v ir.Value) *ir.FieldAddr {
	if load, ok := v.(*ir.Load); ok {
		field, _ := load.X.(*ir.FieldAddr)
		return field
	}
	return nil
}

// Turns returns the fewest arenas that a rotation can have. A size that is not a constant in view counts as 2.
func (g *Graph) Turns(rotation ir.Value) int {
	const assumed = 2
	p := g.nodes[rotation]
	if p == nil || len(p.origins) == 0 {
		return assumed
	}
	var sizes []int
	if p.open {
		sizes = append(sizes, assumed)
	}
	for _, o := range p.origins {
		size := assumed
		if c, ok := o.call.Call.Args[0].(*ir.Const); ok && c.Value != nil && c.Value.Kind() == constant.Int {
			size = int(c.Int64())
		}
		sizes = append(sizes, size)
	}
	return slices.Min(sizes)
}

// runsOnce reports whether the program has only one way to get to an instruction.
func (g *Graph) runsOnce(at ir.Instruction) bool {
	fn := at.Parent()
	if fn.Parent() != nil || len(loopAround(at)) > 0 {
		return false
	}
	if known, ok := g.once[fn]; ok {
		return known
	}
	g.once[fn] = false // if it is recursive
	switch referrers := g.flow.Referrers(fn); len(referrers) {
	case 0:
		g.once[fn] = fn.Signature.Recv() == nil
	case 1:
		g.once[fn] = op.IsCallOf(referrers[0], fn) && g.runsOnce(referrers[0])
	}
	return g.once[fn]
}

// isLive reports whether anything could run a function. The call graph takes all of a library to be reachable, so
// that is not enough.
func (g *Graph) isLive(fn *ir.Function, seen map[*ir.Function]bool) bool {
	fn = source.Outermost(fn)
	if live, ok := seen[fn]; ok {
		return live
	}
	if isEntry(fn) || g.prog.Source.IsMarked(fn) {
		return true
	}
	seen[fn] = true // a cycle of calls gets the benefit of the doubt
	sites, complete := g.callersOf(fn)
	seen[fn] = !complete || slices.ContainsFunc(sites, func(site ir.CallInstruction) bool { return g.isLive(site.Parent(), seen) })
	return seen[fn]
}
