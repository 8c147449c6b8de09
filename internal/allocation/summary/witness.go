package summary

import (
	"cmp"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
)

// A visit is a state, with the first and so the shortest way to it.
type visit struct {
	*State
	from *visit
	via  *sites.Item // the call whose targets it is, or is one of
	own  *summary    // what it has of its own, until the search ends
}

func (v *visit) next(a arc) *visit { return &visit{State: a.to, from: v, via: cmp.Or(a.item, v.via)} }

func (v *visit) path() (steps []Step) {
	reversed := make([]Step, 0, 32) // on the stack
	for ; v != nil; v = v.from {
		if v.node != nil {
			reversed = append(reversed, Step{v.via, v.node})
		}
	}
	steps = append(steps, reversed...)
	slices.Reverse(steps)
	return steps
}

// A search looks for a site of some class or a worse one. It takes what is cheap and likely to be real first.
type search struct {
	*Library
	class  finding.Class
	seen   map[*State]bool
	visits []*visit

	queue   []*visit
	later   [numPhases][]func()
	found   *Witness
	unknown *Witness // stands if nothing better is as near
}

// The phases in which what has been put off is taken up, when nothing nearer is left.
const (
	dynamicCalls = iota
	guesses
	waivedCode
	numPhases
)

func (l *Library) witness(q query) *Witness {
	w, ok := l.witnesses[q]
	if ok || q.state.summaries[q.class] != nil {
		return w
	}
	if q.class == finding.Always && !q.state.isWaived() {
		w = l.certainWitness(q.state, false)
	}
	if w == nil {
		s := &search{Library: l, class: q.class, seen: map[*State]bool{}}
		if w = s.run(q.state); w == nil {
			s.settle()
			return nil
		}
	}
	l.witnesses[q] = w
	return w
}

func (s *search) run(start *State) *Witness {
	s.add(&visit{State: start})
	for {
		for ; len(s.queue) > 0 && s.found == nil; s.queue = s.queue[1:] {
			if v := s.queue[0]; v.node != nil {
				s.function(v)
			} else {
				s.edges(v)
			}
		}
		phase := slices.IndexFunc(s.later[:], func(work []func()) bool { return len(work) > 0 })
		if w := cmp.Or(s.found, s.unknown); w != nil || phase < 0 {
			return w
		}
		work := s.later[phase][0]
		s.later[phase] = s.later[phase][1:]
		work()
	}
}

func (s *search) add(v *visit) {
	s.seen[v.State], v.own = true, &summary{state: v.State, class: s.class}
	s.visits, s.queue = append(s.visits, v), append(s.queue, v)
}

func (s *search) follow(v *visit, a arc) {
	if v.own.arcs = append(v.own.arcs, a); a.to == nil {
		v.own.flags |= CallsBack
	} else if !s.seen[a.to] && a.to.summaries[s.class] == nil {
		s.add(v.next(a))
	}
}

// function looks at the items of a function: the sites, and then the calls.
func (s *search) function(v *visit) {
	items := s.x.Items(v.node)
	for _, it := range items {
		if !it.IsCall() && !v.isWaived() && s.found == nil {
			s.item(v, it)
		}
	}
	for _, it := range items {
		switch {
		case s.found != nil || !it.IsCall() || v.isWaived() && !s.x.MayCallBack(it):
		case it.IsDynamic():
			s.later[dynamicCalls] = append(s.later[dynamicCalls], func() { s.item(v, it) })
		default:
			s.item(v, it)
		}
	}
}

func (s *search) item(v *visit, it *sites.Item) {
	if claim := s.x.Claim(it); claim.Rule.Class() > s.class {
		v.own.flags, v.own.claims, v.own.assumes = v.own.flags|Milder, append(v.own.claims, Claimed{it, claim}), append(v.own.assumes, claim.Assumes...)
		return
	}
	hidden := v.hidden
	for _, allow := range it.Allows {
		if hidden |= allow.Kinds; !v.isWaived() {
			v.own.waivers = append(v.own.waivers, allow.Placed)
		}
	}
	switch site := s.x.Site(it); {
	case site == nil:
	case hidden.Has(site.Kind):
		v.own.flags |= Waived
	case s.x.Claim(it).Rule.Class() > s.class: // resolving it has given it one
		v.own.flags |= Milder
	case site.Kind != finding.Unknown:
		s.found = &Witness{v.path(), it, site, s.class, false}
	case s.unknown == nil:
		s.unknown = &Witness{v.path(), it, site, s.class, false}
	}
	if targets := s.x.Targets(it); targets != nil {
		v.own.assumes = append(v.own.assumes, it.Assumptions()...)
		s.follow(v, arc{item: it, to: s.Entry(it, hidden, v.scope)})
	}
}

// edges follows the targets of a call, and applies the waivers that name them.
func (s *search) edges(v *visit) {
	for _, e := range v.targets.Edges {
		switch isGuess := e.Guess != nil; {
		case s.found != nil:
		case e.Class > s.class:
			v.own.flags |= Milder
		case isGuess && v.isWaived() && !s.x.IsGuessWorthFollowing(v.call, e):
			v.own.flags |= Waived
		case s.isOwn(e):
			s.follow(v, arc{edge: e})
		case v.isWaived():
			if v.own.flags |= Waived; s.x.EdgeMayCallBack(v.call, e) {
				s.enter(v, e, v.hidden)
			}
		case isGuess:
			s.later[guesses] = append(s.later[guesses], func() { s.cross(v, e) })
		default:
			s.cross(v, e)
		}
	}
}

// isOwn reports whether an edge leads into the user's code. An engine that they tolerate is a library wherever it lies.
func (l *Library) isOwn(e *sites.Edge) bool {
	return l.x.Prog.IsOwn(e.Body.Of.Pkg) && program.HasSource(e.Body.Of) && l.policy.Tolerates(e.Body.Of) == nil
}

// waiverOf returns the cold or the trust that covers the code behind an edge, and whether it ends the search.
func (l *Library) waiverOf(s *State, e *sites.Edge) (waiver *directive.Placed, isFinal bool) {
	callee := e.Body.Of
	if s.call != nil && s.call.In.Body == nil { // a mark outranks a waiver
		return nil, false
	}
	if d := l.policy.ColdByName(callee); d != nil {
		return d.Placed, true
	}
	if d := s.scope.Trust(callee); d != nil {
		return d.Placed, false
	}
	if program.HasSource(callee) {
		return l.policy.Cold(callee), false
	}
	return nil, false
}

func (s *search) cross(v *visit, e *sites.Edge) {
	waiver, isFinal := s.waiverOf(v.State, e)
	flag := Waived
	if d := s.policy.Tolerates(e.Body.Of); d != nil && waiver == nil && (v.call == nil || v.call.In.Body != nil) {
		if w := s.certainWitness(v.State, true); w != nil {
			s.found = &Witness{append(v.path(), w.Path...), w.Item, w.Site, s.class, len(v.path()) == 0}
			s.found.Path[len(v.path())].Via = v.via
			return
		}
		waiver, flag = d.Placed, Tolerated
	}
	if waiver == nil {
		s.enter(v, e, v.hidden)
		return
	}
	if v.own.flags, v.own.waivers = v.own.flags|flag, append(v.own.waivers, waiver); !isFinal {
		s.later[waivedCode] = append(s.later[waivedCode], func() {
			if call := cmp.Or(v.call, v.via); call == nil || s.x.EdgeMayCallBack(call, e) {
				s.enter(v, e, finding.Allocations)
			}
		})
	}
}

func (s *search) enter(v *visit, e *sites.Edge, hidden finding.Kinds) {
	if hidden == finding.Allocations && s.policy.ColdByName(e.Body.Of) != nil {
		return
	}
	for _, n := range s.x.Follow(e) {
		if n.Func != nil && s.policy.ColdLiteral(n.Source()) != nil && hidden != finding.Allocations {
			v.own.flags, v.own.waivers, hidden = v.own.flags|Waived, append(v.own.waivers, s.policy.ColdLiteral(n.Source())), finding.Allocations
		}
		if hidden == finding.Allocations {
			n = s.x.Coarse(n)
		}
		s.follow(v, arc{edge: e, to: s.state(stateKey{node: n, hidden: hidden, scope: v.scope})})
	}
}

// settle gives each state that the search has met its summary, and folds their flags from callee to caller.
func (s *search) settle() {
	for _, v := range s.visits {
		v.summaries[s.class], s.summaries = v.own, append(s.summaries, v.own)
	}
	var raise func(*summary, Flags)
	raise = func(to *summary, flags Flags) {
		if to.flags|flags != to.flags {
			to.flags |= flags
			for _, user := range to.users {
				raise(user, inherited(to))
			}
		}
	}
	for _, v := range slices.Backward(s.visits) {
		for _, a := range v.own.arcs {
			if a.to != nil {
				below := a.to.summaries[s.class]
				below.users = append(below.users, v.own)
				raise(v.own, inherited(below))
			}
		}
	}
}

// inherited returns the flags that a caller has from a callee. What a waiver hides is told at the waiver.
func inherited(below *summary) Flags {
	if below.state.isWaived() && below.state.node != nil {
		return below.flags &^ Waived
	}
	return below.flags
}
