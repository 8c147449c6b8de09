package callgraph

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// reflection returns what the component does with package reflect: anywhere, and close to a package, where
// nil stands for the user's. Close are the user's packages, that one, and what that imports directly.
func (g *Graph) reflection(home *source.Package) (anywhere, close machine.Reflection) {
	isHome := func(pkg *buildgraph.Package) bool {
		return home == nil && pkg.User || home != nil && (pkg == home.Package || home.User && pkg.User)
	}
	anywhere = g.Reach().Reflection(func(*buildgraph.Package) bool { return true })
	close = g.Reach().Reflection(func(pkg *buildgraph.Package) bool {
		return !pkg.Standard && (pkg.User || isHome(pkg) || slices.ContainsFunc(pkg.Importers, isHome))
	})
	return anywhere, close
}

// reflectsOutsideStandard returns what code outside the standard library does with package reflect.
func (g *Graph) reflectsOutsideStandard() machine.Reflection {
	return g.Reach().Reflection(func(pkg *buildgraph.Package) bool { return !pkg.Standard })
}

// reflectedOn loses the trace of a field that package reflect may store in, or for uses, read.
func (t trace) reflectedOn(f Field, home *source.Package) {
	does, close := t.reflection(home)
	switch {
	case !token.IsExported(f.Name):
		if does = close; close&machine.Addresses == 0 {
			return
		}
		if home.Tier() == source.User { // the address is enough to store through
			does |= machine.Stores
		}
	case f.holds&holdsSetters != 0: // any decoder may call one
	case f.holds&holdsFuncs != 0 && home.Tier() != source.User:
		does = close
	case f.holds&holdsFuncs != 0: // the standard library's decoders make no func values
		does = t.reflectsOutsideStandard()
	}
	stores := machine.Stores
	if f.holds&holdsData != 0 {
		stores |= machine.StoresData
	}
	switch {
	case does&stores == 0 && (t.question == sources || t.reflectsOutsideStandard() == 0):
	case f.ownerName != "" && home != nil && !t.Reach().IsDynamic(typeid.LinkPath(home.Path, home.Name), f.ownerName):
	case home.Tier() != source.User && home != nil:
		t.loseIn(home, reflected)
	default:
		t.watchFor(t.interfacesLeadingTo(f, home), lost, func() { t.add(lost, reflected) })
	}
}

type interfacesStep string

// interfacesLeadingTo returns the uses of the user's interface values from which reflection could get to
// the struct of a field. Unless one of them is lost, none reaches package reflect.
func (g *Graph) interfacesLeadingTo(f Field, home *source.Package) *node {
	return g.step(uses, interfacesStep(f.owner), func(t trace) {
		leads := typeSearch{f.owner, map[types.Type]bool{}}
		for _, idx := range t.openUsers(t.dependentsOf(home)) {
			for _, b := range idx.boxes {
				if leads.from(b.of.Type()) && t.canRun(b.at) {
					t.forward(b.at.(ir.Value))
				}
			}
			// Generic code may box it under another name.
			if slices.ContainsFunc(idx.typeArguments, func(u typeArgument) bool { return u.mayBeBoxed && leads.from(u.typ) }) {
				t.add(lost)
			}
		}
	})
}

// A typeSearch looks for a struct within other types.
type typeSearch struct {
	owner string
	known map[types.Type]bool
}

func (s typeSearch) from(t types.Type) bool {
	found, ok := s.known[t]
	if !ok {
		seen := map[types.Type]bool{}
		if found = s.within(t, seen); !found {
			for part := range seen {
				s.known[part] = false
			}
		}
		s.known[t] = found
	}
	return found
}

// within reports whether t is the struct, or its elements and fields lead to it.
func (s typeSearch) within(t types.Type, seen map[types.Type]bool) bool {
	if found, ok := s.known[t]; ok || seen[t] {
		return found
	}
	if seen[t] = true; typeid.Struct(t) != nil && typeid.Owner(t) == s.owner {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for f := range u.Fields() {
			if s.within(f.Type(), seen) {
				return true
			}
		}
	case *types.Map:
		return s.within(u.Key(), seen) || s.within(u.Elem(), seen)
	case interface{ Elem() types.Type }:
		return s.within(u.Elem(), seen)
	}
	return false
}
