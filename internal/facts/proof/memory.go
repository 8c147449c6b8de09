package proof

import (
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// A place is a variable, field or element that holds no parts of its own.
type place struct {
	addr *term
	typ  types.Type
}

// fieldAddr returns the address of a field. Its type is that of the struct.
func (e *engine) fieldAddr(base *term, field int, owner types.Type) *term {
	return e.intern(termKey{kind: fieldAddr, n: wideOf(int64(field)), operands: [4]*term{base}}, owner, nil)
}

func fieldType(owner types.Type, field int) types.Type {
	if s, ok := core(owner).(*types.Struct); ok {
		return s.Field(field).Type()
	}
	return nil
}

func (e *engine) load(f *frame, load *ir.Load) *term {
	return e.loadPart(f, load, e.term(f, load.X), load.Type())
}

// loadPart returns what load finds at addr, which is its operand or a field in it.
func (e *engine) loadPart(f *frame, load *ir.Load, addr *term, typ types.Type) *term {
	snapshot := termKey{kind: stored, operands: [4]*term{addr}, frame: f, origin: load}
	if measuresOf(typ) == nil && pointee(typ) == nil && !isBasic(typ, types.IsBoolean) {
		return e.intern(snapshot, typ, nil)
	}
	p := place{addr, typ}
	for _, call := range f.order.unordered(load) {
		if e.mayWrite(f, call, p) {
			return e.intern(snapshot, typ, nil)
		}
	}
	return e.read(f, load.Block(), position(load), p)
}

// project returns a field of the struct value whole.
func (e *engine) project(whole *term, field int, owner types.Type) *term {
	if whole == e.zero() {
		return whole
	}
	typ := fieldType(owner, field)
	switch origin := whole.origin.(type) {
	case *ir.CompositeValue:
		return e.term(whole.frame, origin.Values[field])
	case *ir.Load:
		if whole.kind == stored {
			return e.loadPart(whole.frame, origin, e.fieldAddr(whole.operands[0], field, owner), typ)
		}
	}
	return e.intern(termKey{kind: part, n: wideOf(int64(field)), operands: [4]*term{whole}}, typ, nil)
}

// read returns what p holds after the first n instructions of b. It walks back
// to the last thing that may have written p, so two reads give the same term
// only if nothing on any path between them can have changed it.
func (e *engine) read(f *frame, b *ir.BasicBlock, n int, p place) *term {
	for {
		for i := n - 1; i >= 0; i-- {
			if instr := b.Instrs[i]; e.mayWrite(f, instr, p) {
				return e.written(f, instr, p)
			}
		}
		key := termKey{kind: stored, operands: [4]*term{p.addr}, frame: f, origin: b}
		switch {
		case b.Index == 0 && f.caller != nil:
			f, b, n = f.caller, f.call.Block(), position(f.call)
			continue
		case b.Index == 0:
			key.origin = nil
			return e.intern(key, p.typ, nil)
		case b.Idom() == nil:
			return e.intern(key, p.typ, nil)
		case !e.mayWriteIn(f, e.between(f, b), p):
			b, n = b.Idom(), len(b.Idom().Instrs)
			continue
		case p.addr.kind == elemAddr && !isSlice(p.typ):
			// A function may read as many elements as it has branches, and each would be merged at all of them.
			return e.intern(key, p.typ, nil)
		case !p.addr.fixedBefore(f, b):
			// On the way here the same term may have named another address.
			return e.intern(key, p.typ, nil)
		}
		return e.meet(f, b, key, p.typ, func(pred int) *term {
			return e.read(f, b.Preds[pred], len(b.Preds[pred].Instrs), p)
		})
	}
}

// written returns what p holds after instr, which may write it.
func (e *engine) written(f *frame, instr ir.Instruction, p place) *term {
	key := termKey{kind: stored, n: wideOf(1), operands: [4]*term{p.addr}, frame: f, origin: instr}
	if p.addr.kind == inserts {
		return e.recount(f, instr, p)
	}
	switch instr := instr.(type) {
	case *ir.Alloc:
		if p.addr.root() == e.term(f, instr) {
			return e.zero()
		}
	case *ir.Store:
		if t := e.storedPart(e.term(f, instr.Addr), e.term(f, instr.Val), p.addr); t != nil {
			return t
		}
	case *ir.Call:
		if builtinName(&instr.Call) == "" {
			return e.afterCall(f, instr, key, p.typ, func(callee *frame, ret *ir.Return) *term {
				return e.read(callee, ret.Block(), len(ret.Block().Instrs), p)
			})
		}
	}
	return e.intern(key, p.typ, nil)
}

// storedPart returns what addr holds once val is stored at target, or nil if
// addr is not certainly target or a field in it.
func (e *engine) storedPart(target, val, addr *term) *term {
	if addr == target {
		return val
	}
	if addr.kind == fieldAddr {
		if whole := e.storedPart(target, val, addr.operands[0]); whole != nil {
			return e.project(whole, int(addr.n.lo), addr.typ)
		}
	}
	return nil
}
