package walk

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/branch"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/flow"
	"github.com/zeroalloc/zeroalloc/internal/known"
	"github.com/zeroalloc/zeroalloc/internal/machine"
	"github.com/zeroalloc/zeroalloc/internal/policy"
	"github.com/zeroalloc/zeroalloc/internal/source"
	"github.com/zeroalloc/zeroalloc/internal/typeid"
)

const (
	remedyWaive    = "check it by hand, and waive it with //hot:allow unknown -- reason"
	remedyContract = "mark the interface method, func type or field //hot:frame, which checks every implementation where it is supplied"
)

func unknownSite(expr, effect, remedy string) *site {
	return &site{kind: finding.Unknown, expr: expr, effect: effect, remedy: remedy}
}

// A dispatcher adds to an item the edges of a dynamic call.
type dispatcher struct {
	*Walker
	it     *item
	within *ir.Function
	args   []known.Value
	seen   map[any]bool

	underContract bool

	targets  int // found so far, inert ones too
	compiled []*machine.Func
	unsealed bool // some part of the answer could be added to from outside the view
	gap      flow.Result
}

func (w *Walker) newDispatcher(it *item, within *ir.Function, args []known.Value) *dispatcher {
	return &dispatcher{Walker: w, it: it, within: within, args: args, seen: map[any]bool{}}
}

// dispatch resolves a call that is indirect or deferred: by its context, or else by where its value comes
// from, or else by its type.
func (x *expansion) dispatch(it *item, instr ir.CallInstruction) {
	call := instr.Common()
	d := x.newDispatcher(it, x.env.Fn, x.arguments(instr))
	defer func() { x.dispatched = append(x.dispatched, d.compiled...) }()
	contract := x.policy.ContractOf(call)
	d.underContract = contract != nil
	recvType, traced := x.receiverType(call), false
	if recvType != nil {
		d.callMethod(recvType, x.env.Value(call.Value).Inner, call.Method, false)
		return
	}
	iface, _ := call.Value.Type().Underlying().(*types.Interface)
	if call.IsInvoke() && typeid.IsParam(call.Value.Type()) && x.env.Concrete(call.Value.Type()) == nil {
		d.invoke(x.flow.GuessTypes(iface, call.Method, d.within), call.Method)
		x.reportGaps(d, instr)
		return
	}
	for _, choice := range x.env.Choices(call.Value) {
		traced = traced || choice.HasOrigin()
		switch {
		case choice.Func != nil && !call.IsInvoke():
			d.callFunc(x.located(choice), false)
		case choice.Type != nil && call.IsInvoke():
			d.callMethod(choice.Type, choice.Inner, call.Method, false)
		case choice.Nil == known.IsNil:
		case contract != nil:
			d.callContract(contract)
		case call.IsInvoke():
			d.invoke(x.flow.Types(choice.Origin, iface, call.Method, d.within), call.Method)
		default:
			sig := typeid.Signature(x.env.Types.Apply(call.Signature()))
			d.callFuncs(x.flow.Funcs(choice.Origin, sig, d.within))
		}
	}
	switch {
	case contract == nil && (traced || d.gap.Gap != flow.NoGap):
		x.reportGaps(d, instr)
	case contract != nil && traced && contract.Steady && x.prog.PackageView && contract.Pkg.Name != "main":
		// Importers are held to the steady state only, which is not enough for a strict root.
		it.site = unknownSite("", "goes through "+contract.Label+", which promises only a steady state",
			"mark this root //hot:frame steady too, or drop steady from the contract")
		it.siteClass = finding.Amortized
	}
}

// receiverType returns the type of the receiver of a call on a type parameter or an interface, if that is
// known.
func (x *expansion) receiverType(call *ir.CallCommon) types.Type {
	if !call.IsInvoke() {
		return nil
	}
	if t := x.env.Concrete(call.Value.Type()); t != nil && !types.IsInterface(t) {
		return t
	}
	return x.env.Value(call.Value).Type
}

// reportGaps makes a call unknown if it may have other targets, or has none. A library's hook that nothing
// can set is never called, and neither is the user's if it is tested for nil.
func (x *expansion) reportGaps(d *dispatcher, instr ir.CallInstruction) {
	what := "function"
	if instr.Common().IsInvoke() {
		what = "implementation"
	}
	switch through := d.gap.Through; {
	case d.gap.Gap == flow.Uncalled:
		d.it.site = unknownSite("", "runs whatever "+through+" supplies, and nothing in view calls that; check it with its callers, or make this a //hot:frame contract",
			"check the packages that call it too, or "+remedyContract)
	case d.gap.Gap == flow.Exported:
		d.it.site = unknownSite("", "runs any "+what+" that an importer supplies through "+through+"; make it a //hot:frame contract, or run zeroalloc-lint on the whole program",
			remedyContract)
	case d.gap.Gap == flow.Untraceable:
		d.it.site = unknownSite("", "calls a func value that cannot be traced to where it is made", remedyWaive)
	case d.targets == 0 && (d.unsealed || x.own && !isTestedForNil(instr)):
		d.it.site = unknownSite("", "has no "+what+" in view; check it with the code that supplies one, or make it a //hot:frame contract",
			"check the packages that supply it too, or "+remedyContract)
	}
}

func isTestedForNil(instr ir.CallInstruction) bool {
	for test := range branch.Tests(instr.Block()) {
		if v, isNil := test.Zero(); v != nil && !isNil && flow.Value(v) == flow.Value(instr.Common().Value) {
			return true
		}
	}
	return false
}

func (d *dispatcher) note(result flow.Result) {
	d.unsealed = d.unsealed || !result.Sealed
	if d.gap.Gap == flow.NoGap {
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
	result := flow.Result{Targets: c.Implementations}
	if c.Method != nil {
		d.invoke(result, c.Method)
	} else {
		d.callFuncs(result)
	}
}

func (d *dispatcher) callFuncs(result flow.Result) {
	d.note(result)
	for _, t := range result.Targets {
		if d.first([2]any{t.Func, t.Closure}) {
			d.callFunc(known.Value{Func: t.Func, Closure: t.Closure}, t.Guessed)
		}
	}
}

func (d *dispatcher) callFunc(v known.Value, guessed bool) {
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
func (d *dispatcher) copiesOf(v known.Value) []*machine.Func {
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
func (d *dispatcher) callInterfaceMethodValue(v known.Value, method *types.Func) {
	args := d.args
	defer func() { d.args = args }()
	d.args = args[len(args)-min(len(args), method.Signature().Params().Len()):]
	iface := method.Signature().Recv().Type().Underlying().(*types.Interface)
	if v.Closure == nil || typeid.IsParam(v.Closure.Bindings[0].Type()) {
		d.invoke(d.flow.GuessTypes(iface, method, d.within), method)
		return
	}
	recv := v.Closure.Bindings[0]
	if own, ok := recv.Type().Underlying().(*types.Interface); ok {
		iface = own
	}
	d.invoke(d.flow.Types(flow.Value(recv), iface, method, d.within), method)
}

func (d *dispatcher) invoke(result flow.Result, method *types.Func) {
	d.note(result)
	for _, t := range result.Targets {
		if t.Impl == nil {
			d.callMethod(t.Type, nil, method, t.Guessed)
		} else if d.first(t.Impl.Entry) {
			context := known.Context{Args: append([]known.Value{{}}, d.args...)}
			d.add([]*machine.Func{t.Impl.Entry}, &target{method: method.Name(), context: context}, true)
		}
	}
}

// callMethod adds the method that a dynamic type has for an interface's. inner is the receiver, if known.
func (d *dispatcher) callMethod(typ types.Type, inner *known.Value, m *types.Func, guessed bool) {
	method, embedded, iface := flow.Select(typ, m)
	if method == nil || inner == nil && !d.first(typeid.Of(typ)) {
		return // an assertion on the way rules the type out
	}
	if iface != nil {
		if d.first(embedded) {
			d.invoke(d.flow.Types(embedded, iface, m, d.within), m)
		}
		return
	}
	var recv known.Value
	if inner != nil && typeid.MayMatch(method.Signature().Recv().Type(), typ) {
		recv = *inner
	}
	t := &target{declared: method, context: known.Context{Args: append([]known.Value{recv}, d.args...), TypeArgs: receiverTypeArgs(method)}}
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
func (w *Walker) addTargets(it *item, result flow.Result) {
	for _, t := range result.Targets {
		for _, e := range edgesTo([]*machine.Func{t.Impl.Entry}, nil) {
			e.dynamic, e.guessed = true, true
			it.edges = append(it.edges, e)
		}
	}
}
