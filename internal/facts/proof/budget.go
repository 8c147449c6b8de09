package proof

// Work is counted, not timed, so that answers do not depend on the machine.
// docs/bounds.md states these limits.

// A budget bounds the work on one question.
type budget struct {
	fuel  int // inequalities handled
	steps int // instructions read
	atoms int // unknowns in one system
	facts int // of those that hold at a point, how many of the latest are looked at

	isSmall bool // nothing more is derived of merges and loops
}

var (
	proofBudget  = budget{fuel: 200_000, steps: 1_000_000, atoms: maxAtoms, facts: 256}
	boundsBudget = budget{fuel: 6_000, steps: 1_000_000, atoms: maxAtoms, facts: 256}

	// smallBudget is for each question once a Prover has used up its allowance.
	// So the work on a function grows no faster than the questions about it.
	smallBudget = budget{fuel: 1_000, steps: 2_000, atoms: 12, facts: 16, isSmall: true}
)

const (
	allowance     = 600_000 // fuel and steps together
	uncheckedFuel = 50_000  // for an append in a function that checks no capacity
	lengthFuel    = 8_000   // for the length of a string, or of a make
	briefness     = 20      // what Context.Brief divides fuel, steps and the allowance by
	termCost      = 8       // the fuel that it takes to bring a term into a system, or to split a case
	maxRestarts   = 4       // fresh starts, in one function, after a proof runs out of fuel

	earliestFacts = 32  // are looked at as well as the latest: a guard may stand at the top
	maxBranches   = 256 // ways into a block, or out of a switch, that are told apart
	maxFollowed   = 256 // terms, or uses of a map, that one search follows
)

// A meter keeps count of the work of a Prover.
type meter struct {
	budget     // what is left for the question in hand
	given  int // fuel and steps, to all questions so far
}

// isSpent reports whether the questions so far have used up the allowance.
func (m *meter) isSpent(brief bool) bool {
	used := m.given - m.fuel - m.steps
	return used > allowance || brief && used > allowance/briefness
}

// begin starts on a question.
func (m *meter) begin(b budget, brief bool) {
	if m.isSpent(brief) {
		b = smallBudget
	} else if brief {
		b.fuel, b.steps = b.fuel/briefness, b.steps/briefness
	}
	m.given += b.fuel + b.steps - m.fuel - m.steps
	m.budget = b
}

// step reports whether n more instructions may be read. When they may not,
// values become unknowns.
func (m *meter) step(n int) bool {
	m.steps -= n
	return m.steps >= 0
}

// spend reports whether there was fuel for n inequalities. When there is none,
// nothing more is proved.
func (m *meter) spend(n int) bool {
	m.fuel -= n
	return m.fuel >= 0
}
