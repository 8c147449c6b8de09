package steady

import (
	"fmt"
	"go/types"
	"strconv"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Location is a variable, a field of all structs of a type, or what one of those holds or points to. Memory
// that is reached through a parameter has no name, and goes by its type.
type Location struct {
	Label string // for messages: "World.items"
	name  string
	pkg   string // that declares it
	typ   string // only without a name
	kind  locationKind
}

type locationKind uint8

const (
	whole   locationKind = iota // a variable or field
	element                     // of a slice, array or map
	pointee
)

// A locator names the memory of a function whose type arguments may be known.
type locator struct{ types *constprop.Instance }

func (f *Func) locate(addr ir.Value) Location { return locator{f.Env.Types}.at(addr) }

// at returns the location at an address.
func (l locator) at(addr ir.Value) Location {
	switch addr := controlflow.Variable(addr).(type) {
	case *ir.FieldAddr:
		return fieldLocation(addr.X.Type(), addr.Field)
	case *ir.Global:
		return Location{Label: addr.Name(), name: source.GlobalName(addr), pkg: addr.Pkg.Pkg.Path()}
	case *ir.Alloc:
		return Location{Label: addr.Comment(), name: fmt.Sprintf("%p", addr)}
	case *ir.IndexAddr:
		return l.elementOf(addr.X)
	case *ir.Load:
		if typeid.Struct(addr.Type()) != nil { // a pool or a Once is told from others by what points to it
			return l.at(addr.X).inner(pointee, l.typeName(typeid.Deref(addr.Type())))
		}
	}
	return l.unnamed(pointee, typeid.Deref(addr.Type()))
}

func fieldLocation(owner types.Type, i int) Location {
	at := Location{name: typeid.Owner(owner) + "#" + strconv.Itoa(i)}
	if s := typeid.Struct(owner); s != nil {
		if at.Label = s.Field(i).Name(); s.Field(i).Pkg() != nil {
			at.pkg = s.Field(i).Pkg().Path()
		}
	}
	if named, ok := types.Unalias(typeid.Deref(owner)).(*types.Named); ok {
		at.Label = named.Obj().Name() + "." + at.Label
	}
	return at
}

func (l locator) typeName(t types.Type) string {
	t = l.types.Apply(t)
	if typeid.Struct(t) == nil { // a pointer can be converted to another with the same base
		t = typeid.Core(t)
	}
	return typeid.Of(t)
}

func (l locator) unnamed(kind locationKind, t types.Type) Location {
	at := Location{Label: "a " + types.TypeString(l.types.Apply(t), (*types.Package).Name), typ: l.typeName(t), kind: kind}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		at.pkg = named.Obj().Pkg().Path()
	}
	return at
}

// inner returns the elements of what is at a location, or what that points to.
func (at Location) inner(kind locationKind, typ string) Location {
	inner := Location{Label: at.Label, pkg: at.pkg, typ: typ, kind: kind}
	if at.name != "" {
		inner.name = at.name + strconv.Itoa(int(kind))
	}
	if kind == element {
		inner.Label += "[…]"
	}
	return inner
}

// elementOf returns the location of the elements of a slice, a map, or an array behind a pointer.
func (l locator) elementOf(container ir.Value) Location {
	elem := elemOf(container.Type())
	if at, ok := l.holder(container, map[ir.Value]bool{}); ok {
		return at.inner(element, l.typeName(elem))
	}
	return l.unnamed(element, elem)
}

// bufferOfChannel returns the location of the values that wait in a channel.
func (l locator) bufferOfChannel(channel ir.Value) Location {
	typ := types.NewChan(types.SendRecv, elemOf(channel.Type()))
	if at, ok := l.holder(channel, map[ir.Value]bool{}); ok {
		return at.inner(pointee, l.typeName(typ))
	}
	return l.unnamed(pointee, typ)
}

// holder returns where a container, or the slice that it is cut or grown from, is kept.
func (l locator) holder(v ir.Value, seen map[ir.Value]bool) (at Location, ok bool) {
	const limit = 32
	if seen[v] || len(seen) == limit {
		return at, false
	}
	seen[v] = true
	switch v := v.(type) {
	case *ir.Load:
		if _, isLocal := v.X.(*ir.Alloc); !isLocal {
			return l.at(v.X), true
		}
	case *ir.FieldAddr, *ir.Global, *ir.IndexAddr: // an array
		return l.at(v), true
	case *ir.Field:
		return fieldLocation(v.X.Type(), v.Field), true
	case *ir.MapLookup:
		return l.elementOf(v.X), true
	case *ir.Slice:
		return l.holder(v.X, seen)
	case *ir.ChangeType:
		return l.holder(v.X, seen)
	case *ir.Call:
		if source.Builtin(&v.Call) == "append" {
			return l.holder(v.Call.Args[0], seen)
		}
	case *ir.Phi:
		for _, edge := range v.Edges {
			if at, ok = l.holder(edge, seen); ok {
				break
			}
		}
	}
	return at, ok
}

// elemOf returns the type of the elements of a container, or of an array behind a pointer.
func elemOf(t types.Type) types.Type {
	if container, ok := typeid.Core(typeid.Deref(t)).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return t
}

func isSlice(t types.Type) bool {
	_, ok := typeid.Core(t).(*types.Slice)
	return ok
}

func isMap(t types.Type) bool {
	_, ok := typeid.Core(t).(*types.Map)
	return ok
}
