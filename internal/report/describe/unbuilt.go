package describe

import (
	"go/ast"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Unbuilt returns a finding for each part of the user's source that a check has needed and could not read.
// Hot or not, it may hand out a callback or release memory.
func Unbuilt(prog *program.Program) (all []finding.Finding) {
	for _, pkg := range prog.Source.Packages {
		if !prog.IsOwn(pkg.Package) {
			continue
		}
		for _, part := range pkg.Unbuilt() {
			name, at := "an initializer", part.Node
			if decl, ok := at.(*ast.FuncDecl); ok {
				name, _ = source.Describe(decl)
				at = decl.Name
			}
			all = append(all, finding.Finding{
				Pos: prog.Source.Position(at.Pos()), End: prog.Source.Position(at.End()), Kind: finding.Unknown, Expr: name,
				Message: name + " has a form that the linter cannot read", Remedy: "upgrade zeroalloc-lint, or write it without new syntax",
			})
		}
	}
	return all
}
