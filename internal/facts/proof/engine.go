package proof

import "honnef.co/go/tools/go/ir"

// Work is counted, not timed, so that answers do not depend on the machine.
const (
	proofFuel   = 400_000   // inequalities handled for one proof
	boundsFuel  = 20_000    // and for one call of Bounds
	readSteps   = 1_000_000 // instructions read for either
	briefness   = 20        // what Context.Brief divides those by
	maxRestarts = 4         // fresh starts, in one function, after a proof runs out of fuel
)

// An engine holds all that has been worked out about one function.
type engine struct {
	Context
	root   *frame // nil if the function cannot be read
	fuel   int
	steps  int
	solver eliminator

	thorough bool // it asks Context.Spares
	doubted  bool // it has met a question for that

	terms    []*term // by id
	interned map[termKey]*term
	calls    map[callKey]*junction
	writes   map[writeKey]bool
	privates map[*ir.Alloc]bool
	orders   map[*ir.Function]*evaluationOrder

	nesting     int     // summaries being derived
	leans       uint32  // those that the innermost has leant on
	provisional []*term // terms whose summaries lean on one
}

func newEngine(fn *ir.Function, c Context) *engine {
	e := &engine{
		Context:  c,
		interned: map[termKey]*term{},
		calls:    map[callKey]*junction{},
		writes:   map[writeKey]bool{},
		privates: map[*ir.Alloc]bool{},
		orders:   map[*ir.Function]*evaluationOrder{},
	}
	e.root = e.newFrame(fn, c.Taken)
	return e
}

// refuel readies e for a question about instr. It returns nil if e cannot
// answer one.
func (e *engine) refuel(instr ir.Instruction, fuel int) *engine {
	if e.root == nil || instr.Parent() != e.root.fn {
		return nil
	}
	if e.fuel, e.steps = fuel, readSteps; e.Brief {
		e.fuel, e.steps = fuel/briefness, readSteps/briefness
	}
	return e
}

// step reports whether n more instructions may be read. When they may not,
// values become unknowns.
func (e *engine) step(n int) bool {
	e.steps -= n
	return e.steps >= 0
}

// spend reports whether there was fuel for n inequalities. When there is none,
// nothing more is proved.
func (e *engine) spend(n int) bool {
	e.fuel -= n
	return e.fuel >= 0
}

func (e *engine) minimize(goal linear, facts []linear) wide {
	return e.solver.minimize(goal, facts, &e.fuel)
}

// provesAt reports whether goal >= 0 whenever instr, in the root frame, runs.
func (e *engine) provesAt(goal linear, instr ir.Instruction) bool {
	return e.holds(goal, e.factsBefore(e.root, instr), outerSplits)
}
