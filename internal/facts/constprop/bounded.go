package constprop

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/proof"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// MayBeBounded reports whether anything could be proved of the length or capacity of v: it is cut from
// something of known size, or the function tests sizes itself. Proofs are costly, and most would fail.
//
// In the standard library only a buffer that the caller sized counts, or a test of capacity.
func (e *Env) MayBeBounded(v ir.Value) bool {
	pkg := e.world.src.PackageOf(e.Fn)
	standard := pkg == nil || pkg.Standard
	seen := map[ir.Value]bool{}
	var visit func(ir.Value) bool
	visit = func(v ir.Value) bool {
		if seen[v] || !hasLength(v.Type()) {
			return false
		}
		seen[v] = true
		if known := e.Value(v); known.Bounds != nil || known.Const != nil && !standard {
			return true
		}
		switch v := v.(type) {
		case *ir.MakeSlice:
			return true
		case *ir.Slice:
			_, ofArray := v.X.Type().Underlying().(*types.Pointer)
			_, isFixed := v.High.(*ir.Const)
			return ofArray || isFixed || v.High != nil && !standard || visit(v.X)
		case *ir.ChangeType:
			return visit(v.X)
		case *ir.Convert:
			return visit(v.X)
		case *ir.BinOp:
			return visit(v.X) && visit(v.Y)
		case *ir.Phi:
			return slices.ContainsFunc(v.Edges, visit)
		case *ir.Call:
			isBuffer := func(arg ir.Value) bool {
				return types.Identical(arg.Type(), v.Type()) && !typeid.IsString(v.Type()) && visit(arg)
			}
			return (!standard || source.Builtin(&v.Call) != "") && slices.ContainsFunc(v.Call.Args[:min(len(v.Call.Args), 2)], isBuffer)
		case *ir.Load:
			_, local := v.X.(*ir.Alloc)
			return local && !standard
		}
		return false
	}
	return visit(v) || e.isMeasured(v)
}

func (e *Env) isMeasured(v ir.Value) bool {
	return e.Calls("cap") && e.measures(v, "cap") || e.world.src.PackageOf(e.Fn).Tier() == source.User && e.Calls("len") && e.measures(v, "len")
}

// sizeOfCut returns the bounds of v if it is cut from an array at constant places, or else nil.
func sizeOfCut(v ir.Value) *proof.Bounds {
	cut, ok := v.(*ir.Slice)
	if !ok || cut.Low != nil || cut.Max != nil {
		return nil
	}
	array, isArray := typeid.Deref(cut.X.Type()).Underlying().(*types.Array)
	high, isConstant := cut.High.(*ir.Const)
	if !isArray || !isConstant && cut.High != nil {
		return nil
	}
	n := array.Len()
	if isConstant {
		n = high.Int64()
	}
	return &proof.Bounds{Value: proof.Unbounded().Value, Len: proof.Interval{Min: n, Max: n}, Room: array.Len() - n, Cap: array.Len()}
}

// sizeOfText returns the bounds of v if it is a constant string as bytes, or else nil.
func sizeOfText(v ir.Value) *proof.Bounds {
	bytes, ok := v.(*ir.Convert)
	if !ok || !types.Identical(bytes.Type().Underlying(), types.NewSlice(types.Typ[types.Byte])) {
		return nil
	}
	text, ok := bytes.X.(*ir.Const)
	if !ok || text.Value == nil {
		return nil
	}
	b := boundsOf(Value{Const: text.Value})
	b.Cap = b.Len.Min
	return &b
}

// measures reports whether the function takes the length or the capacity of something that v may be made of.
func (e *Env) measures(v ir.Value, builtin string) bool {
	parts := map[any]bool{}
	var add func(ir.Value)
	add = func(v ir.Value) {
		if v == nil || parts[sizedAs(v)] || !hasLength(v.Type()) {
			return
		}
		parts[sizedAs(v)] = true
		if instr, ok := v.(ir.Instruction); ok {
			for _, operand := range instr.Operands(nil) {
				add(*operand)
			}
		}
	}
	add(v)
	return slices.ContainsFunc(e.callsOf(builtin), func(call *ir.Call) bool { return parts[sizedAs(call.Call.Args[0])] })
}

// sizedAs returns one key for all loads of a variable or a field, and any other value itself.
func sizedAs(v ir.Value) any {
	load, ok := v.(*ir.Load)
	if !ok {
		return v
	}
	switch addr := load.X.(type) {
	case *ir.FieldAddr:
		return addr.Field
	case *ir.IndexAddr:
		return -1
	}
	return load.X
}

// builtinCalls lists the calls in a function of the built-in ones that say something of sizes.
type builtinCalls [len(sizeBuiltins)][]*ir.Call

var sizeBuiltins = [...]string{"append", "cap", "len"}

// Calls reports whether the function calls append, cap or len.
func (e *Env) Calls(builtin string) bool { return len(e.callsOf(builtin)) > 0 }

func (e *Env) callsOf(builtin string) []*ir.Call {
	if e.builtins == nil {
		e.builtins = new(builtinCalls)
		for instr := range source.Instructions(e.Fn) {
			if call, ok := instr.(*ir.Call); ok {
				if i := slices.Index(sizeBuiltins[:], source.Builtin(&call.Call)); i >= 0 {
					e.builtins[i] = append(e.builtins[i], call)
				}
			}
		}
	}
	return e.builtins[slices.Index(sizeBuiltins[:], builtin)]
}
