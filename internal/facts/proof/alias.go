package proof

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// fitsIn reports whether p could be, or be a part of, a variable of type t.
func (p place) fitsIn(t types.Type) bool {
	wanted := p.typ
	if p.addr.kind == fieldAddr && isAggregate(t) {
		wanted = p.addr.typ
	}
	return anyPart(t, func(part types.Type) bool { return alike(part, wanted) })
}

// punned reports whether p is reached by way of an unsafe.Pointer.
func (p place) punned() bool {
	_, converted := p.addr.root().origin.(*ir.Convert)
	return converted
}

// fromUnsafe reports whether a pointer or slice may have been made from an
// unsafe.Pointer in its own function.
func fromUnsafe(v ir.Value) bool {
	const maxMerged = 16
	seen := []ir.Value{v}
	for i := 0; i < len(seen); i++ {
		var sources []ir.Value
		switch v := base(seen[i]).(type) {
		case *ir.Convert:
			if pointee(v.Type()) != nil {
				return true
			}
		case *ir.Phi:
			sources = v.Edges
		case *ir.Call:
			switch builtinName(&v.Call) {
			case "UnsafeSlice", "UnsafeSliceData":
				sources = v.Call.Args[:1]
			}
		}
		for _, source := range sources {
			if !slices.Contains(seen, source) && len(seen) < maxMerged {
				seen = append(seen, source)
			}
		}
	}
	return false
}

func isPunnedPointer(v ir.Value) bool {
	return (pointee(v.Type()) != nil || isSlice(v.Type())) && fromUnsafe(v)
}

// base returns the pointer or slice that v is a part of, under whatever name its type had.
func base(v ir.Value) ir.Value {
	v = controlflow.Enclosing(v)
	if renamed, ok := v.(*ir.ChangeType); ok {
		return base(renamed.X)
	}
	return v
}

// isFresh reports whether an address lies in a variable that its function made.
func isFresh(addr ir.Value) bool {
	_, ok := base(addr).(*ir.Alloc)
	return ok
}

// mayBeArgument reports whether an address in a callee lies in what it was passed.
func mayBeArgument(f *frame, addr ir.Value) bool {
	_, ok := base(addr).(*ir.Parameter)
	return ok && f.caller != nil
}

// inHeader reports whether addr is of a struct like reflect.SliceHeader, or of
// one of its fields. Those exist to be laid over a slice or a string.
func inHeader(addr ir.Value, args typeid.Args) bool {
	if field, ok := addr.(*ir.FieldAddr); ok {
		addr = field.X
	}
	s, ok := core(args.Apply(pointee(addr.Type()))).(*types.Struct)
	if !ok || s.NumFields() < 2 || s.NumFields() > 3 || !isInteger(s.Field(1).Type()) {
		return false
	}
	data, ok := core(s.Field(0).Type()).(*types.Basic)
	return ok && (data.Kind() == types.Uintptr || data.Kind() == types.UnsafePointer)
}

// anyAddress returns a term that says no more of addr than its instruction does.
func (e *engine) anyAddress(addr ir.Value) *term {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		key := termKey{kind: fieldAddr, n: wideOf(int64(addr.Field)), operands: [4]*term{e.anyAddress(addr.X)}}
		return &term{termKey: key, typ: pointee(addr.X.Type())}
	case *ir.IndexAddr:
		return &term{termKey: termKey{kind: elemAddr, operands: [4]*term{{}, {}}}}
	case *ir.Global:
		return e.translate(nil, addr)
	}
	return &term{}
}

func globalName(g *ir.Global) string { return g.Pkg.Pkg.Path() + "." + g.Name() }

// root returns the pointer or slice that an address is an offset from.
func (t *term) root() *term {
	for t.kind == fieldAddr || t.kind == elemAddr {
		t = t.operands[0]
	}
	return t
}

func (t *term) alloc() *ir.Alloc {
	if alloc, ok := t.origin.(*ir.Alloc); ok && t.kind == opaque {
		return alloc
	}
	return nil
}

// variable reports whether t is the address of a whole variable.
func (t *term) variable() bool { return t.kind == global || t.alloc() != nil }

// exact reports whether it is known which of a field, an element and a whole
// variable t points to. No address is two of those for one type.
func (t *term) exact() bool { return t.kind == fieldAddr || t.kind == elemAddr || t.variable() }

// separate reports whether no offsets from two roots can meet.
func (e *engine) separate(a, b *term) bool {
	// A new variable is out of reach of what the function was called with.
	newer := func(a, b *term) bool {
		return a.alloc() != nil && b.kind == opaque && b.block == nil && b.frame == e.root
	}
	return a != b && (a.variable() && b.variable() || e.private(a) || e.private(b) || newer(a, b) || newer(b, a))
}

// distinct reports whether two addresses of like types certainly differ.
func distinct(a, b *term) bool {
	switch {
	case a == b || !a.exact() || !b.exact():
		return false
	case a.kind != b.kind || a.variable():
		return true
	case a.kind == fieldAddr:
		return a.n != b.n || !alike(a.typ, b.typ) || distinct(a.operands[0], b.operands[0])
	}
	i, j := a.operands[1], b.operands[1]
	return a.operands[0] == b.operands[0] && i.kind == literal && j.kind == literal
}

// private reports whether root is a local variable that is only reached by name.
func (e *engine) private(root *term) bool {
	alloc := root.alloc()
	if alloc == nil {
		return false
	}
	private, ok := e.privates[alloc]
	if !ok {
		private = onlyAccessed(alloc)
		e.privates[alloc] = private
	}
	return private
}

// onlyAccessed reports whether addr is read and written but never handed on.
func onlyAccessed(addr ir.Value) bool {
	for _, use := range *addr.Referrers() {
		ok := false
		switch use := use.(type) {
		case *ir.Load:
			ok = true
		case *ir.Store:
			ok = use.Val != addr
		case *ir.FieldAddr:
			ok = onlyAccessed(use)
		case *ir.IndexAddr:
			ok = onlyAccessed(use)
		case *ir.Slice:
			ok = onlyAppended(use)
		}
		if !ok {
			return false
		}
	}
	return true
}

// onlyAppended reports whether s only supplies the elements for an append.
func onlyAppended(s *ir.Slice) bool {
	for _, use := range *s.Referrers() {
		call, ok := use.(*ir.Call)
		if !ok || builtinName(&call.Call) != "append" || call.Call.Args[0] == s {
			return false
		}
	}
	return true
}
