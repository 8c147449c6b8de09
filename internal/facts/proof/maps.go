package proof

import (
	"go/ast"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// The compiler gives a map that does not escape one group of slots on the stack.
const (
	GroupSlots  = 8
	maxSlotSize = 128 // a larger key or element is allocated on its own
)

// MapStaysSmall reports whether u never allocates, provided that the MakerOf
// its map puts that on the stack.
//
// An assignment allocates only if the group is already full, even when its key
// is present. The group is not full if fewer than eight assignments came
// before, or if all assignments together have fewer than eight keys.
func (p *Prover) MapStaysSmall(u *ir.MapUpdate) bool {
	return recall(p, question{name: "MapStaysSmall", at: u}, func() bool { return p.mapStaysSmall(u) })
}

func (p *Prover) mapStaysSmall(u *ir.MapUpdate) bool {
	made := MakerOf(u.Map)
	if made == nil || !p.fitsSlots(made.Type()) {
		return false
	}
	updates, ok := p.context.updatesOf(made, 0)
	if !ok {
		return false
	}
	e := p.start(u)
	if e == nil {
		return false
	}
	if made.Reserve != nil && !e.provesAt(atMost(e.term(e.root, made.Reserve).value(), number(GroupSlots)), made) {
		return false
	}
	counter := place{e.intern(termKey{kind: inserts, frame: e.root, origin: made}, nil, nil), types.Typ[types.Int]}
	earlier := e.read(e.root, u.Block(), position(u), counter)
	return e.provesAt(below(earlier.value(), number(GroupSlots)), u) || e.fewKeys(updates)
}

// LiteralFits reports whether made is a map literal whose own entries never
// allocate, provided that the map is on the stack. No other code can reach the
// map before they are all in, so what happens to it later does not matter.
func (p *Prover) LiteralFits(made *ir.MakeMap) bool {
	return recall(p, question{name: "LiteralFits", at: made}, func() bool { return p.literalFits(made) })
}

func (p *Prover) literalFits(made *ir.MakeMap) bool {
	literal, ok := made.Source().(*ast.CompositeLit)
	return ok && len(literal.Elts) <= GroupSlots && p.fitsSlots(made.Type())
}

// MakerOf returns the instruction that made the map m, if that is in plain sight.
func MakerOf(m ir.Value) *ir.MakeMap {
	if change, ok := m.(*ir.ChangeType); ok {
		return MakerOf(change.X)
	}
	made, _ := m.(*ir.MakeMap)
	return made
}

func (p *Prover) fitsSlots(t types.Type) bool {
	small := func(t types.Type) bool {
		size, ok := sizeOf(t, p.context.Sizes)
		return ok && size <= maxSlotSize
	}
	m, ok := core(t).(*types.Map)
	return ok && small(m.Key()) && small(m.Elem())
}

// updatesOf returns the assignments to the map m. It fails if there could be others.
func (c Context) updatesOf(m ir.Value, depth int) (updates []*ir.MapUpdate, ok bool) {
	if len(*m.Referrers()) > maxFollowed {
		return nil, false
	}
	for _, use := range *m.Referrers() {
		switch use := use.(type) {
		case *ir.MapLookup, *ir.Range, *ir.BinOp, *ir.BlankStore:
		case *ir.MapUpdate:
			if use.Key == m || use.Value == m {
				return nil, false
			}
			updates = append(updates, use)
		case *ir.ChangeType:
			more, ok := c.updatesOf(use, depth)
			if !ok {
				return nil, false
			}
			updates = append(updates, more...)
		case *ir.Call:
			if !c.neverInserts(&use.Call, m, depth) {
				return nil, false
			}
		default:
			return nil, false
		}
	}
	return updates, true
}

// neverInserts reports whether a call neither assigns to the map m nor keeps it.
func (c Context) neverInserts(call *ir.CallCommon, m ir.Value, depth int) bool {
	if name := builtinName(call); name != "" {
		return name == "len" || name == "delete" || name == "clear"
	}
	if depth == maxCallDepth {
		return false
	}
	callee := c.body(call)
	if callee == nil {
		return false
	}
	for i, arg := range call.Args {
		if arg == m {
			if updates, ok := c.updatesOf(callee.Params[i], depth+1); !ok || len(updates) > 0 {
				return false
			}
		}
	}
	return true
}

// changesCount reports whether instr makes, clears or assigns to the map
// whose assignments p counts.
func (e *engine) changesCount(instr ir.Instruction, p place) bool {
	e.step(1)
	switch instr := instr.(type) {
	case *ir.MakeMap:
		return instr == p.addr.origin
	case *ir.MapUpdate:
		return MakerOf(instr.Map) == p.addr.origin
	case *ir.Call:
		return builtinName(&instr.Call) == "clear" && MakerOf(instr.Call.Args[0]) == p.addr.origin
	}
	return false
}

// recount returns the count after an instruction that changes it.
func (e *engine) recount(f *frame, instr ir.Instruction, p place) *term {
	if _, ok := instr.(*ir.MapUpdate); !ok {
		return e.zero()
	}
	return e.intern(termKey{kind: counted, frame: f, origin: instr}, p.typ, func(t *term) {
		t.define(value, e.read(f, instr.Block(), position(instr), p).value().plus(1))
	})
}

// fewKeys reports whether the updates together cannot fill a group.
func (e *engine) fewKeys(updates []*ir.MapUpdate) bool {
	var keys []any
	for _, u := range updates {
		more, ok := e.possibleKeys(u)
		for _, key := range more {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		if !ok || len(keys) >= GroupSlots {
			return false
		}
	}
	return true
}

func (e *engine) possibleKeys(u *ir.MapUpdate) (keys []any, ok bool) {
	switch {
	case isBasic(u.Key.Type(), types.IsBoolean):
		return []any{false, true}, true
	case isInteger(u.Key.Type()):
		s := e.spanOf(e.term(e.root, u.Key).value(), e.factsBefore(e.root, u))
		for key := s.min; !s.max.less(key) && len(keys) < GroupSlots; key = key.plus(1) {
			keys = append(keys, key)
		}
		return keys, true
	}
	return constantsOf(u.Key, maxCallDepth)
}

// constantsOf lists the values of a constant, or of a choice among constants.
func constantsOf(v ir.Value, depth int) (values []any, ok bool) {
	if c, ok := v.(*ir.Const); ok && c.Value != nil {
		return []any{c.Value.ExactString()}, true
	}
	phi, ok := v.(*ir.Phi)
	if !ok || depth == 0 {
		return nil, false
	}
	for _, edge := range phi.Edges {
		more, ok := constantsOf(edge, depth-1)
		if !ok {
			return nil, false
		}
		values = append(values, more...)
	}
	return values, true
}
