package callgraph

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

type forwardStep struct{ ir.Value }

// forwardNode returns the node of what becomes of v and its copies: the stores through them, or their uses.
func (g *Graph) forwardNode(q question, v ir.Value) *node {
	if _, isIterator := v.(*ir.Range); !isIterator && (!carries(v.Type()) || q == sources && !isShared(v.Type())) {
		return nil
	}
	return g.step(q, forwardStep{v}, func(t trace) {
		for _, instr := range *v.Referrers() {
			if !source.IsCompiledOut(instr.Block()) {
				t.stepForward(v, instr)
			}
		}
	})
}

func (t trace) forward(v ir.Value) { t.include(t.forwardNode(t.question, v)) }

// useNode is forwardNode for one use of a function, which has no list of its referrers.
func (g *Graph) useNode(u use) *node {
	return g.step(uses, u, func(t trace) { t.stepForward(u.value, u.at) })
}

// stepForward follows one use of v. Where v is put into another container, going back from that leads to
// where it was made, and so forward to every load from it.
func (t trace) stepForward(v ir.Value, instr ir.Instruction) {
	store := func(container ir.Value, values ...ir.Value) {
		if slices.Contains(values, v) {
			t.back(container, instr)
		}
		if container == v {
			for _, value := range values {
				t.back(value, instr)
			}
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
			if state.Send != nil {
				store(state.Chan, state.Send)
			} else if state.Chan == v {
				t.forward(instr)
			}
		}
	case *ir.CompositeValue:
		t.composed(v, instr)
	case *ir.MakeClosure:
		t.captured(v, instr)
	case *ir.Return:
		for i, result := range instr.Results {
			if result == v {
				t.returned(instr.Parent(), i)
			}
		}
	case ir.CallInstruction:
		t.passed(v, instr)
	case *ir.MakeInterface:
		t.putInInterface(v, instr)
	case *ir.ChangeType:
		if isBoxing(instr) {
			t.putInInterface(v, instr)
		}
		if !isBoxing(instr) || typeid.IsParam(v.Type()) {
			t.forward(instr)
		}
	case *ir.TypeAssert, *ir.TypeSwitch:
		t.add(t.fact(instr))
		eachOutcome(instr, func(outcome ir.Value) {
			if types.IsInterface(outcome.Type()) {
				t.forward(outcome)
			}
		})
	case *ir.MapLookup:
		if instr.X == v {
			t.forward(instr)
		}
	case *ir.Load, *ir.IndexAddr, *ir.Index, *ir.Slice, *ir.Range, *ir.Next, *ir.Recv, *ir.Extract, *ir.Phi,
		*ir.ChangeInterface, *ir.SliceToArray, *ir.SliceToArrayPointer:
		t.forward(instr.(ir.Value))
	case *ir.BinOp, *ir.BlankStore, *ir.ConstantSwitch, *ir.FieldAddr, *ir.Field: // a field is a location of its own
	case *ir.Convert:
		t.loseToUnsafe(instr, v.Type())
	default:
		t.lose(instr.Parent())
	}
}

// eachOutcome visits the values that a type assertion or a type switch gives.
func eachOutcome(instr ir.Instruction, visit func(ir.Value)) {
	if assert, ok := instr.(*ir.TypeAssert); ok && !assert.CommaOk {
		visit(assert)
		return
	}
	for _, user := range *instr.(ir.Value).Referrers() {
		if part, ok := user.(*ir.Extract); ok {
			visit(part)
		}
	}
}

func (t trace) composed(v ir.Value, literal *ir.CompositeValue) {
	if typeid.Struct(literal.Type()) == nil {
		t.forward(literal)
		return
	}
	for i, value := range literal.Values {
		if value == v {
			t.include(t.fieldNode(t.question, FieldOf(literal.Type(), i)))
		}
	}
}

func (t trace) captured(v ir.Value, closure *ir.MakeClosure) {
	fn := closure.Fn.(*ir.Function)
	if closure.Fn == v {
		t.forward(closure)
	}
	for i, binding := range closure.Bindings {
		if binding != v {
			continue
		}
		if fn.Parent() != nil {
			t.forward(fn.FreeVars[i])
		} else {
			t.toReceiver(fn.Object().(*types.Func), closure.Parent())
		}
	}
}

func (t trace) toReceiver(method *types.Func, from *ir.Function) {
	if body := t.bodyOfMethod(method); body != nil {
		t.forward(body.Params[0])
	} else {
		t.lose(from)
	}
}

// putInInterface follows a func or container to where it is taken out again: by an assertion, or as a receiver.
func (t trace) putInInterface(v ir.Value, boxed ir.Value) {
	if isOnlySorted(boxed) {
		return
	}
	carrier := t.forwardNode(uses, boxed)
	t.leadsTo(carrier)
	t.watch(carrier, func(subject any) {
		call, isCall := subject.(ir.CallInstruction)
		switch {
		case !isCall:
			eachOutcome(subject.(ir.Instruction), func(outcome ir.Value) {
				if !typeid.IsInterface(outcome.Type()) && typeid.MayMatch(outcome.Type(), v.Type()) {
					t.forward(outcome)
				}
			})
		case !call.Common().IsInvoke():
		case typeid.IsParam(v.Type()):
			t.lose(call.Parent())
		default:
			if method, path := typeid.Method(v.Type(), call.Common().Method); method != nil && len(path) == 0 {
				t.toReceiver(method, call.Parent())
			}
		}
	})
	if t.question == sources { // what cannot be followed may be reflection, which can store in it
		t.watchFor(carrier, lost, func() { t.add(reflected) })
	}
}

func (t trace) watchFor(other *node, f fact, notify func()) {
	w := &watcher{notify: func(got fact) {
		if got == f {
			notify()
		}
	}}
	other.watchers = append(other.watchers, w)
	w.tell(&other.facts)
}

// isOnlySorted reports whether a boxed container goes straight to a function that can at most reorder it.
func isOnlySorted(boxed ir.Value) bool {
	return !slices.ContainsFunc(*boxed.Referrers(), func(instr ir.Instruction) bool {
		call, ok := instr.(*ir.Call)
		return !ok || PackageOfCallee(&call.Call) != "sort" || !strings.HasPrefix(call.Call.StaticCallee().Object().Name(), "Slice")
	})
}

// passed follows v into the functions that a call gives it to.
func (t trace) passed(v ir.Value, instr ir.CallInstruction) {
	call := instr.Common()
	if builtin := source.Builtin(call); builtin != "" {
		t.passedToBuiltin(v, builtin, instr)
		return
	}
	if t.flow != nil {
		t.flow.calls = append(t.flow.calls, use{v, instr})
	}
	if call.Value == v && t.question == uses {
		t.add(t.fact(instr))
	} else if call.Value == v && call.IsInvoke() { // a type parameter, whose method may store through it
		t.lose(instr.Parent())
	}
	if !slices.Contains(call.Args, v) {
		return
	}
	if isOnceWrapper(call) && instr.Value() != nil { // as in runOnce
		t.forward(instr.Value())
		return
	}
	if isParametric(call) && !typeid.IsFunc(v.Type()) {
		t.mingle(instr)
		// A callback gets the elements, and may call them or store through them.
		if t.question == sources && !holdsShared(v.Type()) || !slices.ContainsFunc(call.Args, isFuncValue) {
			return
		}
	}
	t.eachCallee(instr, func(callee *ir.Function) {
		for i, arg := range call.Args {
			// They line up from the end, because the receiver of an interface call is no argument.
			switch at := len(callee.Params) - len(call.Args) + i; {
			case arg != v:
			case at < 0 || t.isOpaque(callee, callee.Params[at].Type()):
				t.lose(instr.Parent())
			default:
				t.forward(callee.Params[at])
			}
		}
	})
}

func isFuncValue(v ir.Value) bool { return typeid.IsFunc(v.Type()) }

func (t trace) passedToBuiltin(v ir.Value, name string, instr ir.CallInstruction) {
	switch name {
	case "len", "cap", "delete", "clear", "close", "print", "println", "min", "max", "UnsafeSizeof":
	case "append", "copy", "ssa:wrapnilchk":
		if isOnlyRead := t.question == sources && instr.Common().Args[0] != v && !holdsShared(v.Type()); !isOnlyRead {
			t.mingle(instr)
		}
	default:
		t.lose(instr.Parent())
	}
}

// isParametric reports whether a call can only move values between its own arguments and results. The
// functions of slices and maps are generic and keep nothing, so following them into their bodies would
// only mix up their callers. Those that take or return an iterator are followed all the same.
func isParametric(call *ir.CallCommon) bool {
	switch source.Builtin(call) {
	case "append", "copy", "ssa:wrapnilchk":
		return true
	}
	if pkg := PackageOfCallee(call); pkg != "slices" && pkg != "maps" {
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
func (t trace) mingle(instr ir.CallInstruction) {
	for _, arg := range instr.Common().Args {
		if !isFuncValue(arg) || source.Builtin(instr.Common()) != "" {
			t.back(arg, instr)
		}
	}
	if instr.Value() != nil {
		t.forward(instr.Value())
	}
}

type returnStep resultStep

// returned follows result i of fn to its callers.
func (t trace) returned(fn *ir.Function, i int) {
	if t.isOpaque(fn, fn.Signature.Results().At(i).Type()) {
		t.lose(fn)
		return
	}
	t.follow(returnStep{fn, i}, func(t trace) {
		t.eachCaller(fn, func(site ir.CallInstruction) {
			switch call := site.Value(); {
			case call == nil:
			case fn.Signature.Results().Len() == 1:
				t.forward(call)
			default:
				for _, instr := range *call.Referrers() {
					if part, ok := instr.(*ir.Extract); ok && part.Index == i {
						t.forward(part)
					}
				}
			}
		})
	})
}
