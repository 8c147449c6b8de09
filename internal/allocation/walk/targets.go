package walk

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A dispatcher adds to an item the edges of a dynamic call.
type dispatcher struct {
	*Walker
	it     *item
	within *ir.Function
	args   []constprop.Value
	seen   map[any]bool

	underContract bool

	targets  int // found so far, inert ones too
	compiled []*machine.Func
	unsealed bool // some part of the answer could be added to from outside the view
	sifted   bool // an assertion has ruled out some type
	gap      callgraph.Result
}

func (w *Walker) newDispatcher(it *item, within *ir.Function, args []constprop.Value) *dispatcher {
	return &dispatcher{Walker: w, it: it, within: within, args: args, seen: map[any]bool{}}
}

func (d *dispatcher) note(result callgraph.Result) {
	d.unsealed = d.unsealed || !result.Sealed
	d.sifted = d.sifted || result.Sifted
	if d.gap.Gap == callgraph.NoGap {
		d.gap = result
	}
}

func (d *dispatcher) first(key any) bool {
	first := !d.seen[key]
	d.seen[key] = true
	return first
}

func (d *dispatcher) add(funcs []*machine.Func, t *target, guessed bool) {
	d.targets++
	d.compiled = append(d.compiled, funcs...)
	for _, e := range edgesTo(funcs, t) {
		e.dynamic, e.guessed = true, guessed
		d.it.edges = append(d.it.edges, e)
	}
}

// dropDoomed drops the user's targets that always panic, if some target does not: choosing one is a branch.
func (d *dispatcher) dropDoomed() {
	if d.targets < 2 {
		return
	}
	var doomed []*machine.Func
	for _, f := range d.compiled {
		if !f.IsAllocationFree() && d.branches.MayReachAbort(f) {
			sources := d.sourcesUnder(f.Body(), 0)
			if len(sources) == 1 && d.branches.AlwaysAborts(sources[0]) {
				doomed = append(doomed, f)
			}
		}
	}
	if len(doomed) < len(d.compiled) {
		d.it.edges = slices.DeleteFunc(d.it.edges, func(e *edge) bool { return e.dynamic && slices.Contains(doomed, e.frame.Of) })
	}
}

// addDeclared adds a function that must have been compiled, unless it is generic and never instantiated.
func (d *dispatcher) addDeclared(funcs []*machine.Func, t *target, guessed bool) {
	sig := t.declared.Origin().Signature()
	switch isGeneric := sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0; {
	case len(funcs) > 0 || guessed:
		d.add(funcs, t, guessed)
	case !isGeneric || len(t.context.TypeArgs) > 0 && !slices.Contains(t.context.TypeArgs, nil):
		d.it.site = unknownSite("", "calls "+typeid.Func(t.declared)+", whose compiled code was not found", remedyWaive)
	case d.prog.PackageView && !d.underContract && d.prog.Source.Package(t.declared.Pkg().Path()).Given:
		d.it.site = unknownSite("", "calls "+typeid.Short(t.declared)+", which only an importer instantiates; make it a //hot:frame contract, or run zeroalloc-lint on the whole program", remedyContract)
	default:
		d.targets++
	}
}

func (d *dispatcher) callContract(c *policy.Contract) {
	result := callgraph.Result{Targets: c.Implementations}
	if c.Method != nil {
		d.invoke(result, c.Method)
	} else {
		d.callFuncs(result)
	}
}

func (d *dispatcher) callFuncs(result callgraph.Result) {
	d.note(result)
	for _, t := range result.Targets {
		if !d.first([3]any{t.Func, t.Closure, t.Once}) {
			continue
		}
		before := len(d.it.edges)
		d.callFunc(constprop.Value{Func: t.Func, Closure: t.Closure}, t.Guessed)
		if t.Once {
			for _, e := range d.it.edges[before:] {
				e.class = finding.Once
			}
		}
	}
}

func (d *dispatcher) callFunc(v constprop.Value, guessed bool) {
	t := targetOf(v, d.args)
	switch {
	case t.literal != nil:
		copies := d.copiesOf(v)
		if len(copies) == 0 && !guessed && d.prog.IsCompiled(v.Func.Parent()) && !d.prog.IsOnlyInlined(v.Func) {
			d.it.site = unknownSite("", "calls a "+source.Label(v.Func)+", whose compiled code was not found", remedyWaive)
		}
		d.add(copies, t, guessed)
	case t.declared.Signature().Recv() != nil && types.IsInterface(t.declared.Signature().Recv().Type()):
		d.callInterfaceMethodValue(v, t.declared)
	case source.IsWrapper(v.Func):
		d.addDeclared(d.prog.MethodValueEntries(t.declared, t.context.TypeArgs, v.Closure != nil), t, guessed)
	default:
		d.addDeclared(d.prog.Entries(t.declared, t.context.TypeArgs), t, guessed)
	}
}

// copiesOf returns the compiled copies of a func literal that a value can be of.
func (d *dispatcher) copiesOf(v constprop.Value) []*machine.Func {
	all := d.prog.Compiled(v.Func)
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
	iface := method.Signature().Recv().Type().Underlying().(*types.Interface)
	if t := v.Env.Concrete(receiverOf(v)); t != nil && !types.IsInterface(t) {
		d.callMethod(t, nil, method, false)
		return
	}
	if v.Closure == nil || typeid.IsParam(v.Closure.Bindings[0].Type()) {
		d.invoke(d.flow.GuessTypes(iface, method, d.within), method)
		return
	}
	recv := v.Closure.Bindings[0]
	if own, ok := recv.Type().Underlying().(*types.Interface); ok {
		iface = own
	}
	d.invoke(d.flow.Types(callgraph.Value(recv), iface, method, d.within), method)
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

func (d *dispatcher) invoke(result callgraph.Result, method *types.Func) {
	d.note(result)
	for _, t := range result.Targets {
		if t.Impl == nil {
			d.callMethod(t.Type, nil, method, t.Guessed)
		} else if d.first(t.Impl.Entry) {
			context := constprop.Context{Args: append([]constprop.Value{{}}, d.args...)}
			d.add([]*machine.Func{t.Impl.Entry}, &target{method: method.Name(), context: context}, true)
		}
	}
}

// callMethod adds the method that a dynamic type has for an interface's. inner is the receiver, if known.
func (d *dispatcher) callMethod(typ types.Type, inner *constprop.Value, m *types.Func, guessed bool) {
	method, embedded, iface := callgraph.Select(typ, m)
	if method == nil || inner == nil && !d.first(typeid.Of(typ)) {
		return // an assertion on the way rules the type out
	}
	if iface != nil {
		if d.first(embedded) {
			d.invoke(d.flow.Types(embedded, iface, m, d.within), m)
		}
		return
	}
	var recv constprop.Value
	if inner != nil && typeid.MayMatch(method.Signature().Recv().Type(), typ) {
		recv = *inner
	}
	t := &target{declared: method, context: constprop.Context{Args: append([]constprop.Value{recv}, d.args...), TypeArgs: receiverTypeArgs(method)}}
	entries := d.prog.InterfaceEntries(typ, m.Name())
	if len(entries) == 0 {
		entries = d.prog.Entries(method, t.context.TypeArgs)
	}
	for _, entry := range entries {
		d.seen[entry] = true
	}
	d.addDeclared(entries, t, guessed)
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

// addTargets adds guessed implementations to an item that has no source.
func (w *Walker) addTargets(it *item, result callgraph.Result) {
	for _, t := range result.Targets {
		for _, e := range edgesTo([]*machine.Func{t.Impl.Entry}, nil) {
			e.dynamic, e.guessed = true, true
			it.edges = append(it.edges, e)
		}
	}
}
