package typeid

import (
	"go/types"

	"honnef.co/go/tools/go/types/typeutil"
)

// Func returns the name of a function as //hot:trust spells it: import/path.Func or
// import/path.Type.Method.
func Func(f *types.Func) string {
	if f.Pkg() == nil {
		return Short(f)
	}
	return f.Pkg().Path() + "." + Short(f)
}

// Short returns Func or Type.Method.
func Short(f *types.Func) string {
	if named := Receiver(f); named != nil {
		return named.Obj().Name() + "." + f.Name()
	}
	return f.Name()
}

// Receiver returns the named type that f is a method of, or nil.
func Receiver(f *types.Func) *types.Named {
	recv := f.Signature().Recv()
	if recv == nil {
		return nil
	}
	named, _ := types.Unalias(Deref(recv.Type())).(*types.Named)
	return named
}

// Deref returns what t points to, or t if it is no pointer.
func Deref(t types.Type) types.Type {
	if p, ok := Core(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// Struct returns the struct that t is or points to, or nil.
func Struct(t types.Type) *types.Struct {
	s, _ := Core(Deref(t)).(*types.Struct)
	return s
}

// Owner names the struct type that t is or points to. All instances of a generic type share a name.
func Owner(t types.Type) string {
	if named, ok := types.Unalias(Deref(t)).(*types.Named); ok {
		return Of(named.Origin())
	}
	// The names that are not exported are all of one package.
	names, pkg := append(make([]byte, 0, 1024), "struct{"...), ""
	for s, i := Struct(t), 0; s != nil && i < s.NumFields(); i++ {
		f := s.Field(i)
		if names = append(append(names, f.Name()...), ';'); pkg == "" && !f.Exported() && f.Pkg() != nil {
			pkg = f.Pkg().Path()
		}
	}
	return string(names) + "}" + pkg
}

// Method returns the method of t that has the name of m, and the path of embedded fields to it.
func Method(t types.Type, m *types.Func) (method *types.Func, path []int) {
	obj, index, _ := types.LookupFieldOrMethod(t, false, m.Pkg(), m.Name())
	if method, _ = obj.(*types.Func); method == nil {
		return nil, nil
	}
	return method, index[:len(index)-1]
}

// MayImplement reports whether t has the methods of iface, for some choice of any type parameters.
func MayImplement(t types.Type, iface *types.Interface) bool {
	for want := range iface.Methods() {
		if got, _ := Method(t, want); got == nil || !MayMatch(got.Type(), want.Type()) {
			return false
		}
	}
	return true
}

// MayMatch reports whether a and b are identical, for some choice of any type parameters. Receivers of
// signatures do not count.
func MayMatch(a, b types.Type) bool {
	a, b = types.Unalias(a), types.Unalias(b)
	if IsParam(a) || IsParam(b) {
		return true
	}
	switch a := a.(type) {
	case *types.Signature:
		b, ok := b.(*types.Signature)
		return ok && a.Variadic() == b.Variadic() && MayMatch(a.Params(), b.Params()) && MayMatch(a.Results(), b.Results())
	case *types.Tuple:
		b, ok := b.(*types.Tuple)
		ok = ok && a.Len() == b.Len()
		for i := 0; ok && i < a.Len(); i++ {
			ok = MayMatch(a.At(i).Type(), b.At(i).Type())
		}
		return ok
	case *types.Pointer:
		b, ok := b.(*types.Pointer)
		return ok && MayMatch(a.Elem(), b.Elem())
	case *types.Slice:
		b, ok := b.(*types.Slice)
		return ok && MayMatch(a.Elem(), b.Elem())
	case *types.Named:
		b, ok := b.(*types.Named)
		if !ok || a.Obj().Name() != b.Obj().Name() {
			return false
		}
	}
	return Of(a) == Of(b) || IsGeneric(a) || IsGeneric(b)
}

// IsParam reports whether t is a type parameter.
func IsParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// IsInterface reports whether t is an interface type, and not a type parameter.
func IsInterface(t types.Type) bool { return types.IsInterface(t) && !IsParam(t) }

// IsFunc reports whether values of type t are functions.
func IsFunc(t types.Type) bool { return Signature(t) != nil }

// IsString reports whether the values of type t are strings.
func IsString(t types.Type) bool { return isBasic(t, types.IsString) }

// IsInteger reports whether the values of type t are integers.
func IsInteger(t types.Type) bool { return isBasic(t, types.IsInteger) }

// IsBoolean reports whether the values of type t are booleans.
func IsBoolean(t types.Type) bool { return isBasic(t, types.IsBoolean) }

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// Signature returns the signature of a func type, or nil.
func Signature(t types.Type) *types.Signature {
	sig, _ := Core(t).(*types.Signature)
	return sig
}

// Core returns the underlying type that all of t's type set has, or else t.
func Core(t types.Type) types.Type {
	if under := t.Underlying(); !types.IsInterface(under) {
		return under
	}
	if core := typeutil.CoreType(t); core != nil {
		return core
	}
	return t
}

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Unalias(t) == types.Universe.Lookup("error").Type() }
