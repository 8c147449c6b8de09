package source

import (
	"go/ast"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// An Unbuilt is a function declaration, or the initializer of package variables, on which package ir
// panics. That may be for syntax of a later Go release. The rest of its package is built without it.
type Unbuilt struct {
	ast.Node
	text []byte
}

// Unbuilt returns what has been left out of the package's IR so far. It loads nothing.
func (p *Package) Unbuilt() []Unbuilt {
	c := p.loaded.Load()
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.unbuilt
}

// LacksBodies reports whether code that passes a filter has been left out of the package's IR.
func (p *Package) LacksBodies(f Filter) bool {
	p.code()
	return slices.ContainsFunc(p.Unbuilt(), func(u Unbuilt) bool { return f == Filter{} || f.passesNode(u.Node, u.text) })
}

func (c *code) isUnbuilt(f *types.Func) bool {
	return slices.ContainsFunc(c.unbuilt, func(u Unbuilt) bool { return u.Pos() <= f.Pos() && f.Pos() < u.End() })
}

// unbuildable builds some parts, by halves if that panics, and returns those that panic alone.
func unbuildable[T any](parts []T, build func([]T)) (failed []T) {
	defer func() {
		if recover() == nil {
			return
		}
		if failed = parts; len(parts) > 1 {
			failed = slices.Concat(unbuildable(parts[:len(parts)/2], build), unbuildable(parts[len(parts)/2:], build))
		}
	}()
	build(parts)
	return nil
}

// buildEager builds the bodies and initializers in files, and notes in c those that it must leave out.
func (p *Package) buildEager(c *code, files []*ast.File, info *types.Info) (built *ir.Package) {
	var parts []ast.Node
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				parts = append(parts, fn)
			}
		}
	}
	initializers := info.InitOrder
	for _, initializer := range initializers {
		parts = append(parts, initializer.Rhs)
	}
	attempts := 0
	build := func(some []ast.Node) {
		wanted := map[ast.Node]bool{}
		for _, part := range some {
			wanted[part] = true
		}
		info.InitOrder = slices.DeleteFunc(slices.Clone(initializers), func(i *types.Initializer) bool { return !wanted[i.Rhs] })
		prog := ir.NewProgram(p.prog.Fset, ir.BareInits)
		createImports(prog, c.types, p.Syntax())
		var stripped []*ast.File
		for _, file := range files {
			stripped = append(stripped, withBodies(file, func(fn *ast.FuncDecl) bool { return wanted[fn] }))
		}
		built, attempts = prog.CreatePackage(c.types, stripped, info, false), attempts+1
		built.Build()
	}
	failed := unbuildable(parts, build)
	for _, part := range failed {
		file := p.prog.Fset.File(part.Pos())
		c.unbuilt = append(c.unbuilt, Unbuilt{part, p.Text(file.Name())[file.Offset(part.Pos()):file.Offset(part.End())]})
	}
	if attempts > 1 || len(failed) > 0 {
		build(slices.DeleteFunc(slices.Clone(parts), func(part ast.Node) bool { return slices.Contains(failed, part) }))
	}
	return built
}

// withBodies returns a copy of a file in which only some functions keep their bodies.
func withBodies(file *ast.File, keeps func(*ast.FuncDecl) bool) *ast.File {
	stripped := *file
	stripped.Decls = slices.Clone(file.Decls)
	for i, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !keeps(fn) {
			stripped.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
		}
	}
	return &stripped
}
