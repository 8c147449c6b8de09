package callgraph

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

type backStep struct{ ir.Value }

// backNode returns the node of all that can flow to v, which is an operand of at. It is nil if nothing that
// the question is about can.
func (g *Graph) backNode(q question, v ir.Value, at ir.Instruction) *node {
	_, isIterator := v.(*ir.Range)
	if !isIterator && !carries(v.Type()) || q == uses && !isIterator && !isShared(v.Type()) {
		return nil
	}
	switch v := v.(type) {
	case *ir.Const:
		return nil
	case *ir.Function:
		return g.step(q, funcValue{fn: v, at: at}, func(t trace) { t.add(t.fact(funcValue{fn: v, at: at})) })
	case *ir.Global:
		return g.globalNode(q, v)
	case *ir.FieldAddr:
		return g.fieldNode(q, FieldOf(v.X.Type(), v.Field))
	case *ir.Field:
		return g.fieldNode(q, FieldOf(v.X.Type(), v.Field))
	case *ir.Load:
		return g.backNode(q, v.X, v)
	case *ir.IndexAddr:
		return g.backNode(q, v.X, v)
	}
	return g.step(q, backStep{v}, func(t trace) { t.stepBack(v) })
}

func (t trace) back(v ir.Value, at ir.Instruction) { t.include(t.backNode(t.question, v, at)) }

func (t trace) stepBack(v ir.Value) {
	instr, _ := v.(ir.Instruction)
	if instr != nil && source.IsCompiledOut(instr.Block()) {
		return
	}
	switch v := v.(type) {
	case *ir.AggregateConst: // it holds only constants
	case *ir.MakeClosure:
		t.add(t.fact(funcValue{fn: v.Fn.(*ir.Function), closure: v, at: v}))
	case *ir.MakeInterface:
		t.boxed(v.X, v)
	case *ir.ChangeType:
		if isBoxing(v) {
			t.boxed(v.X, v)
		} else {
			t.back(v.X, v)
		}
	case *ir.Alloc, *ir.MakeSlice, *ir.MakeMap, *ir.MakeChan:
		t.forward(v)
	case *ir.TypeAssert:
		t.asserted(v.X, v.AssertedType, v)
	case *ir.Extract:
		t.extracted(v)
	case *ir.Parameter:
		t.parameter(v)
	case *ir.FreeVar:
		t.freeVar(v)
	case *ir.Call:
		t.result(v, 0)
	case *ir.Phi, *ir.CompositeValue, *ir.Index, *ir.Slice, *ir.Range, *ir.Recv,
		*ir.ChangeInterface, *ir.SliceToArray, *ir.SliceToArrayPointer:
		for _, operand := range instr.Operands(nil) {
			if *operand != nil {
				t.back(*operand, instr)
			}
		}
	case *ir.MapLookup:
		t.back(v.X, v)
	case *ir.Next:
		t.back(v.Iter, v)
	case *ir.Convert:
		t.loseToUnsafe(v, v.Type())
	default:
		t.lose(v.Parent())
	}
}

// loseToUnsafe notes that memory of a type goes through unsafe.Pointer. Generic and standard code is taken
// to put back what it took, so that a guess by type holds, unless it plainly does not.
func (t trace) loseToUnsafe(c *ir.Convert, typ types.Type) {
	if t.lose(c.Parent()); t.tierOf(c.Parent()) != source.Standard && (!typeid.IsGeneric(typ) || isReinterpreted(c)) {
		t.add(cast)
	}
}

// isBoxing reports whether a change of type makes an interface, which it does of a type parameter.
func isBoxing(v *ir.ChangeType) bool {
	return typeid.IsInterface(v.Type()) && !typeid.IsInterface(v.X.Type())
}

func (t trace) boxed(x ir.Value, at ir.Instruction) {
	t.add(t.fact(box{x, at}))
	if typeid.IsParam(x.Type()) { // it may be any type, and an interface too
		t.add(anyType)
		t.back(x, at)
	}
}

// asserted follows x.(to). A type parameter may be an interface, or not.
func (t trace) asserted(x ir.Value, to types.Type, at ir.Instruction) {
	if types.IsInterface(to) {
		t.back(x, at)
	}
	boxes := t.backNode(sources, x, at)
	if typeid.IsInterface(to) || boxes == nil {
		return
	}
	t.watch(boxes, func(subject any) {
		if b, ok := subject.(box); ok && typeid.MayMatch(b.of.Type(), to) {
			t.back(b.of, b.at)
		}
	})
}

func (t trace) extracted(v *ir.Extract) {
	switch tuple := v.Tuple.(type) {
	case *ir.Call:
		t.result(tuple, v.Index)
	case *ir.TypeSwitch:
		t.asserted(tuple.Tag, v.Type(), tuple)
	case *ir.Select:
		for _, state := range tuple.States {
			if state.Dir == types.RecvOnly {
				t.back(state.Chan, tuple)
			}
		}
	default:
		t.back(tuple, v)
	}
}

func (t trace) freeVar(v *ir.FreeVar) {
	fn := v.Parent()
	if fn.Referrers() == nil { // the receiver of a method value
		t.lose(fn)
		return
	}
	for _, instr := range *fn.Referrers() {
		if closure, ok := instr.(*ir.MakeClosure); ok {
			t.back(closure.Bindings[slices.Index(fn.FreeVars, v)], closure)
		}
	}
}

type resultStep struct {
	fn    *ir.Function
	index int
}

// result adds what a call can return as its result i.
func (t trace) result(call *ir.Call, i int) {
	switch pkg := PackageOfCallee(&call.Call); {
	case isParametric(&call.Call):
		t.mingle(call)
	case pkg == "reflect" || pkg == "plugin":
		t.lose(call.Parent(), reflected)
	case source.Builtin(&call.Call) != "":
		t.lose(call.Parent())
	case isOnceWrapper(&call.Call):
		t.runOnce(call)
	default:
		t.eachCallee(call, func(callee *ir.Function) {
			if results := callee.Signature.Results(); i >= results.Len() || t.isOpaque(callee, results.At(i).Type()) && !typeid.IsError(results.At(i).Type()) {
				t.lose(call.Parent())
				return
			}
			t.follow(resultStep{callee, i}, func(t trace) {
				for b := range callee.Returns() {
					ret := b.Control().(*ir.Return)
					t.back(ret.Results[i], ret)
				}
			})
		})
	}
}

func isOnceWrapper(call *ir.CallCommon) bool {
	return PackageOfCallee(call) == "sync" && strings.HasPrefix(call.StaticCallee().Object().Name(), "Once")
}

// runOnce adds the functions that sync.OnceFunc or its kin is given, in place of the func literal that it
// returns. That allocates nothing itself, and following it would mix up all callers in the program.
func (t trace) runOnce(call *ir.Call) {
	if given := t.backNode(t.question, call.Call.Args[0], call); given != nil {
		t.watch(given, func(subject any) {
			if f, ok := subject.(funcValue); ok {
				f.once = true
				t.add(t.fact(f))
			}
		})
	}
}

// parameter adds the arguments of all calls of p's function.
func (t trace) parameter(p *ir.Parameter) {
	fn := p.Parent()
	if t.isOpaque(fn, p.Type()) {
		t.lose(fn)
		return
	}
	if fn.Signature.Recv() != nil && p == fn.Params[0] {
		t.receiver(fn)
	} else {
		fromEnd := len(fn.Params) - slices.Index(fn.Params, p)
		t.eachCaller(fn, func(site ir.CallInstruction) {
			args := site.Common().Args
			t.back(args[len(args)-fromEnd], site)
		})
	}
	f, declared := fn.Object().(*types.Func)
	if !declared || source.IsWrapper(fn) {
		return
	}
	name := "parameter " + p.Name() + " of " + typeid.Short(f)
	if t.tierOf(fn) != source.User && !t.prog.Source.IsMarked(fn) {
		if slices.ContainsFunc(t.prog.Compiled(fn), t.Reach().IsCalledByLinkName) && !t.hasCallers(f) {
			t.lose(fn)
		}
	} else if !t.hasCallers(f) {
		t.withoutCallers(p, f, name)
	}
	if f.Exported() {
		owner := ""
		if recv := typeid.Receiver(f); recv != nil {
			owner = typeid.Owner(recv)
		}
		t.exported(f.Pkg().Path(), name, owner)
	}
}

// withoutCallers handles a parameter of a function that no Go code in the build calls.
func (t trace) withoutCallers(p *ir.Parameter, f *types.Func, name string) {
	fn := p.Parent()
	marked := t.prog.Source.IsMarked(fn)
	t.add(uncalled)
	t.forward(p)
	if marked && f.Exported() {
		t.add(t.fact(gap{Uncalled, name}))
	} else if marked || slices.ContainsFunc(t.prog.Compiled(fn), t.Reach().IsCalledByLinkName) {
		t.lose(fn)
	}
}

// receiver adds the receivers of a method whose type is a func or a container. One that gets there through
// an interface or a type parameter is known only in the context of that call.
func (t trace) receiver(method *ir.Function) {
	f := method.Object().(*types.Func)
	references, complete := t.references(f)
	if !complete || t.mayBeInvoked(f) {
		t.lose(method)
	}
	for _, u := range references {
		call, isCall := u.at.(ir.CallInstruction)
		closure, isBound := u.at.(*ir.MakeClosure)
		switch {
		case !t.canRun(u.at):
		case isCall && call.Common().Value == u.value && !source.IsWrapper(u.value.(*ir.Function)):
			t.back(call.Common().Args[0], call)
		case isBound && closure.Fn == u.value:
			t.back(closure.Bindings[0], closure)
		default:
			t.lose(method)
		}
	}
}
