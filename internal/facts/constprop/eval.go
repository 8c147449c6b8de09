package constprop

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// maxResultDepth is how many calls deep a result is evaluated.
const maxResultDepth = 4

// fipsOnly is taken to return false. Under GODEBUG=fips140=only, MD5 and SHA-1 refuse to work, and the
// errors by which they do so are not counted.
const fipsOnly = "crypto/internal/fips140only.Enforced"

func (e *Env) value(v ir.Value) Value {
	switch v := v.(type) { // these are not worth remembering
	case *ir.Const:
		return e.constant(v)
	case *ir.Parameter:
		return e.param(v)
	case *ir.Function:
		return e.function(v, nil)
	case *ir.Alloc, *ir.Global, *ir.FieldAddr, *ir.MakeMap, *ir.MakeChan, *ir.MakeSlice:
		return Value{Nil: NotNil}
	}
	if known, ok := e.values[v]; known != nil {
		return *known
	} else if ok {
		return Value{}
	}
	if e.values == nil {
		e.values = map[ir.Value]*Value{}
	}
	e.values[v] = nil // what a loop finds if it comes back to v
	value := e.eval(v)
	if value != (Value{}) {
		e.values[v] = new(value)
	}
	return value
}

func (e *Env) constant(c *ir.Const) Value {
	if c.Value != nil && !typeid.IsParam(c.Type()) {
		return Value{Const: c.Value}
	}
	switch c.Type().Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature:
		return Value{Nil: IsNil}
	case *types.Struct:
		return e.zero(c.Type())
	}
	if typeid.IsInterface(c.Type()) || c.Type() == types.Typ[types.UntypedNil] {
		return Value{Nil: IsNil}
	}
	return Value{}
}

func (e *Env) eval(v ir.Value) Value {
	switch v := v.(type) {
	case *ir.MakeClosure:
		return e.function(v.Fn.(*ir.Function), v)
	case *ir.MakeInterface:
		return e.box(v.X)
	case *ir.ChangeType:
		if typeid.IsInterface(v.Type()) && !typeid.IsInterface(v.X.Type()) {
			return e.box(v.X)
		}
		return e.value(v.X)
	case *ir.ChangeInterface:
		return e.value(v.X)
	case *ir.Convert:
		converted := e.integer(e.value(v.X).Const, v.Type())
		if converted.Const != nil {
			converted.age = e.value(v.X).age
		}
		return converted
	case *ir.UnOp:
		return e.unary(v).from(e.value(v.X))
	case *ir.BinOp:
		return e.binary(v).from(e.value(v.X), e.value(v.Y))
	case *ir.Phi:
		choices := make([]Value, 0, 4) // on the stack
		for i, choice := range v.Edges {
			if choice != v && e.isTaken(v.Block().Preds[i], v.Block()) {
				choices = append(choices, e.value(choice))
			}
		}
		return join(choices)
	case *ir.TypeAssert:
		if !v.CommaOk {
			return e.asserted(v.X, v.AssertedType)
		}
	case *ir.Extract:
		return e.extract(v)
	case *ir.CompositeValue:
		return e.literal(v.Type(), v.Values)
	case *ir.AggregateConst:
		return e.literal(v.Type(), v.Values)
	case *ir.Field:
		return e.value(v.X).field(v.Field)
	case *ir.Load:
		return e.loaded(v)
	case *ir.IndexAddr:
		return e.value(v.X).originOnly()
	case *ir.Slice:
		slice := e.value(v.X).originOnly()
		if _, ofArray := v.X.Type().Underlying().(*types.Pointer); ofArray {
			slice.Nil = NotNil
		}
		return slice
	case *ir.Call:
		return e.result(v, 0)
	}
	return Value{}
}

func (e *Env) function(fn *ir.Function, closure *ir.MakeClosure) Value {
	v := Value{Nil: NotNil, Func: fn, Closure: closure, Fields: e.captured(closure)}
	if fn.Parent() != nil || source.IsWrapper(fn) || slices.ContainsFunc(source.TypeArgsOf(fn), typeid.IsGeneric) {
		v.Types = e.Types
	}
	if fn.Parent() != nil && fn.Pkg != nil && fn.Pkg.Pkg.Path() == "iter" {
		v.Maker = e
	}
	return v
}

// box returns x as an interface value.
func (e *Env) box(x ir.Value) Value {
	t, inner := e.Concrete(x.Type()), e.value(x)
	switch {
	case t == nil && typeid.IsParam(x.Type()):
		return Value{}
	case t == nil:
		return Value{Nil: NotNil}
	case types.IsInterface(t):
		return inner
	case inner.Func == nil && typeid.IsFunc(t):
		inner = Value{Origin: cmp.Or(inner.Origin, callgraph.ValueOrigin(x)), age: inner.age}
	case inner.Func == nil:
		return Value{Nil: NotNil, Type: t}
	}
	return Value{Nil: NotNil, Type: t, Inner: &inner}
}

// asserted returns x.(to), given that the assertion holds.
func (e *Env) asserted(x ir.Value, to types.Type) Value {
	switch value := e.value(x); {
	case typeid.IsInterface(to):
		return value
	case value.Inner != nil && !typeid.IsParam(to):
		return *value.Inner
	}
	return Value{}
}

// holds reports whether x.(to) holds, if that is known.
func (e *Env) holds(x Value, to types.Type) (holds, ok bool) {
	if to == types.Typ[types.UntypedNil] {
		return x.Nil == IsNil, x.Nil != MaybeNil
	}
	if x.Nil == IsNil {
		return false, true
	}
	if to = e.Concrete(to); to == nil || x.Type == nil {
		return false, false
	}
	if iface, isInterface := to.Underlying().(*types.Interface); isInterface {
		return typeid.MayImplement(x.Type, iface), true
	}
	return typeid.Of(x.Type) == typeid.Of(to), true
}

func (e *Env) extract(v *ir.Extract) Value {
	switch tuple := v.Tuple.(type) {
	case *ir.Call:
		return e.result(tuple, v.Index)
	case *ir.TypeAssert:
		holds, ok := e.holds(e.value(tuple.X), tuple.AssertedType)
		switch {
		case v.Index == 1 && ok:
			return Value{Const: constant.MakeBool(holds)}
		case v.Index == 1 && e.assertionHolds(tuple, v):
			return Value{Const: constant.MakeBool(true)}
		case v.Index == 0 && ok && holds:
			return e.asserted(tuple.X, tuple.AssertedType)
		case v.Index == 0 && typeid.IsInterface(v.Type()):
			return e.value(tuple.X).originOnly()
		}
	case *ir.TypeSwitch:
		if v.Index > 0 { // only used under its own case
			return e.asserted(tuple.Tag, v.Type())
		}
		for i, t := range tuple.Conds {
			if holds, ok := e.holds(e.value(tuple.Tag), t); !ok {
				return Value{}
			} else if holds {
				return Value{Const: constant.MakeInt64(int64(i))}
			}
		}
		return Value{Const: constant.MakeInt64(-1)}
	}
	return Value{}
}

// result returns result i of a call. It looks into the callee for a func value, and for a constant that a
// function of the same package makes of known arguments; other packages are not loaded for that.
func (e *Env) result(call *ir.Call, i int) Value {
	if source.Builtin(&call.Call) == "len" {
		return length(e.value(call.Call.Args[0])).from(e.value(call.Call.Args[0]))
	}
	if call.Call.IsInvoke() || source.Builtin(&call.Call) != "" || e.depth == maxResultDepth {
		return Value{}
	}
	callee := e.value(call.Call.Value)
	if callee.Func == nil || source.IsWrapper(callee.Func) || inRuntime(callee.Func) {
		return Value{}
	}
	if f, ok := callee.Func.Object().(*types.Func); ok && typeid.Func(f) == fipsOnly {
		return Value{Const: constant.MakeBool(false)}
	}
	args := make([]Value, 0, 6) // on the stack
	for _, arg := range call.Call.Args {
		args = append(args, e.value(arg))
	}
	src, resultType := e.world.src, call.Call.Signature().Results().At(i).Type()
	isKnown := func(v Value) bool { return v.Const != nil || v.Nil == IsNil || v.Type != nil }
	isFlag := src.PackageOf(callee.Func).Tier() == source.User && resultType == types.Typ[types.Bool] // it may read an option
	if !typeid.IsFunc(resultType) && !isFlag && (src.PackageOf(callee.Func) != src.PackageOf(e.Fn) || len(args) > 0 && !slices.ContainsFunc(args, isKnown)) {
		return Value{}
	}
	body := src.Body(callee.Func)
	if body == nil || body.Recover != nil { // a deferred call may change the results
		return Value{}
	}
	return e.world.env(body, callee.Enter(slices.Clone(args)), e.depth+1).returned()[i]
}

// returned returns what holds of each result.
func (e *Env) returned() []Value {
	if e.results == nil {
		for i := range e.Fn.Signature.Results().Len() {
			var choices []Value
			for b := range e.Fn.Returns() {
				if e.IsLive(b) {
					choices = append(choices, e.value(b.Control().(*ir.Return).Results[i]))
				}
			}
			e.results = append(e.results, join(choices))
		}
		e.Forget()
	}
	return e.results
}

func length(v Value) Value {
	if b := boundsOf(v); b.Len.Min == b.Len.Max && (v.Const == nil || v.Const.Kind() == constant.String) {
		return Value{Const: constant.MakeInt64(b.Len.Min)}
	}
	return Value{}
}
