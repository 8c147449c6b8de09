package proof

import (
	"math/big"

	"honnef.co/go/tools/go/ir"
)

// A question takes in only the facts that mention a term it already involves.
// That keeps systems small and callees unread. Leaving a fact out is always
// safe, so nothing in this file bears on soundness.

// Topics that stand for no one value.
const (
	callTopic    = "call"
	globalsTopic = "globals"
)

func (e *engine) topic(name string) *term {
	return e.intern(termKey{kind: marker, origin: name}, nil, nil)
}

// setBits bounds the size of a set of terms. In a function with more terms than
// that, some share a bit, and more facts seem relevant than are.
const setBits = 2048

func add(set *big.Int, t *term)      { set.SetBit(set, t.id%setBits, 1) }
func has(set *big.Int, t *term) bool { return set.Bit(t.id%setBits) == 1 }

func intersect(a, b *big.Int) bool {
	x, y := a.Bits(), b.Bits()
	for i := range min(len(x), len(y)) {
		if x[i]&y[i] != 0 {
			return true
		}
	}
	return false
}

// holder returns the term through which the memory that t came from is reached.
func (e *engine) holder(t *term) *term {
	for t.operands[0] != nil && t.kind != operation {
		t = t.operands[0]
	}
	if t.kind == global {
		return e.topic(globalsTopic)
	}
	return t
}

func (e *engine) factMentions(f *fact) *big.Int {
	if f.mentions == nil {
		f.mentions = new(big.Int)
		e.mentionRules(f.mentions, f.rules)
		if f.junction != nil {
			e.mentionArms(f.mentions, f.junction)
		}
	}
	return f.mentions
}

func (e *engine) mentionRules(set *big.Int, rules []rule) {
	for _, r := range rules {
		e.mentionRows(set, r.premises...)
		e.mentionRows(set, r.conclusions...)
	}
}

func (e *engine) mentionRows(set *big.Int, rows ...linear) {
	for _, row := range rows {
		for _, p := range row.products {
			t, _ := e.owner(p.atom)
			set.Or(set, e.termMentions(t))
		}
	}
}

func (e *engine) mentionArms(set *big.Int, j *junction) {
	if !j.readable() {
		return
	}
	for _, arm := range j.arms() {
		for _, f := range arm.since(j.base(), proofBudget.facts) {
			if f.branch || f.junction != nil {
				set.Or(set, e.factMentions(f))
			}
		}
	}
}

// termMentions returns t and the terms that knowing about t may tell of.
func (e *engine) termMentions(t *term) *big.Int {
	if t.mentions != nil {
		return t.mentions
	}
	set := new(big.Int)
	t.mentions = set
	add(set, t)
	e.mentionRules(set, t.laws)
	switch {
	case t.kind == carried:
		add(set, t.loop.turns)
	case t.kind == merged && t.junction.call != nil:
		e.mentionArguments(set, t.frame, t.junction.call)
	case t.kind == merged && t.junction.readable():
		e.mentionArms(set, t.junction)
		for arm := range t.junction.arms() {
			in := t.incoming(arm)
			for _, m := range measuresOf(t.typ) {
				e.mentionRows(set, in.forms[m])
			}
			if measuresOf(t.typ) == nil {
				for _, f := range e.assume(in, true) {
					set.Or(set, e.factMentions(f))
				}
			}
		}
	}
	return set
}

// mentionArguments adds what a callee could tell of, without reading it.
func (e *engine) mentionArguments(set *big.Int, f *frame, call *ir.Call) {
	add(set, e.topic(callTopic))
	if call.Call.StaticCallee().Pkg == f.fn.Pkg {
		add(set, e.topic(globalsTopic))
	}
	args := call.Call.Args
	if closure, ok := call.Call.Value.(*ir.MakeClosure); ok {
		args = append(args[:len(args):len(args)], closure.Bindings...)
	}
	for _, arg := range args {
		t := e.term(f, arg)
		for _, m := range measuresOf(arg.Type()) {
			e.mentionRows(set, t.forms[m])
		}
		if measuresOf(arg.Type()) == nil {
			add(set, e.holder(t))
		}
	}
}
