package constprop

import (
	"go/constant"
	"go/types"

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
		}
	}
	return Value{Fields: listOf(fields)}
}

// zero returns what is known of the zero value of a struct.
func (e *Env) zero(t types.Type) Value {
	var values []ir.Value
	for f := range t.Underlying().(*types.Struct).Fields() {
		values = append(values, ir.NewConst(zeroOf(f.Type()), f.Type(), nil))
	}
	return e.literal(t, values)
}

// zeroOf returns the zero of a boolean, integer or string type, and nil for any other.
func zeroOf(t types.Type) constant.Value {
	switch basic, ok := t.Underlying().(*types.Basic); {
	case !ok:
	case basic.Info()&types.IsBoolean != 0:
		return constant.MakeBool(false)
	case basic.Info()&types.IsInteger != 0:
		return constant.MakeInt64(0)
	case basic.Info()&types.IsString != 0:
		return constant.MakeString("")
	}
	return nil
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
