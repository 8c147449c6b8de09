package source

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// TypeCheck checks the package's Syntax anew, without the bodies of the functions in files that are not wanted.
// The IR does not keep the result.
func (p *Package) TypeCheck(isWanted func(file string) bool) (*types.Package, *types.Info, error) {
	pkg, files := types.NewPackage(p.Path, ""), p.Syntax()
	for i, name := range p.Compiled {
		if !isWanted(name) {
			files[i] = withBodies(files[i], func(fn *ast.FuncDecl) bool { return fn.Name.Name == "init" })
		}
	}
	info, err := p.check(pkg, files, importer{p, map[string]*types.Package{}})
	return pkg, info, err
}

// check adds files to pkg. They have been compiled, so a soft error can only come of leaving bodies out.
func (p *Package) check(pkg *types.Package, files []*ast.File, imports importer) (*types.Info, error) {
	err := p.prog.Err()
	if err != nil {
		return nil, err
	}
	info := newInfo(files)
	config := &types.Config{Importer: imports, Sizes: p.prog.Sizes, GoVersion: p.GoVersion, Error: func(problem error) {
		if err == nil && !problem.(types.Error).Soft {
			err = problem
		}
	}}
	_ = types.NewChecker(config, p.prog.Fset, pkg, info).Files(files) // it returns soft errors too
	return info, err
}

// newInfo makes the large maps at about their full size. Growing them makes much garbage.
func newInfo(files []*ast.File) *types.Info {
	var exprs, names, selectors int
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.Ident:
				names++
			case *ast.SelectorExpr:
				selectors++
			case ast.Expr:
				exprs++
			}
			return true
		})
	}
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, exprs+names*5/6), // the others are being declared
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         make(map[*ast.Ident]types.Object, names*5/6),
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   make(map[*ast.SelectorExpr]*types.Selection, selectors),
		FileVersions: map[*ast.File]string{},
	}
}

type importer struct {
	from *Package
	done map[string]*types.Package // spares waiting for the lock
}

func (i importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := i.done[path]; pkg != nil {
		return pkg, nil
	}
	dep := i.from.Imports[path]
	if dep == nil {
		return nil, fmt.Errorf("go list did not report the import of %s", path)
	}
	prog := i.from.prog
	prog.exportMu.Lock()
	defer prog.exportMu.Unlock()
	pkg, err := prog.readExportData(dep)
	i.done[path] = pkg
	return pkg, err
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
	file, err := os.Open(pkg.Export)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	//lint:ignore SA1019 up to Go 1.27 the export data is inside an archive
	data, err := gcexportdata.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("export data of %s: %w", pkg.Path, err)
	}
	return gcexportdata.Read(data, p.Fset, p.exported, pkg.Path)
}
