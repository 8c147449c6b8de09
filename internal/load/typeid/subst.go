package typeid

import "go/types"

// Args gives type parameters their arguments.
type Args map[*types.TypeParam]types.Type

// Apply returns t with the arguments in place of their parameters. A parameter stays where it has no
// argument, and within struct and interface literals, so callers check the result with IsGeneric.
func (args Args) Apply(t types.Type) types.Type {
	if len(args) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if arg := args[t]; arg != nil {
			return arg
		}
	case *types.Pointer:
		return types.NewPointer(args.Apply(t.Elem()))
	case *types.Slice:
		return types.NewSlice(args.Apply(t.Elem()))
	case *types.Array:
		return types.NewArray(args.Apply(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(args.Apply(t.Key()), args.Apply(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), args.Apply(t.Elem()))
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, args.tuple(t.Params()), args.tuple(t.Results()), t.Variadic())
	case *types.Named:
		var list []types.Type
		for arg := range t.TypeArgs().Types() {
			list = append(list, args.Apply(arg))
		}
		if len(list) > 0 {
			if instance, err := types.Instantiate(nil, t.Origin(), list, false); err == nil {
				return instance
			}
		}
	}
	return t
}

func (args Args) tuple(t *types.Tuple) *types.Tuple {
	var vars []*types.Var
	for v := range t.Variables() {
		vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), args.Apply(v.Type())))
	}
	return types.NewTuple(vars...)
}
