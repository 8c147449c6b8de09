package proof

import (
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// measureOf returns the term of len(v) or cap(v). It is nil for a map or a
// channel, whose length changes while the value stays the same.
func (e *engine) measureOf(f *frame, v ir.Value, m measure) *term {
	if n, ok := arrayLen(v.Type()); ok {
		return e.literal(wideOf(n))
	}
	if isString(v.Type()) {
		m = length
	} else if !isSlice(v.Type()) {
		return nil
	}
	x := e.term(f, v)
	key := termKey{kind: measured, n: wideOf(int64(m)), operands: [4]*term{x}}
	return e.intern(key, types.Typ[types.Int], func(t *term) { t.define(value, x.forms[m]) })
}

// sliceIndexes returns the three indexes of v, with their defaults, and the
// limit that they are checked against.
func (e *engine) sliceIndexes(f *frame, v *ir.Slice) (indexes [4]*term, ok bool) {
	limit := e.measureOf(f, v.X, capacity)
	indexes = [4]*term{e.zero(), e.measureOf(f, v.X, length), limit, limit}
	for i, index := range []ir.Value{v.Low, v.High, v.Max} {
		if index != nil {
			indexes[i] = e.term(f, index)
		}
	}
	return indexes, limit != nil
}

func (e *engine) slice(f *frame, v *ir.Slice) *term {
	indexes, ok := e.sliceIndexes(f, v)
	if !ok {
		return nil
	}
	low, high, limit := indexes[0], indexes[1], indexes[2]
	return e.intern(termKey{kind: sliced, operands: [4]*term{e.term(f, v.X), low, high, limit}}, v.Type(), func(t *term) {
		t.define(length, high.value().sub(low.value()))
		t.define(capacity, limit.value().sub(low.value()))
	})
}

func (e *engine) call(f *frame, call *ir.Call) *term {
	args := call.Call.Args
	switch name := builtinName(&call.Call); name {
	case "":
		if output := outputBound(&call.Call); output != nil {
			return e.formatted(f, call, output)
		}
		if makesBytes(&call.Call) {
			return e.result(f, call, func(t *term) { t.always(equal(t.len(), e.term(f, args[0]).value())...) })
		}
		return e.returned(f, call, 0, call.Type())
	case "len", "cap":
		m := length
		if name == "cap" {
			m = capacity
		}
		if t := e.measureOf(f, args[0], m); t != nil {
			return t
		}
		return e.result(f, call, func(t *term) { t.always(t.value()) })
	case "append":
		return e.result(f, call, func(t *term) {
			base := e.term(f, args[0])
			t.define(length, base.len().add(e.term(f, args[1]).len()))
			t.extends(base)
		})
	case "copy":
		return e.result(f, call, func(t *term) {
			t.always(t.value(), atMost(t.value(), e.term(f, args[0]).len()), atMost(t.value(), e.term(f, args[1]).len()))
		})
	case "UnsafeSlice":
		return e.result(f, call, func(t *term) {
			n := e.term(f, args[1]).value()
			t.define(length, n)
			t.define(capacity, n)
		})
	case "min", "max":
		if isInteger(call.Type()) {
			return e.extremum(f, call, name == "min")
		}
	}
	return nil
}

// makesBytes recognizes the runtime's make([]byte, n) behind strings.Builder.
func makesBytes(call *ir.CallCommon) bool {
	pkg, name := calleeName(call)
	return pkg == "internal/bytealg" && name == "MakeNoZero"
}

// extends says that t is base with elements appended. Whether or not that
// moved it, the capacity has not shrunk.
func (t *term) extends(base *term) {
	t.first = base
	if base.first != nil { // a long run of appends need not be followed step by step
		t.first = base.first
		t.always(atMost(t.first.cap(), t.cap()))
	}
	t.always(atMost(base.cap(), t.cap()), atMost(base.len(), t.len()))
	t.source, t.from = base, base.forms
}

// boundsChecks returns the inequalities without which instr panics.
func (e *engine) boundsChecks(f *frame, instr ir.Instruction) []linear {
	switch instr := instr.(type) {
	case *ir.Slice:
		if x, ok := e.sliceIndexes(f, instr); ok && !f.order.maySkip(instr) {
			low, high, limit := x[0].value(), x[1].value(), x[2].value()
			return []linear{low, atMost(low, high), atMost(high, limit), atMost(limit, x[3].value())}
		}
	case *ir.MakeSlice:
		t := e.term(f, instr)
		return []linear{t.len(), t.room(), atMost(t.cap(), exactly(e.lengthSpan(t.typ).max))}
	case *ir.IndexAddr:
		return e.inRange(f, instr, instr.X, instr.Index)
	case *ir.Index:
		return e.inRange(f, instr, instr.X, instr.Index)
	case *ir.StringLookup:
		return e.inRange(f, instr, instr.X, instr.Index)
	}
	return nil
}

func (e *engine) inRange(f *frame, instr ir.Instruction, x, index ir.Value) []linear {
	n := e.measureOf(f, x, length)
	if n == nil || f.order.maySkip(instr) {
		return nil
	}
	i := e.term(f, index).value()
	return []linear{i, below(i, n.value())}
}
