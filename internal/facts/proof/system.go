package proof

import (
	"maps"
	"math/big"
	"slices"
)

// Bounds on one system of inequalities.
const (
	maxAtoms    = 64
	outerSplits = 8 // nested case splits for a question from outside
	innerSplits = 3 // for the proof of an invariant
	boundSplits = 1 // for finding a bound
)

// A system is the part of what holds at a point that bears on one goal.
type system struct {
	*engine
	rows    []linear
	waiting []rule  // not known to apply
	unused  []*fact // not known to be relevant
	size    int     // in atoms
	defined []*term // the terms whose laws are in
	wanted  big.Int // the terms that make a fact relevant

	given  []*term // terms whose summaries are left out
	merges []*term
	tests  []*fact
	open   []*junction       // may be split on, the most promising first
	chosen map[*junction]int // the arm that this case supposes
}

// holds reports whether goal >= 0 follows from facts.
func (e *engine) holds(goal linear, facts *factList, splits int) bool {
	return !e.search(goal, facts, span{}, splits, nil).negative()
}

// lowerBound returns a value that l is never below. It makes no effort to
// find one above enough, nor to learn where the slices in given come from.
func (e *engine) lowerBound(l linear, facts *factList, enough wide, given ...product) wide {
	if l.fixed() {
		return l.constant
	}
	return e.search(l, facts, span{infinity().neg(), enough}, boundSplits, given)
}

// spanOf returns a range that l lies in. It is empty if facts cannot all hold.
func (e *engine) spanOf(l linear, facts *factList) span {
	return span{e.lowerBound(l, facts, infinity()), e.lowerBound(l.times(-1), facts, infinity()).neg()}
}

// search returns a lower bound of goal, trying for one in the span of interest.
func (e *engine) search(goal linear, facts *factList, interest span, splits int, given []product) wide {
	if !goal.modest() || !e.spend(1) {
		return infinity().neg()
	}
	if low := goal.lowest(e.typeSpan); !low.less(interest.max) {
		return low
	}
	s := &system{engine: e, rows: e.Cache.borrowRows(), unused: facts.window(e.facts), chosen: map[*junction]int{}}
	for _, p := range given {
		if t, m := e.owner(p.atom); m != value {
			s.given = append(s.given, t)
		}
	}
	s.involve(goal)
	least := s.least(goal, interest, splits)
	e.Cache.returnRows(s.rows)
	return least
}

// least bounds goal in this case, and if that falls short, in each arm of a junction.
func (s *system) least(goal linear, interest span, splits int) wide {
	bound := s.bound(goal, interest)
	if !bound.less(interest.max) || splits == 0 || len(s.open) == 0 || s.fuel < 0 {
		return bound
	}
	j := s.open[0]
	s.open = s.open[1:]
	arms := s.possibleArms(j)
	if len(arms) > 1 {
		splits--
	}
	for _, arm := range arms {
		if !s.spend(termCost + len(s.unused)/8) {
			return bound
		}
		branch := s.clone()
		branch.choose(j, arm)
		interest.max = lesser(interest.max, branch.least(goal, interest, splits))
		if !bound.less(interest.max) || interest.max.less(interest.min) {
			return bound
		}
	}
	return interest.max
}

// possibleArms leaves out the arms that a constant rules out, as one does that
// gives a tested boolean the wrong value.
func (s *system) possibleArms(j *junction) (arms []int) {
	for arm := range j.arms() {
		if !j.ruledOut(arm) && !slices.ContainsFunc(s.tests, func(f *fact) bool {
			if f.test.junction != j {
				return false
			}
			in := f.test.incoming(arm)
			return in.kind == literal && (in != s.zero()) != f.truth
		}) {
			arms = append(arms, arm)
		}
	}
	return arms
}

// clone returns a copy that shares the room in the lists that only grow. So s must not change while that is in use.
func (s *system) clone() *system {
	c := &system{
		engine:  s.engine,
		rows:    s.rows,
		waiting: slices.Clone(s.waiting),
		unused:  slices.Clone(s.unused),
		size:    s.size,
		defined: s.defined,
		given:   s.given,
		merges:  s.merges,
		tests:   s.tests,
		open:    slices.Clone(s.open),
		chosen:  maps.Clone(s.chosen),
	}
	c.wanted.Set(&s.wanted)
	return c
}

// choose supposes that j was reached by one arm.
func (s *system) choose(j *junction, arm int) {
	s.chosen[j] = arm
	merges, tests := s.merges, s.tests
	for _, t := range merges {
		if t.junction == j {
			s.bind(t, arm)
		}
	}
	for _, f := range tests {
		if f.test.junction == j {
			s.bindTest(f, arm)
		}
	}
	for _, f := range j.arms()[arm].since(j.base(), s.facts) {
		// The conditions that select the arm may contradict others, whatever they are about.
		if f.branch && len(j.arms()) > 1 && !has(s.factMentions(f), s.topic(callTopic)) {
			s.use(f)
		} else {
			s.unused = append(s.unused, f)
		}
	}
}

func (s *system) bind(t *term, arm int) {
	for _, m := range measuresOf(t.typ) {
		s.assert(equal(t.forms[m], t.incoming(arm).forms[m])...)
	}
}

func (s *system) bindTest(f *fact, arm int) {
	for _, consequence := range s.assume(f.test.incoming(arm), f.truth) {
		s.use(consequence)
	}
}

// gather takes in the relevant facts, which may make others relevant.
func (s *system) gather() {
	for again := true; again && s.spend(1+len(s.unused)/8); {
		again = false
		pending := s.unused
		s.unused = make([]*fact, 0, len(pending))
		for _, f := range pending {
			mentions := s.factMentions(f)
			if mentions.Sign() == 0 || s.size < s.atoms && intersect(mentions, &s.wanted) || s.addsNoTerm(f) {
				s.use(f)
				again = true
			} else {
				s.unused = append(s.unused, f)
			}
		}
	}
}

// addsNoTerm reports whether f is a condition on terms that s has already. A
// system that is full still has room for that.
func (s *system) addsNoTerm(f *fact) bool {
	if !f.branch || f.test != nil || len(f.rules) == 0 {
		return false
	}
	return !slices.ContainsFunc(f.rules[0].conclusions[0].products, func(p product) bool {
		t, _ := s.owner(p.atom)
		return !slices.Contains(s.defined, t)
	})
}

func (s *system) use(f *fact) {
	s.adopt(f.rules)
	if f.junction != nil {
		s.offer(f.junction)
	}
	if f.test == nil || !f.test.junction.readable() {
		return
	}
	j := f.test.junction
	if arm, ok := s.chosen[j]; ok {
		s.bindTest(f, arm)
		return
	}
	s.tests = append(s.tests, f)
	s.open = slices.Insert(slices.DeleteFunc(s.open, func(other *junction) bool { return other == j }), 0, j)
}

// offer makes j available for splitting on. With one arm there is no choice.
func (s *system) offer(j *junction) {
	if _, ok := s.chosen[j]; ok || !j.readable() || slices.Contains(s.open, j) {
		return
	}
	if len(j.arms()) == 1 {
		s.choose(j, 0)
	} else {
		s.open = append(s.open, j)
	}
}

func (s *system) adopt(rules []rule) {
	for _, r := range rules {
		if len(r.premises) == 0 {
			s.assert(r.conclusions...)
			continue
		}
		s.involve(r.premises...)
		s.involve(r.conclusions...)
		s.waiting = append(s.waiting, r)
	}
}

func (s *system) assert(rows ...linear) {
	s.rows = append(s.rows, rows...)
	s.involve(rows...)
}

// involve takes in the laws of the terms in rows.
func (s *system) involve(rows ...linear) {
	for _, row := range rows {
		for _, p := range row.products {
			if t, _ := s.owner(p.atom); !slices.Contains(s.defined, t) && s.size < s.atoms && s.fuel >= 0 {
				s.define(t)
			}
		}
	}
}

func (s *system) define(t *term) {
	s.spend(termCost)
	s.defined = append(s.defined, t)
	if t.kind != turns {
		add(&s.wanted, t)
		add(&s.wanted, s.holder(t))
	}
	s.size += max(1, len(measuresOf(t.typ)))
	for _, m := range measuresOf(t.typ) {
		s.assert(within(t.forms[m], s.typeSpan(t.atom(m)))...)
	}
	if isSlice(t.typ) {
		s.assert(t.room())
	}
	s.adopt(t.laws)
	if t.kind == carried {
		s.adopt(s.digitRules(t))
	}
	if t.kind == turns && t.loop.countsTurns() {
		add(&s.wanted, t)
		for _, counter := range s.counters(t.loop) {
			s.involve(counter.value())
		}
	}
	if slices.Contains(s.given, t) {
		return
	}
	if t.kind == merged {
		if arm, ok := s.chosen[t.junction]; ok {
			s.bind(t, arm)
			return
		}
		s.merges = append(s.merges, t)
		if s.offer(t.junction); len(t.junction.arms()) <= 1 {
			return
		}
	}
	s.assert(s.summarize(t)...)
}

// bound returns a lower bound of goal in this case, without splitting it.
func (s *system) bound(goal linear, interest span) wide {
	s.gather()
	bound := s.minimize(goal, s.rows)
	if !bound.less(interest.max) || len(s.waiting) == 0 {
		return bound
	}
	// Checking premises is the dearest step, so first see whether it could help.
	if hope := s.minimize(goal, s.hopefully()); !bound.less(hope) || hope.less(interest.min) {
		return bound
	}
	s.rows, s.waiting = s.apply(s.waiting, s.rows)
	return greater(bound, s.minimize(goal, s.rows))
}

// hopefully returns the rows that there would be if no arithmetic wrapped and
// no operand were negative. They hold until s gets another.
func (s *system) hopefully() []linear {
	rows := s.rows
	var rest []rule
	for _, r := range s.waiting {
		if r.unlikely {
			rest = append(rest, r)
		} else {
			rows = append(rows, r.conclusions...)
		}
	}
	rows, _ = s.apply(rest, rows)
	return rows
}

// apply moves into rows the conclusions of each rule whose premises follow. It
// goes round until it has tried every rule since the last one that applied.
func (e *engine) apply(rules []rule, rows []linear) (_ []linear, unapplied []rule) {
	doubtful := func(premise linear) bool {
		return premise.lowest(e.typeSpan).negative() && e.minimize(premise, rows).negative()
	}
	for i, failures := 0, 0; failures < len(rules); {
		i %= len(rules)
		if slices.ContainsFunc(rules[i].premises, doubtful) {
			i, failures = i+1, failures+1
		} else {
			rows = append(rows, rules[i].conclusions...)
			rules, failures = slices.Delete(rules, i, i+1), 0
		}
	}
	return rows, rules
}
