package escape

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
)

// A sinkKind is how memory comes to outlive the frame.
type sinkKind uint8

const (
	stored    sinkKind = iota // in lasting memory
	mixed                     // in another arena
	pooled                    // in a pool or a table
	contained                 // in a Map, Heap, Queue or Ring
	sent                      // on a channel
	spawned                   // to a goroutine
	lost                      // to code that cannot be seen
)

// A sink is a place where arena memory must not get.
type sink struct {
	site
	value *node
	kind  sinkKind
	to    string  // what gets it, if pooled, contained or lost
	into  *object // if mixed
}

// A leak is arena memory at a sink, with the pointers that lead to it, the outermost first.
type leak struct {
	sink
	through []*derivation
}

func (l leak) memory() *object { return l.through[len(l.through)-1].to }

func (a *analysis) report(list *verdict.List) {
	for _, s := range a.sinks {
		if s.isAbandoned() {
			continue
		}
		placed := map[site]bool{}
		for _, l := range s.leaks() {
			if l.kind == mixed && !a.areApart(l.into.arena, l.memory().arena) {
				continue
			}
			// What is put in an object after it was given away escapes at that store.
			for _, t := range l.through[1:] {
				if t.by.instr != nil && l.runsBefore(t.by) {
					l.site, l.kind = t.by, stored
				}
			}
			if !placed[l.site] {
				placed[l.site] = true
				l.place(list, l.site, false, map[*context]bool{})
			}
		}
	}
}

func (s sink) leaks() (leaks []leak) {
	seen := map[*object]bool{}
	var search func(n *node, through []*derivation)
	search = func(n *node, through []*derivation) {
		for _, t := range n.derivations {
			switch {
			case !t.to.carries:
			case t.to.kind == taken:
				leaks = append(leaks, leak{s, append(slices.Clip(through), t)})
			case !seen[t.to]:
				seen[t.to] = true
				search(t.to.contents, append(slices.Clip(through), t))
			}
		}
	}
	search(s.value, nil)
	return leaks
}

// areApart reports whether two values are different arenas, which are reset at different times.
func (a *analysis) areApart(x, y ir.Value) bool {
	if x == nil || y == nil || x == y {
		return false
	}
	if i, j := constantIndex(x), constantIndex(y); i >= 0 && j >= 0 && i != j {
		return true
	}
	p, isParam := x.(*ir.Parameter)
	q, _ := y.(*ir.Parameter)
	return !a.Arenas.MayBeSame(x, y) || isParam && q != nil && p.Parent() == q.Parent() && !a.Arenas.Same(x, y)
}

// constantIndex returns the index of the element that v is loaded from, or -1.
func constantIndex(v ir.Value) int64 {
	if load, ok := v.(*ir.Load); ok {
		if element, ok := load.X.(*ir.IndexAddr); ok {
			if index, ok := element.Index.(*ir.Const); ok {
				return index.Int64()
			}
		}
	}
	return -1
}

// stack returns the calls that lead to a site, the outermost first, and then the site.
func (s site) stack() []site {
	stack := []site{s}
	for len(s.callers) > 0 {
		s = s.callers[0].site
		stack = append(stack, s)
	}
	slices.Reverse(stack)
	return stack
}

// runsBefore reports whether every way to another site passes this one.
func (s site) runsBefore(other site) bool {
	mine, theirs := s.stack(), other.stack()
	for i := range min(len(mine), len(theirs)) {
		if x, y := mine[i], theirs[i]; x != y {
			if x.context == y.context && x.instr.Block() == y.instr.Block() {
				return x.instr.ID() < y.instr.ID()
			}
			return x.context == y.context && x.instr.Block().Dominates(y.instr.Block())
		}
	}
	return false
}

// place reports a leak at the innermost call on the way to it that is in the package of its root. A shared
// context has several ways.
func (l leak) place(list *verdict.List, at site, isWaived bool, seen map[*context]bool) {
	if list.CanHold(at.instr) && l.Program.Source.PackageOf(at.fn) == at.root.pkg {
		isWaived = isWaived || at.isWaivedAbove(list, map[*context]bool{})
		list.Add(finding.Escape, at.instr, isWaived, func() finding.Finding { return l.describe(list, at) })
		return
	}
	if seen[at.context] {
		return
	}
	seen[at.context] = true
	for _, caller := range at.suppliers() {
		l.place(list, caller.site, isWaived || list.Waives(finding.Escape, at.instr), seen)
	}
}

// suppliers returns the callers of a context that hand it something that carries, or all if none does.
func (c *context) suppliers() []*call {
	if len(c.callers) < 2 {
		return c.callers
	}
	suppliesNothing := func(k *call) bool {
		return !slices.ContainsFunc(append(slices.Clip(k.args), k.nodes[k.common.Value]), func(n *node) bool {
			return n != nil && slices.ContainsFunc(n.derivations, func(t *derivation) bool { return t.to.carries })
		})
	}
	if some := slices.DeleteFunc(slices.Clone(c.callers), suppliesNothing); len(some) > 0 {
		return some
	}
	return c.callers
}

// isWaivedAbove reports whether an allow covers every way to a context.
func (c *context) isWaivedAbove(list *verdict.List, seen map[*context]bool) bool {
	if seen[c] {
		return true
	}
	seen[c] = true
	return len(c.callers) > 0 && !slices.ContainsFunc(c.suppliers(), func(k *call) bool {
		return !list.Waives(finding.Escape, k.instr) && !k.isWaivedAbove(list, seen)
	})
}
