package source

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/load/directive"
)

// A Marked is what a contract or a scratch directive is on.
type Marked struct {
	Object types.Object // a type name, variable, field or interface method
	Owner  types.Type   // the struct or interface that holds a field or method, by its name if it has one
}

// Marked resolves a directive of the package.
func (p *Package) Marked(d *directive.OnName) Marked { return p.code().marked[d.Name] }

func (p *Package) resolveMarks(info *types.Info) map[*ast.Ident]Marked {
	marked := map[*ast.Ident]Marked{}
	for _, d := range slices.Concat(p.Directives().Contracts, p.Directives().Scratch) {
		marked[d.Name] = Marked{Object: info.Defs[d.Name]}
	}
	if len(marked) == 0 {
		return nil
	}
	// own names the owner of the members of a type literal, unless its declaration has done so.
	own := func(literal ast.Node, owner types.Type) {
		var members *ast.FieldList
		switch literal := literal.(type) {
		case *ast.StructType:
			members = literal.Fields
		case *ast.InterfaceType:
			members = literal.Methods
		default:
			return
		}
		for _, member := range members.List {
			for _, name := range member.Names {
				if m, ok := marked[name]; ok && m.Owner == nil {
					marked[name] = Marked{m.Object, owner}
				}
			}
		}
	}
	for _, file := range p.Syntax() {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.TypeSpec:
				own(n.Type, info.Defs[n.Name].Type())
			case *ast.StructType, *ast.InterfaceType:
				own(n, info.TypeOf(n.(ast.Expr)))
			}
		}
	}
	return marked
}
