package proof

import "honnef.co/go/tools/go/ir"

// Fuel for one question. A unit is about one instruction read or one
// inequality handled, so that answers do not depend on the machine.
const (
	proofFuel  = 2_000_000
	boundsFuel = 200_000
)

// An engine holds all that has been worked out about one function.
type engine struct {
	Context
	root *frame // nil if the function cannot be read
	fuel int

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

// spend reports whether there was fuel for n steps. Once there is none, every
// part of the engine gives its safe answer.
func (e *engine) spend(n int) bool {
	e.fuel -= n
	return e.fuel >= 0
}

// provesAt reports whether goal >= 0 whenever instr, in the root frame, runs.
func (e *engine) provesAt(goal linear, instr ir.Instruction) bool {
	return e.holds(goal, e.factsBefore(e.root, instr), outerSplits)
}
