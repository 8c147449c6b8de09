package callgraph

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// bodyOfMethod returns the source of a concrete method, or nil.
func (g *Graph) bodyOfMethod(method *types.Func) *ir.Function {
	if recv := method.Signature().Recv(); recv == nil || types.IsInterface(recv.Type()) {
		return nil
	}
	if fn := g.prog.Source.Declared(method); fn != nil {
		return g.bodyOf(fn)
	}
	return nil
}

// bodyOf returns the source that a trace follows for a func value, or nil. That of a method value is the method's.
func (g *Graph) bodyOf(fn *ir.Function) *ir.Function {
	if source.IsWrapper(fn) {
		return g.bodyOfMethod(fn.Object().(*types.Func))
	}
	if pkg := g.prog.Source.PackageOf(fn); pkg == nil || pkg.Path == "runtime" || pkg.Path == "reflect" {
		return nil
	}
	return g.prog.Source.Body(fn)
}

// eachCallee visits the source of all that a call may run. The trace is lost if there may be more.
func (t trace) eachCallee(instr ir.CallInstruction, visit func(*ir.Function)) {
	call := instr.Common()
	enter := func(body *ir.Function) {
		if body == nil {
			t.lose(instr.Parent())
		} else {
			visit(body)
		}
	}
	switch callee := call.StaticCallee(); {
	case callee != nil:
		enter(t.bodyOf(callee))
	case !call.IsInvoke():
		if funcs := t.backNode(sources, call.Value, instr); funcs != nil {
			t.watch(funcs, func(subject any) {
				if f, ok := subject.(funcValue); ok && f.mayHave(call.Signature()) {
					enter(t.bodyOf(f.fn))
				}
			})
		}
	case typeid.IsParam(call.Value.Type()):
		t.lose(instr.Parent())
	default:
		t.eachMethod(t.backNode(sources, call.Value, instr), call, map[*node]bool{}, enter)
	}
}

// eachMethod visits the method that an interface call runs for each type in a node, which may be nil.
func (t trace) eachMethod(receivers *node, call *ir.CallCommon, seen map[*node]bool, visit func(*ir.Function)) {
	if receivers == nil || seen[receivers] {
		return
	}
	seen[receivers] = true
	t.watchFor(receivers, anyType, func() { visit(nil) })
	visited := map[*types.Func]bool{}
	t.watch(receivers, func(subject any) {
		b, ok := subject.(box)
		if !ok || typeid.IsParam(b.of.Type()) {
			return
		}
		switch method, holder, iface := Select(b.of.Type(), call.Method); {
		case method == nil || !typeid.MayMatch(method.Type(), call.Method.Type()):
		case iface != nil:
			t.eachMethod(t.originNode(holder), call, seen, visit)
		case !visited[method]:
			visited[method] = true
			visit(t.bodyOfMethod(method))
		}
	})
}

// mayHave reports whether the func value can be what a call with a signature runs.
func (f funcValue) mayHave(sig *types.Signature) bool {
	if f.closure == nil && source.IsWrapper(f.fn) { // the receiver of a method expression comes first
		return len(f.fn.Params) == sig.Params().Len()
	}
	return typeid.MayMatch(f.fn.Signature, sig)
}

// Select returns the method that a value of type t runs for an interface's method, or nil. If it is
// promoted, Select also returns the embedded field that has it, and the type of that if it is an interface.
func Select(t types.Type, m *types.Func) (method *types.Func, holder Origin, iface *types.Interface) {
	method, path := typeid.Method(t, m)
	for _, i := range path {
		holder, t = FieldOrigin(t, i), typeid.Struct(t).Field(i).Type()
	}
	if len(path) > 0 {
		iface, _ = t.Underlying().(*types.Interface)
	}
	return method, holder, iface
}

type callersStep struct{ *ir.Function }

// callersNode returns the node of the calls that may run fn.
func (g *Graph) callersNode(fn *ir.Function) *node {
	return g.step(uses, callersStep{fn}, func(t trace) {
		f, declared := fn.Object().(*types.Func)
		switch {
		case fn.Parent() != nil:
			t.forward(fn)
			return
		case !declared || source.IsWrapper(fn):
			t.lose(fn)
			return
		}
		references, complete := t.references(f)
		calls, allCalls := t.invocations(f, t.Packages)
		if !complete || !allCalls {
			t.lose(fn)
		}
		for _, u := range references {
			if call, ok := u.at.(ir.CallInstruction); !t.canRun(u.at) {
				continue
			} else if ok && call.Common().Value == u.value && !slices.Contains(call.Common().Args, u.value) {
				t.add(t.fact(u.at))
			} else {
				t.include(t.useNode(u))
			}
		}
		for _, call := range calls {
			if t.canRun(call) {
				t.add(t.fact(call))
			}
		}
	})
}

// eachCaller visits the calls of fn. The trace is lost if there may be others.
func (t trace) eachCaller(fn *ir.Function, visit func(ir.CallInstruction)) {
	t.watch(t.callersNode(fn), func(subject any) {
		if site, certain := callOf(subject, fn); !certain {
			t.lose(fn)
		} else if site != nil {
			visit(site)
		}
	})
}

// callOf returns the use of a func value as a call of fn, or nil if it is of something else in the same
// container. It is not certain if the value may be the receiver of a method, which can do anything with it.
func callOf(subject any, fn *ir.Function) (site ir.CallInstruction, certain bool) {
	site, ok := subject.(ir.CallInstruction)
	if !ok {
		return nil, true
	}
	call, params := site.Common(), fn.Signature.Params().Len()
	if call.IsInvoke() && (fn.Signature.Recv() == nil || call.Method.Name() != fn.Object().Name()) {
		return nil, !typeid.IsParam(call.Value.Type())
	}
	fits := len(call.Args) == params || len(call.Args) == params+1 && fn.Signature.Recv() != nil
	if !fits || call.Signature().Results().Len() != fn.Signature.Results().Len() {
		return nil, true
	}
	return site, true
}

// hasCallers reports whether reachable code names f, or may invoke it.
func (g *Graph) hasCallers(f *types.Func) bool {
	references, _ := g.references(f)
	if slices.ContainsFunc(references, func(u use) bool { return g.canRun(u.at) }) {
		return true
	}
	calls, complete := g.invocations(f, g.Packages)
	return !complete || slices.ContainsFunc(calls, func(call ir.CallInstruction) bool { return g.canRun(call) })
}

// Callers returns the reachable calls that may run fn. They are not complete if its value goes where it
// cannot be followed, or if code outside the build may call it.
func (g *Graph) Callers(fn *ir.Function) (sites []ir.CallInstruction, complete bool) {
	facts := g.solved(g.callersNode(fn))
	complete = !facts.Has(lost)
	for _, f := range facts.AppendTo(nil) {
		_, isGap := g.subjects[f].(gap)
		site, certain := callOf(g.subjects[f], fn)
		if complete = complete && certain && !isGap; site != nil {
			sites = append(sites, site)
		}
	}
	slices.SortFunc(sites, func(a, b ir.CallInstruction) int { return g.compareInstructions(a, b) })
	home := g.prog.Source.PackageOf(fn)
	return sites, complete && !(fn.Object() != nil && fn.Object().Exported() && g.hasHiddenImporters(home))
}

// A Callee is a function with source that a call may run.
type Callee struct {
	// Body's parameters line up with the call's arguments, after the receiver of an interface call. That
	// receiver may be the dynamic value itself, what it points to, or a field embedded in it.
	Body    *ir.Function
	Closure *ir.MakeClosure // binds Body's free variables; nil if there are none
}

// Callees returns what a call within a function may run, in any context. They are not complete if one has
// no source, or if not even a guess covers them. A built-in function has none.
func (g *Graph) Callees(call *ir.CallCommon, within *ir.Function) (callees []Callee, complete bool) {
	complete = true
	listed := map[Callee]bool{}
	add := func(fn *ir.Function, closure *ir.MakeClosure) {
		if fn != nil {
			fn = g.prog.Source.Body(fn)
		}
		if fn == nil {
			complete = false
		} else if callee := (Callee{fn, closure}); !listed[callee] {
			listed[callee], callees = true, append(callees, callee)
		}
	}
	seen := map[Origin]bool{}
	var take func(*Answer)
	take = func(answer *Answer) {
		complete = complete && answer.Gap == NoGap && (len(answer.Targets) > 0 || answer.IsNil())
		for _, t := range answer.Targets {
			if t.Impl != nil {
				t.Type = g.typeOf(*t.Impl)
			}
			if t.Type == nil {
				add(t.Func, t.Closure)
			} else if method, holder, iface := Select(t.Type, call.Method); method == nil {
				complete = complete && t.Impl == nil
			} else if iface == nil {
				add(g.prog.Source.Declared(method), nil)
			} else if !seen[holder] {
				seen[holder] = true
				take(g.Types(holder, iface, call.Method, within))
			}
		}
	}
	switch {
	case source.Builtin(call) != "":
	case call.StaticCallee() != nil:
		closure, _ := call.Value.(*ir.MakeClosure)
		add(call.StaticCallee(), closure)
	case !call.IsInvoke():
		take(g.Funcs(ValueOrigin(call.Value), call.Signature(), within))
	case typeid.IsParam(call.Value.Type()):
		take(g.TypeArguments(call.Value.Type().Underlying().(*types.Interface), call.Method, within))
	default:
		take(g.Types(ValueOrigin(call.Value), call.Value.Type().Underlying().(*types.Interface), call.Method, within))
	}
	return callees, complete
}
