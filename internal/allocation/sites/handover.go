package sites

import (
	"go/types"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// sentBy returns the values that an instruction sends on a channel.
func sentBy(instr ir.Instruction) (values []ir.Value) {
	switch instr := instr.(type) {
	case *ir.Send:
		return []ir.Value{instr.X}
	case *ir.Select:
		for _, state := range instr.States {
			if state.Send != nil {
				values = append(values, state.Send)
			}
		}
	}
	return values
}

// handOver takes a send for a call of the func values in what it sends: the goroutine that receives them
// works for the frame.
func (x expansion) handOver(it *Item) {
	d := x.newDispatcher(x.env.Fn, nil)
	d.like.memory = steady.RootMemory
	for _, sent := range sentBy(it.Instr) {
		d.callSent(x.env.Types.Apply(sent.Type()), sent, callgraph.ValueOrigin(sent), x.env)
	}
	d.Complete = false // it may never be received
	it.targets, it.site = d.Targets, d.site
	for _, a := range d.answers {
		switch {
		case a.Gap == callgraph.Untraceable:
			it.site = unknown(Untraceable, "")
		case a.Gap == callgraph.Uncalled:
			it.site = unknown(Uncalled, a.Through)
		case a.Gap == callgraph.Exported:
			it.site = unknown(Exported, a.Through)
		}
	}
}

func (d *dispatcher) callValue(v constprop.Value, sig *types.Signature) {
	if v.Func != nil {
		d.callFunc(v, nil)
	} else if v.HasOrigin() {
		d.call(d.Graph.Funcs(v.Origin, sig, d.within), nil)
	}
}

// callSent adds the func values in something of type t: in its elements and its fields, but behind a pointer
// in a field only if that is embedded. An interface with one method stands for a func. The value may be nil.
func (d *dispatcher) callSent(t types.Type, v ir.Value, from callgraph.Origin, env *constprop.Env) {
	if boxed, ok := v.(*ir.MakeInterface); ok && types.Identical(t.Underlying(), types.Universe.Lookup("any").Type().Underlying()) {
		d.callSent(env.Types.Apply(boxed.X.Type()), boxed.X, callgraph.ValueOrigin(boxed.X), env)
		if d.Graph.HasOwnMethods(env.Types.Apply(boxed.X.Type())) {
			d.callUnboxed(from, env)
		}
		return
	}
	named, isNamed := types.Unalias(t).(*types.Named)
	isStandard := isNamed && (named.Obj().Pkg() == nil || d.Prog.Source.Package(named.Obj().Pkg().Path()).Tier() == source.Standard)
	if v == nil && !d.first([2]any{from, typeid.Of(t)}) || isStandard && !typeid.IsFunc(t) {
		return
	}
	switch u := typeid.Core(t).Underlying().(type) {
	case *types.Signature:
		if v == nil {
			d.callValue(constprop.Value{Origin: from}, u)
			break
		}
		for _, choice := range env.Choices(v) {
			d.callValue(choice, u)
		}
	case *types.Interface:
		if u.NumMethods() == 1 && u.Method(0).Name() != "String" && !typeid.IsParam(t) {
			d.call(d.Graph.Types(from, u, u.Method(0), d.within), u.Method(0))
		} else if u.NumMethods() == 0 && !typeid.IsParam(t) {
			for _, held := range d.Graph.Boxed(from, d.within).Targets {
				d.callSent(held.Type, nil, held.Value, env)
			}
			d.callUnboxed(from, env)
		}
	case *types.Struct:
		literal, _ := v.(*ir.CompositeValue)
		for i := range u.NumFields() {
			var part ir.Value
			if literal != nil {
				part = literal.Values[i]
			}
			if field := u.Field(i); field.Embedded() || typeid.Struct(field.Type()) == nil || typeid.Deref(field.Type()) == field.Type() {
				d.callSent(field.Type(), part, callgraph.FieldOrigin(t, i), env)
			}
		}
	case *types.Chan: // what is sent on that is checked where it is
	case *types.Map:
		d.callSent(u.Key(), nil, from, env)
		d.callSent(u.Elem(), nil, from, env)
	case interface{ Elem() types.Type }:
		d.callSent(u.Elem(), nil, from, env)
	}
}

// callUnboxed adds the func values in what an assertion may take out of an empty interface.
func (d *dispatcher) callUnboxed(from callgraph.Origin, env *constprop.Env) {
	for _, taken := range d.Graph.Unboxed(from, d.within) {
		d.callSent(taken.Type(), nil, callgraph.ValueOrigin(taken), env)
	}
}
