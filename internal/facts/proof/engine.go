package proof

import "honnef.co/go/tools/go/ir"

// An engine holds all that has been worked out about one function.
type engine struct {
	Context
	*meter
	root *frame // nil if the function cannot be read

	ranDry   bool // in its last proof
	thorough bool // it searches the callees that it cannot enter for writes
	doubted  bool // it has met a question for that

	terms    []*term // by id
	interned map[termKey]*term
	calls    map[callKey]*junction
	writes   map[writeKey]bool
	privates map[*ir.Alloc]bool

	nesting     int     // summaries being derived
	leans       uint32  // those that the innermost has leant on
	provisional []*term // terms whose summaries lean on one
}

func (p *Prover) newEngine() *engine {
	for _, rows := range p.context.Cache.spareRows {
		clear(rows[:cap(rows)]) // they point into the terms of earlier engines, and would keep those alive
	}
	e := &engine{
		Context:  p.context,
		meter:    &p.meter,
		interned: map[termKey]*term{},
		calls:    map[callKey]*junction{},
		writes:   map[writeKey]bool{},
		privates: map[*ir.Alloc]bool{},
	}
	e.root = e.newFrame(p.fn, p.context.Taken)
	return e
}

// ready starts e on a question about instr. It returns nil if e cannot answer one.
func (e *engine) ready(instr ir.Instruction, b budget) *engine {
	if e.root == nil || instr.Parent() != e.root.fn {
		return nil
	}
	e.begin(b, e.Brief)
	return e
}

func (e *engine) minimize(goal linear, facts []linear) wide {
	return e.Cache.solver.minimize(goal, facts, &e.fuel)
}

// provesAt reports whether goal >= 0 whenever instr, in the root frame, runs.
func (e *engine) provesAt(goal linear, instr ir.Instruction) bool {
	proved := e.holds(goal, e.factsBefore(e.root, instr), outerSplits)
	e.ranDry = e.fuel < 0
	return proved
}
