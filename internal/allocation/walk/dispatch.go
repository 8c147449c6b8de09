package walk

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

const (
	remedyWaive    = "check it by hand, and waive it with //hot:allow unknown -- reason"
	remedyContract = "mark the interface method, func type or field //hot:frame, which checks every implementation where it is supplied"
)

func unknownSite(expr, effect, remedy string) *site {
	return &site{kind: finding.Unknown, expr: expr, effect: effect, remedy: remedy}
}

// dispatch resolves a call that is indirect or deferred: by its context, or else by where its value comes
// from, or else by its type.
func (x *expansion) dispatch(it *item, instr ir.CallInstruction) {
	call := instr.Common()
	d := x.newDispatcher(it, x.env.Fn, x.arguments(instr))
	defer func() {
		x.dispatched = append(x.dispatched, d.compiled...)
		d.dropDoomed()
	}()
	contract := x.policy.ContractOf(call)
	d.underContract = contract != nil
	recvType, traced := x.receiverType(call), false
	if recvType != nil {
		d.callMethod(recvType, x.env.Value(call.Value).Inner, call.Method, false)
		return
	}
	iface, _ := call.Value.Type().Underlying().(*types.Interface)
	if call.IsInvoke() && typeid.IsParam(call.Value.Type()) {
		argument := x.env.Concrete(call.Value.Type())
		if argument == nil {
			d.invoke(x.flow.GuessTypes(iface, call.Method, d.within), call.Method)
			x.reportGaps(d, instr)
			return
		}
		iface = argument.Underlying().(*types.Interface)
	}
	for _, choice := range x.env.Choices(call.Value) {
		traced = traced || choice.HasOrigin()
		switch {
		case choice.Func != nil && !call.IsInvoke():
			d.callFunc(x.located(choice), false)
		case choice.Type != nil && call.IsInvoke():
			d.callMethod(choice.Type, choice.Inner, call.Method, false)
		case choice.Nil == constprop.IsNil:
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
	case contract == nil && (traced || d.gap.Gap != callgraph.NoGap):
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
// can set is never called, and neither is the user's if it is tested for nil. Nor is an optional
// method that none of the value's types has.
func (x *expansion) reportGaps(d *dispatcher, instr ir.CallInstruction) {
	what := "function"
	if instr.Common().IsInvoke() {
		what = "implementation"
	}
	switch through := d.gap.Through; {
	case d.gap.Gap == callgraph.Uncalled:
		d.it.site = unknownSite("", "runs whatever "+through+" supplies, and nothing in view calls that; check it with its callers, or make this a //hot:frame contract",
			"check the packages that call it too, or "+remedyContract)
	case d.gap.Gap == callgraph.Exported:
		d.it.site = unknownSite("", "runs any "+what+" that an importer supplies through "+through+"; make it a //hot:frame contract, or run zeroalloc-lint on the whole program",
			remedyContract)
	case d.gap.Gap == callgraph.Untraceable:
		d.it.site = unknownSite("", "calls a func value that cannot be traced to where it is made", remedyWaive)
	case d.targets == 0 && !(d.sifted && isAsserted(instr.Common().Value)) && (d.unsealed || x.own && !isTestedForNil(instr)):
		d.it.site = unknownSite("", "has no "+what+" in view; check it with the code that supplies one, or make it a //hot:frame contract",
			"check the packages that supply it too, or "+remedyContract)
	}
}

func isTestedForNil(instr ir.CallInstruction) bool {
	for test := range controlflow.Tests(instr.Block()) {
		if v, isNil := test.Zero(); v != nil && !isNil && callgraph.Value(v) == callgraph.Value(instr.Common().Value) {
			return true
		}
	}
	return false
}

// isAsserted reports whether v comes of a type switch, or of an assertion that may fail without a panic.
func isAsserted(v ir.Value) bool {
	if part, ok := v.(*ir.Extract); ok {
		switch part.Tuple.(type) {
		case *ir.TypeAssert, *ir.TypeSwitch:
			return true
		}
	}
	return false
}
