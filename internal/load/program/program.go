// Package program pairs the compiled code of a build with its source.
package program

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Program is a build, as machine code and as source.
type Program struct {
	Source *source.Program
	Code   *machine.Program

	// PackageView is set when the given package is checked alone, with its importers out of sight.
	PackageView bool
}

// Err returns the first failure to load any of the program. No result stands unless it is nil.
func (p *Program) Err() error { return cmp.Or(p.Code.Err(), p.Source.Err()) }

// IsOwn reports whether findings may be placed in a package.
func (p *Program) IsOwn(pkg *buildgraph.Package) bool { return pkg.Given || pkg.User && !p.PackageView }

// Home returns the source of the package that declares f.
func (p *Program) Home(f *machine.Func) *source.Package { return p.Source.Packages[f.Pkg.Index] }

// HasSource reports whether f was compiled from Go source that can explain it.
func HasSource(f *machine.Func) bool {
	_, isLeaf := f.Leaf()
	return !isLeaf && !f.IsWrapper() && !f.IsAssembly() && !f.IsCgoStub()
}

// Sources returns the functions that f may be compiled from. Func literals that start on one line cannot
// be told apart, so there can be several.
func (p *Program) Sources(f *machine.Func) []*ir.Function {
	if !HasSource(f) {
		return nil
	}
	home := p.Home(f)
	if fn := home.Func(f.LocalName()); fn != nil && fn.Blocks != nil {
		return []*ir.Function{fn}
	}
	var all []*ir.Function
	for _, fn := range home.FuncsAt(f.Base, f.Line) {
		if fn.Blocks != nil && sameSort(f, fn) {
			all = append(all, fn)
		}
	}
	return all
}

// sameSort reports whether f and fn, which start on one line, are both declared, both func literals or
// both loop bodies.
func sameSort(f *machine.Func, fn *ir.Function) bool {
	_, isLoop := fn.Source().(*ast.RangeStmt)
	return f.IsLiteral() == (fn.Parent() != nil) && isLoop == f.IsLoopBody()
}

// Compiled returns every compiled copy of a function that has source.
func (p *Program) Compiled(fn *ir.Function) []*machine.Func {
	if fn.Source() == nil {
		return nil
	}
	return slices.DeleteFunc(p.startingAt(p.Source.PackageOf(fn), startsOf(fn)), func(f *machine.Func) bool { return !sameSort(f, fn) })
}

// startsOf returns the positions that the compiler may take for the start of a function.
func startsOf(fn *ir.Function) []token.Pos {
	if loop, ok := fn.Source().(*ast.RangeStmt); ok {
		return []token.Pos{loop.Pos(), loop.Range}
	}
	return []token.Pos{fn.Source().Pos(), fn.Pos()}
}

// IsOnlyInlined reports whether a func literal that has no compiled copy was inlined wherever it is called.
func (p *Program) IsOnlyInlined(fn *ir.Function) bool {
	return slices.ContainsFunc(startsOf(fn), func(start token.Pos) bool { return p.Code.HasInlinedLiteral(p.Source.Position(start).Line) })
}

// CompiledDecl is Compiled for a declaration, and loads no IR.
func (p *Program) CompiledDecl(pkg *source.Package, decl *ast.FuncDecl) []*machine.Func {
	if decl.Body == nil {
		return p.Code.FuncsNamed(typeid.LinkPath(pkg.Path, pkg.Name) + "." + decl.Name.Name)
	}
	all := slices.DeleteFunc(p.startingAt(pkg, []token.Pos{decl.Pos(), decl.Name.Pos()}), (*machine.Func).IsLiteral)
	other := func(f *machine.Func) bool { return f.BaseName() != decl.Name.Name }
	if named := slices.DeleteFunc(slices.Clone(all), other); len(named) > 0 {
		return named
	}
	return all // an init function, or one that //go:linkname renames
}

// StartsOf returns the lines that the compiler may take for the start of a function that has source.
func (p *Program) StartsOf(fn *ir.Function) []machine.SourceLine {
	return p.linesOf(p.Source.PackageOf(fn), startsOf(fn))
}

func (p *Program) linesOf(pkg *source.Package, starts []token.Pos) (lines []machine.SourceLine) {
	for _, start := range starts {
		at := p.Source.Position(start)
		lines = append(lines, machine.SourceLine{Pkg: pkg.Package, Base: filepath.Base(at.Filename), Line: at.Line})
	}
	return slices.Compact(lines)
}

func (p *Program) startingAt(pkg *source.Package, starts []token.Pos) (all []*machine.Func) {
	for _, line := range p.linesOf(pkg, starts) {
		all = append(all, p.Code.FuncsAt(line)...)
	}
	return all
}

// Entries returns the code that a call of a declared function enters: that of the instance for typeArgs
// if it can be named, and otherwise of every shape. It loads source only in that last case.
func (p *Program) Entries(f *types.Func, typeArgs []types.Type) []*machine.Func {
	if name, ok := symbolName(f, typeArgs); ok {
		if entries := p.named(name, f.Pkg()); len(entries) > 0 {
			return entries
		}
	}
	if fn := p.Source.Declared(f); fn != nil {
		return machine.Distinct(p.Compiled(fn))
	}
	return nil
}

// MethodValueEntries is Entries for a method value, if bound, or a method expression. It adds the wrapper
// that a call of one goes through.
func (p *Program) MethodValueEntries(f *types.Func, typeArgs []types.Type, bound bool) []*machine.Func {
	if name, ok := symbolName(f, typeArgs); ok && bound {
		if entries := p.named(name+"-fm", f.Pkg()); len(entries) > 0 {
			return entries
		}
	}
	return p.Entries(f, typeArgs)
}

// IsCompiled reports whether fn has any code. A generic function that is never instantiated has none.
func (p *Program) IsCompiled(fn *ir.Function) bool {
	fn = source.Outermost(fn)
	return fn.Source() == nil || len(p.Compiled(fn)) > 0
}

// InterfaceEntries returns the code that an interface holding a value of type t runs for a method, or nil
// if it cannot be named. That is mostly a wrapper, which may allocate on its own.
func (p *Program) InterfaceEntries(t types.Type, method string) []*machine.Func {
	named, _ := types.Unalias(typeid.Deref(t)).(*types.Named)
	if named == nil {
		return nil
	}
	name, ok := methodSymbol(named, true, method)
	if !ok {
		return nil
	}
	return p.named(name, named.Obj().Pkg())
}

// named returns the functions of a package with a symbol name. All commands of a build spell theirs alike.
func (p *Program) named(name string, pkg *types.Package) []*machine.Func {
	return slices.DeleteFunc(p.Code.FuncsNamed(name), func(f *machine.Func) bool {
		return pkg.Name() == "main" && f.CompiledIn().Path != pkg.Path()
	})
}

func symbolName(f *types.Func, typeArgs []types.Type) (string, bool) {
	if f.Pkg() == nil || slices.Contains(typeArgs, nil) || f.Signature().TypeParams().Len() > len(typeArgs) {
		return "", false
	}
	if named := typeid.Receiver(f); named != nil {
		if f.Signature().TypeParams().Len() > 0 || named.TypeParams().Len() != len(typeArgs) {
			return "", false
		}
		if len(typeArgs) > 0 {
			instance, err := types.Instantiate(nil, named.Origin(), typeArgs, false)
			if err != nil {
				return "", false
			}
			named = instance.(*types.Named)
		}
		_, byPointer := types.Unalias(f.Signature().Recv().Type()).(*types.Pointer)
		return methodSymbol(named, byPointer, f.Name())
	}
	name := typeid.LinkPath(f.Pkg().Path(), f.Pkg().Name()) + "." + f.Name()
	var args []string
	for _, arg := range typeArgs {
		spelling, ok := typeid.Link(arg)
		if !ok {
			return "", false
		}
		args = append(args, spelling)
	}
	if len(args) > 0 {
		name += "[" + strings.Join(args, ",") + "]"
	}
	return name, true
}

func methodSymbol(recv *types.Named, byPointer bool, method string) (string, bool) {
	pkg := recv.Obj().Pkg()
	name, ok := typeid.Link(recv)
	if !ok || pkg == nil {
		return "", false
	}
	if byPointer {
		prefix := typeid.LinkPath(pkg.Path(), pkg.Name()) + "."
		name = prefix + "(*" + strings.TrimPrefix(name, prefix) + ")"
	}
	return name + "." + method, true
}

// FileOf returns the path of the file that declares f, if it is one of its package's.
func (p *Program) FileOf(f *machine.Func) string {
	for _, path := range slices.Concat(f.Pkg.Files, f.Pkg.Assembly) {
		if filepath.Base(path) == f.Base {
			return path
		}
	}
	return f.File
}

// IsAllocationFree reports whether the machine code of a declared function shows that it never allocates.
func (p *Program) IsAllocationFree(f *types.Func, typeArgs []types.Type) bool {
	entries := p.Entries(f, typeArgs)
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry *machine.Func) bool { return !entry.IsAllocationFree() })
}

// SourcesUnder returns the source of a body, or that of the method which it is a wrapper of.
func (p *Program) SourcesUnder(body *machine.Body) []*ir.Function {
	var under func(body *machine.Body, depth int) []*ir.Function
	under = func(body *machine.Body, depth int) (all []*ir.Function) {
		if !body.Of.IsWrapper() || depth > 3 {
			return p.Sources(body.Of)
		}
		for _, inner := range body.Inlined {
			all = append(all, under(inner, depth+1)...)
		}
		for _, c := range body.Calls {
			if c.Callee != nil && c.Callee.BaseName() == body.Of.BaseName() {
				all = append(all, under(c.Callee.Body(), depth+1)...)
			}
		}
		return all
	}
	return under(body, 0)
}
