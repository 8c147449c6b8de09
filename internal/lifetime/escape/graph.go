package escape

import (
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

type objectKind uint8

const (
	local      objectKind = iota // made in the frame, on the stack or the heap
	lasting                      // all that outlives the frame
	taken                        // arena memory
	refilled                     // a scratch place, or the array behind one
	unfollowed                   // whatever the calls that have not been followed yet may supply
	dataless                     // marks the dynamic type of an interface value
)

// An object is all the memory that one instruction makes in one context.
type object struct {
	kind     objectKind
	made     site
	contents *node

	arena ir.Value     // that it is taken from, if known
	place *scratch.Var // that it stands for
	fn    *ir.Function // of a func value
	types typeid.Args  // of fn

	isIterator  bool // over the Map that it holds
	isPublished bool
	carries     bool     // it reaches arena memory, or a function that takes some
	waiting     []func() // for it to carry
}

// A pointer refers to a part of an object.
type pointer struct {
	to *object
	in path
}

func (p pointer) then(q path) pointer {
	if p.to.kind != lasting && p.to.kind != unfollowed {
		p.in = p.in.then(q)
	}
	return p
}

// A fact says that a part of a value may hold a pointer.
type fact struct {
	at path
	pointer
}

// A derivation is a fact, with the first way by which it came about.
type derivation struct {
	fact
	from *derivation
	by   site // a store, call or return worth telling of, or zero

	// A pointer to what is unfollowed keeps all its ways, which lead back to the calls that supply it.
	others     []*derivation
	follow     func() // at the start of a way
	isDemanded bool
}

// A node is a value in one context, or the contents of an object. It is nil if it cannot hold pointers.
type node struct {
	derivations []*derivation
	known       map[fact]*derivation // once there are too many to search
	sent        int                  // how many derivations the watchers have had
	watchers    []func(*derivation)
	isFinal     bool         // it gets no more facts
	library     *libraryCall // that it is part of, or nil
}

// A graph passes facts from node to node until there are no new ones.
type graph struct {
	pending []*node
	tasks   []func()
}

func (g *graph) add(n *node, f fact, from *derivation, by site) {
	if n == nil || n.isFinal {
		return
	}
	if known := n.find(f); known != nil {
		if f.to.kind == unfollowed {
			if known.others = append(known.others, from); known.isDemanded {
				g.demand(from)
			}
		}
		return
	}
	if !n.library.admits() {
		return
	}
	if n.sent == len(n.derivations) {
		g.pending = append(g.pending, n)
	}
	t := &derivation{fact: f, from: from, by: by}
	if n.derivations = append(n.derivations, t); n.known != nil {
		n.known[f] = t
	}
}

// demand follows the calls that supply a pointer to what is unfollowed.
func (g *graph) demand(t *derivation) {
	for pending := []*derivation{t}; len(pending) > 0; {
		t, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if t == nil || t.isDemanded {
			continue
		}
		if t.isDemanded = true; t.follow != nil {
			g.later(t.follow)
		}
		pending = append(append(pending, t.from), t.others...)
	}
}

func (n *node) find(f fact) *derivation {
	const searched = 16
	if n.known == nil && len(n.derivations) > searched {
		n.known = map[fact]*derivation{}
		for _, t := range n.derivations {
			n.known[t.fact] = t
		}
	}
	if n.known != nil {
		return n.known[f]
	}
	for _, t := range n.derivations {
		if t.fact == f {
			return t
		}
	}
	return nil
}

// watch calls f for each fact that n has or will get.
func (n *node) watch(f func(*derivation)) {
	if n == nil {
		return
	}
	if !n.isFinal {
		n.watchers = append(n.watchers, f)
	}
	for _, t := range n.derivations[:n.sent] {
		f(t)
	}
}

// later runs f when the facts have settled, which also keeps the stack flat under a long chain of calls.
func (g *graph) later(f func()) { g.tasks = append(g.tasks, f) }

func (g *graph) solve() {
	for len(g.pending)+len(g.tasks) > 0 {
		if len(g.pending) == 0 {
			task := g.tasks[0]
			g.tasks = g.tasks[1:]
			task()
			continue
		}
		n := g.pending[0]
		g.pending = g.pending[1:]
		for n.sent < len(n.derivations) {
			t := n.derivations[n.sent]
			n.sent++
			for _, f := range n.watchers {
				f(t)
			}
		}
	}
}

// point makes a node refer to an object.
func (g *graph) point(n *node, at path, to *object) {
	g.add(n, fact{at, pointer{to: to}}, nil, site{})
}

// move copies a part of one node to a part of another.
func (g *graph) move(from *node, part path, to *node, into path, by site) {
	if to == nil || to.isFinal {
		return
	}
	from.watch(func(t *derivation) {
		if rest, ok := t.at.within(part); ok {
			g.add(to, fact{into.then(rest), t.pointer}, t, by)
		}
	})
}

func (g *graph) copy(from, to *node) { g.move(from, "", to, "", site{}) }

// offset makes one node refer to a part of what another refers to.
func (g *graph) offset(from *node, part path, to *node) {
	from.watch(func(t *derivation) { g.add(to, fact{"", t.pointer.then(part)}, t, site{}) })
}

func (g *graph) newObject(kind objectKind, made site) *object {
	o := &object{kind: kind, made: made, contents: new(node), carries: kind == taken}
	if made.context != nil && kind == local {
		o.contents.library = made.library
	}
	switch kind {
	case lasting:
		g.point(o.contents, anywhere, o)
	case local, refilled:
		g.whenCarrying(o.contents, func() { g.setCarries(o) })
	}
	return o
}

func (g *graph) setCarries(o *object) {
	o.carries = true
	g.tasks, o.waiting = append(g.tasks, o.waiting...), nil
}

// whenCarrying calls f once, as soon as a node refers to an object that carries.
func (g *graph) whenCarrying(n *node, f func()) {
	once := func() {
		if call := f; call != nil {
			f = nil
			call()
		}
	}
	n.watch(func(t *derivation) {
		switch {
		case f == nil:
		case t.to.carries:
			g.later(once)
		case t.to.kind == local || t.to.kind == refilled:
			t.to.waiting = append(t.to.waiting, once)
		}
	})
}
