package escape

import (
	"go/constant"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// translate adds the edges of an instruction to the graph.
func (s site) translate() {
	switch instr := s.instr.(type) {
	case ir.CallInstruction:
		s.translateCall(instr)
	case *ir.Store:
		s.store(s.node(instr.Addr), "", s.node(instr.Val))
	case *ir.MapUpdate:
		s.store(s.node(instr.Map), mapKeys, s.node(instr.Key))
		s.store(s.node(instr.Map), mapItems, s.node(instr.Value))
	case *ir.Send:
		s.giveAway(s.node(instr.X), sent, "")
	case *ir.Select:
		for _, state := range instr.States {
			site{s.context, verdict.Case{Select: instr, State: state}}.giveAway(s.node(state.Send), sent, "")
		}
		s.copy(s.anyLasting, s.node(instr))
	case ir.Value:
		if n := s.node(instr); n != nil && !n.isFinal {
			s.define(instr, n)
		}
	}
}

func (s site) define(v ir.Value, n *node) {
	switch v := v.(type) {
	case *ir.Alloc, *ir.MakeSlice, *ir.MakeMap:
		s.point(n, "", s.newObject(local, s))
	case *ir.MakeChan, *ir.Recv:
		s.copy(s.anyLasting, n)
	case *ir.MakeClosure:
		closure := s.newFunc(v.Fn.(*ir.Function))
		for i, bound := range v.Bindings {
			s.move(s.node(bound), "", closure.contents, field(i), s)
		}
		s.point(n, "", closure)
	case *ir.Phi:
		for i, from := range v.Block().Preds {
			if s.canRun(from) && s.canPass(from, v.Block()) {
				s.copy(s.node(v.Edges[i]), n)
			}
		}
	case *ir.Load:
		s.loadLatest(v, n)
	case *ir.FieldAddr:
		if place := s.Scratch.At(v); place != nil {
			s.point(n, "", s.refill(place, typeid.Deref(v.Type()), s).cell)
		} else {
			s.offset(s.node(v.X), field(v.Field), n)
		}
	case *ir.Field:
		if place := s.Scratch.Field(v.X.Type(), v.Field); place != nil {
			s.copy(s.refill(place, v.Type(), s).cell.contents, n)
		} else {
			s.move(s.node(v.X), field(v.Field), n, "", site{})
		}
	case *ir.CompositeValue:
		s.compose(v, n)
	case *ir.Extract:
		s.move(s.node(v.Tuple), field(v.Index), n, "", site{})
	case *ir.IndexAddr:
		s.copy(s.node(v.X), n)
	case *ir.Index:
		s.copy(s.node(v.X), n)
	case *ir.Slice:
		if v.Max == nil || !source.IsZero(v.Max) { // s[:0:0] is how a clone starts
			s.copy(s.node(v.X), n)
		}
	case *ir.SliceToArray:
		s.load(s.node(v.X), "", n, "")
	case *ir.MapLookup:
		s.load(s.node(v.X), mapItems, n, resultPath(0, v.CommaOk))
	case *ir.Next:
		s.load(s.node(v.Iter), mapKeys, n, field(1))
		s.load(s.node(v.Iter), mapItems, n, field(2))
	case *ir.BinOp:
		s.concatenate(v, n)
	case *ir.Convert:
		s.convert(v.X, v.Type(), n)
	case *ir.MultiConvert:
		s.convert(v.X, v.Type(), n)
	case *ir.MakeInterface:
		s.box(s.node(v.X), v.X.Type(), n)
	case *ir.ChangeType:
		s.changeType(v.X, v.Type(), n)
	case *ir.ChangeInterface:
		s.changeType(v.X, v.Type(), n)
	case *ir.TypeAssert:
		s.unbox(s.node(v.X), v.AssertedType, n, resultPath(0, v.CommaOk))
	case *ir.TypeSwitch:
		for i, t := range v.Conds {
			s.unbox(s.node(v.Tag), t, n, field(i+1))
		}
		s.move(s.node(v.Tag), "", n, field(len(v.Conds)+1), site{})
	default:
		for _, operand := range s.instr.Operands(nil) {
			s.copy(s.node(*operand), n)
		}
	}
}

func resultPath(i int, inTuple bool) path {
	if inTuple {
		return field(i)
	}
	return ""
}

func (s site) newFunc(fn *ir.Function) *object {
	o := s.newObject(local, s)
	o.fn, o.types, o.carries = fn, s.typeArguments(fn), s.Reach.MayTake(fn)
	return o
}

func (s site) compose(v *ir.CompositeValue, n *node) {
	_, isArray := v.Type().Underlying().(*types.Array)
	for i, part := range v.Values {
		if isArray {
			s.copy(s.node(part), n)
		} else if place := s.Scratch.Field(v.Type(), i); place != nil {
			s.move(s.node(part), "", s.refill(place, part.Type(), s).cell.contents, "", s)
		} else if typeid.Struct(v.Type()) != nil {
			s.move(s.node(part), "", n, field(i), site{})
		} else {
			s.move(s.node(part), "", n, anywhere, site{})
		}
	}
}

// concatenate allows for the runtime, which returns one string as it is when the other is empty.
func (s site) concatenate(v *ir.BinOp, n *node) {
	if v.Op == token.ADD && !isNeverEmpty(v.Y) {
		s.copy(s.node(v.X), n)
	}
	if v.Op == token.ADD && !isNeverEmpty(v.X) {
		s.copy(s.node(v.Y), n)
	}
}

func isNeverEmpty(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Const:
		return v.Value != nil && v.Value.Kind() == constant.String && constant.StringVal(v.Value) != ""
	case *ir.BinOp:
		return isNeverEmpty(v.Y) || isNeverEmpty(v.X)
	}
	return false
}

func (s site) convert(x ir.Value, to types.Type, n *node) {
	from, to := s.types.Apply(x.Type()), s.types.Apply(to)
	switch {
	case op.IsUnsafePointer(from): // the memory may be seen as any type
		s.node(x).watch(func(t *derivation) { s.add(n, fact{"", pointer{to: t.to}.then(anywhere)}, t, site{}) })
	case op.IsUnsafePointer(to) && !op.HoldsPointers(from):
		s.copy(s.anyLasting, n)
	case typeid.IsString(from) != typeid.IsString(to) && !typeid.IsParam(from) && !typeid.IsParam(to): // a copy
	default:
		s.copy(s.node(x), n)
	}
}

// changeType allows for a type parameter, which the IR takes for an interface.
func (s site) changeType(x ir.Value, to types.Type, n *node) {
	if typeid.IsParam(x.Type()) && typeid.IsInterface(to) {
		s.box(s.node(x), x.Type(), n)
		return
	}
	s.copy(s.node(x), n)
	if from, ok := x.Type().Underlying().(*types.Struct); ok { // the fields of another type are not scratch
		for i := range from.NumFields() {
			if place := s.Scratch.Field(x.Type(), i); place != nil {
				s.move(s.refill(place, from.Field(i).Type(), s).cell.contents, "", n, field(i), site{})
			}
		}
	}
}
