package proof

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// Every guess is checked by induction, so nothing in this file bears on
// soundness, as long as it uses no term that the loop sets but does not carry.

// guessFromSteps guesses that t moves no further in any turn than it can in
// one, and stays within the values that it can enter or end a turn with.
func (e *engine) guessFromSteps(t *term, entry *factList) (guesses []linear) {
	l := t.loop
	for _, m := range measuresOf(t.typ) {
		for _, sign := range directions(m) {
			now, first := t.forms[m].times(sign), t.source.forms[m].times(sign)
			step, low := infinity(), e.lowerBound(first, entry, infinity())
			if m == capacity {
				step = wide{}
			}
			for _, pred := range l.latches {
				facts := e.factsOnEdge(l.frame, l.header.Preds[pred], l.header)
				next := t.incoming(pred).forms[m].times(sign)
				step = lesser(step, e.lowerBound(next.sub(now), facts, step))
				if low != infinity().neg() {
					low = lesser(low, e.lowerBound(next, facts, low))
				}
			}
			if n, ok := factor(exactly(step)); ok {
				guesses = append(guesses, atMost(first.add(l.turns.value().times(n)), now))
				if m == length && sign < 0 && n < 0 {
					guesses = append(guesses, e.guessFromTallies(t, -n)...)
				}
			}
			if row := atMost(exactly(low), now); informative(low) && row.lowest(e.typeSpan).negative() {
				guesses = append(guesses, row)
			}
		}
	}
	if count, _ := e.shedDigits(t); count > 0 {
		guesses = append(guesses, below(l.turns.value(), number(count)), atMost(l.turns.value(), number(count)))
	}
	if isSlice(t.typ) {
		guesses = append(guesses, atMost(t.source.cap(), t.cap()))
	}
	return guesses
}

// guessFromTests guesses that t stays on one side of what the loop compares it with.
func (e *engine) guessFromTests(t *term) (guesses []linear) {
	const maxGuesses = 16
	l := t.loop
	fixed := func(x *term) bool { return x.fixedBefore(l.frame, l.header) }
	known := func(x *term) bool { return x == t || fixed(x) }
	for _, b := range e.between(l.frame, l.header) {
		if !e.step(len(b.Instrs)) {
			break
		}
		if !l.header.Dominates(b) {
			continue
		}
		for _, instr := range b.Instrs {
			test, ok := instr.(*ir.BinOp)
			if !ok || !isComparison(test.Op) || !isBasic(test.X.Type(), types.IsInteger) || len(guesses) >= maxGuesses {
				continue
			}
			gap := e.term(l.frame, test.X).value().sub(e.term(l.frame, test.Y).value())
			if !e.mayDependOn(gap, t) {
				continue
			}
			gap = e.trace(gap, known).add(exactly(e.fixedConstant(l.frame, test, fixed)))
			if slices.ContainsFunc(gap.products, func(p product) bool { x, _ := e.owner(p.atom); return x == t }) {
				guesses = append(guesses, gap, gap.plus(-1), gap.times(-1), gap.times(-1).plus(-1))
			}
		}
	}
	return guesses
}

func (e *engine) mayDependOn(l linear, t *term) bool {
	return slices.ContainsFunc(l.products, func(p product) bool {
		x, _ := e.owner(p.atom)
		return has(e.termMentions(x), t)
	})
}

// fixedConstant returns the constant in test.X - test.Y that comes from a side
// which the loop does not change. One on the other side is most likely a step.
func (e *engine) fixedConstant(f *frame, test *ir.BinOp, fixed func(*term) bool) (sum wide) {
	if x := e.term(f, test.X); fixed(x) {
		sum = x.value().constant
	}
	if y := e.term(f, test.Y); fixed(y) {
		sum = sum.add(y.value().constant.neg())
	}
	return sum
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

// guessFromTallies guesses that a slice that gains up to step elements a turn
// does so only on turns when some conditional count moves, up or down.
func (e *engine) guessFromTallies(t *term, step int64) (guesses []linear) {
	l := t.loop
	for _, instr := range l.header.Instrs {
		phi, ok := instr.(*ir.Phi)
		if !ok || !isInteger(phi.Type()) {
			continue
		}
		n := e.term(l.frame, phi)
		if slices.ContainsFunc(l.latches, func(pred int) bool { return n.incoming(pred) == n || n.incoming(pred).kind == merged }) {
			gained, moved := t.len().sub(t.source.len()), n.value().sub(n.source.value())
			guesses = append(guesses, atMost(gained, moved.times(step)), atMost(gained, moved.times(-step)))
		}
	}
	return guesses
}
