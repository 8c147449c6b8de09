package steady

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"
	"honnef.co/go/tools/go/types/typeutil"

	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Append returns the claim of an append: amortized, if its result goes back where the slice came from.
func Append(call *ir.Call, env *constprop.Env) []Claim {
	if place, ok := goesBack(call.Call.Args[0], call, env); ok {
		return []Claim{{finding.Amortized, Undo{place, drops}}}
	}
	return nil
}

// Insert returns the claim of a map insert: amortized, if the map lasts.
func Insert(update *ir.MapUpdate, env *constprop.Env) []Claim {
	if isTransient(update.Map, env) {
		return nil
	}
	var unless Undo
	if load, ok := update.Map.(*ir.Load); ok {
		if isTransient(load.X, env) && !isCopy(load.X) {
			return nil
		}
		unless = Undo{placeOf(load.X), drops}
	}
	return []Claim{{finding.Amortized, unless}}
}

// isCopy reports whether addr lies in a local variable that starts as a copy of other memory, as a value
// receiver does. The maps in it are shared with the original.
func isCopy(addr ir.Value) bool {
	if field, ok := addr.(*ir.FieldAddr); ok {
		return isCopy(field.X)
	}
	copied := false
	eachUse(addr, func(instr ir.Instruction) {
		if store, ok := instr.(*ir.Store); ok {
			switch store.Val.(type) {
			case *ir.Parameter, *ir.Load:
				copied = true
			}
		}
	})
	return copied
}

// IsDropped reports whether what a callee grows through an argument is lost with the frame.
func IsDropped(arg ir.Value, call ir.CallInstruction, env *constprop.Env) bool {
	switch t := typeutil.CoreType(arg.Type()).(type) {
	case *types.Map:
		return isTransient(arg, env)
	case *types.Pointer:
		return canGrow(t.Elem(), 0) && isTransient(arg, env)
	case *types.Slice:
		if call.Value() == nil || !yieldsSlice(call.Value().Type()) {
			return false
		}
		_, ok := goesBack(arg, call.Value(), env)
		return !ok
	}
	return false
}

func canGrow(t types.Type, depth int) bool {
	switch u := typeutil.CoreType(t).(type) {
	case *types.Slice, *types.Map:
		return true
	case *types.Struct:
		return depth < 3 && slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return canGrow(f.Type(), depth+1) })
	}
	return false
}

func isSlice(t types.Type) bool {
	_, ok := typeutil.CoreType(t).(*types.Slice)
	return ok
}

func yieldsSlice(t types.Type) bool {
	if tuple, ok := t.(*types.Tuple); ok {
		return slices.ContainsFunc(slices.Collect(tuple.Variables()), func(v *types.Var) bool { return isSlice(v.Type()) })
	}
	return isSlice(t)
}

// grownBy returns the argument that a call is taken to extend and return: its first slice of that type.
func grownBy(call *ir.Call, result types.Type) ir.Value {
	for _, arg := range call.Call.Args {
		if isSlice(arg.Type()) && typeid.MayMatch(typeutil.CoreType(arg.Type()), typeutil.CoreType(result)) {
			return arg
		}
	}
	return nil
}

// goesBack reports whether a result is stored, with its front uncut, in the lasting place that a slice
// came from; or is returned, if it came from a parameter whose caller does that.
func goesBack(slice, result ir.Value, env *constprop.Env) (Place, bool) {
	from := origins{env: env, seen: map[ir.Value]bool{}}
	from.visit(slice)
	to := destinations{seen: map[ir.Value]bool{}}
	to.visit(result)
	if from.cut {
		return Place{}, false
	}
	for _, place := range from.places {
		if slices.Contains(to.places, place) {
			return place, true
		}
	}
	return Place{}, from.keptParam && to.returned
}

func cutsFront(s *ir.Slice) bool { return s.Low != nil && !source.IsZero(s.Low) }

type origins struct {
	env  *constprop.Env
	seen map[ir.Value]bool

	places    []Place
	keptParam bool
	cut       bool
}

func (o *origins) visit(v ir.Value) {
	if v == nil || o.seen[v] {
		return
	}
	o.seen[v] = true
	switch v := v.(type) {
	case *ir.Parameter:
		o.keptParam = o.keptParam || !isTransient(v, o.env)
	case *ir.Slice:
		o.cut = o.cut || cutsFront(v)
		if isSlice(v.X.Type()) {
			o.visit(v.X)
		}
	case *ir.ChangeType:
		o.visit(v.X)
	case *ir.Phi:
		for _, edge := range v.Edges {
			o.visit(edge)
		}
	case *ir.Call:
		o.visit(grownBy(v, v.Type()))
	case *ir.Extract:
		if call, ok := v.Tuple.(*ir.Call); ok {
			o.visit(grownBy(call, v.Type()))
		} else {
			o.visit(v.Tuple)
		}
	case *ir.MapLookup:
		if !isTransient(v.X, o.env) {
			o.places = append(o.places, placeOf(v.X))
		}
	case *ir.Load:
		if !isTransient(v.X, o.env) {
			o.places = append(o.places, placeOf(v.X))
			return
		}
		eachUse(v.X, func(instr ir.Instruction) {
			if store, ok := instr.(*ir.Store); ok {
				o.visit(store.Val)
			}
		})
	}
}

type destinations struct {
	seen map[ir.Value]bool

	places   []Place
	returned bool
}

func (d *destinations) visit(v ir.Value) {
	if d.seen[v] || !yieldsSlice(v.Type()) {
		return
	}
	d.seen[v] = true
	for _, instr := range *v.Referrers() {
		switch instr := instr.(type) {
		case *ir.Return:
			d.returned = true
		case *ir.MapUpdate:
			d.places = append(d.places, placeOf(instr.Map))
		case *ir.Store:
			d.places = append(d.places, placeOf(instr.Addr))
			eachUse(instr.Addr, func(use ir.Instruction) {
				if load, ok := use.(*ir.Load); ok {
					d.visit(load)
				}
			})
		case *ir.Slice:
			if !cutsFront(instr) {
				d.visit(instr)
			}
		case *ir.Call:
			if grownBy(instr, v.Type()) == v {
				d.visit(instr)
			}
		case *ir.Phi, *ir.ChangeType, *ir.Extract:
			d.visit(instr.(ir.Value))
		}
	}
}

// Feeds reports whether the result of an append can be an operand of an instruction.
func Feeds(call *ir.Call, instr ir.Instruction) bool {
	to := destinations{seen: map[ir.Value]bool{}}
	to.visit(call)
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ir.Value) bool { return to.seen[*operand] })
}

// eachUse visits the uses of the local variable at addr, in its function and the func literals within.
func eachUse(addr ir.Value, visit func(ir.Instruction)) {
	var within func(ir.Value)
	within = func(v ir.Value) {
		for _, instr := range *v.Referrers() {
			visit(instr)
			if closure, ok := instr.(*ir.MakeClosure); ok {
				within(closure.Fn.(*ir.Function).FreeVars[slices.Index(closure.Bindings, v)])
			}
		}
	}
	if local, ok := variable(addr).(*ir.Alloc); ok {
		within(local)
	}
}
