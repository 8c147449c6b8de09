package walk

import (
	"github.com/zeroalloc/zeroalloc/internal/directive"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/policy"
	"github.com/zeroalloc/zeroalloc/internal/program"
)

// A state is a node, with all that the way there changes about its findings.
type state struct {
	node   *node
	waiver *waiver
	class  finding.Class // the mildest on the way
	scope  *policy.Scope
}

// A visit is a state, with the first and so the shortest way to it.
type visit struct {
	state
	from  *visit
	via   *item // of from
	depth int
}

func (v *visit) next(it *item, to state) *visit { return &visit{to, v, it, v.depth + 1} }

// A tally gathers what a search meets besides findings.
type tally struct {
	checked    []*node
	directives []*directive.Placed
	hidden     bool // a waiver hid something
}

// waiverAt returns the waiver that holds for an item, with the allows on its lines.
func (w *Walker) waiverAt(s state, it *item, t *tally) *waiver {
	var kinds finding.Kinds
	for _, allow := range it.allows {
		kinds |= allow.Kinds
		t.directives = append(t.directives, allow.Placed)
	}
	if kinds == 0 {
		return s.waiver
	}
	return w.waive(s.waiver, it, kinds, false)
}

// siteClass returns the class of an item's own site.
func (w *Walker) siteClass(s state, it *item) finding.Class {
	return max(s.class, w.class(it), it.siteClass)
}

// cross returns the states that an edge of an item leads to, under the waiver at that item.
//
// Cold code is entered only to find the callbacks that it was passed. Trusted code is walked with
// everything hidden, since it may also call those that it was given earlier.
func (w *Walker) cross(s state, under *waiver, it *item, e *edge, t *tally) []state {
	callee := e.frame.Of
	name := callee.LocalName()
	if callee.IsLiteral() {
		name = ""
	}
	if cold := w.policy.Cold(callee); cold != nil && program.HasSource(callee) {
		t.directives, t.hidden = append(t.directives, cold), true
		if under = w.waive(under, it, finding.Allocations, w.prog.IsOwn(callee.Pkg)); !under.hasCallbacks() {
			return nil
		}
	} else if trust := s.scope.Find(callee.Pkg.Path, name); trust != nil && s.node.frame != nil {
		t.directives = append(t.directives, trust.Placed)
		under = w.waive(under, it, finding.Allocations, false)
	}
	var states []state
	for _, n := range w.follow(e) {
		next := state{n, under, max(s.class, w.class(it)), s.scope}
		if n.own {
			next.waiver, next.scope = under.entering(n.env.Fn), w.policy.Join(s.scope, w.policy.ScopeOf(n.pkg))
		}
		states = append(states, next)
	}
	return states
}

// An expedition is a search of the code beyond a call that leaves the user's own.
type expedition struct {
	tally
	sites   []foreignSite
	returns []comeback
}

type foreignSite struct {
	at    *visit
	item  *item
	class finding.Class
}

// A comeback is a way from other code into the user's own again.
type comeback struct {
	*visit
	guessed bool // a library's call on the way has only a guess for its targets
}

// explore searches from a state outside the user's code, up to where that is entered again.
func (w *Walker) explore(start state) *expedition {
	if ex := w.beyond[start]; ex != nil {
		return ex
	}
	ex := new(expedition)
	w.beyond[start] = ex
	type leg struct {
		state
		inLibrary bool // has passed code with source, and not only wrappers
		guessed   bool
	}
	type stop struct {
		*visit
		leg
	}
	seen := map[leg]bool{}
	queue := []stop{{&visit{state: start}, leg{state: start}}}
	for i := 0; i < len(queue); i++ {
		v, at := queue[i].visit, queue[i].leg
		if !at.waiver.hidesAll() {
			ex.checked = append(ex.checked, at.node)
		}
		items := w.itemsOf(at.node)
		w.loader.prefetch(items)
		for _, it := range items {
			under := w.waiverAt(at.state, it, &ex.tally)
			if it.site != nil && under.hides(it.site.kind) {
				ex.hidden = true
			} else if it.site != nil {
				ex.sites = append(ex.sites, foreignSite{v, it, w.siteClass(at.state, it)})
			}
			for _, e := range it.edges {
				for _, s := range w.cross(at.state, under, it, e, &ex.tally) {
					next := leg{s, at.inLibrary || at.node.env != nil, at.guessed}
					next.guessed = next.guessed || e.guessed && next.inLibrary
					if s.node.own && next.inLibrary && !next.guessed && s.waiver != nil && !s.waiver.cold {
						next.waiver = nil // no waiver of a library's code hides the user's callback
					}
					if seen[next] || seen[leg{next.state, next.inLibrary, false}] {
						continue
					}
					if seen[next] = true; s.node.own {
						ex.returns = append(ex.returns, comeback{v.next(it, next.state), next.guessed})
					} else {
						queue = append(queue, stop{v.next(it, next.state), next})
					}
				}
			}
		}
	}
	return ex
}
