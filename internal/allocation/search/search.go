// Package search goes through the user's own code from the roots. It applies waivers and steady at each
// site and call, and asks package summary about each call that leaves that code.
package search

import (
	"context"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
)

// A Searcher checks the roots of one component of a program. It is not safe for concurrent use.
type Searcher struct {
	*sites.Expander
	Roots []*Root

	KeepCalls bool // fill Result.Calls

	ctx     context.Context
	policy  *policy.Policy
	library *summary.Library
	waivers map[waiver]*waiver
	passed  map[*sites.Item]*sites.Passed
	lost    map[*sites.Item]*sites.Targets
}

// New returns a Searcher for those marks and contracts that are in a component. Close must be called when it
// is done with. Once ctx is done its searches stop early, and their results mean nothing.
func New(ctx context.Context, prog *program.Program, graph *callgraph.Graph, pol *policy.Policy, marks []*policy.Mark, contracts []*policy.Contract, o sites.Options) *Searcher {
	x := sites.NewExpander(prog, graph, pol.IsCold, o)
	s := &Searcher{
		Expander: x, ctx: ctx, policy: pol, library: summary.New(x, pol), waivers: map[waiver]*waiver{},
		passed: map[*sites.Item]*sites.Passed{}, lost: map[*sites.Item]*sites.Targets{},
	}
	var marked []*machine.Func
	for _, m := range marks {
		marked = append(marked, m.Copies...)
	}
	s.library.Anticipate(marked)
	for _, m := range marks {
		s.addMark(m)
	}
	for _, c := range graph.Bind(contracts) {
		s.addContract(c)
	}
	return s
}

// Close stops the Searcher's work in the background.
func (s *Searcher) Close() { s.library.Close() }

// Check searches from all roots. Where hot code breaks an assumption that a class rests on, it drops the
// summaries that made it and goes through the user's code again, which expands nothing twice.
func (s *Searcher) Check() *Result {
	for {
		r := s.From(s.Roots...)
		if s.ctx.Err() != nil || len(s.Steady.Broken(r.Assumptions, r.Hot)) == 0 {
			return r
		}
		s.library.Invalidate()
	}
}

// A state is a function in a context, with all that the way there changes about its findings.
type state struct {
	Node   *sites.Node
	waiver *waiver
	class  finding.Class // the mildest on the way
	scope  *policy.Scope
	steady bool
}

func (s state) mildest() finding.Class {
	if s.steady {
		return finding.Always
	}
	return finding.OnError
}

// A Visit is a state, with the first and so the shortest way to it.
type Visit struct {
	state
	Root   *Root
	From   *Visit
	Via    *sites.Item    // of From
	Detour []summary.Step // through other code, which ends in the call Last
	Last   *sites.Item
}

// An Outcome is an item of the user's code that allocates, itself or through a witness beyond it.
type Outcome struct {
	At      *Visit
	Item    *sites.Item
	Class   finding.Class
	Site    *sites.Site      // its own, or nil
	Witness *summary.Witness // or nil; both are for a call that a //hot:tolerate lets pass

	entry *summary.State
	worst finding.Class
}

// A Result is what a search from some roots has met.
type Result struct {
	summary.Tally
	Visits    []*Visit
	Failures  []Outcome
	Tolerated []Outcome // by steady
	Engine    []Outcome // calls that a //hot:tolerate lets pass
	Waived    map[*sites.Item]bool
	Calls     []Call // all the ways between the visits, if Searcher.KeepCalls is set

	roots   []*Root
	seen    map[state]*Visit
	calls   map[callKey]*call
	callees *Callees // of the call that is being followed, if calls are kept
}

// From searches from some roots, breadth first.
func (s *Searcher) From(roots ...*Root) *Result {
	r := &Result{roots: roots, Waived: map[*sites.Item]bool{}, seen: map[state]*Visit{}, calls: map[callKey]*call{}}
	for _, root := range roots {
		r.enqueue(&Visit{state: state{Node: root.start, scope: root.scope, steady: root.Steady}, Root: root})
	}
	for i := 0; i < len(r.Visits) && s.ctx.Err() == nil; i++ {
		v := r.Visits[i]
		items := s.Items(v.Node)
		if v.Node.Body != nil && !v.waiver.hidesAll() {
			r.Nodes = append(r.Nodes, v.Node)
		}
		if v.Node.Func != nil && v.isHot(v.class) {
			r.Hot.Funcs = append(r.Hot.Funcs, v.Node.Func)
		}
		for _, it := range items {
			if targets := s.Targets(it); targets != nil && !targets.Shared {
				s.library.Prefetch(targets)
			}
		}
		for _, it := range items {
			s.inspect(r, v, it)
		}
	}
	r.seen, r.calls = nil, nil
	return r
}

// isHot reports whether code of some class runs in a steady frame.
func (s state) isHot(class finding.Class) bool {
	return class == finding.Always && (s.waiver == nil || !s.waiver.cold)
}

func (r *Result) enqueue(v *Visit) {
	if r.seen[v.state] == nil {
		r.seen[v.state] = v
		r.Visits = append(r.Visits, v)
	}
	if r.callees != nil {
		r.callees.List = append(r.callees.List, Callee{r.seen[v.state], v.Detour, v.Last})
	}
}

func (r *Result) add(o Outcome) {
	if o.Class <= o.At.mildest() {
		r.Failures = append(r.Failures, o)
	} else {
		r.Tolerated = append(r.Tolerated, o)
	}
}

func (s *Searcher) inspect(r *Result, v *Visit, it *sites.Item) {
	site, targets := s.Site(it), s.Targets(it)
	at := v.state
	if site != nil || targets != nil && len(targets.Edges) > 0 {
		claim := s.Claim(it)
		if at.class = max(at.class, claim.Rule.Class()); claim.Rule != 0 {
			r.Assumptions = append(r.Assumptions, claim.Assumes...)
			if v.class == finding.Always && !v.waiver.hidesAll() {
				r.Claims = append(r.Claims, summary.Claimed{Item: it, Claim: claim})
			}
		}
	}
	var kinds finding.Kinds
	for _, allow := range it.Allows {
		kinds, r.Waivers = kinds|allow.Kinds, append(r.Waivers, allow.Placed)
	}
	if kinds != 0 {
		at.waiver = s.waive(at.waiver, it, kinds, false)
	}
	if site != nil && at.waiver.hides(site.Kind) {
		r.Waived[it] = true
	} else if site != nil {
		r.add(Outcome{At: v, Item: it, Class: at.class, Site: site})
	}
	if targets == nil {
		return
	}
	r.Assumptions = append(r.Assumptions, it.Assumptions()...)
	c := s.call(r, v, it, at)
	if c.witness != nil {
		r.add(Outcome{At: v, Item: it, Class: c.witness.Class, Witness: c.witness, entry: c.entry, worst: at.class})
	} else if c.flags&summary.Tolerated != 0 {
		r.Engine = append(r.Engine, Outcome{At: v, Item: it, Class: at.class})
	}
	if c.flags&(summary.Waived|summary.Tolerated) != 0 {
		r.Waived[it] = true
	}
	if at.isHot(at.class) {
		r.AddCall(it, targets, c.isRead)
	}
	if !c.isRead && (at.waiver == nil || !at.waiver.cold || at.waiver.hasCallbacks()) {
		s.followLost(r, v, it, at)
	}
}

// Sites returns all that allocates under the call of an outcome. That reads what its verdict had no need of.
func (s *Searcher) Sites(o Outcome) []*summary.Witness {
	return s.library.Sites(o.entry, o.worst, max(o.Class, o.At.mildest()))
}
