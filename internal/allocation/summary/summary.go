// Package summary answers for the code beyond a call that leaves the user's own: its worst class with one
// witness, and the user's functions that it calls back.
//
// A search goes breadth first, and stops at the first site. One that finds none leaves a summary on every
// state that it has met, and no later search enters those again. Under a waiver nothing is sought but
// callbacks, and only where the call graph says that one may lie. Nothing here is safe for concurrent use.
package summary

import (
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
)

// A Library holds the summaries of one component of a program.
type Library struct {
	x      *sites.Expander
	policy *policy.Policy
	loader *loader

	states    map[stateKey]*State
	summaries []*summary
	witnesses map[query]*Witness
	callbacks map[query][]Callback
	certain   map[certainKey]*Witness
	walks     int // that callbacksOf has made
}

// New returns a Library with no summaries. Close must be called when it is done with.
func New(x *sites.Expander, pol *policy.Policy) *Library {
	return &Library{
		x: x, policy: pol, loader: newLoader(x.Prog), states: map[stateKey]*State{},
		witnesses: map[query]*Witness{}, callbacks: map[query][]Callback{}, certain: map[certainKey]*Witness{},
	}
}

// Close stops the loading of source ahead of the searches.
func (l *Library) Close() { l.loader.stop() }

// A State is a function in a context, or the targets of a call, with the waivers that hold there.
type State struct {
	stateKey
	summaries [finding.OnError + 1]*summary // for each class, once no site that bad is under it
	lastWalk  int                           // of Library.walks, that has met it
}

type stateKey struct {
	node    *sites.Node
	targets *sites.Targets
	call    *sites.Item // of the targets, where waivers or callbacks depend on it
	hidden  finding.Kinds
	scope   *policy.Scope
}

func (s *State) isWaived() bool { return s.hidden == finding.Allocations }

func (l *Library) state(key stateKey) *State {
	if key.hidden &= finding.Allocations; key.hidden == finding.Allocations {
		key.scope = nil
	}
	if l.states[key] == nil {
		l.states[key] = &State{stateKey: key}
	}
	return l.states[key]
}

// Entry returns the state of a call, with some kinds of site hidden.
func (l *Library) Entry(call *sites.Item, hidden finding.Kinds, scope *policy.Scope) *State {
	key := stateKey{targets: l.x.Targets(call), hidden: hidden, scope: scope}
	if !key.targets.Shared || hidden&finding.Allocations == finding.Allocations {
		key.call = call
	}
	return l.state(key)
}

// Flags say what lies under a state.
type Flags uint8

// The flags.
const (
	CallsBack Flags = 1 << iota
	Waived          // an allow, a cold or a trust hides something
	Tolerated       // a //hot:tolerate does
	Milder          // something has a milder class than was sought
)

// A summary says that no site of some class, or a worse one, is under a state.
type summary struct {
	state   *State
	class   finding.Class
	flags   Flags // of all that is under it
	arcs    []arc
	waivers []*directive.Placed
	claims  []Claimed // that make items milder
	assumes []steady.Assumption
	users   []*summary
}

// A Claimed is an item with the claim that gives it its class.
type Claimed struct {
	Item  *sites.Item
	Claim steady.Claim
}

// An arc leads from a function to the targets of one of its items, or from those along an edge.
type arc struct {
	item *sites.Item
	edge *sites.Edge
	to   *State // nil for an edge into the user's code
}

// A Step is a call on the way to a witness or a callback.
type Step struct {
	Via *sites.Item // nil for the call that the search started from
	To  *sites.Node
}

// A Witness is a site under a call.
type Witness struct {
	Path  []Step
	Item  *sites.Item
	Site  *sites.Site
	Class finding.Class

	IsCertain bool // every path of the call that returns passes such a site
}

// A Callback is an edge from other code into the user's.
type Callback struct {
	Path      []Step
	Via       *sites.Item // the last call
	Edge      *sites.Edge
	Class     finding.Class
	IsGuess   bool // only its type speaks for it, and nothing shows that the library has it
	InLibrary bool // the way passes code with source, and not only wrappers
}

type query struct {
	state *State
	class finding.Class
}

// A Verdict is the answer for a call.
type Verdict struct {
	Witness   *Witness // of the worst class; nil if there is none that was sought
	Callbacks []Callback
	Flags     Flags

	settled []*summary // that it rests on
}

// Check returns the verdict on an entry, for the classes from worst to mildest.
func (l *Library) Check(entry *State, worst, mildest finding.Class) (v Verdict) {
	seen := map[*sites.Edge]bool{}
	gather := func(s *State, class finding.Class) {
		v.settled, v.Flags = append(v.settled, s.summaries[class]), v.Flags|s.summaries[class].flags
		for _, back := range l.callbacksOf(query{s, class}) {
			if !seen[back.Edge] {
				seen[back.Edge], v.Callbacks = true, append(v.Callbacks, back)
			}
		}
	}
	for class := worst; class <= mildest; class++ {
		if v.Witness = l.witness(query{entry, class}); v.Witness != nil {
			break
		}
		if gather(entry, class); entry.summaries[class].flags&Milder == 0 {
			break
		}
	}
	return v
}

// Classed returns a witness with the class that the calls on its own path give it, or a milder one.
func (l *Library) Classed(w *Witness, atLeast finding.Class) *Witness {
	classed := *w
	classed.Class = max(atLeast, l.x.Claim(w.Item).Rule.Class())
	for _, step := range w.Path {
		if step.Via != nil {
			classed.Class = max(classed.Class, l.x.Claim(step.Via).Rule.Class())
		}
	}
	return &classed
}

// Callbacks returns the verdict on a call of which nothing is sought but callbacks.
func (l *Library) Callbacks(call *sites.Item, worst, mildest finding.Class) Verdict {
	return l.Check(l.Entry(call, finding.Allocations, nil), worst, mildest)
}

// callbacksOf returns the callbacks under a state that has a summary, the nearest first.
func (l *Library) callbacksOf(q query) []Callback {
	all, ok := l.callbacks[q]
	if ok || q.state.summaries[q.class].flags&CallsBack == 0 {
		return all
	}
	l.walks++
	q.state.lastWalk = l.walks
	queue := []*visit{{State: q.state}}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		for _, a := range at.summaries[q.class].arcs {
			switch {
			case a.to == nil && at.from != nil:
				path := at.path()
				inLibrary := slices.ContainsFunc(path, func(step Step) bool { return step.To.Func != nil })
				all = append(all, Callback{path, at.via, a.edge, q.class, a.edge.Guess != nil && inLibrary && !at.isWaived(), inLibrary})
			case a.to != nil && a.to.lastWalk != l.walks && a.to.summaries[q.class].flags&CallsBack != 0:
				a.to.lastWalk, queue = l.walks, append(queue, at.next(a))
			}
		}
	}
	l.callbacks[q] = all
	return all
}

// Invalidate drops the summaries that rest on an assumption which is now broken, and those that rest on them.
func (l *Library) Invalidate() {
	var drop func(*summary)
	drop = func(s *summary) {
		if s.state.summaries[s.class] == s {
			s.state.summaries[s.class] = nil
			for _, user := range s.users {
				drop(user)
			}
		}
	}
	for _, s := range l.summaries {
		if !l.x.Steady.Holds(s.assumes) {
			drop(s)
		}
	}
	l.summaries = slices.DeleteFunc(l.summaries, func(s *summary) bool { return s.state.summaries[s.class] != s })
	clear(l.witnesses)
	clear(l.callbacks)
	clear(l.certain)
}
