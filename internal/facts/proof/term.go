package proof

import (
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"

	"honnef.co/go/tools/go/ir"
)

// A measure is one of the integers that describe a value.
type measure int

const (
	value measure = iota
	length
	capacity
	measureCount
)

// A kind says how a term came about.
type kind uint8

const (
	opaque    kind = iota // the result of one instruction, or a parameter
	literal               // a constant, or a zero value
	operation             // arithmetic, a comparison or a negation
	measured              // len or cap
	sliced                // a slice expression
	part                  // a field of a struct value
	global                // the address of a package variable
	fieldAddr             // the address of a field
	elemAddr              // the address of an element
	stored                // what an address holds at some point
	merged                // one of several values, by the path taken
	carried               // a value that changes as a loop turns
	turns                 // how often a loop has turned since it was entered
	inserts               // the address of an imagined counter of a map's assignments
	counted               // one more than such a counter held before
	marker                // not a value: a topic that facts can mention
)

// A termKey identifies a term. Two values with the same key are equal
// wherever both are defined.
type termKey struct {
	kind     kind
	op       token.Token
	n        wide
	operands [4]*term
	frame    *frame // nil if the operands alone decide the value
	origin   any    // the instruction, block or name that it stands for
}

// A term is a symbolic value. One that has a frame stands for the outcome of
// the latest execution of its origin.
type term struct {
	termKey
	id    int
	typ   types.Type
	block *ir.BasicBlock // where in the frame it is set; nil: on entry

	atoms [measureCount]product
	forms [measureCount]linear // its own atoms, unless a measure has a closed form
	laws  []rule               // what its definition says of its atoms
	from  [measureCount]linear // what a measure derives from; only guides guesses

	// derive finds more laws, by proofs of its own. See summarize.
	derive  func(suppose func([]linear)) []linear
	summary *summary

	junction *junction       // merged: where the paths meet
	loop     *loop           // carried and turns
	incoming func(int) *term // merged: by arm; carried: by predecessor
	source   *term           // carried: its first value; a slice appended to: what it was
	first    *term           // a slice appended to: what it was before the first append of the run

	mentions *big.Int
	unsized  bool // nothing hints that it has room
}

// A rule says that its conclusions hold if all its premises do.
type rule struct {
	premises, conclusions []linear
	unlikely              bool // its premises are no more likely to hold than not
}

func (t *term) atom(m measure) atom { return atom(t.id*int(measureCount) + int(m)) }
func (t *term) value() linear       { return t.forms[value] }
func (t *term) len() linear         { return t.forms[length] }
func (t *term) cap() linear         { return t.forms[capacity] }
func (t *term) room() linear        { return t.cap().sub(t.len()) }

func (t *term) always(facts ...linear) { t.laws = append(t.laws, rule{conclusions: facts}) }

func (t *term) given(premise linear, facts ...linear) {
	t.givenAll([]linear{premise}, facts...)
}

func (t *term) givenAll(premises []linear, facts ...linear) {
	t.laws = append(t.laws, rule{premises: premises, conclusions: facts})
}

// define gives a measure a closed form.
func (t *term) define(m measure, form linear) {
	if form.modest() && len(form.products) <= maxAtoms/2 {
		t.forms[m] = form
	}
}

// measuresOf lists the measures that values of a type have.
func measuresOf(t types.Type) []measure {
	switch {
	case isInteger(t):
		return []measure{value}
	case isString(t):
		return []measure{length}
	case isSlice(t):
		return []measure{length, capacity}
	}
	return nil
}

func (e *engine) owner(a atom) (*term, measure) {
	return e.terms[a/atom(measureCount)], measure(a % atom(measureCount))
}

// typeSpan returns what the type of its term says of an atom.
func (e *engine) typeSpan(a atom) span {
	t, m := e.owner(a)
	if m == value {
		return e.valueSpan(t.typ)
	}
	return e.lengthSpan(t.typ)
}

// intern returns the term with that key. If it is new, describe fills it in.
func (e *engine) intern(key termKey, typ types.Type, describe func(*term)) *term {
	if t := e.interned[key]; t != nil {
		return t
	}
	e.step(1)
	t := &term{termKey: key, id: len(e.terms), typ: typ}
	for m := range measureCount {
		t.atoms[m] = product{t.atom(m), 1}
		t.forms[m] = linear{products: t.atoms[m : m+1 : m+1]}
	}
	if instr, ok := key.origin.(ir.Instruction); ok {
		t.block = instr.Block()
	} else if b, ok := key.origin.(*ir.BasicBlock); ok {
		t.block = b
	}
	e.terms = append(e.terms, t)
	e.interned[key] = t
	if describe != nil {
		describe(t)
	}
	return t
}

// literal returns the term of an integer, a boolean (0 or 1), or a string or
// slice of that length.
func (e *engine) literal(n wide) *term {
	return e.intern(termKey{kind: literal, n: n}, nil, func(t *term) {
		t.forms = [measureCount]linear{exactly(n), exactly(n), exactly(n)}
	})
}

func (e *engine) zero() *term { return e.literal(wide{}) }

// result returns a term that is known only as the outcome of v.
func (e *engine) result(f *frame, v ir.Value, describe func(*term)) *term {
	return e.intern(termKey{kind: opaque, frame: f, origin: v}, v.Type(), describe)
}

// term returns the symbolic value of v in f.
func (e *engine) term(f *frame, v ir.Value) *term {
	t, started := f.terms[v]
	if t != nil {
		return t
	}
	if started {
		// Placing a load needs the addresses of stores, which may need the load.
		return e.intern(termKey{kind: opaque, n: wideOf(1), frame: f, origin: v}, v.Type(), nil)
	}
	f.terms[v] = nil
	if t = e.translate(f, v); t == nil {
		t = e.result(f, v, nil)
	}
	f.terms[v] = t
	return t
}

// translate returns nil for a value of which only the type is known.
func (e *engine) translate(f *frame, v ir.Value) *term {
	switch v := v.(type) {
	case *ir.Const:
		return e.constant(v)
	case *ir.Parameter:
		return e.parameter(f, v)
	case *ir.FreeVar:
		if f.caller != nil {
			if closure, ok := f.call.Call.Value.(*ir.MakeClosure); ok && closure.Fn == f.fn {
				return e.term(f.caller, closure.Bindings[slices.Index(f.fn.FreeVars, v)])
			}
		}
	case *ir.Global:
		return e.intern(termKey{kind: global, origin: globalName(v)}, v.Type(), nil)
	case *ir.ChangeType:
		return e.term(f, v.X)
	case *ir.Convert:
		return e.conversion(f, v)
	case *ir.BinOp:
		return e.binary(f, v)
	case *ir.UnOp:
		return e.unary(f, v)
	case *ir.Slice:
		return e.slice(f, v)
	case *ir.MakeSlice:
		return e.result(f, v, func(t *term) {
			t.define(length, e.term(f, v.Len).value())
			t.define(capacity, e.term(f, v.Cap).value())
		})
	case *ir.FieldAddr:
		return e.fieldAddr(e.term(f, v.X), v.Field, pointee(v.X.Type()))
	case *ir.IndexAddr:
		return e.intern(termKey{kind: elemAddr, operands: [4]*term{e.term(f, v.X), e.term(f, v.Index)}}, v.X.Type(), nil)
	case *ir.Field:
		return e.project(e.term(f, v.X), v.Field, v.X.Type())
	case *ir.Load:
		if b := e.boundsOfVariable(v); b != nil {
			return e.result(f, v, func(t *term) { t.always(b.facts(t)...) })
		}
		return e.load(f, v)
	case *ir.Phi:
		return e.meet(f, v.Block(), termKey{origin: v}, v.Type(), func(pred int) *term { return e.term(f, v.Edges[pred]) })
	case *ir.Call:
		return e.call(f, v)
	case *ir.Extract:
		if call, ok := v.Tuple.(*ir.Call); ok {
			return e.returned(f, call, v.Index, v.Type())
		}
	}
	return nil
}

func (e *engine) constant(c *ir.Const) *term {
	switch {
	case c.Value == nil:
		return e.zero()
	case c.Value.Kind() == constant.String:
		return e.literal(wideOf(int64(len(constant.StringVal(c.Value)))))
	case c.Value.Kind() == constant.Bool:
		if constant.BoolVal(c.Value) {
			return e.literal(wideOf(1))
		}
		return e.zero()
	case isInteger(c.Type()):
		n := constant.ToInt(c.Value)
		if i, ok := constant.Int64Val(n); ok {
			return e.literal(wideOf(i))
		}
		if u, ok := constant.Uint64Val(n); ok {
			return e.literal(wide{lo: u})
		}
	}
	return nil
}

func (e *engine) boundsOfVariable(load *ir.Load) *Bounds {
	if v, ok := load.X.(*ir.Global); ok && e.Variable != nil {
		return e.Variable(v)
	}
	return nil
}

func (e *engine) parameter(f *frame, p *ir.Parameter) *term {
	if f.caller != nil {
		return e.term(f.caller, f.call.Call.Args[slices.Index(f.fn.Params, p)])
	}
	return e.result(f, p, func(t *term) {
		if e.Param != nil && measuresOf(t.typ) != nil {
			t.always(e.Param(p).facts(t)...)
		}
	})
}

// fixedBefore reports whether t has its value before b is entered in f, and
// keeps it for as long as control stays in the blocks that b dominates.
func (t *term) fixedBefore(f *frame, b *ir.BasicBlock) bool {
	return !t.dependsOn(map[*term]bool{}, func(t *term) bool {
		if t.frame != f {
			return t.setIn(f)
		}
		return t.block != nil && (t.block == b || !t.block.Dominates(b))
	})
}

// setIn reports whether t is set by f or by one of its callees.
func (t *term) setIn(f *frame) bool {
	for g := t.frame; g != nil; g = g.caller {
		if g == f {
			return true
		}
	}
	return false
}

// dependsOn reports whether match may hold of t or, in turn, of an operand.
func (t *term) dependsOn(seen map[*term]bool, match func(*term) bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	return len(seen) > maxFollowed || match(t) || slices.ContainsFunc(t.operands[:], func(x *term) bool { return x.dependsOn(seen, match) })
}
