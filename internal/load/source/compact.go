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
// this file makes it smaller. An analysis sees these differences: a block in no loop has no SCC, no function
// lists its Locals, most have no scopes, and calls share their ir.Builtin.

// shareNames gives the identifiers of a file one string for each name.
func shareNames(file *ast.File) {
	names := map[string]string{}
	ast.Inspect(file, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && len(id.Name) > 1 {
			if first, ok := names[id.Name]; ok {
				id.Name = first
			} else {
				names[id.Name] = id.Name
			}
		}
		return true
	})
}

// builtins holds one value for each built-in function and signature, where package ir makes one for each call.
type builtins map[string]*typeutil.Map

func (all builtins) share(call *ir.CallCommon) {
	b, ok := call.Value.(*ir.Builtin)
	if !ok || types.Universe.Lookup(b.Name()) == nil { // those that package ir makes up have types that cannot be hashed
		return
	}
	if all[b.Name()] == nil {
		all[b.Name()] = new(typeutil.Map)
	}
	if first := all[b.Name()].At(b.Type()); first != nil {
		call.Value = first.(*ir.Builtin)
	} else {
		all[b.Name()].Set(b.Type(), b)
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

// compact moves the instructions of a function into one array with no room to spare, and leaves an SCC only to
// the blocks that share it. Most lists of referrers are a part of that array, so none may be changed in place.
func compact(fn *ir.Function, shared builtins) {
	size := 0
	for _, b := range fn.Blocks {
		size += len(b.Instrs)
	}
	all := make([]ir.Instruction, 0, size)
	for _, b := range fn.Blocks {
		if b.SCC != nil && len(b.SCC.Blocks) == 1 {
			b.SCC = nil
		} else if b.SCC != nil {
			b.SCC.Preds, b.SCC.Succs = nil, nil
		}
		all = append(all, b.Instrs...)
		b.Instrs = slices.Clip(all[len(all)-len(b.Instrs):])
	}
	shrink := func(v ir.Value) {
		if list := v.Referrers(); len(*list) == 0 {
			*list = nil
		} else if at := int((*list)[0].ID()) - 1; 0 <= at && at+len(*list) <= size && slices.Equal(*list, all[at:][:len(*list)]) {
			*list = slices.Clip(all[at:][:len(*list)])
		} else if len(*list) < cap(*list) {
			*list = slices.Clone(*list)
		}
	}
	for _, instr := range all {
		if v, ok := instr.(ir.Value); ok {
			shrink(v)
		}
		if call, ok := instr.(*ir.Call); ok {
			shared.share(&call.Call)
		}
	}
	for _, param := range fn.Params {
		shrink(param)
	}
	fn.SCCs, fn.Locals = nil, nil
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
