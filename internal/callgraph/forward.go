package callgraph

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

type forwardKey struct{ ir.Value }

// forward adds what is stored through v, which is a pointer or a container, or through any copy of it.
func (t *trace) forward(v ir.Value) {
	if _, isIterator := v.(*ir.Range); !isIterator && !isShared(v.Type()) {
		return
	}
	t.once(forwardKey{v}, func() {
		for _, instr := range *v.Referrers() {
			if !source.IsCompiledOut(instr.Block()) {
				t.stepForward(v, instr)
			}
		}
	})
}

// stepForward follows one use of v. Where v is put into another container, going back from that leads to
// where it was made, and so forward to every load from it.
func (t *trace) stepForward(v ir.Value, instr ir.Instruction) {
	store := func(container ir.Value, values ...ir.Value) {
		if container != v {
			t.back(container, instr)
			return
		}
		for _, value := range values {
			t.back(value, instr)
		}
	}
	switch instr := instr.(type) {
	case *ir.Store:
		store(instr.Addr, instr.Val)
	case *ir.MapUpdate:
		store(instr.Map, instr.Key, instr.Value)
	case *ir.Send:
		store(instr.Chan, instr.X)
	case *ir.Select:
		for _, state := range instr.States {
			if state.Send != nil && (state.Chan == v || state.Send == v) {
				store(state.Chan, state.Send)
			}
		}
		t.forward(instr)
	case *ir.CompositeValue:
		if typeid.Struct(instr.Type()) == nil {
			t.forward(instr)
			break
		}
		for i, value := range instr.Values {
			if value == v {
				t.field(fieldOf(instr.Type(), i))
			}
		}
	case *ir.MakeClosure:
		for i, binding := range instr.Bindings {
			if binding == v {
				t.forward(instr.Fn.(*ir.Function).FreeVars[i])
			}
		}
	case *ir.Return:
		for i, result := range instr.Results {
			if result == v {
				t.returned(instr, i)
			}
		}
	case ir.CallInstruction:
		t.passed(v, instr)
	case *ir.MakeInterface:
		t.boxesParam = t.boxesParam || typeid.IsParam(v.Type())
		t.lost = t.lost || !typeid.IsParam(v.Type()) && !isOnlyShown(instr)
	case *ir.ChangeType:
		t.boxesParam = t.boxesParam || typeid.IsParam(v.Type()) && typeid.IsInterface(instr.Type())
		t.forward(instr)
	case *ir.Convert, *ir.MultiConvert:
		t.lost = true
	case ir.Value:
		t.forward(instr)
	}
}

// isOnlyShown reports whether a boxed container goes straight to a function that can at most reorder it.
func isOnlyShown(box *ir.MakeInterface) bool {
	return !slices.ContainsFunc(*box.Referrers(), func(instr ir.Instruction) bool {
		call, ok := instr.(*ir.Call)
		return !ok || packageOfCallee(&call.Call) != "sort" || len(call.Call.Args) < 2
	})
}

func packageOfCallee(call *ir.CallCommon) string {
	if callee := call.StaticCallee(); callee != nil && callee.Object() != nil && callee.Object().Pkg() != nil {
		return callee.Object().Pkg().Path()
	}
	return ""
}

// isParametric reports whether a call can only move values between its own arguments and results. The
// functions of slices and maps are generic and keep nothing, so following them into their bodies would
// only mix up their callers. Those that take or return an iterator are followed all the same.
func isParametric(call *ir.CallCommon) bool {
	switch source.Builtin(call) {
	case "append", "copy", "ssa:wrapnilchk":
		return true
	}
	if pkg := packageOfCallee(call); pkg != "slices" && pkg != "maps" {
		return false
	}
	sig := call.Signature()
	for _, vars := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range vars.Variables() {
			if named, ok := types.Unalias(v.Type()).(*types.Named); ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "iter" {
				return false
			}
		}
	}
	return true
}

// mingle joins the containers that a parametric call is given, and its result.
func (t *trace) mingle(instr ir.CallInstruction) {
	call := instr.Common()
	for _, arg := range call.Args {
		if !typeid.IsFunc(arg.Type()) {
			t.back(arg, instr)
		}
	}
	if instr.Value() != nil {
		t.forward(instr.Value())
	}
}

// passed follows a container into the functions that a call gives it to.
func (t *trace) passed(v ir.Value, instr ir.CallInstruction) {
	call := instr.Common()
	switch builtin := source.Builtin(call); {
	case (builtin == "append" || builtin == "copy") && call.Args[0] != v && !holdsShared(v.Type()):
		return // only read
	case isParametric(call):
		t.mingle(instr)
		// A callback gets the elements, and may store through them.
		if !holdsShared(v.Type()) || !slices.ContainsFunc(call.Args, func(arg ir.Value) bool { return typeid.IsFunc(arg.Type()) }) {
			return
		}
	case strings.HasPrefix(builtin, "Unsafe"):
		t.lost = true
	case !slices.Contains(call.Args, v):
		return
	}
	callees, complete := t.r.Callees(call, instr.Parent())
	t.lost = t.lost || !complete
	for _, callee := range callees {
		for i, arg := range call.Args {
			if arg == v {
				param := paramFor(callee.Body, call, i)
				t.sharesAsParam = t.sharesAsParam || !typeid.IsGeneric(v.Type()) &&
					(typeid.IsParam(param.Type()) || typeid.IsGeneric(param.Type()) && holdsShared(v.Type()))
				t.forward(param)
			}
		}
	}
}

// holdsShared reports whether the elements of a container may be containers too.
func holdsShared(container types.Type) bool {
	switch u := container.Underlying().(type) {
	case *types.Map:
		return isShared(u.Key()) || isShared(u.Elem())
	case interface{ Elem() types.Type }:
		return isShared(u.Elem())
	}
	return true
}

// paramFor returns the parameter that gets argument i of a call. They line up from the end, because the
// receiver of an interface call is no argument.
func paramFor(fn *ir.Function, call *ir.CallCommon, i int) *ir.Parameter {
	return fn.Params[len(fn.Params)-len(call.Args)+i]
}

// returned follows a container to the callers that get it as a result.
func (t *trace) returned(ret *ir.Return, i int) {
	for _, site := range t.callers(ret.Parent()) {
		call := site.Value()
		if call == nil {
			continue
		}
		if len(ret.Results) == 1 {
			t.forward(call)
			continue
		}
		for _, instr := range *call.Referrers() {
			if part, ok := instr.(*ir.Extract); ok && part.Index == i {
				t.forward(part)
			}
		}
	}
}
