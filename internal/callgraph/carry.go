package callgraph

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// carries reports whether a value of type t is or holds a func or interface value, other than in a struct
// field, which is a location of its own.
func carries(t types.Type) bool { return carriesWithin(t, 8) }

func carriesWithin(t types.Type, depth int) bool {
	if depth == 0 { // a type may be its own element
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Signature, *types.Interface:
		return true
	case *types.Tuple:
		return anyVar(u, carries)
	case *types.Map:
		return carriesWithin(u.Key(), depth-1) || carriesWithin(u.Elem(), depth-1)
	case interface{ Elem() types.Type }:
		return carriesWithin(u.Elem(), depth-1)
	}
	return false
}

func anyVar(tuple *types.Tuple, test func(types.Type) bool) bool {
	for v := range tuple.Variables() {
		if test(v.Type()) {
			return true
		}
	}
	return false
}

// isShared reports whether what a value of type t carries can be changed through a copy of it.
func isShared(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Signature:
		return false
	case *types.Interface:
		return typeid.IsParam(t) && !typeid.IsFunc(t)
	case *types.Array:
		return isShared(u.Elem())
	case *types.Tuple:
		return anyVar(u, isShared)
	}
	return carries(t)
}

// holdsShared reports whether the elements of a container may be containers too.
func holdsShared(container types.Type) bool {
	switch u := container.Underlying().(type) {
	case *types.Map:
		return isShared(u.Key()) || isShared(u.Elem())
	case interface{ Elem() types.Type }:
		return isShared(u.Elem())
	}
	return true
}

// innermost returns what a container holds, at any depth.
func innermost(t types.Type) types.Type {
	for range 8 {
		container, ok := t.Underlying().(interface{ Elem() types.Type })
		if !ok {
			break
		}
		t = container.Elem()
	}
	return t
}

// hasSetter reports whether t, or what it holds at any depth, has a method that can store through its receiver.
func hasSetter(t types.Type) bool {
	stores := func(m *types.Func) bool { return isShared(m.Signature().Recv().Type()) }
	for range 8 {
		if named, ok := types.Unalias(t).(*types.Named); ok && slices.ContainsFunc(slices.Collect(named.Origin().Methods()), stores) {
			return true
		}
		container, ok := t.Underlying().(interface{ Elem() types.Type })
		if !ok {
			return false
		}
		t = container.Elem()
	}
	return true
}

// isOpaque reports whether traces stop at a parameter or result of fn.
func (g *Graph) isOpaque(fn *ir.Function, t types.Type) bool {
	return isOpaqueIn(g.prog.Source.PackageOf(fn), t)
}

// isOpaqueIn reports whether traces stop at values of a type in a package. The errors and empty interfaces
// of the standard library hold whatever any caller ever gave it, so tracing them says no more than a guess.
func isOpaqueIn(pkg *source.Package, t types.Type) bool {
	if pkg == nil || pkg.Tier() != source.Standard || strings.HasPrefix(pkg.Path, "container/") {
		return false
	}
	t = innermost(t)
	iface, _ := t.Underlying().(*types.Interface)
	return pkg.Path == "sync/atomic" || typeid.IsError(t) || typeid.IsInterface(t) && iface.NumMethods() == 0
}

// PackageOfCallee returns the path of the package whose function a call names, or "".
func PackageOfCallee(call *ir.CallCommon) string {
	if callee := call.StaticCallee(); callee != nil && callee.Object() != nil && callee.Object().Pkg() != nil {
		return callee.Object().Pkg().Path()
	}
	return ""
}
