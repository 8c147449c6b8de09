package source

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/typeid"
)

// code is the IR of a package.
type code struct {
	funcs  []*ir.Function
	byName map[string]*ir.Function
	byLine map[fileLine][]*ir.Function
	marked map[*ast.Ident]Marked
}

type fileLine struct {
	base string
	line int
}

func (p *Package) build() (c *code) {
	c = &code{byName: map[string]*ir.Function{}, byLine: map[fileLine][]*ir.Function{}}
	defer p.survive()
	if len(p.Compiled) == 0 {
		return c
	}
	pkg, info, err := p.TypeCheck()
	if err != nil {
		p.prog.fail(p, err)
		return c
	}
	prog := ir.NewProgram(p.prog.Fset, ir.BareInits)
	for _, imported := range pkg.Imports() {
		prog.CreatePackage(imported, nil, nil, true)
	}
	built := prog.CreatePackage(pkg, p.Syntax(), info, false)
	built.Build()
	for _, fn := range built.Functions {
		if f, ok := fn.Object().(*types.Func); ok {
			c.byName[typeid.Short(f)] = fn
		}
		c.add(p.prog, fn)
	}
	c.marked = p.resolveMarks(info)
	*info = types.Info{} // generic functions hold on to it, and it is larger than the IR
	return c
}

func (c *code) add(prog *Program, fn *ir.Function) {
	c.funcs = append(c.funcs, fn)
	if fn.Source() != nil {
		at := prog.Position(fn.Source().Pos())
		lines := []int{at.Line}
		if loop, ok := fn.Source().(*ast.RangeStmt); ok {
			lines = append(lines, prog.Position(loop.Range).Line)
		} else {
			lines = append(lines, prog.Position(fn.Pos()).Line)
		}
		for _, line := range slices.Compact(lines) {
			key := fileLine{filepath.Base(at.Filename), line}
			c.byLine[key] = append(c.byLine[key], fn)
		}
	}
	for _, inner := range fn.AnonFuncs {
		c.add(prog, inner)
	}
}

// TypeCheck checks the package's Syntax anew. The IR does not keep the result.
func (p *Package) TypeCheck() (*types.Package, *types.Info, error) {
	files := p.Syntax()
	if err := p.prog.Err(); err != nil {
		return nil, nil, err
	}
	info := &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
	config := types.Config{Importer: importer{p}, Sizes: p.prog.Sizes, GoVersion: p.GoVersion}
	pkg, err := config.Check(p.Path, p.prog.Fset, files, info)
	return pkg, info, err
}

type importer struct{ from *Package }

func (i importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	dep := i.from.Imports[path]
	if dep == nil {
		return nil, fmt.Errorf("go list did not report the import of %s", path)
	}
	prog := i.from.prog
	prog.exportMu.Lock()
	defer prog.exportMu.Unlock()
	return prog.readExportData(dep)
}

// readExportData reads the imports of pkg before pkg. Reading adds to the packages that the data mentions,
// which other goroutines may be using; it leaves those alone that are complete.
func (p *Program) readExportData(pkg *buildgraph.Package) (*types.Package, error) {
	if pkg.Path == "unsafe" {
		return types.Unsafe, nil
	}
	if done := p.exported[pkg.Path]; done != nil && done.Complete() {
		return done, nil
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		if _, err := p.readExportData(pkg.Imports[path]); err != nil {
			return nil, err
		}
	}
	file, err := os.Open(pkg.Archive)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := gcexportdata.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("export data of %s: %w", pkg.Path, err)
	}
	return gcexportdata.Read(data, p.Fset, p.exported, pkg.Path)
}
