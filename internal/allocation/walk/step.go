package walk

import (
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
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
	name := ""
	if s.scope != nil && !callee.IsLiteral() { // working it out is costly, and only a trust needs it
		name = callee.LocalName()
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
		next := state{n, under, max(s.class, w.class(it), e.class), s.scope}
		if n.own {
			next.waiver, next.scope = under.entering(n.env.Fn), w.policy.Join(s.scope, w.policy.ScopeOf(n.pkg))
		}
		states = append(states, next)
	}
	return states
}
