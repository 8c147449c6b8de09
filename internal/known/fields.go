package known

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// literal returns what is known of a struct literal. Only fields that tend to choose a branch are kept, or
// each constant vector would make a context of its own.
func (e *Env) literal(t types.Type, values []ir.Value) Value {
	s, ok := t.Underlying().(*types.Struct)
	if !ok || s.NumFields() != len(values) {
		return Value{}
	}
	fields := make([]Value, len(values))
	for i, v := range values {
		if v != nil && isSwitch(s.Field(i).Type()) {
			fields[i] = e.value(v)
			fields[i].Transient = false
		}
	}
	if !slices.ContainsFunc(fields, func(v Value) bool { return v != Value{} }) {
		return Value{}
	}
	return Value{Fields: &fields}
}

// isSwitch reports whether t is a flag, an enumeration, a func or an interface.
func isSwitch(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&types.IsBoolean != 0 || u.Info()&(types.IsInteger|types.IsString) != 0 && types.Unalias(t) != u
	case *types.Signature, *types.Interface:
		return true
	}
	return false
}

func (v Value) field(i int) Value {
	if v.Fields == nil {
		return Value{}
	}
	return (*v.Fields)[i]
}
