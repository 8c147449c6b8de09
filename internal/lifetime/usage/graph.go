// Package usage follows each arena from where it is made to where it is used, over the whole program and
// in no order. It finds those that nothing resets, and the types that they have no room for.
//
// A struct field is one node for all values of its type, and a container is one with its elements.
package usage

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// maxOrigins bounds the arenas that one node is known to hold. With more, they count as out of view.
const maxOrigins = 64

// maxConstructors bounds the nested functions that are seen to make an arena.
const maxConstructors = 4

// A Graph says which arenas each value can be.
type Graph struct {
	prog     *program.Program
	flow     *callgraph.Graph
	packages []*source.Package

	nodes            map[any]*node
	pending          []*node
	outside          *node // what code that is out of view may get
	unknown          *node // what it may supply
	embedded         []*node
	mayResetEmbedded bool // an interface call may be of a method that is promoted from an arena

	callers  map[*ir.Function][]caller // of functions with an arena parameter
	takes    []ir.CallInstruction
	resets   []action
	reserves []ir.CallInstruction
	made     []*origin  // of arenas, as package arena returns them
	options  []*ir.Call // of WithReserve
	once     map[*ir.Function]bool
}

// An origin is a call that makes an arena or a WithReserve option, or of a function that returns one which it makes.
type origin struct {
	call         *ir.Call   // into package arena
	calls        []*ir.Call // that one, and then those that it is returned through
	inner        *origin    // the same within the last of those functions, or nil
	outer        []*origin  // the same in its callers
	lost         bool       // it goes out of view
	isReset      bool
	resetAtSetUp ir.Instruction  // a reset that does not count, or nil
	reserved     map[string]bool // by typeid.Of; anyType if a type is not known
}

// A node is something that holds arenas.
type node struct {
	origins    []*origin
	open       bool // it may hold others
	next       []*node
	resultOf   *ir.Function // if it is a result
	returnedBy *ir.Call     // if it is the result of a call
}

// A caller is an instruction, with the call that it makes: its own, or that of a job by Workers.For.
type caller struct {
	site ir.CallInstruction
	call *ir.CallCommon
}

type action struct {
	at    ir.Instruction
	arena ir.Value
}

// The keys of nodes, besides values.
type (
	member string // a field or package variable
	result struct {
		of    any // an *ir.Function, or a call
		index int
	}
)

// New builds the graph of the packages that know of arenas.
func New(prog *program.Program, resolver *callgraph.Graph, packages []*source.Package) *Graph {
	g := &Graph{
		prog: prog, flow: resolver, packages: packages, nodes: map[any]*node{}, outside: new(node), unknown: &node{open: true},
		callers: map[*ir.Function][]caller{},
		once:    map[*ir.Function]bool{},
	}
	for _, pkg := range packages {
		for _, fn := range pkg.Funcs() {
			g.addFunc(fn)
		}
	}
	if g.mayResetEmbedded {
		for _, p := range g.embedded {
			link(p, g.outside)
		}
	}
	g.solve()
	return g
}

func (g *Graph) solve() {
	for g.pending = append(g.pending, g.unknown); len(g.pending) > 0; g.pending = g.pending[1:] {
		from := g.pending[0]
		for _, to := range from.next {
			changed := from.open && !to.open
			to.open = to.open || from.open
			for _, o := range from.origins {
				switch o = o.seenFrom(from, to); {
				case to == g.outside:
					o.lost = true
				case slices.Contains(to.origins, o):
				case len(to.origins) == maxOrigins:
					o.lost, changed, to.open = true, changed || !to.open, true
				default:
					to.origins, changed = append(to.origins, o), true
				}
			}
			if changed {
				g.pending = append(g.pending, to)
			}
		}
	}
}

// seenFrom returns the origin that o is once it has gone from one node to another. Each call of a
// constructor makes an arena of its own.
func (o *origin) seenFrom(from, to *node) *origin {
	if to.returnedBy == nil || from.resultOf != o.calls[len(o.calls)-1].Parent() || len(o.calls) > maxConstructors {
		return o
	}
	i := slices.IndexFunc(o.outer, func(outer *origin) bool { return outer.calls[len(o.calls)] == to.returnedBy })
	if i < 0 {
		i = len(o.outer)
		o.outer = append(o.outer, &origin{call: o.call, calls: append(slices.Clip(o.calls), to.returnedBy), inner: o, reserved: map[string]bool{}})
	}
	return o.outer[i]
}

// anyAlias reports whether a test holds for o, or for another origin that may be the same arena.
func (o *origin) anyAlias(test func(*origin) bool) bool {
	for inner := o.inner; inner != nil; inner = inner.inner {
		if test(inner) {
			return true
		}
	}
	var below func(*origin) bool
	below = func(o *origin) bool { return test(o) || slices.ContainsFunc(o.outer, below) }
	return below(o)
}

func link(from, to *node) { from.next = append(from.next, to) }

func (g *Graph) at(key any) *node {
	if global, ok := key.(*ir.Global); ok && global.Object() != nil {
		return g.member(global.Pkg.Pkg.Path()+"."+global.Name(), global.Object(), global.Object().Exported())
	}
	if g.nodes[key] == nil {
		g.nodes[key] = new(node)
	}
	return g.nodes[key]
}

func (g *Graph) member(name string, obj types.Object, exported bool) *node {
	p := g.nodes[member(name)]
	if p == nil {
		p = g.at(member(name))
		if exported && g.hasHiddenImporters(obj.Pkg()) {
			link(p, g.outside)
			link(g.unknown, p)
		}
		if v, ok := obj.(*types.Var); ok && v.Embedded() {
			g.embedded = append(g.embedded, p)
		}
	}
	return p
}

func (g *Graph) field(owner types.Type, i int) *node {
	field := typeid.Struct(owner).Field(i)
	named, isNamed := types.Unalias(typeid.Deref(owner)).(*types.Named)
	exported := field.Exported() && (!isNamed || named.Obj().Exported())
	p := g.member(typeid.Owner(owner)+"."+field.Name(), field, exported)
	if isNamed && !carries(typeid.Struct(named.Origin()).Field(i).Type()) { // generic code moves it unseen
		link(p, g.outside)
		link(g.unknown, p)
	}
	return p
}

// hasHiddenImporters reports whether code that is out of view may use what a package exports.
func (g *Graph) hasHiddenImporters(of *types.Package) bool {
	pkg := g.prog.Source.Package(of.Path())
	if pkg == nil || pkg.Name == "main" {
		return pkg == nil
	}
	if g.prog.PackageView {
		return !slices.ContainsFunc(g.flow.Packages, func(p *source.Package) bool { return p.Given && p.Name == "main" })
	}
	return len(pkg.Importers) == 0
}

// carries reports whether a value of type t is an arena or an option for one, or a container of them.
func carries(t types.Type) bool {
	name := carried(t)
	return name == "Arena" || name == "Rotation" || name == "Workers" || name == "Option"
}

// carried returns the name of the type of package arena that t is or holds as its elements, or "".
func carried(t types.Type) string {
	for range 8 { // a type can be its own element
		if name := op.TypeName(t); name != "" {
			return name
		}
		if m, ok := t.Underlying().(*types.Map); ok && op.TypeName(typeid.Deref(m.Key())) == "Arena" {
			return "Arena"
		}
		container, ok := t.Underlying().(interface{ Elem() types.Type })
		if !ok {
			break
		}
		t = container.Elem()
	}
	return ""
}

// move records that what from holds, as a value of type t, goes to another place. A container is shared,
// so what is later put in it goes the other way too.
func move(from, to *node, t types.Type) {
	link(from, to)
	if isShared(t) {
		link(to, from)
	}
}

func isShared(t types.Type) bool { return op.TypeName(t) == "" && !op.IsArena(t) }
