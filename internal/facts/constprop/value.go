// Package constprop is conditional constant propagation for one function in one calling context. It works out
// constants, nil values, functions, dynamic types and size bounds, and the branches that those rule out.
//
// A context depends only on the calls that lead to it, never on which others exist. Nothing here is safe for
// concurrent use.
package constprop

import (
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Nilness says whether a value is nil.
type Nilness uint8

// The answers.
const (
	MaybeNil Nilness = iota
	IsNil
	NotNil
)

// A Value is what holds of an IR value whenever it is computed. The zero Value says nothing.
type Value struct {
	Const  constant.Value
	Bounds *proof.Bounds // of an integer, slice or string
	Fields *[]Value      // of a struct, or the variables that a func literal captures, if any is known

	Func    *ir.Function
	Closure *ir.MakeClosure
	Types   *Instance     // of the function that named Func, if it has type parameters
	MadeIn  *machine.Func // whose copy of the func literal it is, if that is known
	Maker   *Env          // of a func literal of iter.Pull, which runs another that it does not capture

	Type  types.Type // dynamic type, with no type parameters
	Inner *Value     // the value within the interface

	Origin callgraph.Origin // where to trace it from, if neither Func nor Type is known

	Nil Nilness
	age uint8 // how far it has come from where it was first known

	// HasCapacity is set for a map on a caller's stack that has room for all that is ever assigned to it.
	HasCapacity bool
}

// HasOrigin reports whether v.Origin is set.
func (v Value) HasOrigin() bool { return v.Origin != callgraph.Origin{} }

// Holds reports whether v is one of some functions, or has one within it.
func (v Value) Holds(funcs []*ir.Function) bool {
	return v.Func != nil && slices.Contains(funcs, v.Func) || v.Inner != nil && v.Inner.Holds(funcs) ||
		v.Fields != nil && slices.ContainsFunc(*v.Fields, func(field Value) bool { return field.Holds(funcs) })
}

func (v Value) originOnly() Value {
	if !v.HasOrigin() {
		return Value{}
	}
	return Value{Origin: v.Origin, age: v.age}
}

// from returns v, which is computed from some values, with its age.
func (v Value) from(operands ...Value) Value {
	for _, operand := range operands {
		if v.Const != nil && v.Const.Kind() != constant.Bool && operand.age > 0 {
			v.age = max(v.age, min(operand.age+ageOfSum, maxAge))
		}
	}
	return v
}

// An Instance gives the type parameters of a function their arguments. The nil Instance gives none.
type Instance struct{ args typeid.Args }

// Apply returns t with the known arguments in place of their parameters.
func (in *Instance) Apply(t types.Type) types.Type {
	if in == nil {
		return t
	}
	return in.args.Apply(t)
}

// Concrete is Apply, but returns nil if some arguments are not known.
func (in *Instance) Concrete(t types.Type) types.Type {
	if t = in.Apply(t); typeid.IsGeneric(t) {
		return nil
	}
	return t
}

// Any reports whether a test may hold for some type argument.
func (in *Instance) Any(test func(types.Type) bool) bool {
	return in != nil && slices.ContainsFunc(slices.Collect(maps.Values(in.args)), func(t types.Type) bool { return t == nil || test(t) })
}

// The budget of a context. A constant, a bound or an origin ages as it is passed on, and faster as it is
// computed with, and is then forgotten. That keeps the contexts of a function few, recursion or not.
const (
	maxAge      = 9
	ageOfSum    = 4 // for a constant that is computed from a parameter
	ageOfBounds = 1 // and for bounds that are
	maxNesting  = 3 // of values within structs, closures and interfaces
)

// passed returns v as a callee gets it, within so many other values.
func (v Value) passed(nesting int) Value {
	if v.age++; v.age > maxAge {
		v.Const, v.Bounds, v.Origin = nil, nil, callgraph.Origin{}
	}
	if v.Const == nil && v.Bounds == nil && !v.HasOrigin() {
		v.age = 0
	}
	if nesting == maxNesting {
		v.Fields, v.Inner, v.Maker = nil, nil, nil
	}
	if v.Inner != nil {
		v.Inner = new(v.Inner.passed(nesting + 1))
	}
	if v.Fields != nil {
		fields := make([]Value, len(*v.Fields))
		for i, field := range *v.Fields {
			fields[i] = field.passed(nesting + 1)
		}
		v.Fields = listOf(fields)
	}
	return v
}

func (v Value) coarse() Value {
	if v.Const, v.Bounds, v.HasCapacity = nil, nil, false; !v.HasOrigin() {
		v.age = 0
	}
	if v.Func == nil && v.Type == nil && v.Nil == NotNil {
		v.Nil = MaybeNil
	}
	if v.Inner != nil {
		v.Inner = new(v.Inner.coarse())
	}
	if v.Fields != nil {
		fields := make([]Value, len(*v.Fields))
		for i, field := range *v.Fields {
			fields[i] = field.coarse()
		}
		v.Fields = listOf(fields)
	}
	return v
}

// listOf returns values as Value.Fields holds them.
func listOf(values []Value) *[]Value {
	if !slices.ContainsFunc(values, func(v Value) bool { return v != Value{} }) {
		return nil
	}
	return &values
}

// join returns what holds of all choices.
func join(choices []Value) Value {
	if len(choices) == 0 {
		return Value{}
	}
	all := choices[0]
	for _, v := range choices[1:] {
		if v == all {
			continue
		}
		both := Value{age: max(all.age, v.age)}
		if equal, _ := compare(all, token.EQL, v); equal {
			both.Const = v.Const
		}
		if all.Nil == v.Nil {
			both.Nil = v.Nil
		}
		if all.Origin == v.Origin {
			both.Origin = v.Origin
		}
		all = both
	}
	return all
}
