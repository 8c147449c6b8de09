package proof

import (
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// maxFactor is the largest constant multiplier or divisor that is followed.
const maxFactor = 1 << 16

func (e *engine) operation(op token.Token, typ types.Type, x, y *term, describe func(*term)) *term {
	key := termKey{kind: operation, op: op, operands: [4]*term{x, y}}
	if b, ok := core(typ).(*types.Basic); ok {
		key.origin = b.Kind()
	}
	return e.intern(key, typ, describe)
}

func (e *engine) unary(f *frame, v *ir.UnOp) *term {
	x := e.term(f, v.X)
	switch {
	case v.Op == token.NOT:
		return e.operation(token.NOT, v.Type(), x, nil, nil)
	case v.Op == token.SUB && isInteger(v.Type()):
		return e.arithmetic(token.SUB, v.Type(), e.zero(), x)
	}
	return nil
}

func (e *engine) binary(f *frame, v *ir.BinOp) *term {
	switch v.Op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return e.comparison(f, v)
	}
	switch {
	case isInteger(v.Type()):
		return e.arithmetic(v.Op, v.Type(), e.term(f, v.X), e.term(f, v.Y))
	case isString(v.Type()):
		return e.result(f, v, func(t *term) { t.define(length, e.term(f, v.X).len().add(e.term(f, v.Y).len())) })
	}
	return nil
}

func (e *engine) comparison(f *frame, v *ir.BinOp) *term {
	if c, ok := v.Y.(*ir.Const); ok && isBasic(c.Type(), types.IsBoolean) && isBasic(v.X.Type(), types.IsBoolean) {
		x := e.term(f, v.X)
		if (e.term(f, c) != e.zero()) == (v.Op == token.EQL) {
			return x
		}
		return e.operation(token.NOT, v.Type(), x, nil, nil)
	}
	if !isInteger(v.X.Type()) || !isInteger(v.Y.Type()) {
		return nil
	}
	return e.operation(v.Op, v.Type(), e.term(f, v.X), e.term(f, v.Y), nil)
}

// factor returns the value of l if it is a constant small enough to scale by.
func factor(l linear) (int64, bool) {
	n := l.constant.saturated()
	return n, l.fixed() && -maxFactor <= n && n <= maxFactor
}

func (e *engine) arithmetic(op token.Token, typ types.Type, left, right *term) *term {
	return e.operation(op, typ, left, right, func(t *term) {
		x, y, r := left.value(), right.value(), t.value()
		n, constant := factor(y)
		switch op {
		case token.ADD:
			e.unlessItWraps(t, x.add(y))
		case token.SUB:
			e.unlessItWraps(t, x.sub(y))
		case token.MUL:
			if constant {
				e.unlessItWraps(t, x.times(n))
			} else if n, constant := factor(x); constant {
				e.unlessItWraps(t, y.times(n))
			}
		case token.SHL:
			if constant && 0 <= n && n <= 16 {
				e.unlessItWraps(t, x.times(1<<n))
			}
		case token.SHR:
			t.given(x, r, atMost(r, x))
			if constant && 0 <= n && n <= 16 {
				t.always(roundedDown(r, x, 1<<n)...)
			} else if constant && 0 <= n && n <= 62 {
				s := e.valueSpan(typ)
				t.always(within(r, span{s.min.over(1 << n), s.max.over(1 << n)})...)
			}
		case token.QUO:
			if constant && n > 0 {
				t.given(x, roundedDown(r, x, n)...)
				t.always(within(x.sub(r.times(n)), span{wideOf(1 - n), wideOf(n - 1)})...)
			} else {
				t.givenAll([]linear{x, y}, r, atMost(r, x))
			}
		case token.REM:
			t.given(x, r, atMost(r, x))
			t.given(y.plus(-1), below(r, y), below(y.times(-1), r))
		case token.AND:
			t.given(x, r, atMost(r, x))
			t.given(y, r, atMost(r, y))
		case token.AND_NOT:
			t.given(x, r, atMost(r, x))
		case token.OR, token.XOR:
			t.givenAll([]linear{x, y}, r, atMost(r, x.add(y)))
		}
	})
}

// roundedDown says that q is x/n, rounded down.
func roundedDown(q, x linear, n int64) []linear {
	return within(x.sub(q.times(n)), span{max: wideOf(n - 1)})
}

// unlessItWraps says that t is exact, or differs from it by a multiple of the
// number of values in its type: so if the two are any closer, they are equal.
func (e *engine) unlessItWraps(t *term, exact linear) {
	s := e.valueSpan(t.typ)
	if !exact.modest() || s == everything() {
		return
	}
	if s.contains(span{exact.lowest(e.typeSpan), exact.times(-1).lowest(e.typeSpan).neg()}) {
		t.define(value, exact)
		return
	}
	width := s.max.add(s.min.neg())
	t.from[value] = exact
	t.givenAll(within(exact.sub(t.value()), span{width.neg(), width}), equal(t.value(), exact)...)
}

func (e *engine) conversion(f *frame, v *ir.Convert) *term {
	from, to := v.X.Type(), v.Type()
	if isInteger(from) && isInteger(to) {
		return e.integerConversion(e.term(f, v.X), from, to)
	}
	if !isString(from) && !isString(to) {
		return nil
	}
	return e.result(f, v, func(t *term) {
		x := e.term(f, v.X)
		switch {
		case isInteger(from):
			t.always(within(t.len(), span{wideOf(1), wideOf(4)})...)
		case isSliceOf(from, types.Byte), isSliceOf(to, types.Byte):
			t.always(equal(t.len(), x.len())...)
		case isSliceOf(from, types.Rune):
			t.always(atMost(t.len(), x.len().times(4)))
		case isSliceOf(to, types.Rune):
			t.always(atMost(t.len(), x.len()))
		}
	})
}

func (e *engine) integerConversion(x *term, from, to types.Type) *term {
	source, target := e.valueSpan(from), e.valueSpan(to)
	if target.contains(source) {
		return x
	}
	return e.operation(token.TYPE, to, x, nil, func(t *term) {
		e.unlessItWraps(t, x.value())
	})
}
