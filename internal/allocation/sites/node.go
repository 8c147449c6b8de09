// Package sites expands one function in one context: it matches each call in the machine code to the source,
// and gives the sites that may allocate and the calls that lead further.
//
// A call into the allocator is dropped only for a named Reason that holds of all that it may stand for. One
// that matches nothing is a site. Proofs and dynamic calls wait until they are asked for. Nothing here is safe
// for concurrent use.
package sites

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An Expander holds the nodes of one component of a program.
type Expander struct {
	Options
	Prog   *program.Program
	Graph  *callgraph.Graph
	Steady *steady.Analysis

	flow   *controlflow.Analysis
	world  *constprop.World
	nodes  map[nodeKey]*Node
	lines  map[*ir.Function]*lineIndex
	shared map[targetsKey]*Targets

	methodSets typeutil.MethodSetCache
	explained  []*Item
}

// Options says what an Expander keeps, and assumes.
type Options struct {
	// Explain is the line whose items Explained returns, those that are excused too. Its column is ignored.
	Explain token.Position

	// Assume makes a Reason hold wherever it could. That is wrong, and is for testing the tests.
	Assume Reason
}

// NewExpander returns an Expander with no nodes.
func NewExpander(prog *program.Program, graph *callgraph.Graph, isCold func(*ir.Function) bool, o Options) *Expander {
	flow, world := controlflow.New(prog), constprop.NewWorld(prog.Source, graph)
	return &Expander{
		Options: o, Prog: prog, Graph: graph, Steady: steady.New(prog, graph, flow, world, isCold), flow: flow, world: world,
		nodes: map[nodeKey]*Node{}, lines: map[*ir.Function]*lineIndex{}, shared: map[targetsKey]*Targets{},
	}
}

// A Node is a copy of a function's code, in a context.
type Node struct {
	Body *machine.Body // nil for the node that starts a root
	Func *steady.Func  // nil if there is no source
	Pkg  *source.Package
	Own  bool // findings are placed in it

	recovers bool // the user's code on the way here recovers from a panic
	expanded bool
	items    []*Item
	siblings []*ir.Function // other func literals that the body may be a copy of
	pending  *Edge          // in a wrapper: the call that it passes on
}

// Source returns the node's function, or nil.
func (n *Node) Source() *ir.Function {
	if n.Func == nil {
		return nil
	}
	return n.Func.Env.Fn
}

type nodeKey struct {
	body     *machine.Body
	fn       *steady.Func
	recovers bool
	pending  string
	memory   steady.Memory
}

// An Item is an expression that may allocate, or a call that leads further.
type Item struct {
	In     *Node
	Instr  ir.Instruction // nil if only the line is known
	Syntax ast.Node
	Pos    token.Pos // of an item without syntax, if it has one
	Line   int       // as the machine code has it
	Allows []*directive.OnLines
	Excuse Reason // why it has no site after all

	form     form
	resolved bool
	site     *Site
	targets  *Targets
	assumes  []steady.Assumption // on which the targets' contexts rest
	direct   []directCall
	claims   *[]steady.Claim
}

type form uint8

const (
	allocating form = iota
	static          // a call that the compiler resolved
	dynamic
)

// IsCall reports whether the item is a call that leads further.
func (it *Item) IsCall() bool { return it.form != allocating }

// IsDynamic reports whether the item is a call that the machine code does not resolve.
func (it *Item) IsDynamic() bool { return it.form == dynamic }

// CheapestFirst orders sites before calls, and direct calls before dynamic ones.
func CheapestFirst(a, b *Item) int { return cmp.Compare(a.form, b.form) }

// MayBeCertain reports whether the item's site, unless a proof excuses it, allocates whenever it is passed.
func (it *Item) MayBeCertain() bool { return it.site != nil && it.site.Certain }

// A Site is what an item costs.
type Site struct {
	Kind    finding.Kind
	Effect  runtimefn.Effect // of the Call, or of the instruction if that says more
	Call    machine.Call
	Size    int64 // in bytes; 0 if it varies or is not known
	Certain bool  // it allocates whenever it is passed

	Problem Problem // of an unknown site
	Detail  string  // what the Problem is about
}

// A Problem is a reason why a call cannot be followed.
type Problem uint8

// The problems.
const (
	NoBody          Problem = iota // or the runtime runs other Go code
	NoSource                       // for an indirect or deferred call
	Register                       // assembly calls through one
	Unmatched                      // an indirect call matches nothing in the source
	Unbuilt                        // the source cannot be turned into IR
	NotCompiled                    // a marked function has no code
	CodeNotFound                   // Detail names the target
	NotInstantiated                // only an importer instantiates the Detail
	NoTarget
	Uncalled // the value comes from the Detail, and nothing calls that
	Exported // an importer may supply it through the Detail
	Untraceable
	SteadyContract // the Detail promises only a steady state
	AnyType        // the standard library may call that method of any type
)

func unknown(problem Problem, detail string) *Site {
	return &Site{Kind: finding.Unknown, Problem: problem, Detail: detail}
}

// GuessSite returns the site that stands for all the targets that the standard library guesses at.
func GuessSite() *Site { return unknown(AnyType, "") }

// Targets is where a call leads. Dynamic calls with the same answer and arguments share one.
type Targets struct {
	Edges    []*Edge
	Free     []*machine.Func // of a dynamic call: those that never allocate
	Complete bool            // nothing else can run
	Shared   bool

	count   int
	site    *Site
	answers []*callgraph.Answer
}

// Answers returns what the call graph said of a dynamic call. There are none if the context decided it.
func (t *Targets) Answers() []*callgraph.Answer { return t.answers }

// An Edge leads from a call into code.
type Edge struct {
	Body    *machine.Body
	Dynamic bool
	Guess   *callgraph.Target // if only its type speaks for it
	Class   finding.Class     // the worst that anything beyond it can have

	target   *target // nil if the source does not say what is called
	memory   steady.Memory
	recovers bool
	nodes    []*Node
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

// Follow returns the nodes that an edge leads to. This is where a package's source gets loaded.
func (x *Expander) Follow(e *Edge) []*Node {
	if e.nodes != nil {
		return e.nodes
	}
	sources := x.Prog.Sources(e.Body.Of)
	if i := slices.IndexFunc(sources, e.target.is); i >= 0 {
		e.nodes = []*Node{x.sourceNode(e, sources[i], e.target.context, sources)}
	} else if len(sources) == 0 {
		e.nodes = []*Node{x.bareNode(e)}
	} else {
		for _, fn := range sources {
			e.nodes = append(e.nodes, x.sourceNode(e, fn, constprop.Context{}, sources))
		}
	}
	e.target = nil // its arguments are large, and needed no more
	return e.nodes
}

func (x *Expander) sourceNode(e *Edge, fn *ir.Function, c constprop.Context, sources []*ir.Function) *Node {
	key := nodeKey{body: e.Body, fn: x.Steady.Func(x.world.Env(fn, c), e.memory), recovers: e.recovers}
	if x.nodes[key] == nil {
		n := &Node{Body: e.Body, Func: key.fn, Pkg: x.Prog.Home(e.Body.Of), Own: x.Prog.IsOwn(e.Body.Of.Pkg), recovers: e.recovers}
		for _, other := range sources {
			if other != fn {
				n.siblings = append(n.siblings, other)
			}
		}
		x.nodes[key] = n
	}
	return x.nodes[key]
}

// Coarse returns a node like n for a search that wants only calls, and no sites.
func (x *Expander) Coarse(n *Node) *Node {
	if n.Func == nil {
		return n
	}
	key := nodeKey{body: n.Body, fn: n.Func.Coarse(), recovers: n.recovers}
	if x.nodes[key] == nil {
		x.nodes[key] = &Node{Body: n.Body, Func: key.fn, Pkg: n.Pkg, recovers: n.recovers, siblings: n.siblings}
	}
	return x.nodes[key]
}

// bareNode returns the node of code without source. A wrapper hands the context of its call on.
func (x *Expander) bareNode(e *Edge) *Node {
	key, pending := nodeKey{body: e.Body, recovers: e.recovers}, &Edge{recovers: e.recovers}
	if e.Body.Of.IsWrapper() {
		key.memory, pending.memory = e.memory, e.memory
		if e.target != nil {
			if key.pending = x.world.Key(e.target.context); key.pending != "" {
				pending.target = e.target
			}
			if key.pending != "" && e.target.declared != nil {
				key.pending += typeid.Func(e.target.declared)
			}
		}
	}
	if x.nodes[key] == nil {
		own := x.Prog.IsOwn(e.Body.Of.Pkg) && program.HasSource(e.Body.Of)
		x.nodes[key] = &Node{Body: e.Body, Pkg: x.Prog.Home(e.Body.Of), Own: own, pending: pending, recovers: e.recovers}
	}
	return x.nodes[key]
}

// Items returns the items of a node, by line. Those of the user's code are resolved at once.
func (x *Expander) Items(n *Node) []*Item {
	if n.expanded {
		return n.items
	}
	n.expanded = true
	if n.Func == nil {
		x.expandBare(n)
		return n.items
	}
	x.expand(n)
	if n.Own {
		for _, it := range n.items {
			x.resolve(it)
			if it.site != nil || it.targets != nil && len(it.targets.Edges) > 0 {
				x.Claim(it)
			}
		}
		n.items = slices.DeleteFunc(n.items, func(it *Item) bool { return it.site == nil && (it.targets == nil || it.targets.count == 0) })
		n.Func.Forget() // it has few contexts, and a large program has many like it
	}
	return n.items
}

// Site returns the site of an item, or nil. That of a dynamic call says that it cannot be followed.
func (x *Expander) Site(it *Item) *Site {
	x.resolveAlone(it)
	return it.site
}

// Targets returns where an item leads, or nil.
func (x *Expander) Targets(it *Item) *Targets {
	x.resolveAlone(it)
	return it.targets
}

// Assumptions returns what the contexts of an item's targets rest on.
func (it *Item) Assumptions() []steady.Assumption { return it.assumes }

// resolveAlone resolves an item with a prover of its own, so that it does not matter which came before.
func (x *Expander) resolveAlone(it *Item) {
	if it.resolved && x.Steady.Holds(it.assumes) {
		return
	}
	it.In.Func.Env.Forget()
	x.resolve(it)
	it.In.Func.Env.Forget()
}

func (x *Expander) resolve(it *Item) {
	if it.resolved && x.Steady.Holds(it.assumes) {
		return
	}
	it.resolved, it.assumes = true, nil
	switch e := (expansion{x, it.In, it.In.Func.Env}); it.form {
	case allocating:
		if it.Excuse = e.excuse(it.Instr, it.site.Call); it.Excuse != 0 {
			it.site = nil
		}
	case static:
		e.connect(it)
	case dynamic:
		e.dispatch(it)
	}
}

// Claim returns what gives an item its class: the zero Claim for always.
func (x *Expander) Claim(it *Item) steady.Claim {
	if it.claims == nil {
		it.claims = new([]steady.Claim)
		if it.Instr != nil && it.In.Func != nil {
			if *it.claims = it.In.Func.Claims(it.Instr); it.form == allocating {
				*it.claims = append(*it.claims, it.In.Func.Growth(it.Instr)...)
			}
		}
	}
	return x.Steady.Best(*it.claims)
}

// Explained returns the items on the line that Options.Explain names, of all the nodes that are expanded.
func (x *Expander) Explained() []*Item { return x.explained }
