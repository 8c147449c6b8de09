package source

import (
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"sync"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// code is the IR of a package.
type code struct {
	types   *types.Package
	prog    *ir.Program
	imports importer
	eager   []*ir.Function
	marked  map[*ast.Ident]Marked

	postponed []*Postponed // in the order of the source
	named     map[string]*Postponed
	unbuilt   []Unbuilt

	mu       sync.Mutex // held while postponed functions are built, and added to the maps
	builtins builtins
	byName   map[string]*ir.Function
	byLine   map[fileLine][]*ir.Function
	unlisted []*ir.Function // not yet in byLine, which few packages need
}

type fileLine struct {
	base string
	line int
}

// build loads the package's declarations, its initializers, and the functions that it does not postpone.
func (p *Package) build() (c *code) {
	c = &code{
		types: types.NewPackage(p.Path, p.Name), imports: importer{p, map[string]*types.Package{}},
		named: map[string]*Postponed{}, builtins: builtins{}, byName: map[string]*ir.Function{}, byLine: map[fileLine][]*ir.Function{},
	}
	defer p.survive()
	if len(p.Compiled) == 0 {
		return c
	}
	files := p.postpone(c)
	info, err := p.check(c.types, files, c.imports)
	if err != nil {
		p.prog.fail(p, err)
		return c
	}
	built := p.buildEager(c, files, info)
	c.prog = built.Prog
	for _, fn := range built.Functions {
		if f, declared := fn.Object().(*types.Func); !declared || c.named[typeid.Short(f)] == nil && !c.isUnbuilt(f) {
			c.eager = append(c.eager, c.add(fn)...)
			dropScopes(fn)
		}
	}
	c.marked = p.resolveMarks(info)
	p.loaded.Store(c)
	*info = types.Info{} // generic functions hold on to it, and it is larger than the IR
	return c
}

// add indexes fn and the functions within it, and returns them.
func (c *code) add(fn *ir.Function) []*ir.Function {
	compact(fn, c.builtins)
	if f, ok := fn.Object().(*types.Func); ok {
		c.byName[typeid.Short(f)] = fn
	}
	c.unlisted = append(c.unlisted, fn)
	all := []*ir.Function{fn}
	for _, inner := range fn.AnonFuncs {
		all = append(all, c.add(inner)...)
	}
	return all
}

// Types returns the package's types. Its importers have other copies of them.
func (p *Package) Types() *types.Package { return p.code().types }

// EagerFuncs returns the functions that are not Postponed, in a fixed order: the package initializer, the
// declared functions and methods, and after each the func literals and range-over-func bodies within it.
func (p *Package) EagerFuncs() []*ir.Function { return p.code().eager }

// Funcs returns every function with source: the EagerFuncs, and then the others. In a library that builds
// much that is never needed.
func (p *Package) Funcs() []*ir.Function {
	if len(p.Postponed()) == 0 {
		return p.EagerFuncs()
	}
	return slices.Concat(p.EagerFuncs(), p.Build(p.Postponed()))
}

// Func returns the declaration of "Func" or "Type.Method", or nil.
func (p *Package) Func(name string) *ir.Function {
	c := p.code()
	if d := c.named[name]; d != nil {
		p.Build([]*Postponed{d})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byName[name]
}

// FuncsAt returns the functions that start on a line of a file with a base name.
func (p *Package) FuncsAt(base string, line int) []*ir.Function {
	p.Build(p.postponedAt(base, line))
	c := p.code()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, fn := range c.unlisted {
		c.listByLine(p.prog, fn)
	}
	c.unlisted = nil
	return c.byLine[fileLine{base, line}]
}

func (c *code) listByLine(prog *Program, fn *ir.Function) {
	if fn.Source() == nil {
		return
	}
	at, other := prog.Position(fn.Source().Pos()), fn.Pos()
	if loop, ok := fn.Source().(*ast.RangeStmt); ok {
		other = loop.Range
	}
	for _, line := range slices.Compact([]int{at.Line, prog.Position(other).Line}) {
		key := fileLine{filepath.Base(at.Filename), line}
		c.byLine[key] = append(c.byLine[key], fn)
	}
}
