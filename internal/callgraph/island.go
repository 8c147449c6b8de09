package callgraph

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// An island is a set of packages outside the standard library that imports join, in either direction. No
// program in view holds packages of two islands, so a value that is made on one is never called on another.
type island int

// anywhere is the island of the standard library, and of code with no package.
const anywhere island = 0

func (r *Graph) islandOf(pkg *buildgraph.Package) island {
	if pkg == nil || pkg.Standard {
		return anywhere
	}
	if r.islands[pkg] == anywhere {
		r.settle(pkg, island(pkg.Index+1))
	}
	return r.islands[pkg]
}

func (r *Graph) settle(pkg *buildgraph.Package, on island) {
	if pkg.Standard || r.islands[pkg] == on {
		return
	}
	r.islands[pkg] = on
	for _, imported := range pkg.Imports {
		r.settle(imported, on)
	}
	for _, importer := range pkg.Importers {
		r.settle(importer, on)
	}
}

func (r *Graph) islandOfSource(pkg *source.Package) island {
	if pkg == nil {
		return anywhere
	}
	return r.islandOf(pkg.Package)
}

func (r *Graph) islandOfFunc(fn *ir.Function) island {
	if fn == nil {
		return anywhere
	}
	return r.islandOfSource(r.prog.Source.PackageOf(fn))
}

func (r *Graph) islandOfPlace(p Place) island {
	switch v := p.value.(type) {
	case nil:
		return r.islandOfSource(r.prog.Source.Package(p.field.pkg))
	case *ir.Global:
		return r.islandOfSource(r.prog.Source.Package(v.Pkg.Pkg.Path()))
	default:
		return r.islandOfFunc(v.Parent())
	}
}

// keepOn removes the targets that are made on another island.
func (r *Graph) keepOn(home island, targets []Target) []Target {
	return slices.DeleteFunc(targets, func(t Target) bool {
		made := anywhere
		if t.Impl != nil {
			made = r.islandOf(t.Impl.Pkg)
		} else if t.At != nil {
			made = r.islandOfFunc(t.At.Parent())
		}
		return home != anywhere && made != anywhere && made != home
	})
}
