package proof

import (
	"slices"

	"honnef.co/go/tools/go/ir"
)

// A loop is a block that is jumped back to. Its variables are related to each
// other through the number of turns: a slice that gains at most one element a
// turn is no longer than an index that gains at least one.
type loop struct {
	frame   *frame
	header  *ir.BasicBlock
	latches []int // indexes into header.Preds
	turns   *term

	inferring int  // variables whose invariants are being sought
	counting  bool // the digits of a variable are being counted
	thorough  bool // the one being sought may consult the others
}

func (e *engine) loopAt(f *frame, header *ir.BasicBlock) *loop {
	if l := f.loops[header]; l != nil {
		return l
	}
	l := &loop{frame: f, header: header}
	f.loops[header] = l
	_, l.latches = f.edgesInto(header)
	l.turns = e.intern(termKey{kind: turns, frame: f, origin: header}, nil, func(t *term) {
		t.loop = l
		t.always(t.value())
		if text := rangedString(header); text != nil {
			t.always(atMost(t.value(), e.term(f, text).len()))
		}
	})
	return l
}

// rangedString returns the string that a loop with this header ranges over.
func rangedString(header *ir.BasicBlock) ir.Value {
	for _, instr := range header.Instrs {
		if next, ok := instr.(*ir.Next); ok && next.IsString {
			if r, ok := next.Iter.(*ir.Range); ok && r.Block() != header {
				return r.X
			}
		}
	}
	return nil
}

// nextRune returns what follows if cond says that a range over a string has
// another rune: each turn so far has consumed a byte, and one is left.
func (e *engine) nextRune(cond *term) []linear {
	ok, isExtract := cond.origin.(*ir.Extract)
	if !isExtract || cond.kind != opaque {
		return nil
	}
	next, isNext := ok.Tuple.(*ir.Next)
	if !isNext || !next.IsString {
		return nil
	}
	text := rangedString(next.Block())
	if text == nil || text != next.Iter.(*ir.Range).X {
		return nil
	}
	f := cond.frame
	n, size := e.loopAt(f, next.Block()).turns.value(), e.term(f, text).len()
	rows := []linear{below(n, size)}
	for _, use := range *next.Referrers() {
		if key, ok := use.(*ir.Extract); ok && key.Index == 1 && isInteger(key.Type()) {
			rows = append(rows, atMost(n, e.term(f, key).value()), below(e.term(f, key).value(), size))
		}
	}
	return rows
}

// countsTurns reports whether a question about the turns of l should take in
// its other variables. Doing so for each of them in turn would be exponential.
func (l *loop) countsTurns() bool { return l.inferring == 0 || l.inferring == 1 && l.thorough }

// counters returns the variables of l that are tested only after a step, as
// in a loop over an integer, so that no condition on the way in mentions them.
func (e *engine) counters(l *loop) (counters []*term) {
	for _, instr := range l.header.Instrs {
		phi, ok := instr.(*ir.Phi)
		if ok && isInteger(phi.Type()) && slices.ContainsFunc(l.latches, func(pred int) bool {
			return testedAtEnd(phi.Edges[pred], l.header.Preds[pred])
		}) {
			counters = append(counters, e.term(l.frame, phi))
		}
	}
	return counters
}

func testedAtEnd(v ir.Value, b *ir.BasicBlock) bool {
	if branch, ok := lastOf(b).(*ir.If); ok {
		test, ok := branch.Cond.(*ir.BinOp)
		return ok && (test.X == v || test.Y == v)
	}
	return false
}

// invariants returns facts about a carried term that hold on every turn. It
// guesses some, keeps those that hold on entry, and then drops any that a turn
// does not preserve, supposing the rest, until none is dropped: that is a
// proof by induction of all that remain.
func (e *engine) invariants(t *term, suppose func([]linear)) []linear {
	l := t.loop
	l.inferring++
	defer func() { l.inferring-- }()

	if isInteger(t.typ) {
		// For guessing only, keep clear of overflow.
		s := e.valueSpan(t.typ)
		suppose(within(t.value(), span{s.min.over(2), s.max.over(2)}))
	}
	entry := e.factsBefore(l.frame, l.header.Instrs[0])
	guesses := append(e.guessFromSteps(t, entry), e.guessFromTests(t)...)
	suppose(nil)

	var kept []linear
	for _, guess := range guesses {
		if !slices.ContainsFunc(kept, guess.same) && e.holds(e.onEntry(guess, l), entry, innerSplits) {
			kept = append(kept, guess)
		}
	}
	for {
		suppose(kept)
		next := slices.DeleteFunc(slices.Clone(kept), func(guess linear) bool { return !e.preserved(guess, t) })
		if len(next) == len(kept) {
			return kept
		}
		kept = next
	}
}

// onEntry restates a fact about the variables of l for their first values.
func (e *engine) onEntry(row linear, l *loop) linear {
	return e.restate(row, l, linear{}, func(t *term) *term { return t.source })
}

// afterTurn restates it for their values on the edge back from pred.
func (e *engine) afterTurn(row linear, l *loop, pred int) linear {
	return e.restate(row, l, l.turns.value().plus(1), func(t *term) *term { return t.incoming(pred) })
}

func (e *engine) restate(row linear, l *loop, turnCount linear, replace func(*term) *term) linear {
	return row.rewrite(func(a atom) linear {
		switch t, m := e.owner(a); {
		case t == l.turns:
			return turnCount
		case t.loop == l:
			return replace(t).forms[m]
		}
		return unknown(a)
	})
}

func (e *engine) preserved(guess linear, t *term) bool {
	l := t.loop
	for _, pred := range l.latches {
		goal := e.afterTurn(guess, l, pred)
		facts := e.factsOnEdge(l.frame, l.header.Preds[pred], l.header)
		if e.holds(goal, facts, innerSplits) {
			continue
		}
		// A count that nothing tests is kept from overflow by the loop's own counter.
		if l.inferring > 1 || !isInteger(t.typ) || guess.coef(l.turns.atom(value)) == 0 {
			return false
		}
		l.thorough = true
		e.forgetProvisional()
		ok := e.holds(goal, facts, innerSplits)
		l.thorough = false
		if !ok {
			return false
		}
	}
	return true
}
