// Package callgraph says what a dynamic call can run, what calls a function, and what is reachable.
//
// It is a demand-driven, field-based points-to analysis. A value is traced back to where it is made, or
// forward to where it is used, through a graph that grows as questions need it. The answers are the least
// solution of that graph, so they do not depend on the order of the questions. A struct field is one location
// for all values of its type, and a container is one with its elements.
//
// An answer is complete only if every step of the trace is modelled. Where one is not, the trace is lost,
// and a guess stands in: every reachable type with the methods, or func value with the signature. What it
// still assumes is listed in docs/assumptions.md. Nothing here is safe for concurrent use.
package callgraph

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A Graph answers for one import component: packages that imports outside the standard library join, in
// either direction, with the standard packages below them. No program of the build holds two components.
type Graph struct {
	Packages []*source.Package // each after its imports

	prog    *program.Program
	indexes Indexes
	holds   []bool // by package index
	marked  []*machine.Func

	solver
	reach      *machine.Reach
	dependents map[*source.Package][]*source.Package
	exposed    map[*source.Package]map[string]bool
	reachable  map[*ir.Function]bool
	answers    map[answerKey]*Answer
	contracts  *contracts
	callbacks  *callbacks
	invoked    map[*machine.Func]map[string]bool
}

// Components returns a Graph for each component of a program. The marked functions count as reachable.
func Components(prog *program.Program, indexes Indexes, marked []*machine.Func) []*Graph {
	var graphs []*Graph
	placed := make([]bool, len(prog.Source.Packages))
	for _, pkg := range prog.Source.Packages {
		if pkg.User && !placed[pkg.Index] {
			graphs = append(graphs, newGraph(prog, indexes, pkg.Package, placed))
		}
	}
	for _, g := range graphs {
		g.marked = slices.DeleteFunc(slices.Clone(marked), func(f *machine.Func) bool { return !g.holds[f.CompiledIn().Index] })
	}
	return graphs
}

func newGraph(prog *program.Program, indexes Indexes, member *buildgraph.Package, placed []bool) *Graph {
	g := &Graph{
		prog: prog, indexes: indexes, holds: make([]bool, len(placed)), solver: newSolver(),
		dependents: map[*source.Package][]*source.Package{}, exposed: map[*source.Package]map[string]bool{},
		reachable: map[*ir.Function]bool{}, answers: map[answerKey]*Answer{}, invoked: map[*machine.Func]map[string]bool{},
	}
	joins := func(pkg *buildgraph.Package) bool { return pkg.User || !pkg.Standard }
	var add func(*buildgraph.Package)
	add = func(pkg *buildgraph.Package) {
		if g.holds[pkg.Index] {
			return
		}
		g.holds[pkg.Index], placed[pkg.Index] = true, true
		for _, imported := range pkg.Imports {
			add(imported)
		}
		for _, importer := range pkg.Importers {
			if joins(pkg) && joins(importer) {
				add(importer)
			}
		}
	}
	add(member)
	if runtime := prog.Source.Build.Package("runtime"); runtime != nil {
		joins = func(*buildgraph.Package) bool { return false } // or, in a check of std, each would hold all
		add(runtime)
	}
	g.Packages = slices.DeleteFunc(slices.Clone(prog.Source.Packages), func(pkg *source.Package) bool { return !g.Holds(pkg) })
	return g
}

// Holds reports whether a package, which may be nil, is in the component.
func (g *Graph) Holds(pkg *source.Package) bool { return pkg != nil && g.holds[pkg.Index] }

// Reach returns the machine code that can run in the component.
func (g *Graph) Reach() *machine.Reach {
	if g.reach == nil {
		var packages []*buildgraph.Package
		for _, pkg := range g.Packages {
			packages = append(packages, pkg.Package)
		}
		g.reach = g.prog.Code.Reach(packages, g.marked)
	}
	return g.reach
}

func (g *Graph) tierOf(fn *ir.Function) source.Tier { return g.prog.Source.PackageOf(fn).Tier() }

// dependentsOf returns pkg and all in the component that import it, directly or not. For nil it is everything.
func (g *Graph) dependentsOf(pkg *source.Package) []*source.Package {
	if pkg == nil {
		return g.Packages
	}
	if g.dependents[pkg] == nil {
		for _, above := range pkg.Dependents() {
			if g.holds[above.Index] {
				g.dependents[pkg] = append(g.dependents[pkg], g.prog.Source.Packages[above.Index])
			}
		}
	}
	return g.dependents[pkg]
}
