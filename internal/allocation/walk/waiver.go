package walk

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A waiver is what the directives on the way to a node hide there. Equal waivers are the same pointer,
// and nil hides nothing.
type waiver struct {
	kinds  finding.Kinds // its own and those of outer
	passed *passed       // the user's callbacks that the waived call was given; they are not hidden
	outer  *waiver
	cold   bool // within a cold function of the user's, where even their other callbacks are off the path
}

func (v *waiver) hides(kind finding.Kind) bool { return v != nil && v.kinds.Has(kind) }

func (v *waiver) hidesAll() bool {
	return v != nil && v.kinds&finding.Allocations == finding.Allocations
}

// hasCallbacks reports whether some of the user's code comes out from under v.
func (v *waiver) hasCallbacks() bool { return v != nil && (v.passed != nil || v.outer.hasCallbacks()) }

// waive returns outer, with more kinds hidden under a call.
func (w *Walker) waive(outer *waiver, call *item, kinds finding.Kinds, cold bool) *waiver {
	v := waiver{kinds & finding.Allocations, nil, outer, cold}
	if outer != nil {
		v.kinds, v.cold = v.kinds|outer.kinds, v.cold || outer.cold
		if v.kinds == outer.kinds && v.cold == outer.cold {
			return outer // whatever it is passed is hidden by outer too, or comes out from under both
		}
	}
	if v.kinds == 0 {
		return nil
	}
	if p := w.passedBy(call); len(p.funcs)+len(p.types) > 0 {
		v.passed = p
	}
	if w.waivers[v] == nil {
		w.waivers[v] = &v
	}
	return w.waivers[v]
}

// entering returns what is left of v in a function: a callback is outside the waiver it was passed under.
func (v *waiver) entering(fn *ir.Function) *waiver {
	left := v
	for ; v != nil; v = v.outer {
		if v.passed.holds(fn) {
			left = v.outer
		}
	}
	return left
}

// passed holds the user's functions, and the types with methods, that a call has among its arguments.
type passed struct {
	funcs []*ir.Function
	types []string // by typeid.Owner
}

func (p *passed) holds(fn *ir.Function) bool {
	if p == nil {
		return false
	}
	f, declared := fn.Object().(*types.Func)
	if !declared {
		return slices.Contains(p.funcs, fn)
	}
	if recv := typeid.Receiver(f); recv != nil && slices.Contains(p.types, typeid.Owner(recv)) {
		return true
	}
	return slices.ContainsFunc(p.funcs, func(g *ir.Function) bool { return g.Parent() == nil && source.Name(g) == typeid.Func(f) })
}

func (w *Walker) passedBy(it *item) *passed {
	if it.passed != nil {
		return it.passed
	}
	it.passed = new(passed)
	if call, ok := it.instr.(ir.CallInstruction); ok && it.in.env != nil {
		for _, arg := range call.Common().Args {
			for _, v := range elementsOf(arg) {
				w.notePassed(it.passed, v, it.in.env)
			}
		}
	}
	return it.passed
}

// elementsOf returns the values in a variadic argument list, or else the argument itself.
func elementsOf(arg ir.Value) []ir.Value {
	slice, ok := arg.(*ir.Slice)
	if !ok {
		return []ir.Value{arg}
	}
	array, ok := slice.X.(*ir.Alloc)
	if !ok {
		return []ir.Value{arg}
	}
	var elements []ir.Value
	for _, instr := range *array.Referrers() {
		if addr, ok := instr.(*ir.IndexAddr); ok {
			for _, use := range *addr.Referrers() {
				if store, ok := use.(*ir.Store); ok {
					elements = append(elements, store.Val)
				}
			}
		}
	}
	return elements
}

func (w *Walker) notePassed(p *passed, v ir.Value, env *constprop.Env) {
	add := func(fn *ir.Function, t types.Type) {
		if fn != nil {
			if home := w.prog.Source.PackageOf(fn); home != nil && w.prog.IsOwn(home.Package) {
				p.funcs = append(p.funcs, fn)
			}
		}
		if t != nil {
			named, ok := types.Unalias(typeid.Deref(t)).(*types.Named)
			if ok && named.Obj().Pkg() != nil && w.prog.IsOwn(w.prog.Source.Package(named.Obj().Pkg().Path()).Package) {
				p.types = append(p.types, typeid.Owner(named))
			}
		}
	}
	iface, _ := v.Type().Underlying().(*types.Interface)
	sig := typeid.Signature(v.Type())
	if sig == nil && iface == nil {
		return
	}
	for _, choice := range env.Choices(v) {
		add(choice.Func, choice.Type)
		if choice.Inner != nil {
			add(choice.Inner.Func, nil)
		}
		var result callgraph.Result
		switch {
		case !choice.HasOrigin():
		case sig != nil:
			result = w.flow.Funcs(choice.Origin, sig, env.Fn)
		case iface.NumMethods() > 0:
			result = w.flow.Types(choice.Origin, iface, iface.Method(0), env.Fn)
		}
		for _, t := range result.Targets {
			if add(t.Func, t.Type); t.Impl != nil && t.Impl.Pkg != nil && w.prog.IsOwn(t.Impl.Pkg) {
				_, name, _ := t.Impl.TypeOrigin()
				p.types = append(p.types, t.Impl.Pkg.Path+"."+name)
			}
		}
	}
}
