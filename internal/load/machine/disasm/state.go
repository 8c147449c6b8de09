package disasm

import (
	"maps"
	"math"
)

// A value numbers a word. Two locations with the same value hold the same bits.
type value int

// stackAddress is the value of all addresses within the stack frame.
const stackAddress value = -1

// A bound says that a value, taken as unsigned, exceeds n. The zero bound says nothing.
type bound struct {
	of value
	n  int64
}

// A test is what follows from the low byte of a value being zero, or not.
type test struct{ ifZero, otherwise bound }

type extension struct {
	of   value
	bits int64
}

// A state is what is known at a point on a path.
type state struct {
	word       int64 // its size in bytes
	values     map[location]value
	last       value
	extensions map[extension]value
	tests      map[value]test
	exceeds    map[value]int64

	compared value // with the constant, as the flags show; 0 if they show nothing
	constant int64
}

func newState(word int64) *state {
	return &state{word: word, values: map[location]value{}, extensions: map[extension]value{}, tests: map[value]test{}, exceeds: map[value]int64{}}
}

func (s *state) fresh(t test) value {
	s.last++
	if t != (test{}) {
		s.tests[s.last] = t
	}
	return s.last
}

func (s *state) read(l location) value {
	if l == stackPointer {
		return stackAddress
	}
	v, ok := s.values[l]
	if !ok {
		v = s.fresh(test{})
		if l.kind != nowhere {
			s.values[l] = v
		}
	}
	return v
}

func (s *state) write(to location, size int64, v value) {
	switch to.kind {
	case nowhere:
		return
	case inStackPointer:
		clear(s.values)
		return
	case inSlot:
		maps.DeleteFunc(s.values, func(l location, _ value) bool {
			return l.kind == inSlot && to.index-s.word < l.index && l.index < to.index+size
		})
	}
	s.values[to] = v
}

// run carries out a step. A branch is taken, or not, as the path goes on.
func (s *state) run(st step, taken bool) {
	switch st.op {
	case forget:
		clear(s.values)
		s.compared = 0
	case forgetSlots:
		maps.DeleteFunc(s.values, func(l location, _ value) bool { return l.kind == inSlot })
	case compare:
		s.compared, s.constant = s.read(st.from), st.n
	case branch:
		if !taken {
			st.relation = st.relation.negated()
		}
		if b := s.implied(st.relation); b.of > 0 {
			s.exceeds[b.of] = max(s.exceeds[b.of], b.n)
		}
	default:
		s.write(st.to, st.size, s.result(st, s.read(st.from)))
	}
}

func (s *state) result(st step, from value) value {
	var t test
	switch st.op {
	case move:
		return from
	case displace:
		if from == stackAddress {
			return from
		}
	case extend:
		key := extension{from, st.n}
		if _, ok := s.extensions[key]; !ok || from == stackAddress {
			s.extensions[key] = s.fresh(s.tests[from])
		}
		return s.extensions[key]
	case narrow:
		t = s.tests[from]
	case sign:
		t.otherwise = bound{from, math.MaxInt32}
	case and: // this is how 386 compares 64 bits
		if a, b := s.tests[from].ifZero, s.tests[s.read(st.to)].ifZero; a.of == b.of {
			t.ifZero = bound{a.of, min(a.n, b.n)}
		}
	case set:
		t = test{s.implied(st.relation.negated()), s.implied(st.relation)}
	}
	return s.fresh(t)
}

// implied returns what follows if the flags show a relation. Low bits that exceed a constant that is not
// negative, whether they are taken as signed or not, make the whole word exceed it.
func (s *state) implied(r relation) bound {
	switch {
	case r == greater:
		return bound{s.compared, s.constant}
	case r == atLeast:
		return bound{s.compared, s.constant - 1}
	case r == equal && s.constant == 0:
		return s.tests[s.compared].ifZero
	case r == unequal && s.constant == 0:
		return s.tests[s.compared].otherwise
	}
	return bound{}
}
