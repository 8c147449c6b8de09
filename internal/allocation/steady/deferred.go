package steady

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
)

// deferOf returns the statement that defers a func literal, if that is its only use.
func deferOf(fn *ir.Function) *ir.Defer {
	if fn.Parent() == nil || fn.Referrers() == nil || len(*fn.Referrers()) != 1 {
		return nil
	}
	closure, ok := (*fn.Referrers())[0].(*ir.MakeClosure)
	if !ok || len(*closure.Referrers()) != 1 {
		return nil
	}
	call, ok := (*closure.Referrers())[0].(*ir.Defer)
	return when(ok && call.Call.Value == closure, call)
}

// readAtExit returns the local variable that an address stands for in a deferred func literal, if only the
// function that defers it assigns the variable. The literal then reads the last value.
func readAtExit(addr ir.Value) *ir.Alloc {
	free, ok := addr.(*ir.FreeVar)
	if !ok || deferOf(free.Parent()) == nil {
		return nil
	}
	variable, ok := controlflow.Variable(free).(*ir.Alloc)
	if !ok || variable.Parent() != free.Parent().Parent() {
		return nil
	}
	controlflow.EachUse(variable, func(addr ir.Value, use ir.Instruction) {
		switch use := use.(type) {
		case *ir.Load, *ir.MakeClosure:
		case *ir.Store:
			ok = ok && addr == variable && use.Addr == addr
		default:
			ok = false
		}
	})
	return when(ok, variable)
}

// loadsAtExit returns the loads of a variable in a deferred func literal.
func loadsAtExit(variable ir.Value, closure *ir.MakeClosure) (loads []ir.Value) {
	i := slices.Index(closure.Bindings, variable)
	if free := closure.Fn.(*ir.Function).FreeVars; i >= 0 && i < len(free) && readAtExit(free[i]) != nil {
		for _, use := range *free[i].Referrers() {
			if load, ok := use.(*ir.Load); ok {
				loads = append(loads, load)
			}
		}
	}
	return loads
}
