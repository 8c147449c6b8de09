package callgraph

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// hasHiddenImporters reports whether a package, which may be nil, is checked without the code that imports it.
func (g *Graph) hasHiddenImporters(pkg *source.Package) bool {
	return pkg != nil && g.prog.PackageView && pkg.Given && pkg.Name != "main"
}

// importerCanImplement reports whether a package outside the build could define or pass a value for an
// interface whose trace was lost.
func (g *Graph) importerCanImplement(iface *types.Interface, within *ir.Function) bool {
	return g.hasHiddenImporters(g.prog.Source.PackageOf(within)) &&
		!slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return !m.Exported() })
}

// isExposed reports whether the exported declarations of a package lead to a type with a typeid.Owner.
func (g *Graph) isExposed(pkg *source.Package, owner string) bool {
	if seen, ok := g.exposed[pkg]; ok {
		return seen[owner]
	}
	seen := map[string]bool{}
	g.exposed[pkg] = seen
	own := pkg.Types()
	var visit func(types.Type)
	visitIfExported := func(obj types.Object) {
		if v, isVar := obj.(*types.Var); obj.Exported() || isVar && v.Embedded() {
			visit(obj.Type())
		}
	}
	visit = func(t types.Type) {
		switch t := types.Unalias(t).(type) {
		case *types.Named:
			for arg := range t.TypeArgs().Types() {
				visit(arg)
			}
			if name := typeid.Of(t.Origin()); t.Obj().Pkg() == own && !seen[name] {
				seen[name] = true
				visit(t.Origin().Underlying())
				for m := range t.Origin().Methods() {
					visitIfExported(m)
				}
			}
		case *types.Struct:
			seen[typeid.Owner(t)] = true
			for f := range t.Fields() {
				visitIfExported(f)
			}
		case *types.Interface:
			for m := range t.Methods() {
				visitIfExported(m)
			}
		case *types.Signature:
			visit(t.Params())
			visit(t.Results())
		case *types.Tuple:
			for v := range t.Variables() {
				visit(v.Type())
			}
		case *types.Map:
			visit(t.Key())
			visit(t.Elem())
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		}
	}
	for _, name := range own.Scope().Names() {
		visitIfExported(own.Scope().Lookup(name))
	}
	return seen[owner]
}
