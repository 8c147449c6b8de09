package constprop

import (
	"slices"

	"honnef.co/go/tools/go/ir"
)

// Cell returns the value of the variable at addr, and the Env that computes it, if the variable is a local
// one that is assigned once, before any other use. Func literals capture variables by address, so this is
// how they see the parameters of the function around them.
func (e *Env) Cell(addr ir.Value) (*Env, ir.Value) {
	switch addr := addr.(type) {
	case *ir.Alloc:
		return e, OnlyValue(addr)
	case *ir.FreeVar:
		if c := e.context; c.Outer != nil && c.Closure != nil {
			return c.Outer.Cell(c.Closure.Bindings[slices.Index(e.Fn.FreeVars, addr)])
		}
	}
	return nil, nil
}

// OnlyValue returns what is stored in a variable, if that is done once and before any other use.
func OnlyValue(variable *ir.Alloc) ir.Value {
	var only *ir.Store
	for _, instr := range *variable.Referrers() {
		if store, ok := instr.(*ir.Store); ok && store.Addr == variable && only == nil {
			only = store
		} else if !onlyReads(variable, instr) {
			return nil
		}
	}
	if only == nil {
		return nil
	}
	for _, instr := range *variable.Referrers() {
		if instr != only && !precedes(only, instr) {
			return nil
		}
	}
	return only.Val
}

func onlyReads(addr ir.Value, instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case *ir.Load:
		return true
	case *ir.FieldAddr:
		return !slices.ContainsFunc(*instr.Referrers(), func(inner ir.Instruction) bool { return !onlyReads(instr, inner) })
	case *ir.MakeClosure:
		fn := instr.Fn.(*ir.Function)
		for i, binding := range instr.Bindings {
			if binding == addr && (fn.Parent() == nil || slices.ContainsFunc(*fn.FreeVars[i].Referrers(),
				func(inner ir.Instruction) bool { return !onlyReads(fn.FreeVars[i], inner) })) {
				return false
			}
		}
		return true
	}
	return false
}

func precedes(a, b ir.Instruction) bool {
	if a.Block() == b.Block() {
		return a.ID() < b.ID()
	}
	return a.Block().Dominates(b.Block())
}

// HasOuter reports whether the function is a func literal whose making is part of the context.
func (e *Env) HasOuter() bool { return e.context.Outer != nil }

// Outer returns the Env in which the func literal was made, or nil.
func (e *Env) Outer() *Env { return e.context.Outer }
