// Package steady tells the allocations that stop in a steady state from those that go on for ever:
// growth whose storage is kept for the next frame, and work behind a check that it then satisfies.
//
// These are heuristics. They decide the class of a finding, never whether there is one.
package steady

import (
	"fmt"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Place names a variable, or a field of all structs of a type, or what one of those holds.
type Place struct {
	name string

	Pkg      string // that declares it; "" for a local variable
	Exported bool
}

// A Claim is a class that holds unless code in a frame undoes what it rests on.
type Claim struct {
	Class  finding.Class
	Unless Undo
}

// An Undo is a change to a place after which work has to be done again.
type Undo struct {
	Place Place
	how   change
}

type change uint8

const (
	never   change = iota
	drops          // its storage: a slice is replaced, or loses its front
	zeroes         // sets it to nil, zero or false
	empties        // sets its length to zero
	raises         // sets it to true
	deletes        // from a map
)

// placeOf names the memory at an address, or the contents of a slice or map.
func placeOf(v ir.Value) Place {
	within := func(outer ir.Value, suffix string) Place {
		p := placeOf(outer)
		p.name += suffix
		return p
	}
	switch v := v.(type) {
	case *ir.FieldAddr:
		return fieldPlace(v.X.Type(), v.Field)
	case *ir.Field:
		p := fieldPlace(v.X.Type(), v.Field)
		p.name += "*"
		return p
	case *ir.Global:
		return Place{name: v.Pkg.Pkg.Path() + "." + v.Name(), Pkg: v.Pkg.Pkg.Path(), Exported: token.IsExported(v.Name())}
	case *ir.IndexAddr:
		return within(v.X, "[]")
	case *ir.Load:
		return within(v.X, "*")
	}
	return Place{name: fmt.Sprintf("%p", variable(v))}
}

func fieldPlace(owner types.Type, i int) Place {
	p := Place{name: fmt.Sprintf("%s.%d", typeid.Owner(owner), i)}
	if s := typeid.Struct(owner); s != nil && s.Field(i).Pkg() != nil {
		p.Pkg, p.Exported = s.Field(i).Pkg().Path(), s.Field(i).Exported()
	}
	return p
}

// variable returns the variable that a free variable stands for.
func variable(v ir.Value) ir.Value {
	free, ok := v.(*ir.FreeVar)
	if !ok || free.Parent().Referrers() == nil {
		return v
	}
	for _, instr := range *free.Parent().Referrers() {
		if closure, ok := instr.(*ir.MakeClosure); ok {
			for i, inner := range free.Parent().FreeVars {
				if inner == free {
					return variable(closure.Bindings[i])
				}
			}
		}
	}
	return v
}

// isTransient reports whether the memory that a pointer, slice or map refers to is dropped with the frame.
// A pointer that is loaded from a field is taken to lead somewhere lasting. env may be nil.
func isTransient(v ir.Value, env *constprop.Env) bool {
	for range 16 {
		switch inner := v.(type) {
		case *ir.Alloc, *ir.MakeMap, *ir.MakeSlice:
			return !isKept(v)
		case *ir.Parameter:
			return env != nil && env.Fn == inner.Parent() && env.Value(inner).Transient
		case *ir.FreeVar:
			// A closure whose making is not on the path was made at set-up, and its variables last.
			return env != nil && env.HasOuter()
		case *ir.FieldAddr:
			v = inner.X
		case *ir.IndexAddr:
			v = inner.X
		case *ir.Slice:
			v = inner.X
		case *ir.ChangeType:
			v = inner.X
		case *ir.Load:
			if env == nil {
				return false
			}
			if env, v = env.Cell(inner.X); v == nil {
				return false
			}
		default:
			return false
		}
	}
	return false
}

// isKept reports whether fresh memory is stored in a field or a global, as lazy initialization does.
func isKept(v ir.Value) bool {
	for _, instr := range *v.Referrers() {
		if store, ok := instr.(*ir.Store); ok && store.Val == v && !isLocal(store.Addr) {
			return true
		}
	}
	return false
}

// isLocal reports whether an address lies within a local variable.
func isLocal(addr ir.Value) bool {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		return isLocal(addr.X)
	case *ir.IndexAddr:
		return isLocal(addr.X)
	}
	_, ok := variable(addr).(*ir.Alloc)
	return ok
}
