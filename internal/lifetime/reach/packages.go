package reach

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// traits are what a package, or one that it imports, has to do with lifetimes.
type traits struct {
	arena bool // package arena, or a scratch place
	pool  bool
}

func (x *Index) surveyPackages() {
	x.traits = make([]traits, len(x.prog.Source.Packages))
	for _, pkg := range x.graph.Packages {
		if x.isClosed(pkg.Package) {
			continue
		}
		t := traits{arena: pkg.Path == op.ArenaPath || len(pkg.Directives().Scratch) > 0}
		for _, dep := range pkg.Imports {
			t.arena = t.arena || x.traits[dep.Index].arena
			t.pool = t.pool || x.traits[dep.Index].pool
		}
		t.pool = t.pool || pkg.Imports["sync"] != nil && pkg.Spells("Pool")
		x.traits[pkg.Index] = t
	}
}

// isClosed reports whether a package is taken to release only what it took itself, as the API of the
// standard library does.
func (x *Index) isClosed(pkg *buildgraph.Package) bool { return pkg.Standard && !x.prog.IsOwn(pkg) }

// KnowsArena reports whether the code of a package, which may be nil, can name an arena or a scratch place.
func (x *Index) KnowsArena(pkg *source.Package) bool { return pkg != nil && x.traits[pkg.Index].arena }

// UsesArena is KnowsArena for all but package arena itself, whose functions are known by their names.
func (x *Index) UsesArena(pkg *source.Package) bool {
	return x.KnowsArena(pkg) && pkg.Path != op.ArenaPath
}

// ArenaUsers returns the packages that use arenas. New has loaded them.
func (x *Index) ArenaUsers() []*source.Package {
	return slices.DeleteFunc(slices.Clone(x.graph.Packages), func(pkg *source.Package) bool { return !x.UsesArena(pkg) })
}

// IsNearArena is KnowsArena for the package of a function.
func (x *Index) IsNearArena(fn *ir.Function) bool { return x.KnowsArena(x.prog.Source.PackageOf(fn)) }

// IsOwn reports whether a function is the user's.
func (x *Index) IsOwn(fn *ir.Function) bool {
	pkg := x.prog.Source.PackageOf(fn)
	return pkg != nil && x.prog.IsOwn(pkg.Package)
}

// mayRelease reports whether a package of the user's is worth loading.
func (x *Index) mayRelease(pkg *source.Package) bool {
	switch t := x.traits[pkg.Index]; {
	case pkg.Path == op.ArenaPath:
		return false
	case t.arena, t.pool && pkg.Spells("Put"): // generic code may have no machine code
		return true
	default:
		return t.pool && slices.ContainsFunc(x.prog.Code.FuncsIn(pkg.Package), x.codeReleases)
	}
}

// libraryReleases reports whether a function outside the user's code may release something. It loads no source
// unless the function is generic.
func (x *Index) libraryReleases(f *types.Func, pkg *source.Package) bool {
	if t := x.traits[pkg.Index]; !t.pool && !t.arena {
		return false
	}
	if recv := f.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
		return false
	}
	entries := x.prog.Entries(f.Origin(), nil)
	return len(entries) == 0 || slices.ContainsFunc(entries, x.codeReleases)
}

// codeReleases reports whether compiled code reaches a release by direct calls and its func literals.
func (x *Index) codeReleases(start *machine.Func) bool {
	return reaches(start, x.compiled, func(fn *machine.Func, visit func(*machine.Func)) bool {
		if isRelease(fn) {
			return true
		}
		if t := x.traits[fn.Pkg.Index]; t.pool || t.arena {
			x.eachCallee(fn, visit)
		}
		return false
	})
}

func (x *Index) eachCallee(fn *machine.Func, visit func(*machine.Func)) {
	if fn.IsAssembly() {
		return
	}
	var enter func(*machine.Body)
	enter = func(body *machine.Body) {
		for _, call := range body.Calls {
			if call.Callee != nil {
				visit(call.Callee)
			}
		}
		for _, inner := range body.Inlined {
			if isRelease(inner.Of) {
				visit(inner.Of)
			} else if !x.isClosed(inner.Of.Pkg) || len(inner.Inlined) > 0 {
				enter(inner)
			}
		}
	}
	enter(fn.Body())
	for _, literal := range fn.Literals() {
		visit(literal)
	}
}

func isRelease(fn *machine.Func) bool {
	path := fn.Pkg.Path
	return (path == "sync" || path == op.ArenaPath) && op.Named(path, strings.TrimSuffix(fn.LocalName(), "-fm")).Releases()
}
