package policy

import (
	"go/token"
	"go/types"

	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Contract is a //hot:frame on an interface method, a func type or a func-typed field.
type Contract struct {
	*directive.Placed
	source.Marked
	Pkg    *source.Package // that holds the directive
	Pos    token.Pos       // of the name that it is on, or else of the directive
	Label  string          // "System.Update"
	Method *types.Func     // for an interface method
}

// Contracts returns the contracts of the program.
func (p *Policy) Contracts() []*Contract {
	var all []*Contract
	add := func(d *directive.Placed, pkg *source.Package, pos token.Pos, m source.Marked) {
		if !isContractable(m) {
			return
		}
		c := &Contract{Placed: d, Marked: m, Pkg: pkg, Pos: pos, Label: m.Object.Name()}
		if named, ok := m.Owner.(*types.Named); ok {
			c.Label = named.Obj().Name() + "." + c.Label
		}
		c.Method, _ = m.Object.(*types.Func)
		all = append(all, c)
	}
	for _, pkg := range p.packages {
		for _, d := range pkg.Directives().Contracts {
			add(d.Placed, pkg, d.Name.Pos(), pkg.Marked(d))
		}
	}
	for _, d := range p.named[directive.Frame] {
		add(d.Placed, d.Pkg, d.Comment.Pos(), p.member(d.Name))
	}
	return all
}

// isContractable reports whether calls can be told to go through what a directive is on. An alias, or an
// interface without a name, is the same type as any other that is spelled alike.
func isContractable(m source.Marked) bool {
	switch obj := m.Object.(type) {
	case *types.Func:
		_, named := m.Owner.(*types.Named)
		return named
	case *types.TypeName:
		return typeid.IsFunc(obj.Type()) && !obj.IsAlias()
	}
	return m.Object != nil && typeid.IsFunc(m.Object.Type())
}
