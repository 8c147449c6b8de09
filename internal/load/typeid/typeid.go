// Package typeid names and compares types and functions by their spelling.
//
// Each package is type-checked on its own, over export data, so one type can have several go/types
// values, which types.Identical and types.Implements take for different.
package typeid

import (
	"fmt"
	"go/types"
	"strings"
)

// Of returns a string that two types share only if they are identical. Type parameters go by name.
func Of(t types.Type) string {
	if named, ok := t.(*types.Named); ok && named.TypeArgs().Len() == 0 {
		if obj := named.Obj(); obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() { // the commonest, in one allocation
			return obj.Pkg().Path() + "." + obj.Name()
		}
	}
	var w writer
	w.typ(t)
	return w.String()
}

// Link returns the spelling of t in the names of symbols. It is not ok for the few types whose spelling
// depends on the compiler's internals.
func Link(t types.Type) (name string, ok bool) {
	w := writer{link: true}
	w.typ(t)
	return w.String(), !w.unsure && !w.generic
}

// IsGeneric reports whether t mentions a type parameter.
func IsGeneric(t types.Type) bool {
	var w writer
	w.typ(t)
	return w.generic
}

// LinkPath returns the prefix of the symbols of a package.
func LinkPath(path, name string) string {
	if name == "main" {
		return name
	}
	var b strings.Builder
	last := strings.LastIndex(path, "/")
	for i, c := range []byte(path) {
		if c <= ' ' || c >= 0x7f || c == '%' || c == '"' || c == '.' && i > last {
			fmt.Fprintf(&b, "%%%02x", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

type writer struct {
	strings.Builder
	link    bool
	unsure  bool
	generic bool
}

func (w *writer) typ(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			w.WriteString("unsafe.")
		}
		w.WriteString(types.Typ[t.Kind()].Name())
	case *types.Pointer:
		w.prefixed("*", t.Elem())
	case *types.Slice:
		w.prefixed("[]", t.Elem())
	case *types.Array:
		w.prefixed(fmt.Sprintf("[%d]", t.Len()), t.Elem())
	case *types.Map:
		w.prefixed("map[", t.Key())
		w.prefixed("]", t.Elem())
	case *types.Chan:
		w.unsure = true
		w.prefixed(fmt.Sprintf("chan%d ", t.Dir()), t.Elem())
	case *types.Named:
		w.named(t)
	case *types.TypeParam:
		w.generic = true
		w.WriteString("$" + t.Obj().Name())
	case *types.Signature:
		w.signature(t)
	case *types.Tuple:
		w.tuple(t, false)
	case *types.Struct:
		w.members("struct", t.NumFields(), func(i int) types.Object { return t.Field(i) })
		for i := range t.NumFields() {
			fmt.Fprintf(w, "%t%q", t.Field(i).Embedded(), t.Tag(i))
		}
	case *types.Interface:
		w.members("interface", t.NumMethods(), func(i int) types.Object { return t.Method(i) })
	default:
		w.unsure = true
		w.WriteString(t.String())
	}
}

func (w *writer) prefixed(prefix string, t types.Type) {
	w.WriteString(prefix)
	w.typ(t)
}

func (w *writer) named(t *types.Named) {
	obj := t.Obj()
	if pkg := obj.Pkg(); pkg != nil && w.link {
		w.WriteString(LinkPath(pkg.Path(), pkg.Name()) + ".")
	} else if pkg != nil {
		w.WriteString(pkg.Path() + ".")
	}
	w.WriteString(obj.Name())
	if obj.Pkg() != nil && obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope() {
		w.unsure, w.generic = true, w.generic || isInGenericFunc(obj)
		fmt.Fprintf(w, "@%d", obj.Pos())
	}
	separator := "["
	for arg := range t.TypeArgs().Types() {
		w.prefixed(separator, arg)
		separator = ","
	}
	if separator == "," {
		w.WriteByte(']')
	}
}

// isInGenericFunc reports whether a local type is another one in each instance of its function.
func isInGenericFunc(local types.Object) bool {
	for scope := local.Parent(); scope != nil && scope != local.Pkg().Scope(); scope = scope.Parent() {
		for _, name := range scope.Names() {
			if obj, ok := scope.Lookup(name).(*types.TypeName); ok && IsParam(obj.Type()) {
				return true
			}
		}
	}
	return false
}

func (w *writer) signature(t *types.Signature) {
	w.WriteString("func")
	w.tuple(t.Params(), t.Variadic())
	if results := t.Results(); results.Len() == 1 {
		w.prefixed(" ", results.At(0).Type())
	} else if results.Len() > 1 {
		w.WriteByte(' ')
		w.tuple(results, false)
	}
}

func (w *writer) tuple(t *types.Tuple, variadic bool) {
	w.WriteByte('(')
	for i := range t.Len() {
		if i > 0 {
			w.WriteString(", ")
		}
		if s, ok := t.At(i).Type().(*types.Slice); ok && variadic && i == t.Len()-1 {
			w.prefixed("...", s.Elem())
		} else {
			w.typ(t.At(i).Type())
		}
	}
	w.WriteByte(')')
}

func (w *writer) members(keyword string, n int, member func(int) types.Object) {
	w.WriteString(keyword + " {")
	for i := range n {
		w.unsure = true
		w.prefixed(" "+member(i).Id()+" ", member(i).Type())
		w.WriteByte(';')
	}
	w.WriteByte('}')
}
