// Package proof shows that an operation for which the compiler emitted a call
// to the allocator never allocates: an append that fits, an insert into a
// small map, a string that stays in its stack buffer.
//
// Values become terms, whose value, length and capacity are integer unknowns.
// Branches and bounds checks on the way to an instruction become linear
// inequalities over them, and a goal is proved by eliminating the unknowns.
// Joins and calls are split into cases, and loops get invariants by induction.
// Whatever is not understood is an unknown of which only the type is known, so
// every answer errs toward "not proved". See docs/proofs.md for the limits.
package proof

import (
	"go/types"
	"math"

	"honnef.co/go/tools/go/ir"
)

// An Interval is an inclusive range. A Min of math.MinInt64 and a Max of
// math.MaxInt64 mean that there is no bound on that side.
type Interval struct{ Min, Max int64 }

// Bounds is what is known of one value. The zero Bounds describes the integer
// 0 and an empty slice or string; for "nothing known", use [Unbounded].
type Bounds struct {
	Value Interval // of an integer
	Len   Interval // of a slice or string
	Room  int64    // a slice has cap-len >= Room
	Cap   int64    // a slice has cap >= Cap
}

// Unbounded returns the Bounds that hold of every value.
func Unbounded() Bounds {
	return Bounds{Value: Interval{math.MinInt64, math.MaxInt64}, Len: Interval{0, math.MaxInt64}}
}

// facts states that b holds of t.
func (b Bounds) facts(t *term) []linear {
	switch {
	case isInteger(t.typ):
		return b.Value.facts(t.value())
	case isSlice(t.typ):
		return append(b.Len.facts(t.len()), atMost(number(b.Room), t.room()), atMost(number(b.Cap), t.cap()))
	}
	return b.Len.facts(t.len())
}

func (i Interval) facts(l linear) (rows []linear) {
	if i.Min != math.MinInt64 {
		rows = append(rows, atMost(number(i.Min), l))
	}
	if i.Max != math.MaxInt64 {
		rows = append(rows, atMost(l, number(i.Max)))
	}
	return rows
}

// A Context is what is known about one call of a function, and its program.
type Context struct {
	// Param returns what the caller guarantees of a parameter. If nil, it
	// guarantees nothing.
	Param func(*ir.Parameter) Bounds

	// Variable returns what holds of a package variable whenever it is read, or nil. It may be nil.
	Variable func(*ir.Global) *Bounds

	// Taken returns false for an edge of the function that cannot be taken.
	// If nil, all can. It must not ask the Prover that it belongs to.
	Taken func(from, to *ir.BasicBlock) bool

	// Body returns the source of a function, or nil. For an instance of a
	// generic function that is the origin. If nil, no function has any.
	Body func(*ir.Function) *ir.Function

	// Skips reports whether a callee is not worth reading for its sizes and
	// side effects. If nil, all are.
	Skips func(*ir.Function) bool

	// Callees returns the source of all that a dynamic call in a function may
	// run, and whether that is certainly all. It is only asked when an append
	// is not proved without it. If nil, such a call may write anything.
	Callees func(call *ir.CallCommon, within *ir.Function) (bodies []*ir.Function, complete bool)

	// Brief cuts the work spent on each question to a small fraction.
	Brief bool

	// Cache is shared by Provers whose Contexts for one function differ at most in Param, Taken and Brief. It may be nil.
	Cache *Cache

	// Sizes is that of the target. It is required.
	Sizes types.Sizes
}

// A Prover answers questions about the instructions of one function in one
// context. The same questions in the same order get the same answers. It holds
// all that it works out, and is not safe for concurrent use.
type Prover struct {
	fn        *ir.Function
	context   Context
	meter     meter
	prover    *engine
	restarts  int
	bounder   *engine // has less fuel, so proofs do not share what it finds
	thorough  *engine // tries again where a guard may have gone stale
	checksCap func() bool

	transcript *transcript // of the latest question
	skipped    []func()    // the work on those that it has answered
}

// New returns a Prover for fn. It does no work until it is asked a question.
func New(fn *ir.Function, c Context) *Prover {
	if c.Cache == nil {
		c.Cache = new(Cache)
	}
	p := &Prover{fn: fn, context: c}
	p.checksCap = lazy(func() bool { return p.prover.checksCap() })
	return p
}

// start returns the engine for a proof about instr, or nil if the function
// cannot be read.
func (p *Prover) start(instr ir.Instruction) *engine {
	// One that ran dry has remembered summaries that are weaker than they need be.
	if p.prover == nil || p.prover.ranDry && p.restarts < maxRestarts && !p.meter.isSpent(p.context.Brief) {
		if p.prover != nil {
			p.restarts++
		}
		p.prover = p.newEngine()
	}
	return p.prover.ready(instr, proofBudget)
}

// startWith is start for a kind of proof that is either short or fails.
func (p *Prover) startWith(instr ir.Instruction, fuel int) *engine {
	e, less := p.start(instr), proofBudget
	if less.fuel = fuel; e != nil && p.meter.fuel > fuel {
		e = e.ready(instr, less)
	}
	return e
}

func (p *Prover) startAppend(call *ir.Call) *engine {
	if e := p.start(call); e == nil || p.checksCap() {
		return e
	}
	return p.startWith(call, uncheckedFuel)
}

// AppendFits reports whether call is of the built-in append and never
// allocates: the elements take no memory, or cap-len is at least their number.
func (p *Prover) AppendFits(call *ir.Call) bool {
	return recall(p, question{name: "AppendFits", at: call}, func() bool { return p.appendFits(call) })
}

func (p *Prover) appendFits(call *ir.Call) bool {
	if builtinName(&call.Call) != "append" {
		return false
	}
	base, extra := call.Call.Args[0], call.Call.Args[1]
	if elem := sliceElem(base.Type()); elem != nil {
		if size, ok := sizeOf(elem, p.context.Sizes); ok && size == 0 {
			return true
		}
	}
	fits := func(e *engine) bool {
		return e != nil && e.fits(e.term(e.root, extra).len(), e.term(e.root, base), call)
	}
	if proved := fits(p.startAppend(call)); proved || !p.prover.doubted || p.context.Brief || !p.checksCap() {
		return proved
	}
	if p.thorough == nil {
		p.thorough = p.newEngine()
		p.thorough.thorough = true
	}
	return fits(p.thorough.ready(call, proofBudget))
}

// fits reports whether s has room for n more elements whenever at runs.
func (e *engine) fits(n linear, s *term, at ir.Instruction) bool {
	if e.mayHaveRoom(s, at) {
		return e.provesAt(atMost(n, s.room()), at)
	}
	return n.lowest(e.typeSpan).less(wideOf(1)) && e.holds(n.times(-1), e.factsBefore(e.root, at), 0)
}

// Bounds returns what holds of v whenever at runs. The definition of v must
// dominate at, as it does if v is an operand of at.
//
// A bound that only reflects the size of the address space, or of a 64-bit
// type, is reported as none, so that callers see few distinct results. A value
// with neither an upper bound nor room is Unbounded: a lower bound alone excuses
// nothing, and takes as long to find.
func (p *Prover) Bounds(v ir.Value, at ir.Instruction) Bounds {
	return recall(p, question{name: "Bounds", at: at, of: v}, func() Bounds { return p.bounds(v, at) })
}

func (p *Prover) bounds(v ir.Value, at ir.Instruction) Bounds {
	b := Unbounded()
	if measuresOf(v.Type()) == nil {
		return b
	}
	if p.bounder == nil {
		p.bounder = p.newEngine()
	}
	e := p.bounder.ready(at, boundsBudget)
	if e == nil {
		return b
	}
	t := e.term(e.root, v)
	l, interval := t.len(), &b.Len
	if isInteger(v.Type()) {
		l, interval = t.value(), &b.Value
	}
	high := e.lowestAt(l.times(-1), at).neg()
	hasRoom := isSlice(v.Type()) && e.mayHaveRoom(t, at)
	if hasRoom {
		b.Room = e.leastAt(t.room(), at)
	}
	if !l.fixed() && high.saturated() >= vast && b.Room == 0 {
		return b
	}
	interval.narrow(span{e.lowestAt(l, at), high}, l.fixed())
	if hasRoom {
		b.Cap = e.leastAt(t.cap(), at)
	}
	if isSlice(v.Type()) {
		b.Cap = max(b.Cap, b.Len.Min)
	}
	return b
}

// vast is the magnitude beyond which a bound that is not exact is dropped.
const vast = 1 << 32

func (i *Interval) narrow(s span, isExact bool) {
	to := s.interval()
	if !s.empty() && (isExact || to.Min > -vast) {
		i.Min = max(i.Min, to.Min)
	}
	if !s.empty() && (isExact || to.Max < vast) {
		i.Max = min(i.Max, to.Max)
	}
}

// lowestAt returns a value that l is never below at instr.
func (e *engine) lowestAt(l linear, instr ir.Instruction) wide {
	if l.fixed() {
		return l.constant
	}
	return e.lowerBound(l, e.factsBefore(e.root, instr), infinity())
}

// leastAt bounds from below a quantity that is never negative.
func (e *engine) leastAt(l linear, instr ir.Instruction) int64 {
	low := e.lowestAt(l, instr)
	if !informative(low) {
		return 0
	}
	return max(0, low.saturated())
}
