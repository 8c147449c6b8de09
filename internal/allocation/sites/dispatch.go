package sites

import (
	"cmp"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

type targetsKey struct {
	answer   *callgraph.Answer
	contract *callgraph.Contract
	method   string
	args     string
	memory   steady.Memory
	recovers bool
	tier     source.Tier
}

// dispatch resolves a call that is indirect or deferred: by its context, or else by the call graph.
func (x expansion) dispatch(it *Item) {
	instr, isCall := it.Instr.(ir.CallInstruction)
	if !isCall {
		x.handOver(it)
		return
	}
	call := instr.Common()
	d := x.newDispatcher(x.env.Fn, x.arguments(instr))
	d.like.recovers, d.contract = x.isRecovered(instr), x.Graph.ContractOf(call)
	d.like.memory, it.assumes = x.Func.Memory(instr)
	if it.direct != nil {
		x.addDirect(it, d.Targets)
	}
	if deferred, ok := instr.(*ir.Defer); ok {
		x.addInlinedInWrapper(d, deferred)
	}
	traced := false
	if typ, recv := x.receiver(call); typ != nil {
		d.callMethod(typ, recv, call.Method, nil)
	} else {
		traced = x.dispatchChoices(d, call)
	}
	if !d.Shared || d.isNew {
		d.dropAborting()
	}
	it.targets, it.site = d.Targets, d.site
	if gap := x.gapOf(d, instr, traced); gap != nil {
		it.site = gap
	}
	if it.site != nil && it.site.Problem == SteadyContract {
		it.claims = &[]steady.Claim{{Rule: steady.SteadyContract}}
	}
}

// addInlinedInWrapper adds the copy of a deferred function that is inlined into the wrapper of its statement. It
// can allocate where the function's own code does not: nothing is inlined into its func literals.
func (x expansion) addInlinedInWrapper(d *dispatcher, deferred *ir.Defer) {
	from, to := x.Prog.Source.Span(deferred)
	for _, wrapper := range x.Body.In.DeferWrappers() {
		if wrapper.Line < from || to < wrapper.Line {
			continue
		}
		for _, inner := range wrapper.Body().Inlined {
			relation := x.relate(&deferred.Call, inner.Of)
			if relation == unrelated || inner.IsAllocationFree() {
				continue
			}
			like := d.like
			if relation == names {
				like.target = x.namedTarget(deferred)
			}
			d.add(inner, like)
		}
	}
}

// dispatchChoices adds the targets of each value that a call may be of, and reports whether one was traced.
func (x expansion) dispatchChoices(d *dispatcher, call *ir.CallCommon) (traced bool) {
	iface, _ := call.Value.Type().Underlying().(*types.Interface)
	if call.IsInvoke() && typeid.IsParam(call.Value.Type()) {
		argument := x.env.Concrete(call.Value.Type())
		if argument == nil {
			d.call(x.Graph.TypeArguments(iface, call.Method, d.within), call.Method)
			return true
		}
		iface = argument.Underlying().(*types.Interface)
	}
	choices := x.env.Choices(call.Value)
	for _, choice := range choices {
		var answer *callgraph.Answer
		switch {
		case choice.Func != nil && !call.IsInvoke():
			d.callFunc(x.located(choice), nil)
		case choice.Type != nil && call.IsInvoke():
			d.callMethod(choice.Type, innerOf(choice), call.Method, nil)
		case choice.Nil == constprop.IsNil:
		case call.IsInvoke():
			answer = x.Graph.Types(cmp.Or(choice.Origin, callgraph.ValueOrigin(call.Value)), iface, call.Method, d.within)
		default:
			answer = x.Graph.Funcs(cmp.Or(choice.Origin, callgraph.ValueOrigin(call.Value)), typeid.Signature(x.env.Types.Apply(call.Signature())), d.within)
		}
		if answer == nil {
			continue
		}
		if traced = true; len(choices) > 1 || d.count > 0 || !d.share(answer, call.Method) {
			d.call(answer, call.Method)
			if d.contract != nil {
				d.call(d.contract.Implementations, d.contract.Method)
			}
		}
	}
	return traced
}

// share gives the dispatcher the targets of an earlier call like it, and reports whether there is one.
func (d *dispatcher) share(answer *callgraph.Answer, method *types.Func) bool {
	key := targetsKey{answer, d.contract, "", d.world.Key(constprop.Context{Args: d.args}.Passed()), d.like.memory, d.like.recovers, d.Prog.Source.PackageOf(d.within).Tier()}
	if method != nil {
		key.method = method.Id()
	}
	if d.shared[key] != nil {
		d.Targets = d.shared[key]
		return true
	}
	d.shared[key], d.Shared, d.isNew = d.Targets, true, true
	return false
}

func innerOf(v constprop.Value) constprop.Value {
	if v.Inner == nil {
		return constprop.Value{}
	}
	return *v.Inner
}

// receiver returns the type and the value of the receiver of a call on a type parameter or an interface. The
// type is nil if it is not known.
func (x expansion) receiver(call *ir.CallCommon) (types.Type, constprop.Value) {
	if !call.IsInvoke() {
		return nil, constprop.Value{}
	}
	v := x.env.Value(call.Value)
	if t := x.env.Concrete(call.Value.Type()); t != nil && !types.IsInterface(t) {
		if v.Func == nil && typeid.IsFunc(t) {
			v.Origin = cmp.Or(v.Origin, callgraph.ValueOrigin(call.Value))
		}
		return t, v
	}
	return v.Type, innerOf(v)
}

// gapOf returns the site of a call that may have other targets, or has none. A hook that nothing can set is
// never called: that passes in a library, and in the user's code if it is tested for nil. So does an optional
// method that none of the value's types has. A contract answers for what importers supply.
func (x expansion) gapOf(d *dispatcher, instr ir.CallInstruction, traced bool) *Site {
	isNil, isSifted := true, false
	for _, a := range d.answers {
		switch {
		case a.Gap == callgraph.Untraceable && (d.contract == nil || len(d.contract.Untraced) == 0 || !d.contract.Pkg.Given):
			return unknown(Untraceable, "")
		case d.contract != nil:
		case a.Gap == callgraph.Uncalled:
			return unknown(Uncalled, a.Through)
		case a.Gap == callgraph.Exported:
			return unknown(Exported, a.Through)
		}
		isNil, isSifted = isNil && a.Sealed && !a.Lost, isSifted || a.Sifted || a.Lost && (a.Sealed || x.Pkg.Tier() == source.Standard)
	}
	switch c := d.contract; {
	case !traced:
	case c != nil && c.Steady && x.Prog.PackageView && c.Pkg.Name != "main":
		return unknown(SteadyContract, c.Label)
	case c == nil && d.count == 0 && !(isSifted && isAsserted(instr.Common().Value)) && (!isNil || x.Own && !isTestedForNil(instr)):
		return unknown(NoTarget, "")
	}
	return nil
}

func isTestedForNil(instr ir.CallInstruction) bool {
	for test := range controlflow.Tests(instr.Block()) {
		if v, isNil := test.Zero(); v != nil && !isNil && callgraph.ValueOrigin(v) == callgraph.ValueOrigin(instr.Common().Value) {
			return true
		}
	}
	return false
}

// isAsserted reports whether v comes of a type switch, or of an assertion that may fail without a panic.
func isAsserted(v ir.Value) bool {
	isOutcome := func(v ir.Value) bool {
		if part, ok := v.(*ir.Extract); ok {
			switch part.Tuple.(type) {
			case *ir.TypeAssert, *ir.TypeSwitch:
				return true
			}
		}
		return false
	}
	seen := map[ir.Value]bool{}
	var isOther func(ir.Value) bool
	isOther = func(v ir.Value) bool {
		phi, isPhi := v.(*ir.Phi)
		if !isPhi || seen[v] {
			return !isPhi && !isOutcome(v) && !source.IsZero(v)
		}
		seen[v] = true
		return slices.ContainsFunc(phi.Edges, isOther)
	}
	return !isOther(v)
}
