// Package source loads the syntax, directives and IR of packages, each only when it is first needed.
//
// A package is type-checked from source over the export data of its imports, and has an ir.Program of its
// own. So a callee in another package has no body until Body finds it, nor has one that is Postponed, and
// types from different packages must be compared with package typeid.
package source

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Program is the source of one build. Its methods are safe for concurrent use.
//
// A package that cannot be loaded looks empty, and Err says why: no result stands until Err is nil.
type Program struct {
	Build    *buildgraph.Build
	Fset     *token.FileSet
	Sizes    types.Sizes
	Packages []*Package // in the order of Build.Packages

	// MarkedByName is filled before any analysis starts.
	MarkedByName map[token.Pos]bool

	exportMu sync.Mutex
	exported map[string]*types.Package

	errMu sync.Mutex
	err   error
}

// NewProgram returns the source of b. It takes over what an earlier program, which may be nil, has loaded of
// the packages that have not changed. That one must not be used again.
func NewProgram(b *buildgraph.Build, earlier *Program) *Program {
	p := &Program{
		Build:        b,
		Fset:         token.NewFileSet(),
		Sizes:        types.SizesFor("gc", b.Toolchain.Arch),
		MarkedByName: map[token.Pos]bool{},
		exported:     map[string]*types.Package{},
	}
	kept := map[string]*Package{}
	if earlier != nil && earlier.Build.Toolchain == b.Toolchain {
		kept = p.takeOver(earlier)
	}
	for _, listed := range b.Packages {
		pkg := kept[listed.Path]
		if pkg == nil {
			pkg = newPackage(p, listed)
		}
		pkg.Package, pkg.prog, p.Packages = listed, p, append(p.Packages, pkg)
	}
	return p
}

// takeOver returns the packages of an earlier program that are the same in p, with all below them.
func (p *Program) takeOver(earlier *Program) map[string]*Package {
	kept := map[string]*Package{}
	p.Fset = earlier.Fset
	for _, old := range earlier.Packages {
		now := p.Build.Package(old.Path)
		isSame := !old.forgotten && now != nil && now.BuildID == old.BuildID && now.User == old.User && slices.Equal(now.Compiled, old.Compiled)
		for _, imported := range old.Imports {
			isSame = isSame && kept[imported.Path] != nil
		}
		if !isSame {
			continue
		}
		if kept[old.Path] = old; earlier.exported[old.Path] != nil {
			p.exported[old.Path] = earlier.exported[old.Path]
		}
	}
	earlier.removeFiles(kept)
	return kept
}

// removeFiles takes the files of all packages but the kept ones out of the file set: those that were parsed,
// and those that reading export data has added under their names.
func (p *Program) removeFiles(kept map[string]*Package) {
	var files []*token.File
	isKept := map[string]bool{} // by directory, which external tests share with their package
	for _, pkg := range p.Packages {
		for _, dir := range []string{pkg.Dir, filepath.FromSlash(pkg.Trimmed)} {
			isKept[dir] = isKept[dir] || kept[pkg.Path] != nil
		}
		if kept[pkg.Path] == nil {
			files = append(files, pkg.parsed...)
		}
	}
	for file := range p.Fset.Iterate {
		if keep, known := isKept[filepath.Dir(file.Name())]; known && !keep {
			files = append(files, file)
		}
	}
	for _, file := range files {
		if file != nil {
			p.Fset.RemoveFile(file)
		}
	}
}

// Err returns the first failure to load a package.
func (p *Program) Err() error {
	p.errMu.Lock()
	defer p.errMu.Unlock()
	return p.err
}

func (p *Program) fail(pkg *Package, err error) {
	p.errMu.Lock()
	defer p.errMu.Unlock()
	if p.err == nil {
		p.err = fmt.Errorf("cannot load the source of %s: %w", pkg.Path, err)
	}
}

// Package returns the package with an import path, or nil if it is not in the build.
func (p *Program) Package(path string) *Package {
	if pkg := p.Build.Package(path); pkg != nil {
		return p.Packages[pkg.Index]
	}
	return nil
}

// Each calls f for the packages, on all processors.
func Each(packages []*Package, f func(*Package)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, pkg := range packages {
		group.Go(func() error {
			defer pkg.survive()
			f(pkg)
			return nil
		})
	}
	group.Wait()
}

// PackageOf returns the package that declares fn, or nil for a wrapper of error.Error.
func (p *Program) PackageOf(fn *ir.Function) *Package {
	fn = Outermost(fn)
	if fn.Pkg != nil {
		return p.Package(fn.Pkg.Pkg.Path())
	}
	if obj := fn.Object(); obj != nil && obj.Pkg() != nil {
		return p.Package(obj.Pkg().Path())
	}
	return nil
}

// Declared returns the declaration of a function or concrete method, loading its package. It is the
// generic one for an instance, has no blocks if it is not written in Go, and is nil if there is none.
func (p *Program) Declared(f *types.Func) *ir.Function {
	if f.Pkg() == nil || p.Package(f.Pkg().Path()) == nil {
		return nil
	}
	return p.Package(f.Pkg().Path()).Func(typeid.Short(f))
}

// Body returns the function whose blocks run when fn is called, and whose parameters line up with fn's.
// That is the declaration of an imported function or of an instance, and otherwise fn itself: wrappers
// for method values and method expressions have blocks of their own. It is nil if there are none.
func (p *Program) Body(fn *ir.Function) *ir.Function {
	if f, ok := fn.Object().(*types.Func); ok && !IsWrapper(fn) && (fn.Blocks == nil || fn.Pkg == nil) {
		fn = p.Declared(f)
	}
	if fn == nil || fn.Blocks == nil {
		return nil
	}
	return fn
}

// Position returns where pos is, after line directives.
func (p *Program) Position(pos token.Pos) token.Position { return p.Fset.Position(pos) }
