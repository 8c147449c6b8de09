package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
	"honnef.co/go/tools/go/ir"
)

// The IR of every package that is loaded stays to the end of a check, and is most of its memory. What is in
// this file makes it smaller. An analysis sees two differences: a block in no loop has no SCC, and most
// functions have no scopes.

// shareBuiltinTypes gives the calls of built-in functions one signature for each type, in place of one each.
func shareBuiltinTypes(info *types.Info) {
	var shared typeutil.Map
	for name, obj := range info.Uses {
		if _, ok := obj.(*types.Builtin); !ok {
			continue
		}
		called := info.Types[ast.Expr(name)]
		sig, ok := called.Type.(*types.Signature)
		if !ok {
			continue
		}
		if shared.At(sig) == nil {
			shared.Set(sig, sig)
		}
		called.Type = shared.At(sig).(types.Type)
		info.Types[name] = called
	}
}

// createImports gives the imports of pkg only the members that its files may name. Package ir makes methods
// when it meets them.
func createImports(prog *ir.Program, pkg *types.Package, files []*ast.File) {
	selected, hasDotImport := map[string]*ast.Ident{}, false
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.ImportSpec:
				hasDotImport = hasDotImport || n.Name != nil && n.Name.Name == "."
			case *ast.SelectorExpr:
				if _, ok := n.X.(*ast.Ident); ok && n.Sel.IsExported() {
					selected[n.Sel.Name] = n.Sel
				}
			}
			return true
		})
	}
	for _, imported := range pkg.Imports() {
		if hasDotImport {
			prog.CreatePackage(imported, nil, nil, true)
			continue
		}
		// A list of constants is the one declaration that gives its members no syntax, whatever they are.
		members, info := new(ast.ValueSpec), &types.Info{Defs: map[*ast.Ident]types.Object{}}
		for _, name := range imported.Scope().Names() {
			if id := selected[name]; id != nil {
				members.Names, info.Defs[id] = append(members.Names, id), imported.Scope().Lookup(name)
			}
		}
		list := &ast.File{Decls: []ast.Decl{&ast.GenDecl{Tok: token.CONST, Specs: []ast.Spec{members}}}}
		prog.CreatePackage(imported, []*ast.File{list}, info, true)
	}
}

// compact moves the lists of a function into one array with no room to spare, and leaves an SCC only to the
// blocks that share it.
func compact(fn *ir.Function) {
	var lists []*[]ir.Instruction
	for _, b := range fn.Blocks {
		if b.SCC != nil && len(b.SCC.Blocks) == 1 {
			b.SCC = nil
		} else if b.SCC != nil {
			b.SCC.Preds, b.SCC.Succs = nil, nil
		}
		lists = append(lists, &b.Instrs)
		for _, instr := range b.Instrs {
			if v, ok := instr.(ir.Value); ok && v.Referrers() != nil {
				lists = append(lists, v.Referrers())
			}
		}
	}
	for _, param := range fn.Params {
		lists = append(lists, param.Referrers())
	}
	size := 0
	for _, list := range lists {
		size += len(*list)
	}
	all := make([]ir.Instruction, 0, size)
	for _, list := range lists {
		start := len(all)
		all = append(all, *list...)
		*list = all[start:len(all):len(all)]
	}
	fn.SCCs = nil
}

// dropScopes lets go of the names within a declared function. They are needed only to tell its local types apart.
func dropScopes(fn *ir.Function) {
	if f, ok := fn.Object().(*types.Func); ok && f.Scope() != nil && !declaresType(f.Scope()) {
		*f.Scope() = types.Scope{}
	}
}

func declaresType(scope *types.Scope) bool {
	isType := func(name string) bool {
		_, ok := scope.Lookup(name).(*types.TypeName)
		return ok
	}
	return slices.ContainsFunc(scope.Names(), isType) || slices.ContainsFunc(slices.Collect(scope.Children()), declaresType)
}
