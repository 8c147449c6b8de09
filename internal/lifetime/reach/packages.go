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
	for _, pkg := range x.packages {
		if x.isClosed(pkg.Package) {
			continue
		}
		t := traits{arena: pkg.Path == op.ArenaPath || len(pkg.Directives().Scratch) > 0}
		for _, dep := range pkg.Imports {
			t.arena = t.arena || x.traits[dep.Index].arena
			t.pool = t.pool || x.traits[dep.Index].pool
		}
		t.pool = t.pool || pkg.Imports["sync"] != nil && pkg.Mentions("Pool")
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
	return slices.DeleteFunc(slices.Clone(x.packages), func(pkg *source.Package) bool { return !x.UsesArena(pkg) })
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
	case t.arena, t.pool && pkg.Mentions("Put"): // generic code may have no machine code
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
	entries := x.prog.Entries(f.Origin(), nil)
	return len(entries) == 0 || slices.ContainsFunc(entries, x.codeReleases)
}

// codeReleases reports whether compiled code reaches a release by direct calls and its func literals.
func (x *Index) codeReleases(start *machine.Func) bool {
	if known, ok := x.compiled[start]; ok {
		return known
	}
	// Decide all that start reaches at once, so that no function is decoded twice.
	var releasing []*machine.Func
	callers := map[*machine.Func][]*machine.Func{}
	x.compiled[start] = false
	for pending := []*machine.Func{start}; len(pending) > 0; pending = pending[1:] {
		fn := pending[0]
		x.eachCallee(fn, func(callee *machine.Func) {
			known, seen := x.compiled[callee]
			switch {
			case known || isRelease(callee):
				releasing = append(releasing, fn)
			case x.isClosed(callee.Pkg) || !x.traits[callee.Pkg.Index].pool && !x.traits[callee.Pkg.Index].arena:
			default:
				callers[callee] = append(callers[callee], fn)
				if !seen {
					x.compiled[callee] = false
					pending = append(pending, callee)
				}
			}
		})
	}
	for ; len(releasing) > 0; releasing = releasing[1:] {
		if fn := releasing[0]; !x.compiled[fn] {
			x.compiled[fn] = true
			releasing = append(releasing, callers[fn]...)
		}
	}
	return x.compiled[start]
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
