package proof

import "go/token"

// digits returns the number of digits that x has in a base.
func digits(x wide, base int64) int64 {
	n := int64(1)
	for ; !x.less(wideOf(base)); n++ {
		x = x.over(base)
	}
	return n
}

// shedDigits recognizes a carried integer that every turn divides by one
// constant base. It returns the most digits that it can start with, or 0.
func (e *engine) shedDigits(t *term) (count, base int64) {
	if !isInteger(t.typ) {
		return 0, 0
	}
	l := t.loop
	next := t.incoming(l.latches[0])
	for _, pred := range l.latches {
		if t.incoming(pred) != next {
			return 0, 0
		}
	}
	if next.kind != operation || next.operands[0] != t || next.op != token.QUO && next.op != token.SHR {
		return 0, 0
	}
	base, ok := factor(next.operands[1].value())
	if next.op == token.SHR {
		base = 1 << min(max(base, 0), 16)
	}
	if !ok || base < 2 || l.counting {
		return 0, 0
	}
	// An outer loop may bring t back as its own first value.
	l.counting = true
	defer func() { l.counting = false }()
	largest := e.lowerBound(t.source.value().times(-1), e.factsBefore(l.frame, l.header.Instrs[0]), infinity()).neg()
	return digits(lesser(largest, e.valueSpan(t.typ).max), base), base
}

// digitRules bounds the turns of a loop that divides t: each has shed a digit,
// so while t has one or two left, that many turns are still to come.
func (e *engine) digitRules(t *term) []rule {
	count, base := e.shedDigits(t)
	if count == 0 {
		return nil
	}
	left := func(least, remaining int64) rule {
		return rule{
			premises:    []linear{atMost(number(least), t.value())},
			conclusions: []linear{atMost(t.loop.turns.value(), number(count-remaining))},
			unlikely:    true,
		}
	}
	return []rule{left(1, 1), left(base, 2)}
}
