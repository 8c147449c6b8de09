package callgraph

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

func (g *Graph) index(pkg *source.Package) *index {
	if g.indexes[pkg] == nil {
		g.indexes[pkg] = newIndex(pkg, g.prog.Source)
	}
	return g.indexes[pkg]
}

// open returns the indexes of those packages that pass their filters, sure to list all in them that does.
// It loads them side by side. They are not complete if the source of one cannot be read whole.
func (g *Graph) open(packages []*source.Package, filterOf func(*source.Package) source.Filter) (all []*index, complete bool) {
	complete = !slices.ContainsFunc(packages, func(pkg *source.Package) bool { return len(packages) == 1 && pkg.Path == "runtime" })
	packages = slices.DeleteFunc(slices.Clone(packages), func(pkg *source.Package) bool { return pkg.Path == "runtime" })
	found := make([]*index, len(g.holds))
	var unread []*source.Package
	for _, pkg := range packages {
		if found[pkg.Index] = g.indexes[pkg]; found[pkg.Index] == nil || len(found[pkg.Index].pending) > 0 && !found[pkg.Index].filtered[filterOf(pkg)] {
			unread = append(unread, pkg)
		}
	}
	source.Each(unread, func(pkg *source.Package) {
		filter := filterOf(pkg)
		if found[pkg.Index] == nil && (filter == source.Filter{} || filter.Passes(pkg)) {
			found[pkg.Index] = newIndex(pkg, g.prog.Source)
		}
		if idx := found[pkg.Index]; idx != nil {
			idx.complete(filter, pkg, g.prog.Source)
		}
	})
	for _, pkg := range packages {
		if idx := found[pkg.Index]; idx != nil {
			g.indexes[pkg], all = idx, append(all, idx)
			complete = complete && !pkg.LacksBodies(filterOf(pkg))
		}
	}
	return all, complete
}

func spelling(identifier string) func(*source.Package) source.Filter {
	return func(*source.Package) source.Filter { return source.Filter{Identifier: identifier} }
}

func selecting(member string) func(*source.Package) source.Filter {
	return func(*source.Package) source.Filter { return source.Filter{Identifier: member, IsMember: true} }
}

// openUsers returns the whole indexes of those among some packages that are the user's.
func (g *Graph) openUsers(packages []*source.Package) []*index {
	packages = slices.DeleteFunc(slices.Clone(packages), func(pkg *source.Package) bool { return pkg.Tier() != source.User })
	all, _ := g.open(packages, spelling("")) // a function of theirs without a body is a finding of its own
	return all
}

// namers returns the packages that can name a declaration: its own, and if it is exported, those that import
// that directly, or for a method at any remove.
func (g *Graph) namers(declared *types.Package, name string, isMethod bool) []*source.Package {
	home := g.prog.Source.Package(declared.Path())
	switch {
	case !token.IsExported(name) || home.Path == "runtime":
		return []*source.Package{home}
	case isMethod:
		return g.dependentsOf(home)
	}
	packages := []*source.Package{home}
	for _, importer := range home.Importers {
		if g.holds[importer.Index] {
			packages = append(packages, g.prog.Source.Packages[importer.Index])
		}
	}
	return packages
}

// references returns the operands that name a declared function.
func (g *Graph) references(f *types.Func) (all []use, complete bool) {
	filter := source.Filter{Identifier: f.Name(), IsMember: f.Signature().Recv() != nil}
	indexes, complete := g.open(g.namers(f.Pkg(), f.Name(), filter.IsMember), func(*source.Package) source.Filter { return filter })
	name := typeid.Func(f)
	for _, idx := range indexes {
		all = append(all, idx.funcs[name]...)
	}
	return all, complete
}

func (g *Graph) globalReferences(v *ir.Global) (all []use, complete bool) {
	indexes, complete := g.open(g.namers(v.Pkg.Pkg, v.Name(), false), spelling(v.Name()))
	for _, idx := range indexes {
		all = append(all, idx.globals[source.GlobalName(v)]...)
	}
	return all, complete
}

// Referrers returns the instructions that name a declared function, whether or not they can run.
func (g *Graph) Referrers(fn *ir.Function) (all []ir.Instruction) {
	if f, ok := fn.Object().(*types.Func); ok {
		references, _ := g.references(f)
		for _, u := range references {
			all = append(all, u.at)
		}
	}
	return all
}

// Instances returns where the source names instances of a generic function or method. They are not
// complete if it can be reached without being named.
func (g *Graph) Instances(f *types.Func) (instances []Target, complete bool) {
	references, complete := g.references(f)
	for _, u := range references {
		instances = append(instances, Target{Func: u.value.(*ir.Function), At: u.at})
	}
	slices.SortStableFunc(instances, g.compareTargets)
	return instances, complete && !g.mayBeInvoked(f)
}

// mayBeInvoked reports whether f is a method that may be called through an interface or a type parameter.
func (g *Graph) mayBeInvoked(f *types.Func) bool {
	recv := typeid.Receiver(f)
	return recv != nil && (g.Reach().IsDynamic(typeid.LinkPath(f.Pkg().Path(), f.Pkg().Name()), recv.Obj().Name()) ||
		len(g.Reach().TypeArgumentMethods(f.Name())) > 0)
}

// invocations returns the dynamic calls in some packages that may run a method.
func (g *Graph) invocations(f *types.Func, packages []*source.Package) (all []ir.CallInstruction, complete bool) {
	if !g.mayBeInvoked(f) {
		return nil, true
	}
	if !f.Exported() {
		packages = []*source.Package{g.prog.Source.Package(f.Pkg().Path())}
	}
	// The compiler leaves a mark for each dynamic call, other than on a type parameter, or on a type that it can see.
	above, generic, method := g.dependentsOf(g.prog.Source.Package(f.Pkg().Path())), g.Reach().GenericPackages(), linkMethod(f)
	packages = slices.DeleteFunc(slices.Clone(packages), func(pkg *source.Package) bool {
		return pkg.Tier() != source.User && !generic[pkg.Package] && !slices.Contains(above, pkg) && !g.prog.Code.Invokes(pkg.Package, method)
	})
	indexes, complete := g.open(packages, selecting(f.Name()))
	for _, idx := range indexes {
		for _, call := range idx.invokes[f.Name()] {
			if typeid.MayMatch(call.Common().Method.Type(), f.Type()) {
				all = append(all, call)
			}
		}
		for _, u := range idx.methodValues[f.Name()] {
			complete = complete && !(typeid.MayMatch(u.value.(*ir.Function).Object().Type(), f.Type()) && g.mayRun(u.at))
		}
	}
	return all, complete && !(f.Exported() && g.Reach().CallsByName(f.Name()))
}
