package proof

import (
	"go/token"
	"math/big"

	"honnef.co/go/tools/go/ir"
)

// A fact is something learnt on the way to a point.
type fact struct {
	rules    []rule
	test     *term // a merged boolean, known to equal truth
	truth    bool
	junction *junction // one of its arms was taken
	branch   bool      // it comes from a condition
	absurd   bool      // it is plainly false
	mentions *big.Int  // a set of term ids
}

// A factList is all that holds at a point, the latest first. Points share the
// list of their dominator.
type factList struct {
	*fact
	rest        *factList
	length      int
	absurdities int       // how many of its facts are plainly false
	earliest    *factList // its tail of earliestFacts, if it is longer
}

func (l *factList) with(facts ...*fact) *factList {
	for _, f := range facts {
		next := &factList{fact: f, rest: l, length: 1}
		if l != nil {
			next.length, next.absurdities, next.earliest = l.length+1, l.absurdities, l.earliest
			if l.length == earliestFacts {
				next.earliest = l
			}
		}
		if f.absurd {
			next.absurdities++
		}
		l = next
	}
	return l
}

// since returns the facts that l has and its tail base has not, up to the latest n.
func (l *factList) since(base *factList, n int) (facts []*fact) {
	for ; l != base && l != nil && len(facts) < n; l = l.rest {
		facts = append(facts, l.fact)
	}
	return facts
}

// window returns the latest n facts, and the earliest.
func (l *factList) window(n int) []*fact {
	if l == nil || l.earliest == nil {
		return l.since(nil, earliestFacts)
	}
	return append(l.since(l.earliest, n), l.earliest.since(nil, earliestFacts)...)
}

// plain makes a fact of each inequality that is not trivially true.
func plain(branch bool, rows ...linear) (facts []*fact) {
	for _, row := range rows {
		if !row.fixed() || row.constant.negative() {
			facts = append(facts, &fact{rules: []rule{{conclusions: []linear{row}}}, branch: branch, absurd: row.fixed()})
		}
	}
	return facts
}

// factsBefore returns what holds whenever instr is about to run.
func (e *engine) factsBefore(f *frame, instr ir.Instruction) *factList {
	if list, ok := f.facts[instr]; ok {
		return list
	}
	b, i := instr.Block(), position(instr)
	var list *factList
	if i == 0 {
		list = e.factsOnEntry(f, b)
	} else {
		list = e.factsBefore(f, b.Instrs[i-1]).with(e.survived(f, b.Instrs[i-1])...)
	}
	f.facts[instr] = list
	return list
}

// survived returns what must hold if instr did not panic.
func (e *engine) survived(f *frame, instr ir.Instruction) []*fact {
	if rem, ok := instr.(*ir.BinOp); ok && rem.Op == token.REM && isInteger(rem.Type()) && !f.order.maySkip(instr) {
		if divisor := e.term(f, rem.Y).value(); !divisor.fixed() {
			return compare(token.NEQ, divisor, number(0))
		}
	}
	return plain(false, e.boundsChecks(f, instr)...)
}

// factsOnEntry leaves out the edges that loop back to b: what held when the
// loop was entered is about values that it does not change.
func (e *engine) factsOnEntry(f *frame, b *ir.BasicBlock) *factList {
	if b.Idom() == nil {
		if f.caller == nil {
			return nil
		}
		return e.factsBefore(f.caller, f.call)
	}
	if entries, _ := f.edgesInto(b); len(entries) == 1 {
		return e.factsOnEdge(f, b.Preds[entries[0]], b)
	}
	j := e.junctionAt(f, b)
	return j.base().with(&fact{junction: j})
}

func (e *engine) factsOnEdge(f *frame, from, to *ir.BasicBlock) *factList {
	list := e.factsBefore(f, lastOf(from))
	switch branch := lastOf(from).(type) {
	case *ir.If:
		if from.Succs[0] != from.Succs[1] {
			return list.with(e.assume(e.term(f, branch.Cond), to == from.Succs[0])...)
		}
	case *ir.ConstantSwitch:
		return list.with(e.assumeCase(f, branch, to)...)
	}
	return list
}

// assumeCase returns what follows from a switch going to the block to.
func (e *engine) assumeCase(f *frame, s *ir.ConstantSwitch, to *ir.BasicBlock) (facts []*fact) {
	if len(s.Conds) > maxBranches {
		return nil
	}
	var conds []ir.Value
	for i, next := range s.Block().Succs {
		if next == to {
			conds = append(conds, s.Conds[i])
		}
	}
	if len(conds) != 1 || !isInteger(s.Tag.Type()) {
		return nil
	}
	tag := e.term(f, s.Tag).value()
	if conds[0] != nil {
		return compare(token.EQL, tag, e.term(f, conds[0]).value())
	}
	for _, cond := range s.Conds {
		if cond != nil {
			facts = append(facts, compare(token.NEQ, tag, e.term(f, cond).value())...)
		}
	}
	return facts
}

// assume returns what follows from a boolean having the given truth.
func (e *engine) assume(cond *term, truth bool) []*fact {
	if cond.kind == operation && cond.op == token.NOT {
		return e.assume(cond.operands[0], !truth)
	}
	if cond.kind == operation {
		op := cond.op
		if !truth {
			op = negated(op)
		}
		return compare(op, cond.operands[0].value(), cond.operands[1].value())
	}
	// Any other boolean is an integer that is positive when true.
	row := cond.value().plus(-1)
	if !truth {
		row = cond.value().times(-1)
	}
	facts := plain(true, row)
	if cond.kind == merged {
		facts[0].test, facts[0].truth = cond, truth
	}
	if truth {
		facts = append(facts, plain(true, e.nextRune(cond)...)...)
	}
	return facts
}

func compare(op token.Token, x, y linear) []*fact {
	switch op {
	case token.LSS:
		return plain(true, below(x, y))
	case token.LEQ:
		return plain(true, atMost(x, y))
	case token.GTR:
		return plain(true, below(y, x))
	case token.GEQ:
		return plain(true, atMost(y, x))
	case token.EQL:
		return plain(true, equal(x, y)...)
	}
	if gap := x.sub(y); gap.fixed() {
		return plain(true, exactly(greater(gap.constant, gap.constant.neg())).plus(-1))
	}
	return []*fact{{branch: true, rules: []rule{
		{[]linear{atMost(x, y)}, []linear{below(x, y)}, true},
		{[]linear{atMost(y, x)}, []linear{below(y, x)}, true},
	}}}
}

func negated(op token.Token) token.Token {
	switch op {
	case token.LSS:
		return token.GEQ
	case token.LEQ:
		return token.GTR
	case token.GTR:
		return token.LEQ
	case token.GEQ:
		return token.LSS
	case token.EQL:
		return token.NEQ
	}
	return token.EQL
}
