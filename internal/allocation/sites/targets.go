package sites

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A dispatcher turns what a dynamic call may be of into edges to compiled code.
type dispatcher struct {
	*Expander
	*Targets
	within   *ir.Function
	args     []constprop.Value
	like     Edge
	contract *callgraph.Contract
	seen     map[any]bool
	isNew    bool // its shared targets are being filled
}

func (x *Expander) newDispatcher(within *ir.Function, args []constprop.Value) *dispatcher {
	return &dispatcher{Expander: x, Targets: &Targets{Complete: true}, within: within, args: args, like: Edge{Dynamic: true}, seen: map[any]bool{}}
}

func (d *dispatcher) first(key any) bool {
	first := !d.seen[key]
	d.seen[key] = true
	return first
}

func (d *dispatcher) addFuncs(funcs []*machine.Func, t *target, guess *callgraph.Target) {
	like := d.like
	like.target, like.Guess = t, guess
	for _, f := range funcs {
		d.add(f.Entry(), like)
	}
	if len(funcs) == 0 {
		d.count, d.Complete = d.count+1, false
	}
}

// dropAborting drops the user's targets that never return, if some target does: choosing one is a branch.
func (d *dispatcher) dropAborting() {
	if d.count < 2 {
		return
	}
	aborts := func(e *Edge) bool {
		if !e.Dynamic || !d.Prog.IsOwn(e.Body.Of.Pkg) || !d.flow.MayAbort(e.Body.Of) {
			return false
		}
		sources := d.Prog.SourcesUnder(e.Body)
		if len(sources) != 1 {
			return false
		}
		ending := d.flow.EndingOfFunc(sources[0])
		return ending == controlflow.Exits || ending == controlflow.Panics && !e.recovers
	}
	if rest := slices.DeleteFunc(slices.Clone(d.Edges), aborts); len(rest)+len(d.Free) > 0 {
		d.Edges = rest
	}
}

// addDeclared adds a function that must have been compiled, unless it is generic and never instantiated.
func (d *dispatcher) addDeclared(funcs []*machine.Func, t *target, guess *callgraph.Target) {
	sig := t.declared.Origin().Signature()
	isGeneric := sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0
	if isGeneric && len(funcs) > 0 && !slices.ContainsFunc(funcs, (*machine.Func).IsWrapper) {
		d.addInlinedInWrappers(t, guess)
	}
	switch {
	case len(funcs) > 0 || guess != nil:
	case !isGeneric || len(t.context.TypeArgs) > 0 && !slices.Contains(t.context.TypeArgs, nil):
		d.site = unknown(CodeNotFound, typeid.Func(t.declared))
	case d.Prog.PackageView && d.contract == nil && d.Prog.Source.Package(t.declared.Pkg().Path()).Given:
		d.site = unknown(NotInstantiated, typeid.Short(t.declared))
	}
	d.addFuncs(funcs, t, guess)
}

// addInlinedInWrappers stands in for a function's wrapper, where the name of that is not known. A copy of the
// function there has its own func literals, and nothing is inlined into those.
func (d *dispatcher) addInlinedInWrappers(t *target, guess *callgraph.Target) {
	own := d.Prog.Entries(t.declared, nil)
	if len(own) == 0 {
		return
	}
	like := d.like
	like.target, like.Guess = t, guess
	for _, body := range d.Prog.Code.InlinedInWrappers(own[0]) {
		if !body.IsAllocationFree() {
			d.add(body, like)
		}
	}
}

// call adds the targets in an answer: types with a method, or if that is nil, functions. Under a contract a
// guess counts only where the trace was lost, since the contract stands in for callers that are not there.
func (d *dispatcher) call(answer *callgraph.Answer, method *types.Func) {
	d.answers, d.Complete = append(d.answers, answer), d.Complete && answer.IsComplete()
	for i := range answer.Targets {
		t := &answer.Targets[i]
		var guess *callgraph.Target
		if t.Guessed {
			guess, d.Complete = t, false
		}
		switch {
		case t.Guessed && d.contract != nil && !answer.Lost && answer != d.contract.Implementations:
		case t.Impl != nil:
			if d.first(t.Impl.Entry) {
				context := constprop.Context{Args: append([]constprop.Value{{}}, d.args...)}
				d.addFuncs([]*machine.Func{t.Impl.Entry}, &target{method: method.Name(), context: context}, guess)
			}
		case t.Type != nil:
			d.callMethod(t.Type, constprop.Value{Origin: t.Value}, method, guess)
		case d.first([3]any{t.Func, t.Closure, t.Once}):
			like := d.like
			if t.Once {
				d.like.Class = finding.Once
			}
			d.callFunc(constprop.Value{Func: t.Func, Closure: t.Closure}, guess)
			d.like = like
		}
	}
}

func (d *dispatcher) callFunc(v constprop.Value, guess *callgraph.Target) {
	t := targetOf(v, d.args)
	switch {
	case t.literal != nil:
		copies := d.copiesOf(v)
		if len(copies) == 0 && guess == nil && d.Prog.IsCompiled(v.Func.Parent()) && !d.Prog.IsOnlyInlined(v.Func) {
			d.site = unknown(CodeNotFound, "a "+source.Label(v.Func))
		}
		d.addFuncs(copies, t, guess)
	case t.declared.Signature().Recv() != nil && types.IsInterface(t.declared.Signature().Recv().Type()):
		d.callInterfaceMethodValue(v, t.declared)
	case source.IsWrapper(v.Func):
		if v.Closure != nil && typeid.IsFunc(v.Closure.Bindings[0].Type()) {
			t.context.Args[0].Origin = callgraph.ValueOrigin(v.Closure.Bindings[0])
		}
		d.addDeclared(d.Prog.MethodValueEntries(t.declared, t.context.TypeArgs, v.Closure != nil), t, guess)
		if v.Closure == nil && !types.Identical(receiverOf(v), t.declared.Signature().Recv().Type()) {
			d.addInlinedInWrappers(t, guess)
		}
	default:
		d.addDeclared(d.Prog.Entries(t.declared, t.context.TypeArgs), t, guess)
	}
}

// copiesOf returns the compiled copies of a func literal that a value can be of.
func (d *dispatcher) copiesOf(v constprop.Value) []*machine.Func {
	all := d.Prog.Compiled(v.Func)
	if v.MadeIn != nil && len(all) > 1 {
		made := v.MadeIn.Literals()
		if own := slices.DeleteFunc(slices.Clone(all), func(f *machine.Func) bool { return !slices.Contains(made, f) }); len(own) > 0 {
			return own
		}
	}
	return machine.Distinct(all)
}

// callInterfaceMethodValue resolves x.M or I.M, where the receiver is an interface or a type parameter.
func (d *dispatcher) callInterfaceMethodValue(v constprop.Value, method *types.Func) {
	args := d.args
	defer func() { d.args = args }()
	d.args = args[len(args)-min(len(args), method.Signature().Params().Len()):]
	iface, recv := method.Signature().Recv().Type().Underlying().(*types.Interface), receiverOf(v)
	switch t := v.Types.Concrete(recv); {
	case t != nil && !types.IsInterface(t):
		d.callMethod(t, constprop.Value{}, method, nil)
	case typeid.IsParam(recv):
		d.call(d.Graph.TypeArguments(iface, method, d.within), method)
	case v.Closure == nil:
		d.call(d.Graph.GuessTypes(iface, method, d.within), method)
	default:
		d.call(d.Graph.Types(callgraph.ValueOrigin(v.Closure.Bindings[0]), recv.Underlying().(*types.Interface), method, d.within), method)
	}
}

// receiverOf returns the type of the x in a method value x.M, or the T in a method expression T.M.
func receiverOf(v constprop.Value) types.Type {
	switch {
	case v.Closure != nil:
		return v.Closure.Bindings[0].Type()
	case v.Func.Signature.Recv() != nil:
		return v.Func.Signature.Recv().Type()
	}
	return v.Func.Signature.Params().At(0).Type()
}

// callMethod adds the method that a dynamic type has for an interface's. recv is what is known of the value.
func (d *dispatcher) callMethod(typ types.Type, recv constprop.Value, m *types.Func, guess *callgraph.Target) {
	method, holder, iface := callgraph.Select(typ, m)
	if method == nil || !d.first([2]any{typeid.Of(typ), recv}) {
		return // an assertion on the way rules the type out
	}
	if iface != nil {
		if d.first(holder) {
			d.call(d.Graph.Types(holder, iface, m, d.within), m)
		}
		return
	}
	switch declared := method.Signature().Recv().Type(); {
	case holder != (callgraph.Origin{}) && typeid.Struct(declared) == nil:
		recv = constprop.Value{Origin: holder}
	case holder != (callgraph.Origin{}):
		recv = constprop.Value{}
	case !typeid.MayMatch(declared, typ):
		recv = constprop.Value{Origin: recv.Origin}
	}
	t := &target{declared: method, context: constprop.Context{Args: append([]constprop.Value{recv}, d.args...), TypeArgs: receiverTypeArgs(method)}}
	entries := d.Prog.InterfaceEntries(typ, m.Name())
	if len(entries) == 0 {
		if entries = d.Prog.Entries(method, t.context.TypeArgs); holder != (callgraph.Origin{}) {
			d.addInlinedInWrappers(t, guess)
		}
	}
	if recv == (constprop.Value{}) { // with a known receiver, a guess may have others
		for _, entry := range entries {
			d.seen[entry] = true
		}
	}
	d.addDeclared(entries, t, guess)
}

// receiverTypeArgs returns the type arguments of a method's receiver, with nil for those not known.
func receiverTypeArgs(method *types.Func) []types.Type {
	var args []types.Type
	if recv := typeid.Receiver(method); recv != nil {
		for arg := range recv.TypeArgs().Types() {
			if typeid.IsGeneric(arg) {
				arg = nil
			}
			args = append(args, arg)
		}
	}
	return args
}
