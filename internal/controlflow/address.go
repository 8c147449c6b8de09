package controlflow

import (
	"slices"

	"honnef.co/go/tools/go/ir"
)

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
		if instr != only && !Precedes(only, instr) {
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

// Precedes reports whether a runs before b on every path to b.
func Precedes(a, b ir.Instruction) bool {
	if a.Block() == b.Block() {
		return a.ID() < b.ID()
	}
	return a.Block().Dominates(b.Block())
}

// Variable returns the variable that a free variable stands for. Any other value is returned as it is.
func Variable(v ir.Value) ir.Value {
	if free, ok := v.(*ir.FreeVar); ok && free.Parent().Referrers() != nil {
		for _, instr := range *free.Parent().Referrers() {
			if closure, ok := instr.(*ir.MakeClosure); ok {
				return Variable(closure.Bindings[slices.Index(free.Parent().FreeVars, free)])
			}
		}
	}
	return v
}

// Enclosing returns the variable, or the pointer or slice, whose memory an address lies in.
func Enclosing(addr ir.Value) ir.Value {
	for {
		switch part := addr.(type) {
		case *ir.FieldAddr:
			addr = part.X
		case *ir.IndexAddr:
			addr = part.X
		case *ir.Slice:
			addr = part.X
		default:
			return addr
		}
	}
}

// EachUse visits the uses of a local variable, in its function and in the func literals within.
func EachUse(variable ir.Value, visit func(addr ir.Value, use ir.Instruction)) {
	for _, instr := range *variable.Referrers() {
		visit(variable, instr)
		if closure, ok := instr.(*ir.MakeClosure); ok && closure.Fn.Parent() != nil {
			EachUse(closure.Fn.(*ir.Function).FreeVars[slices.Index(closure.Bindings, variable)], visit)
		}
	}
}

// Result returns result i of a return. With a deferred call it is read from a variable.
func Result(ret *ir.Return, i int) ir.Value {
	if load, ok := ret.Results[i].(*ir.Load); ok {
		for _, instr := range slices.Backward(ret.Block().Instrs) {
			if store, ok := instr.(*ir.Store); ok && store.Addr == load.X && store.ID() < load.ID() {
				return store.Val
			}
		}
	}
	return ret.Results[i]
}
