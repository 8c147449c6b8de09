package constprop

import (
	"go/constant"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"
)

// integer returns c as a value of type t, unless t is no integer type or c would wrap around in it.
func (e *Env) integer(c constant.Value, t types.Type) Value {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || c == nil || c.Kind() != constant.Int || basic.Info()&types.IsInteger == 0 || basic.Info()&types.IsUntyped != 0 {
		return Value{}
	}
	bits := 8 * int(e.world.src.Sizes.Sizeof(basic))
	if unsigned := basic.Info()&types.IsUnsigned != 0; unsigned && constant.Sign(c) < 0 {
		return Value{}
	} else if !unsigned {
		bits--
	}
	if constant.BitLen(c) > bits {
		return Value{}
	}
	return Value{Const: c}
}

func (e *Env) unary(v *ir.UnOp) Value {
	switch x := e.value(v.X).Const; {
	case x == nil:
	case v.Op == token.NOT:
		return Value{Const: constant.MakeBool(!constant.BoolVal(x))}
	case v.Op == token.SUB:
		return e.integer(constant.UnaryOp(token.SUB, x, 0), v.Type())
	}
	return Value{}
}

func (e *Env) binary(v *ir.BinOp) Value {
	x, y := e.value(v.X), e.value(v.Y)
	switch op := v.Op; op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		if holds, ok := e.compare(v.X, op, v.Y); ok {
			return Value{Const: constant.MakeBool(holds)}
		}
		if y.Const != nil {
			if holds, ok := compareRanges(e.rangeAsIndex(v.X, v.Block()), op, e.rangeOf(v.Y)); ok {
				return Value{Const: constant.MakeBool(holds)}
			}
		}
	case token.ADD, token.SUB, token.MUL, token.AND, token.OR, token.XOR, token.AND_NOT, token.QUO, token.REM:
		if x.Const == nil && e.lacksBits(v) {
			return Value{Const: constant.MakeInt64(0)}
		}
		if x.Const == nil || y.Const == nil || x.Const.Kind() != constant.Int || y.Const.Kind() != constant.Int ||
			(op == token.QUO || op == token.REM) && constant.Sign(y.Const) == 0 {
			break
		}
		if op == token.QUO {
			op = token.QUO_ASSIGN // go/constant's name for the division of integers
		}
		return e.integer(constant.BinaryOp(x.Const, op, y.Const), v.Type())
	}
	return Value{}
}

// compare reports whether x op y holds, if that is known.
func (e *Env) compare(x ir.Value, op token.Token, y ir.Value) (holds, ok bool) {
	if holds, ok = compare(e.value(x), op, e.value(y)); ok {
		return holds, true
	}
	return compareRanges(e.rangeOf(x), op, e.rangeOf(y))
}

func compare(x Value, op token.Token, y Value) (holds, ok bool) {
	if x.Const != nil && y.Const != nil {
		if x.Const.Kind() != y.Const.Kind() || x.Const.Kind() == constant.Complex {
			return false, false
		}
		return constant.Compare(x.Const, op, y.Const), true
	}
	if x.Nil == MaybeNil || y.Nil == MaybeNil || x.Nil == NotNil && y.Nil == NotNil {
		return false, false
	}
	return (x.Nil == y.Nil) == (op == token.EQL), true
}
