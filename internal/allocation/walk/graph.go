// Package walk follows the calls from each root through the machine code, explains what it meets from the
// source, and reports what may allocate.
//
// It works on a graph that grows as it is searched. A node is one copy of a function's code in one calling
// context, and holds items: the expressions in it that may allocate, and the calls that lead further.
package walk

import (
	"go/ast"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Walker checks the roots of one program. It is not safe for concurrent use.
type Walker struct {
	MaxLegs int // Check sets it to DefaultMaxLegs if it is 0

	prog     *program.Program
	policy   *policy.Policy
	flow     *callgraph.Graph
	branches *controlflow.Analysis
	world    *constprop.World
	loader   *loader

	roots   []*root
	nodes   map[nodeKey]*node
	lines   map[*ir.Function]*lineIndex
	waivers map[waiver]*waiver
	undone  map[steady.Undo]bool
	beyond  map[searchKey]*expedition
	legs    int             // of those
	hot     []*machine.Func // what Check reached
}

// New returns a Walker for the marked functions and contracts of a program.
func New(prog *program.Program, pol *policy.Policy, resolver *callgraph.Graph, marks []*policy.Mark) *Walker {
	w := &Walker{
		prog: prog, policy: pol, flow: resolver, branches: controlflow.New(prog), world: constprop.NewWorld(prog.Source, resolver),
		loader: newLoader(prog), nodes: map[nodeKey]*node{}, lines: map[*ir.Function]*lineIndex{},
		waivers: map[waiver]*waiver{}, undone: map[steady.Undo]bool{},
	}
	w.loader.anticipate(marks)
	for _, m := range marks {
		w.addMark(m)
	}
	for _, c := range pol.Contracts(resolver) {
		w.addContract(c)
	}
	return w
}

// A node is a copy of a function's code, in a context.
type node struct {
	frame *machine.Body  // nil for the node that starts a root
	env   *constprop.Env // nil if there is no source
	pkg   *source.Package
	own   bool // findings are placed in it

	siblings []*ir.Function // other func literals that the frame may be a copy of
	pending  *target        // in a wrapper: what the call is of

	expanded   bool
	items      []*item
	dispatched []*machine.Func // by its dynamic calls, inert ones too
}

type nodeKey struct {
	frame   *machine.Body
	env     *constprop.Env
	pending string
}

// An item is an expression that may allocate, or a call that leads further, or both.
type item struct {
	in     *node
	instr  ir.Instruction // nil if only the line is known
	syntax ast.Node
	pos    token.Pos // of an item without syntax, if it has one
	line   int       // as the machine code has it
	label  string    // of the root, for an item of the node that starts it

	claims    []steady.Claim
	allows    []*directive.OnLines
	site      *site
	siteClass finding.Class // that the site has of itself, apart from the claims
	isExcused func() bool   // tries a proof that has been put off; nil if none has
	edges     []*edge
	guess     *item
	passed    *passed // computed when a waiver first needs it
}

// A site is what an item costs.
type site struct {
	kind   finding.Kind
	expr   string // "" to quote the item's syntax
	effect string
	size   int64
	remedy string
}

// An edge leads from a call into code.
type edge struct {
	frame   *machine.Body
	target  *target // nil if the source does not say what is called
	dynamic bool
	guessed bool
	class   finding.Class // the worst that anything beyond it can have
	nodes   []*node
}

// A target is a function as the source names it, with the context of the call.
type target struct {
	declared *types.Func
	literal  *ir.Function
	method   string // of an interface, when the compiler has worked out the receiver
	context  constprop.Context
}

func (t *target) is(fn *ir.Function) bool {
	f, declared := fn.Object().(*types.Func)
	switch {
	case t == nil:
		return false
	case t.declared != nil:
		return declared && typeid.Func(f) == typeid.Func(t.declared)
	case t.method != "":
		return declared && f.Name() == t.method && f.Signature().Recv() != nil
	}
	return fn == t.literal
}

// follow returns the nodes that an edge leads to. This is where a package's source gets loaded.
func (w *Walker) follow(e *edge) []*node {
	if e.nodes != nil {
		return e.nodes
	}
	defer func() { e.target = nil }() // its arguments are large, and needed no more
	sources := w.prog.Sources(e.frame.Of)
	for _, fn := range sources {
		if e.target.is(fn) {
			e.nodes = []*node{w.sourceNode(e.frame, fn, e.target.context, sources)}
			return e.nodes
		}
	}
	for _, fn := range sources {
		e.nodes = append(e.nodes, w.sourceNode(e.frame, fn, constprop.Context{}, sources))
	}
	if len(sources) == 0 {
		e.nodes = []*node{w.bareNode(e.frame, e.target)}
	}
	return e.nodes
}

func (w *Walker) sourceNode(frame *machine.Body, fn *ir.Function, c constprop.Context, sources []*ir.Function) *node {
	key := nodeKey{frame: frame, env: w.world.Env(fn, c)}
	if w.nodes[key] == nil {
		n := &node{frame: frame, env: key.env, pkg: w.prog.Home(frame.Of), own: w.prog.IsOwn(frame.Of.Pkg)}
		for _, other := range sources {
			if other != fn {
				n.siblings = append(n.siblings, other)
			}
		}
		w.nodes[key] = n
	}
	return w.nodes[key]
}

// bareNode returns the node of code without source. A wrapper hands the context of its call on.
func (w *Walker) bareNode(frame *machine.Body, t *target) *node {
	key := nodeKey{frame: frame}
	if t != nil && frame.Of.IsWrapper() {
		key.pending = w.world.Key(t.context)
	}
	if key.pending == "" {
		t = nil
	} else if t.declared != nil {
		key.pending += typeid.Func(t.declared)
	}
	if w.nodes[key] == nil {
		w.nodes[key] = &node{frame: frame, pkg: w.prog.Home(frame.Of), pending: t}
	}
	return w.nodes[key]
}

// itemsOf returns the items of a node, finding them on the first call.
func (w *Walker) itemsOf(n *node) []*item {
	if !n.expanded {
		n.expanded = true
		if n.env == nil {
			w.expandBare(n)
		} else {
			w.expand(n)
		}
	}
	return n.items
}

// edgesTo returns the edges into those of funcs that can lead to an allocation.
func edgesTo(funcs []*machine.Func, t *target) []*edge {
	var edges []*edge
	for _, f := range funcs {
		if !f.IsAllocationFree() {
			edges = append(edges, &edge{frame: f.Entry(), target: t})
		}
	}
	return edges
}

// class returns the mildest class that an item can claim.
func (w *Walker) class(it *item) finding.Class {
	class := finding.Always
	for _, claim := range it.claims {
		if !w.undone[claim.Unless] {
			class = max(class, claim.Class)
		}
	}
	return class
}
