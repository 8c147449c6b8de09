package proof

import "honnef.co/go/tools/go/ir"

// FittingAppends returns the appends in the callee of call that never allocate
// when they are reached by that call. It tries only those to a slice in
// memory, since Bounds already tells a callee about its arguments.
func (p *Prover) FittingAppends(call *ir.Call) []*ir.Call {
	return recall(p, question{name: "FittingAppends", at: call}, func() []*ir.Call { return p.fittingAppends(call) })
}

func (p *Prover) fittingAppends(call *ir.Call) (fitting []*ir.Call) {
	fn := p.context.body(&call.Call)
	if fn == nil {
		return nil
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if inner, ok := instr.(*ir.Call); ok && appendsToMemory(inner) && p.fitsWithin(call, inner) {
				fitting = append(fitting, inner)
			}
		}
	}
	return fitting
}

func appendsToMemory(call *ir.Call) bool {
	if builtinName(&call.Call) != "append" {
		return false
	}
	_, isLoaded := call.Call.Args[0].(*ir.Load)
	return isLoaded
}

func (p *Prover) fitsWithin(call, inner *ir.Call) bool {
	e := p.start(call)
	if e == nil {
		return false
	}
	f := e.enter(e.root, call)
	if f == nil || f.fn != inner.Parent() || !f.live[inner.Block().Index] {
		return false
	}
	base, extra := e.term(f, inner.Call.Args[0]), e.term(f, inner.Call.Args[1])
	return e.holds(atMost(extra.len(), base.room()), e.factsBefore(f, inner), outerSplits)
}
