package proof

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// A junction is a point that is reached in one of several ways, its arms: a
// block with several predecessors, the end of a call that has several
// returns, or a min or max. Its parts are worked out when first needed.
type junction struct {
	base   func() *factList   // what holds before the arms part
	arms   func() []*factList // what holds at the end of each; they extend base
	before func(*term) bool   // whether a term is set before they part

	call    *ir.Call     // for the end of a call
	callee  *frame       // set by arms; nil if it cannot be read
	returns []*ir.Return // set by arms
}

// lazy calls compute when its result is first asked for.
func lazy[T any](compute func() T) func() T {
	var result T
	done := false
	return func() T {
		if !done {
			result, done = compute(), true
		}
		return result
	}
}

// readable reports whether anything is known of the arms of j.
func (j *junction) readable() bool {
	return len(j.arms()) <= maxBranches && (j.call == nil || j.callee != nil)
}

// ruledOut reports whether a condition on the way to an arm is constant and false.
func (j *junction) ruledOut(arm int) bool {
	l, base := j.arms()[arm], j.base()
	return l != nil && l.absurdities > 0 && (base == nil || l.absurdities > base.absurdities)
}

// junctionAt returns the junction of the edges that enter b.
func (e *engine) junctionAt(f *frame, b *ir.BasicBlock) *junction {
	if j := f.junctions[b]; j != nil {
		return j
	}
	j := &junction{
		base:   func() *factList { return e.factsBefore(f, lastOf(b.Idom())) },
		before: func(t *term) bool { return t.fixedBefore(f, b) },
		arms: lazy(func() (arms []*factList) {
			entries, _ := f.edgesInto(b)
			for _, pred := range entries {
				arms = append(arms, e.factsOnEdge(f, b.Preds[pred], b))
			}
			return arms
		}),
	}
	f.junctions[b] = j
	return j
}

// meet returns the term of a variable at the start of b, given its term at
// the end of each predecessor.
func (e *engine) meet(f *frame, b *ir.BasicBlock, key termKey, typ types.Type, onEdge func(pred int) *term) *term {
	entries, latches := f.edgesInto(b)
	key.frame = f
	var initial *term
	if len(entries) == 1 {
		initial = onEdge(entries[0])
	} else {
		initial = e.merge(e.junctionAt(f, b), key, typ, func(arm int) *term { return onEdge(entries[arm]) })
	}
	if len(latches) == 0 {
		return initial
	}
	key.kind = carried
	return e.intern(key, typ, func(t *term) {
		t.loop, t.source, t.incoming = e.loopAt(f, b), initial, remembered(onEdge)
		t.from = initial.forms
		t.derive = func(suppose func([]linear)) []linear { return e.invariants(t, suppose) }
	})
}

func remembered(compute func(int) *term) func(int) *term {
	terms := map[int]*term{}
	return func(i int) *term {
		if terms[i] == nil {
			terms[i] = compute(i)
		}
		return terms[i]
	}
}

func (e *engine) merge(j *junction, key termKey, typ types.Type, onArm func(int) *term) *term {
	key.kind = merged
	return e.intern(key, typ, func(t *term) {
		t.junction, t.incoming = j, remembered(onArm)
		t.derive = func(func([]linear)) []linear { return e.hull(t) }
	})
}

// returned returns the term of one result of a call.
func (e *engine) returned(f *frame, call *ir.Call, index int, typ types.Type) *term {
	if measuresOf(typ) == nil && !isBasic(typ, types.IsBoolean) {
		return nil
	}
	key := termKey{kind: opaque, n: wideOf(int64(-1 - index)), frame: f, origin: call}
	return e.afterCall(f, call, key, typ, func(callee *frame, ret *ir.Return) *term {
		return e.term(callee, ret.Results[index])
	})
}

// afterCall returns the term of something that the callee leaves behind,
// given its term at each return.
func (e *engine) afterCall(f *frame, call *ir.Call, key termKey, typ types.Type, atReturn func(*frame, *ir.Return) *term) *term {
	if call.Call.StaticCallee() == nil {
		return e.intern(key, typ, nil)
	}
	j := e.junctionAfter(f, call)
	return e.merge(j, key, typ, func(arm int) *term { return atReturn(j.callee, j.returns[arm]) })
}

// A callKey names one call in one frame.
type callKey struct {
	frame *frame
	call  *ir.Call
}

func (e *engine) junctionAfter(f *frame, call *ir.Call) *junction {
	if j := e.calls[callKey{f, call}]; j != nil {
		return j
	}
	j := &junction{call: call, base: func() *factList { return e.factsBefore(f, call) }}
	j.before = func(t *term) bool {
		return !t.dependsOn(map[*term]bool{}, func(t *term) bool { return t.setIn(j.callee) })
	}
	j.arms = lazy(func() (arms []*factList) {
		// A callee that recovers can return from anywhere.
		callee := e.enter(f, call)
		if callee == nil || callee.fn.Recover != nil {
			return nil
		}
		for _, b := range callee.fn.Blocks {
			if ret, ok := lastOf(b).(*ir.Return); ok {
				j.returns = append(j.returns, ret)
				arms = append(arms, e.factsBefore(callee, ret))
			}
		}
		// A body that only panics may be a placeholder for a compiler intrinsic.
		if len(arms) > 0 {
			j.callee = callee
		}
		return arms
	})
	e.calls[callKey{f, call}] = j
	return j
}

// extremum returns the term of a call of min or max: whichever argument is
// beyond the others.
func (e *engine) extremum(f *frame, call *ir.Call, least bool) *term {
	var args []*term
	for _, arg := range call.Call.Args {
		args = append(args, e.term(f, arg))
	}
	beyond := func(x linear) (rows []linear) {
		for _, other := range args {
			if least {
				rows = append(rows, atMost(x, other.value()))
			} else {
				rows = append(rows, atMost(other.value(), x))
			}
		}
		return rows
	}
	j := &junction{base: func() *factList { return e.factsBefore(f, call) }, before: func(*term) bool { return true }}
	j.arms = lazy(func() (arms []*factList) {
		for _, arg := range args {
			arms = append(arms, j.base().with(plain(true, beyond(arg.value())...)...))
		}
		return arms
	})
	t := e.merge(j, termKey{frame: f, origin: call}, call.Type(), func(arm int) *term { return args[arm] })
	t.always(beyond(t.value())...)
	return t
}

// hull returns bounds on a merged term that hold whichever arm was taken:
// constant ones, and ones relative to what the arms start from. With them a
// run of n conditional appends costs n steps and not 2^n cases.
func (e *engine) hull(t *term) (rows []linear) {
	if !t.junction.readable() {
		return nil
	}
	for _, m := range measuresOf(t.typ) {
		for _, anchor := range e.anchors(t, m) {
			for _, sign := range directions(m) {
				if low := e.leastOverArms(t, m, anchor, sign); informative(low) {
					rows = append(rows, atMost(exactly(low), t.forms[m].sub(anchor).times(sign)))
				}
			}
		}
	}
	return rows
}

// leastOverArms bounds sign * (measure - anchor) from below.
func (e *engine) leastOverArms(t *term, m measure, anchor linear, sign int64) wide {
	low := infinity()
	if m == capacity && !anchor.fixed() {
		low = wide{} // that it has not shrunk is enough
	}
	for arm, facts := range t.junction.arms() {
		if !t.junction.ruledOut(arm) && low != infinity().neg() {
			offset := t.incoming(arm).forms[m].sub(anchor).times(sign)
			low = lesser(low, e.lowerBound(offset, facts, low, anchor.products...))
		}
	}
	return low
}

// directions lists the signs worth bounding: no proof needs a capacity to be small.
func directions(m measure) []int64 {
	if m == capacity {
		return []int64{1}
	}
	return []int64{1, -1}
}

// informative reports whether a bound is finite.
func informative(bound wide) bool { return abs(bound.hi) <= 1 }

// anchors returns the expressions that a measure of a merged term is bounded against.
func (e *engine) anchors(t *term, m measure) []linear {
	const maxAnchors = 2
	var anchors []linear
	for arm := range t.junction.arms() {
		anchor := e.trace(t.incoming(arm).forms[m], t.junction.before)
		if len(anchors) < maxAnchors && !slices.ContainsFunc(anchors, anchor.same) {
			anchors = append(anchors, anchor)
		}
	}
	if len(anchors) > 1 && !slices.ContainsFunc(anchors, linear.fixed) {
		anchors = append(anchors, linear{})
	}
	return anchors
}

// trace guesses what l derives from, in terms that keep accepts.
func (e *engine) trace(l linear, keep func(*term) bool) linear {
	traced := linear{products: l.products}.rewrite(func(a atom) linear {
		t, m := e.owner(a)
		switch {
		case !e.step(1):
			return linear{}
		case keep(t):
			return unknown(a)
		case t.kind == merged && len(t.junction.arms()) > 0:
			return e.trace(t.incoming(0).forms[m], keep)
		}
		return e.trace(t.from[m], keep)
	})
	if !traced.modest() {
		return linear{}
	}
	return traced
}
