package proof

import (
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// A writeKey names the question whether a callee may write an address.
type writeKey struct {
	callee *frame
	addr   *term
}

func (e *engine) mayWriteIn(f *frame, blocks []*ir.BasicBlock, p place) bool {
	for _, b := range blocks {
		for _, instr := range b.Instrs {
			if e.mayWrite(f, instr, p) {
				return true
			}
		}
	}
	return false
}

// mayWrite reports whether p may hold something else after instr. Other
// goroutines count only where this one may synchronize with them.
func (e *engine) mayWrite(f *frame, instr ir.Instruction, p place) bool {
	if p.addr.kind == inserts {
		return e.changesCount(instr, p)
	}
	if !e.step(1) {
		return true
	}
	switch instr := instr.(type) {
	case *ir.Alloc:
		root := p.addr.root()
		return root.frame == f && root.origin == instr
	case *ir.Store:
		return e.storeMayWrite(f, instr, p)
	case *ir.Call:
		return !e.private(p.addr.root()) && e.callMayWrite(f, instr, p) && !e.spares(f, instr, p)
	case *ir.Go, *ir.Send, *ir.Recv, *ir.Select, *ir.RunDefers:
		return !e.private(p.addr.root())
	case *ir.Defer:
		// A callee that panics and recovers runs it without a RunDefers.
		return f.caller != nil && !e.private(p.addr.root())
	}
	return false
}

func (e *engine) callMayWrite(f *frame, call *ir.Call, p place) bool {
	switch builtinName(&call.Call) {
	case "":
	case "append", "copy", "clear":
		target := call.Call.Args[0].Type()
		if _, ok := core(target).(*types.Map); ok {
			return false
		}
		elem := sliceElem(target)
		return p.punned() || p.fitsIn(elem) && (isAggregate(elem) || p.addr.kind == elemAddr || !p.addr.exact())
	default:
		return false
	}
	// These take and return numbers only, and some are written in assembly.
	if pkg, _ := calleeName(&call.Call); pkg == "math" || pkg == "math/bits" {
		return false
	}
	if makesBytes(&call.Call) {
		return false
	}
	if outputBound(&call.Call) != nil {
		return p.punned() || p.fitsIn(types.Typ[types.Byte])
	}
	callee := e.enter(f, call)
	if callee == nil {
		return true
	}
	key := writeKey{callee, p.addr}
	writes, ok := e.writes[key]
	if !ok {
		writes = e.mayWriteIn(callee, callee.fn.Blocks, p)
		e.writes[key] = writes
	}
	return writes
}

func (e *engine) storeMayWrite(f *frame, store *ir.Store, p place) bool {
	typ := pointee(store.Addr.Type())
	punned := p.punned() || fromUnsafe(store.Addr)
	if !punned && !p.fitsIn(typ) {
		return false
	}
	target := e.term(f, store.Addr)
	if e.separate(target.root(), p.addr.root()) {
		return false
	}
	return punned || isAggregate(typ) || !distinct(target, p.addr)
}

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

func fromUnsafe(addr ir.Value) bool {
	switch addr := addr.(type) {
	case *ir.FieldAddr:
		return fromUnsafe(addr.X)
	case *ir.IndexAddr:
		return fromUnsafe(addr.X)
	case *ir.ChangeType:
		return fromUnsafe(addr.X)
	case *ir.Convert:
		return pointee(addr.Type()) != nil
	}
	return false
}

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
