package summary

import (
	"cmp"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// maxCertainDepth is how many calls deep a site is sought that every path passes.
const maxCertainDepth = 16

type certainKey struct {
	state   *State
	depth   int
	dynamic bool
}

// certainWitness returns a site that a call is certain to allocate at, or nil. That takes a complete set of
// targets, each of which can return, and passes on every path that does a site which always allocates.
// Unless dynamic is set it follows only direct calls, which is much cheaper.
func (l *Library) certainWitness(call *State, dynamic bool) *Witness {
	return l.certainAt(certainKey{call, 0, dynamic})
}

// IsCertain reports whether a call is certain to allocate, as //hot:tolerate asks it.
func (l *Library) IsCertain(call *State) bool { return l.certainWitness(call, true) != nil }

func (l *Library) certainAt(key certainKey) *Witness {
	w, ok := l.certain[key]
	if !ok {
		if key.state.node != nil {
			w = l.certainInFunc(key)
		} else {
			w = l.certainInTargets(key)
		}
		l.certain[key] = w
	}
	return w
}

func (l *Library) certainInTargets(key certainKey) (first *Witness) {
	s := key.state
	if !s.targets.Complete || len(s.targets.Free) > 0 || key.depth == maxCertainDepth {
		return nil
	}
	for _, e := range s.targets.Edges {
		if waiver, _ := l.waiverOf(s, e); waiver != nil || l.isOwn(e) || e.Class != finding.Always || !key.dynamic && l.policy.Tolerates(e.Body.Of) != nil {
			return nil
		}
		for _, n := range l.x.Follow(e) {
			w := l.certainAt(certainKey{l.state(stateKey{node: n, hidden: s.hidden, scope: s.scope}), key.depth + 1, key.dynamic})
			if w == nil || n.Func != nil && l.policy.ColdLiteral(n.Source()) != nil {
				return nil
			}
			if first == nil {
				first = &Witness{append([]Step{{To: n}}, w.Path...), w.Item, w.Site, finding.Always, true}
			}
		}
	}
	return first
}

// certainInFunc looks for a path that returns and passes nothing certain, through the fewest items first.
func (l *Library) certainInFunc(key certainKey) (first *Witness) {
	n := key.state.node
	if n.Func == nil { // a wrapper has one path, and of assembly nothing is known
		if n.Body.Of.IsWrapper() || n.Body.Of.InRuntime() {
			return l.certainAmong(l.x.Items(n), key)
		}
		return nil
	}
	env, inBlock := n.Func.Env, map[*ir.BasicBlock][]*sites.Item{}
	for _, it := range l.x.Items(n) {
		if it.Instr != nil {
			inBlock[it.Instr.Block()] = append(inBlock[it.Instr.Block()], it)
		}
	}
	start := env.Fn.Blocks[0]
	seen, free, costly := map[*ir.BasicBlock]bool{start: true}, []*ir.BasicBlock{}, []*ir.BasicBlock{start}
	for len(free)+len(costly) > 0 {
		var b *ir.BasicBlock
		if len(free) > 0 {
			b, free = free[0], free[1:]
		} else if b, costly = costly[0], costly[1:]; !l.mayReturn(b, env) {
			continue
		} else if w := l.certainAmong(inBlock[b], key); w != nil {
			first = cmp.Or(first, w)
			continue
		}
		if _, returns := b.Control().(*ir.Return); returns {
			return nil
		}
		for _, next := range b.Succs {
			switch {
			case seen[next] || !env.IsTaken(b, next):
			case len(inBlock[next]) == 0:
				seen[next], free = true, append(free, next)
			default:
				seen[next], costly = true, append(costly, next)
			}
		}
	}
	return first
}

// mayReturn reports whether a path leads from b to a return in a context.
func (l *Library) mayReturn(b *ir.BasicBlock, env *constprop.Env) bool {
	seen := map[*ir.BasicBlock]bool{}
	var from func(*ir.BasicBlock) bool
	from = func(b *ir.BasicBlock) bool {
		if seen[b] {
			return false
		}
		seen[b] = true
		_, returns := b.Control().(*ir.Return)
		return returns || slices.ContainsFunc(b.Succs, func(next *ir.BasicBlock) bool { return env.IsTaken(b, next) && from(next) })
	}
	return from(b)
}

// certainAmong returns the witness of the first item that is certain.
func (l *Library) certainAmong(items []*sites.Item, key certainKey) *Witness {
	for _, it := range slices.SortedStableFunc(slices.Values(items), sites.CheapestFirst) {
		hidden := key.state.hidden
		for _, allow := range it.Allows {
			hidden |= allow.Kinds
		}
		if it.IsDynamic() && !key.dynamic || !it.IsCall() && !it.MayBeCertain() || l.x.Claim(it).Rule != 0 && !key.dynamic {
			continue
		}
		if site := l.x.Site(it); site != nil && site.Certain && !hidden.Has(site.Kind) {
			return &Witness{Item: it, Site: site}
		} else if site != nil || l.x.Targets(it) == nil {
			continue
		}
		if w := l.certainAt(certainKey{l.Entry(it, hidden, key.state.scope), key.depth, key.dynamic}); w != nil {
			found := *w
			found.Path = slices.Clone(w.Path)
			found.Path[0].Via = it
			return &found
		}
	}
	return nil
}
