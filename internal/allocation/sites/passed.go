package sites

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Passed holds the user's functions, and their types with methods, that a call has among its arguments.
type Passed struct {
	funcs []constprop.Value
	types []types.Type
	impls []string // by typeid.Owner
}

// IsEmpty reports whether p, which may be nil, holds nothing.
func (p *Passed) IsEmpty() bool { return p == nil || len(p.funcs)+len(p.types)+len(p.impls) == 0 }

// Holds reports whether fn is one of the functions, or a method of one of the types.
func (p *Passed) Holds(fn *ir.Function) bool {
	if p == nil {
		return false
	}
	f, declared := fn.Object().(*types.Func)
	if !declared {
		return slices.ContainsFunc(p.funcs, func(v constprop.Value) bool { return v.Func == fn })
	}
	if recv := typeid.Receiver(f); recv != nil {
		owner := typeid.Owner(recv)
		if slices.Contains(p.impls, owner) || slices.ContainsFunc(p.types, func(t types.Type) bool { return typeid.Owner(t) == owner }) {
			return true
		}
	}
	return slices.ContainsFunc(p.funcs, func(v constprop.Value) bool { return v.Func.Parent() == nil && source.Name(v.Func) == typeid.Func(f) })
}

// Passed returns what a call passes, in those arguments that pass a test, or in all if that is nil.
func (x *Expander) Passed(it *Item, counts func(arg ir.Value) bool) *Passed {
	p := new(Passed)
	call, ok := it.Instr.(ir.CallInstruction)
	if !ok {
		return p
	}
	defer it.In.Func.Env.Forget()
	for _, arg := range call.Common().Args {
		values, before := source.Elements(arg), *p
		if values == nil {
			values = []ir.Value{arg}
		}
		for _, v := range values {
			x.addPassed(p, v, it.In.Func.Env)
		}
		if grew := len(p.funcs)+len(p.types) > len(before.funcs)+len(before.types); grew && counts != nil && !counts(arg) {
			*p = before
		}
	}
	return p
}

func (x *Expander) addPassed(p *Passed, v ir.Value, env *constprop.Env) {
	addFunc := func(v constprop.Value) {
		if v.Func != nil {
			if home := x.Prog.Source.PackageOf(v.Func); home != nil && x.Prog.IsOwn(home.Package) {
				p.funcs = append(p.funcs, v)
			}
		}
	}
	iface, _ := v.Type().Underlying().(*types.Interface)
	sig := typeid.Signature(v.Type())
	if sig == nil && iface == nil {
		if list, ok := v.Type().Underlying().(*types.Slice); ok {
			x.addHeld(p, list.Elem(), callgraph.ValueOrigin(v), env.Fn, 0)
		}
		return
	}
	for _, choice := range env.Choices(v) {
		addFunc(choice)
		addFunc(innerOf(choice))
		x.addPassedType(p, choice.Type, env.Fn, 0)
		answer := new(callgraph.Answer)
		switch {
		case !choice.HasOrigin():
		case sig != nil:
			answer = x.Graph.Funcs(choice.Origin, sig, env.Fn)
		case iface.NumMethods() > 0:
			answer = x.Graph.Types(choice.Origin, iface, iface.Method(0), env.Fn)
		default:
			answer = x.Graph.Boxed(choice.Origin, env.Fn)
		}
		for _, t := range answer.Targets {
			addFunc(constprop.Value{Func: t.Func, Closure: t.Closure})
			if x.addPassedType(p, t.Type, env.Fn, 0); t.Impl != nil && t.Impl.Pkg != nil && x.Prog.IsOwn(t.Impl.Pkg) {
				_, name, _ := t.Impl.TypeOrigin()
				p.impls = append(p.impls, t.Impl.Pkg.Path+"."+name)
			}
		}
	}
}

// addPassedType adds a type, which may be nil, and those that reflection finds in its elements and exported fields.
func (x *Expander) addPassedType(p *Passed, t types.Type, within *ir.Function, depth int) {
	if t == nil || depth >= 4 {
		return
	}
	if x.Graph.HasOwnMethods(t) && !types.IsInterface(t) {
		p.types = append(p.types, t)
	}
	switch u := typeid.Deref(t).Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if f := u.Field(i); f.Exported() {
				x.addPassedType(p, f.Type(), within, depth+1)
				if x.Prog.IsOwn(x.Prog.Source.Package(f.Pkg().Path()).Package) {
					x.addHeld(p, f.Type(), callgraph.FieldOrigin(t, i), within, depth+1)
				}
			}
		}
	case *types.Map:
		x.addPassedType(p, u.Key(), within, depth+1)
		x.addPassedType(p, u.Elem(), within, depth+1)
	case interface{ Elem() types.Type }:
		x.addPassedType(p, u.Elem(), within, depth+1)
	}
}

// addHeld adds the types that are traced to an origin, if its type t is an interface.
func (x *Expander) addHeld(p *Passed, t types.Type, from callgraph.Origin, within *ir.Function, depth int) {
	if typeid.IsInterface(t) {
		for _, held := range x.Graph.Boxed(from, within).Targets {
			x.addPassedType(p, held.Type, within, depth+1)
		}
	}
}

// LostCallbacks returns the user's code that a call hands to a library which puts it where it cannot be
// followed, as package fmt does. A function is taken to be called, and so are the methods that the library's
// machine code calls on anything. It returns nil if there is none.
func (x *Expander) LostCallbacks(it *Item, callees []*Edge) *Targets {
	p := x.Passed(it, func(arg ir.Value) bool { return x.Graph.IsLostFrom(arg, it.Instr) })
	if p.IsEmpty() {
		return nil
	}
	d := x.newDispatcher(it.In.Source(), nil)
	d.like.memory = steady.RootMemory
	for _, v := range p.funcs {
		d.callFunc(v, nil)
	}
	for _, e := range callees {
		if len(p.types) == 0 || x.Prog.IsOwn(e.Body.Of.Pkg) {
			continue
		}
		called := x.Graph.MethodsCalledUnder(e.Body.Of)
		for _, t := range p.types {
			for selection := range x.methodSets.MethodSet(t).Methods() {
				if method := selection.Obj().(*types.Func); called[method.Name()] && d.first([2]string{typeid.Of(t), method.Name()}) {
					d.seen[[2]any{typeid.Of(t), constprop.Value{}}] = false
					d.callMethod(t, constprop.Value{}, method, nil)
				}
			}
		}
	}
	return d.Targets
}

// MayCallBack reports whether an item of a library may lead to the user's code. It resolves nothing.
func (x *Expander) MayCallBack(it *Item) bool {
	call, isCall := it.Instr.(ir.CallInstruction)
	switch {
	case !it.IsCall():
		return false
	case !isCall || it.In.Pkg.Path == "iter" || it.In.Func.Env.Types.Any(x.Graph.HasOwnMethods) || x.Graph.HandsOnCallback(call):
		return true
	case it.IsDynamic() && call.Common().StaticCallee() != nil: // it is deferred
		return x.Graph.MayCallBack(it.In.Body)
	}
	return slices.ContainsFunc(it.Callees(), x.BodyMayCallBack)
}

// EdgeMayCallBack reports whether an edge of an item may lead to the user's code.
func (x *Expander) EdgeMayCallBack(it *Item, e *Edge) bool {
	call, isCall := it.Instr.(ir.CallInstruction)
	if !isCall {
		return it.In.Body != nil && e.Guess == nil && it.In.Body.Of.IsWrapper() || it.In.Body == nil || x.BodyMayCallBack(e.Body)
	}
	isOwn := func(t types.Type) bool { return t != nil && x.Graph.HasOwnMethods(t) }
	return x.BodyMayCallBack(e.Body) || e.Guess == nil && (x.Graph.HandsOnCallback(call) || it.In.Func.Env.Types.Any(isOwn)) ||
		call.Common().StaticCallee() != nil && slices.ContainsFunc(source.TypeArgsOf(call.Common().StaticCallee()), isOwn)
}

// IsGuessWorthFollowing reports whether a search that wants only callbacks takes an edge that is a guess.
func (x *Expander) IsGuessWorthFollowing(it *Item, e *Edge) bool {
	call, isCall := it.Instr.(ir.CallInstruction)
	return it.In.Own || x.BodyMayCallBack(e.Body) && (!isCall || x.Graph.IsHiddenCallback(*e.Guess, call))
}

// BodyMayCallBack reports whether code is the user's, or may call that whatever it is passed.
func (x *Expander) BodyMayCallBack(body *machine.Body) bool {
	return x.Prog.IsOwn(body.Of.Pkg) || x.Graph.MayCallBack(body)
}
