package proof

import (
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// A Variable is a package variable, or a field of all structs of a type.
type Variable struct {
	typ    types.Type
	owner  types.Type // of a field
	field  int
	global any // the origin of its term
}

func (p place) variable() (v Variable, ok bool) {
	switch p.addr.kind {
	case fieldAddr:
		return Variable{typ: p.typ, owner: p.addr.typ, field: int(p.addr.n.lo)}, !p.punned()
	case global:
		return Variable{typ: p.typ, global: p.addr.origin}, true
	}
	return v, false
}

// IsWrittenBy reports whether a store or a built-in call in a callee may write
// v, going by types alone. concrete puts in the callee's type arguments.
func (v Variable) IsWrittenBy(instr ir.Instruction, concrete func(types.Type) types.Type) bool {
	holdsOwner := func(t types.Type) bool {
		return t == nil || v.owner != nil && isAggregate(t) && anyPart(t, func(part types.Type) bool { return alike(part, v.owner) })
	}
	switch instr := instr.(type) {
	case *ir.Store:
		typ := concrete(instr.Val.Type())
		switch addr := instr.Addr.(type) {
		case *ir.FieldAddr:
			isSame := v.owner != nil && addr.Field == v.field && alike(pointee(concrete(addr.X.Type())), v.owner)
			return !isFresh(addr) && (isSame || holdsOwner(typ))
		case *ir.IndexAddr, *ir.Alloc:
			return !isFresh(addr) && holdsOwner(typ)
		case *ir.Global:
			return v.global == globalName(addr) || holdsOwner(typ)
		}
		return alike(typ, v.typ) || holdsOwner(typ)
	case ir.CallInstruction:
		switch call := instr.Common(); builtinName(call) {
		case "append", "copy", "clear":
			target := concrete(call.Args[0].Type())
			_, isMap := core(target).(*types.Map)
			return !isMap && holdsOwner(sliceElem(target))
		}
	}
	return false
}

// isFresh reports whether an address lies in a variable that its function made.
func isFresh(addr ir.Value) bool {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		return isFresh(addr.X)
	case *ir.IndexAddr:
		return isFresh(addr.X)
	}
	_, ok := addr.(*ir.Alloc)
	return ok
}

func globalName(g *ir.Global) string { return g.Pkg.Pkg.Path() + "." + g.Name() }

// spares reports whether a call that may write p, for all that reading its
// callee tells, does not. Only a thorough engine asks.
func (e *engine) spares(f *frame, call *ir.Call, p place) bool {
	v, ok := p.variable()
	if !ok || f != e.root || e.Spares == nil || builtinName(&call.Call) != "" {
		return false
	}
	e.doubted = true
	return e.thorough && e.Spares(call, v)
}
