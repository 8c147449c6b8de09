package search

import (
	"cmp"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
)

// A call is what is known of some targets in one state. Calls that share their targets share it too.
type call struct {
	entry   *summary.State
	witness *summary.Witness
	flags   summary.Flags
	callees *Callees
	isRead  bool // all that it runs in a steady frame has been searched
}

type callKey struct {
	targets *sites.Targets
	state
}

// call follows the targets of an item into the user's code, and asks for the verdict on the rest.
func (s *Searcher) call(r *Result, v *Visit, it *sites.Item, at state) *call {
	targets := s.Targets(it)
	key := callKey{targets, at}
	if key.Node = nil; r.calls[key] != nil {
		s.keepCall(r, v, it, r.calls[key].callees)
		return r.calls[key]
	}
	c := &call{isRead: true, callees: s.keepCall(r, v, it, nil)}
	if targets.Shared {
		r.calls[key] = c
		s.library.Prefetch(targets)
	}
	if r.Free = append(r.Free, targets.Free...); at.isHot(at.class) {
		r.Hot.Unread = append(r.Hot.Unread, targets.Free...)
	}
	leaves := false
	for _, e := range targets.Edges {
		if s.Prog.IsOwn(e.Body.Of.Pkg) && program.HasSource(e.Body.Of) && (it.In.Body == nil || s.policy.Tolerates(e.Body.Of) == nil) {
			c.flags |= s.cross(r, Visit{state: at, Root: v.Root, From: v, Via: it}, e)
		} else {
			leaves = true
		}
	}
	if !leaves || at.waiver != nil && at.waiver.cold && !at.waiver.hasCallbacks() {
		return c
	}
	c.entry = s.library.Entry(it, at.waiver.hidden(), at.scope)
	take := func(verdict summary.Verdict) {
		r.Add(verdict)
		for _, back := range verdict.Callbacks {
			next := Visit{state: at, Root: v.Root, From: v, Via: it, Detour: back.Path, Last: back.Via}
			next.class = max(at.class, back.Class)
			if back.InLibrary && !back.IsGuess && at.waiver != nil && !at.waiver.cold {
				next.waiver = nil // no waiver of a library's code hides the user's callback
			}
			c.flags |= s.cross(r, next, back.Edge)
		}
	}
	var verdict summary.Verdict
	if at.class <= at.mildest() {
		verdict = s.library.Check(c.entry, at.class, at.mildest())
		take(verdict)
	}
	c.witness, c.flags = verdict.Witness, c.flags|verdict.Flags
	c.isRead = verdict.Flags&(summary.Waived|summary.Tolerated) == 0 && (c.witness == nil || c.witness.Class > finding.Always)
	if c.witness != nil {
		take(s.library.Callbacks(it, c.witness.Class, at.mildest()))
	} else if at.steady && (verdict.Flags&summary.Milder != 0 || at.class > finding.Always) {
		rest := s.library.Check(c.entry, finding.OnError, finding.OnError)
		if c.witness, c.flags = rest.Witness, c.flags|rest.Flags&summary.Tolerated; c.witness != nil {
			c.witness = s.library.Classed(c.witness, max(at.class, finding.Amortized))
		}
	}
	return c
}

// followLost follows the user's code that a call hands to a library which cannot be followed with it.
func (s *Searcher) followLost(r *Result, v *Visit, it *sites.Item, at state) {
	targets, ok := s.lost[it]
	if !ok && it.Instr != nil {
		targets = s.LostCallbacks(it, slices.DeleteFunc(slices.Clone(s.Targets(it).Edges), func(e *sites.Edge) bool {
			return s.Prog.IsOwn(e.Body.Of.Pkg) || s.policy.ColdByName(e.Body.Of) != nil
		}))
		s.lost[it] = targets
	}
	if targets == nil {
		return
	}
	if at.waiver != nil && !at.waiver.cold {
		at.waiver = nil
	}
	var detour []summary.Step
	if edges := s.Targets(it).Edges; len(edges) > 0 {
		detour = []summary.Step{{To: &sites.Node{Body: edges[0].Body, Pkg: s.Prog.Home(edges[0].Body.Of)}}}
	}
	var enter func(edges []*sites.Edge, depth int)
	enter = func(edges []*sites.Edge, depth int) {
		for _, e := range edges {
			if !e.Body.Of.IsWrapper() {
				if s.Prog.IsOwn(e.Body.Of.Pkg) && program.HasSource(e.Body.Of) {
					s.cross(r, Visit{state: at, Root: v.Root, From: v, Via: it, Detour: detour}, e)
				}
				continue
			}
			for _, n := range s.Follow(e) {
				for _, inner := range s.Items(n) {
					if next := s.Targets(inner); next != nil && depth < 3 {
						enter(next.Edges, depth+1)
					}
				}
			}
		}
	}
	s.keepCall(r, v, it, nil)
	enter(targets.Edges, 0)
}

// cross enters the user's code along an edge, and reports whether a waiver covers it. Cold code is entered
// only to find the callbacks that it was passed. Trusted code is searched with everything hidden, since it
// may also call those that it was given earlier.
func (s *Searcher) cross(r *Result, next Visit, e *sites.Edge) (flags summary.Flags) {
	callee, isMark := e.Body.Of, next.Via.In.Body == nil && len(next.Detour) == 0
	under := next.waiver
	if in := next.Via.In.Body; under != nil && !under.cold && e.Dynamic && e.Guess == nil && in != nil && in.Of.Pkg != callee.Pkg && next.scope.Trust(in.Of) != nil {
		under = nil // a callback from a trusted package of the user's, as from a library
	}
	waive := func(d *directive.Placed, cold bool) {
		r.Waivers, flags = append(r.Waivers, d), summary.Waived
		under = s.waive(under, next.Via, finding.Allocations, cold)
	}
	if d := s.policy.ColdByName(callee); d != nil && !isMark {
		r.Waivers = append(r.Waivers, d.Placed)
		return summary.Waived
	} else if d := s.policy.Cold(callee); d != nil {
		if waive(d, true); !under.hasCallbacks() {
			return flags
		}
	} else if d := cmp.Or(next.scope.Trust(callee), s.policy.Tolerates(callee)); d != nil && next.Via.In.Body != nil {
		waive(d.Placed, false)
		flags = 0 // what it hides is counted where that is
	}
	for _, n := range s.Follow(e) {
		if n.Func == nil { // its source cannot be built
			r.enqueue(&Visit{state{n, under, next.class, next.scope, next.steady}, next.Root, next.From, next.Via, next.Detour, next.Last})
			continue
		}
		v, outer := next, under
		v.waiver = under.entering(n.Source())
		if d := s.policy.ColdLiteral(n.Source()); d != nil {
			under = v.waiver
			waive(d, true)
			if v.waiver, under = under, outer; !v.waiver.hasCallbacks() {
				continue
			}
		}
		v.Node, v.class, v.scope = n, max(next.class, e.Class), s.policy.Join(next.scope, s.policy.ScopeOf(n.Pkg))
		r.enqueue(&v)
	}
	return flags
}
