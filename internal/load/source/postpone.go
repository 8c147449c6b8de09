package source

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// A Postponed is a function of a library whose body is type-checked and built only when it is asked for.
type Postponed struct {
	Decl *ast.FuncDecl

	file     int    // in Compiled
	body     []byte // its text
	from, to int    // its lines
	funcs    []*ir.Function
}

// Postponed returns the functions that are not among the EagerFuncs.
func (p *Package) Postponed() []*Postponed { return p.code().postponed }

// Describe returns "Func" or "Type.Method" for a declaration, and whether it has type parameters.
func Describe(decl *ast.FuncDecl) (label string, generic bool) {
	generic = decl.Type.TypeParams != nil
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name, generic
	}
	for n := range ast.Preorder(decl.Recv.List[0].Type) {
		switch n := n.(type) {
		case *ast.IndexExpr, *ast.IndexListExpr:
			generic = true
		case *ast.Ident:
			return n.Name + "." + decl.Name.Name, generic
		}
	}
	return decl.Name.Name, generic
}

// postpone notes in c the functions to put off, and returns the files without their bodies.
func (p *Package) postpone(c *code) []*ast.File {
	files := p.Syntax()
	if p.User || p.prog.Err() != nil {
		return files
	}
	aliases := aliasesIn(files)
	for i, file := range files {
		text, lines := p.contents()[i], p.prog.Fset.File(file.FileStart)
		if bytes.Contains(text, []byte("//line ")) || bytes.Contains(text, []byte("/*line ")) {
			continue // its functions cannot be found by their lines
		}
		files[i] = withBodies(file, func(fn *ast.FuncDecl) bool {
			label, _ := Describe(fn)
			if fn.Name.Name == "init" || fn.Name.Name == "_" || fn.Recv != nil && aliases[label[:len(label)-len(fn.Name.Name)-1]] {
				return true
			}
			d := &Postponed{
				Decl: fn, file: i, body: text[lines.Offset(fn.Body.Pos()):lines.Offset(fn.End())],
				from: lines.Line(fn.Pos()), to: lines.Line(fn.Body.Rbrace),
			}
			c.postponed, c.named[label] = append(c.postponed, d), d
			return false
		})
	}
	return files
}

// aliasesIn returns the names of type aliases. A method that is declared on one goes by another name.
func aliasesIn(files []*ast.File) map[string]bool {
	aliases := map[string]bool{}
	for _, file := range files {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				for _, spec := range group.Specs {
					if spec := spec.(*ast.TypeSpec); spec.Assign.IsValid() {
						aliases[spec.Name.Name] = true
					}
				}
			}
		}
	}
	return aliases
}

func (p *Package) postponedAt(base string, line int) (found []*Postponed) {
	for _, d := range p.Postponed() {
		if d.from <= line && line <= d.to && filepath.Base(p.Compiled[d.file]) == base {
			found = append(found, d)
		}
	}
	return found
}

// Build returns some of the package's Postponed functions, each followed by the functions within it.
func (p *Package) Build(wanted []*Postponed) (funcs []*ir.Function) {
	c := p.code()
	c.mu.Lock()
	defer c.mu.Unlock()
	defer p.survive()
	missing := slices.DeleteFunc(slices.Clone(wanted), func(d *Postponed) bool { return d.funcs != nil })
	if len(missing) > 0 && c.prog != nil {
		build := func(some []*Postponed) { p.buildBodies(c, some) }
		for _, d := range unbuildable(missing, build) {
			d.funcs, c.unbuilt = []*ir.Function{}, append(c.unbuilt, Unbuilt{d.Decl, d.body})
		}
	}
	for _, d := range wanted {
		funcs = append(funcs, d.funcs...)
	}
	return funcs
}

// buildBodies checks functions under the blank name, which declares nothing, and builds them in an
// ir.Package of their own. A call within the package still leads to the declaration without a body.
func (p *Package) buildBodies(c *code, missing []*Postponed) {
	var files []*ast.File
	var blanks []*ast.FuncDecl
	for i, d := range missing {
		if i == 0 || d.file != missing[i-1].file {
			file := *p.files[d.file]()
			file.Decls = slices.DeleteFunc(slices.Clone(file.Decls), func(decl ast.Decl) bool {
				group, ok := decl.(*ast.GenDecl)
				return !ok || group.Tok != token.IMPORT
			})
			files = append(files, &file)
		}
		blank := *d.Decl
		blank.Name = &ast.Ident{NamePos: d.Decl.Name.NamePos, Name: "_"}
		last := files[len(files)-1]
		last.Decls, blanks = append(last.Decls, &blank), append(blanks, &blank)
	}
	info, err := p.check(c.types, files, c.imports)
	if err != nil {
		p.prog.fail(p, err)
		return
	}
	for i, blank := range blanks {
		name := missing[i].Decl.Name
		info.Defs[name] = types.NewFunc(name.Pos(), c.types, name.Name, info.Defs[blank.Name].Type().(*types.Signature))
		blank.Name = name
	}
	// Under its real types.Package, the new ir.Package would replace the one that holds the declarations.
	built := c.prog.CreatePackage(types.NewPackage(p.Path, p.Name), files, info, false)
	built.Pkg = c.types
	built.Build()
	for i, fn := range built.Functions[1:] { // after the initializer
		missing[i].funcs = c.add(fn)
	}
	*info = types.Info{}
}
