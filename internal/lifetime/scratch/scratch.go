// Package scratch finds the fields and variables that are marked //hot:scratch.
package scratch

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Place is a scratch variable, or a scratch field of all structs of a type.
type Place struct {
	Name string
	// Arenas are the values that name the arenas whose memory a frame stores here.
	Arenas []ir.Value
	// IsFilledElsewhere is set if frames use the place, and none stores arena memory in it.
	IsFilledElsewhere bool
}

// Places are those of a program, by owner and name.
type Places map[string]*Place

// Find returns the scratch places of a program.
func Find(src *source.Program) Places {
	places := Places{}
	for _, pkg := range src.Packages {
		if pkg.Standard {
			continue
		}
		for _, d := range pkg.Directives().Scratch {
			switch marked := pkg.Marked(d); {
			case marked.Object == nil:
			case marked.Owner != nil:
				places[typeid.Owner(marked.Owner)+" "+marked.Object.Name()] = &Place{Name: marked.Object.Name()}
			default:
				places[pkg.Path+"."+marked.Object.Name()] = &Place{Name: marked.Object.Name()}
			}
		}
	}
	return places
}

// Field returns the place that is field i of the struct that owner is or points to, or nil.
func (p Places) Field(owner types.Type, i int) *Place {
	if len(p) == 0 || typeid.Struct(owner) == nil {
		return nil
	}
	return p[typeid.Owner(owner)+" "+typeid.Struct(owner).Field(i).Name()]
}

// At returns the place that an address is of, or nil.
func (p Places) At(addr ir.Value) *Place {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		return p.Field(addr.X.Type(), addr.Field)
	case *ir.Global:
		if len(p) > 0 {
			return p[addr.Pkg.Pkg.Path()+"."+addr.Name()]
		}
	}
	return nil
}
