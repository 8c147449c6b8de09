// Package scratch finds the fields and variables that are marked //hot:scratch.
package scratch

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Var is a scratch place: a package variable, or a field of all structs of a type.
type Var struct {
	Name string
	// Arenas are the values that name the arenas whose memory a frame stores here.
	Arenas []ir.Value
	// IsFilledElsewhere is set if frames use the place, and none stores arena memory in it.
	IsFilledElsewhere bool
}

// Vars are those of a program, by owner and name.
type Vars map[string]*Var

// Find returns the scratch places of some packages.
func Find(packages []*source.Package) Vars {
	vars := Vars{}
	for _, pkg := range packages {
		if pkg.Standard {
			continue
		}
		for _, d := range pkg.Directives().Scratch {
			switch marked := pkg.Marked(d); {
			case marked.Object == nil:
			case marked.Owner != nil:
				vars[typeid.Owner(marked.Owner)+" "+marked.Object.Name()] = &Var{Name: marked.Object.Name()}
			default:
				vars[pkg.Path+"."+marked.Object.Name()] = &Var{Name: marked.Object.Name()}
			}
		}
	}
	return vars
}

// Field returns the place that is field i of the struct that owner is or points to, or nil.
func (vars Vars) Field(owner types.Type, i int) *Var {
	if len(vars) == 0 || typeid.Struct(owner) == nil {
		return nil
	}
	return vars[typeid.Owner(owner)+" "+typeid.Struct(owner).Field(i).Name()]
}

// At returns the place that an address is of, or nil.
func (vars Vars) At(addr ir.Value) *Var {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		return vars.Field(addr.X.Type(), addr.Field)
	case *ir.Global:
		if len(vars) > 0 {
			return vars[addr.Pkg.Pkg.Path()+"."+addr.Name()]
		}
	}
	return nil
}

// Around returns the place that v is the address or the value of, or a field or an element of, or nil.
func (vars Vars) Around(v ir.Value) *Var {
	if place := vars.At(v); place != nil || len(vars) == 0 {
		return place
	}
	switch v := v.(type) {
	case *ir.FieldAddr:
		return vars.Around(v.X)
	case *ir.IndexAddr:
		return vars.Around(v.X)
	case *ir.Slice:
		return vars.Around(v.X)
	case *ir.Load:
		if op.HasElements(v.Type()) {
			return vars.Around(v.X)
		}
	}
	return nil
}
