package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// step runs an instruction.
func (f *function) step(instr ir.Instruction) {
	switch instr := instr.(type) {
	case *ir.Call:
		f.define(instr, f.call(f.newCall(instr)))
	case *ir.Go:
		f.spawn(instr)
	case *ir.Defer:
		f.pushDefer(deferred{at: instr})
	case *ir.RunDefers:
		f.runDefers(instr)
	case *ir.Send:
		f.send(instr, instr.Chan, instr.X)
	case *ir.Recv:
		if f.wait(); isTracked(instr.Type()) {
			f.define(instr, f.inTuple(instr, instr.CommaOk, 0, f.receive(instr, instr.Chan)))
		}
	case *ir.Select:
		if f.wait(); isTracked(instr.Type()) {
			f.define(instr, f.choose(instr))
		}
	case *ir.Return:
		f.leave(instr)
	case *ir.Store:
		if f.use(instr, instr.Addr); isTracked(instr.Val.Type()) {
			f.storeValue(instr)
		}
	case *ir.MapUpdate:
		f.use(instr, instr.Map)
		f.useText(instr, instr.Key)
		f.add(f.value(instr.Map), mapKeys, f.value(instr.Key))
		if isTracked(instr.Value.Type()) {
			f.store(f.value(instr.Map).offset(f.index(keyOf(instr.Key))), f.value(instr.Value))
		}
	case *ir.ConstantSwitch:
		f.useText(instr, instr.Tag)
	case *ir.Load:
		if f.use(instr, instr.X); isTracked(instr.Type()) {
			f.loadValue(instr)
		}
	case ir.Value:
		f.useOperands(instr)
		if _, isIterator := instr.(*ir.Range); isIterator {
			f.values[instr] = f.evaluate(instr)
		} else if isTracked(instr.Type()) {
			f.define(instr, f.evaluate(instr))
		}
	}
}

// useOperands notes what an instruction reads besides a load.
func (f *function) useOperands(v ir.Value) {
	switch v := v.(type) {
	case *ir.BinOp:
		if !source.IsZero(v.X) && !source.IsZero(v.Y) { // a comparison with "" needs only the length
			f.useText(v, v.X)
			f.useText(v, v.Y)
		}
	case *ir.Index:
		f.useText(v, v.X)
	case *ir.StringLookup:
		f.use(v, v.X)
	case *ir.Range:
		f.use(v, v.X)
	case *ir.SliceToArray:
		f.use(v, v.X)
	case *ir.MapLookup:
		f.use(v, v.X)
		f.useText(v, v.Index)
	case *ir.Convert:
		if isCopy(v) {
			f.use(v, v.X)
		}
	}
}

func (f *function) useText(at ir.Instruction, v ir.Value) {
	if typeid.IsString(v.Type()) {
		f.use(at, v)
	}
}

func isCopy(v *ir.Convert) bool { return typeid.IsString(v.X.Type()) != typeid.IsString(v.Type()) }

func (f *function) evaluate(v ir.Value) value {
	at := v.(ir.Instruction)
	switch v := v.(type) {
	case *ir.Phi:
		return f.value(v)
	case *ir.Alloc, *ir.MakeSlice, *ir.MakeMap, *ir.MakeChan:
		o := f.made(zeroed, at, nil)
		delete(f.memory, o) // of the last turn of a loop
		return valueOf(o)
	case *ir.MakeClosure:
		closure := f.made(zeroed, v, nil)
		closure.fn = v.Fn.(*ir.Function)
		f.hold(closure, f.tuple(v.Bindings))
		f.watchLoan(v)
		return valueOf(closure)
	case *ir.CompositeValue:
		if _, isStruct := v.Type().Underlying().(*types.Struct); isStruct {
			return f.tuple(v.Values)
		}
		whole := null
		for i, element := range v.Values[:min(len(v.Values), maxFacts)] {
			whole = f.write(whole, path(rune(constantIndex+i)), f.value(element), true)
		}
		return whole
	case *ir.FieldAddr:
		return f.value(v.X).offset(field(v.Field))
	case *ir.IndexAddr:
		if f.isReleasing && drainOf(v) != nil {
			return f.value(v.X).offset(f.index(v))
		}
		return f.value(v.X).offset(f.index(v.Index))
	case *ir.Field:
		return f.get(f.value(v.X), field(v.Field))
	case *ir.Extract:
		return f.get(f.value(v.Tuple), field(v.Index))
	case *ir.Index:
		return f.read(f.value(v.X), f.index(v.Index))
	case *ir.Slice:
		if v.Max != nil && source.IsZero(v.Max) { // s[:0:0] is how a clone starts
			return valueOf(f.made(zeroed, v, nil))
		}
		if f.reslice(v); v.Low != nil && !source.IsZero(v.Low) { // its indexes are not those of the whole
			return f.value(v.X).uncertain()
		}
		return f.value(v.X)
	case *ir.MapLookup:
		return f.inTuple(v, v.CommaOk, 0, f.item(v, v.X, keyOf(v.Index)))
	case *ir.Next:
		if v.IsString {
			return null
		}
		return f.inTuple(v, true, 2, f.item(v, v.Iter, v)).with(field(1), f.anyItem(v, f.value(v.Iter), mapKeys))
	case *ir.TypeAssert:
		if !v.CommaOk {
			noteType(f.value(v.X), v.AssertedType)
		}
		return f.inTuple(v, v.CommaOk, 0, asserted(f.value(v.X), v.AssertedType))
	case *ir.TypeSwitch:
		cases := null.with(field(len(v.Conds)+1), f.value(v.Tag))
		for i, t := range v.Conds {
			cases = cases.with(field(i+1), asserted(f.value(v.Tag), t))
		}
		return cases
	case *ir.Convert:
		if !isCopy(v) && isTracked(v.X.Type()) {
			return f.value(v.X)
		}
	case *ir.MakeInterface:
		noteType(f.value(v.X), v.X.Type())
		return f.value(v.X)
	case *ir.ChangeInterface, *ir.ChangeType, *ir.SliceToArrayPointer, *ir.Range:
		return f.value(*at.Operands(nil)[0])
	}
	return valueOf(f.fresh(at, nil))
}

// watchLoan has the views of what a closure captures followed, if it is returned for the caller to release them with.
func (f *function) watchLoan(closure *ir.MakeClosure) {
	isReturn := func(use ir.Instruction) bool { _, ok := use.(*ir.Return); return ok }
	if !slices.ContainsFunc(*closure.Referrers(), isReturn) || !f.Reach.Releases(closure.Fn.(*ir.Function)) {
		return
	}
	for _, variable := range closure.Bindings {
		if x, ok := f.load(f.value(variable), nil).certain(); ok && !x.obj.isReleased {
			x.obj.isReleased, f.isIncomplete = true, true
		}
	}
}

// noteType records the type that an interface value has if it holds v.
func noteType(v value, t types.Type) {
	if x, ok := v.certain(); ok && x.in == "" && x.obj.boxedAs == nil && op.IsPointer(t) {
		x.obj.boxedAs = t
	}
}

// asserted returns an interface value that has passed a test of its type. It was not released if that took
// another type.
func asserted(v value, t types.Type) value {
	return v.revived(func(why *cause) bool {
		return why.isByMethod || why.typ != nil && !types.IsInterface(t) && !typeid.MayMatch(why.typ, t)
	})
}

func (f *function) tuple(parts []ir.Value) value {
	whole := null
	for i, part := range parts {
		if isTracked(part.Type()) {
			whole = whole.with(field(i), f.value(part))
		}
	}
	return whole
}

func (f *function) inTuple(at ir.Instruction, isTuple bool, i int, v value) value {
	if isTuple {
		return valueOf(f.fresh(at, "tuple")).with(field(i), v)
	}
	return v
}

// item returns a value from a map.
func (f *function) item(at ir.Instruction, m, key ir.Value) value {
	if v := f.load(f.value(m).offset(f.index(key)), nil); len(v) > 0 {
		return v
	}
	return valueOf(f.fresh(at, nil))
}

// keyOf returns a map's key, or the iterator if it is the key of a loop's turn.
func keyOf(key ir.Value) ir.Value {
	if e, ok := key.(*ir.Extract); ok && e.Index == 1 {
		if next, ok := e.Tuple.(*ir.Next); ok {
			return next
		}
	}
	return key
}
