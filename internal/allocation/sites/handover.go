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
		t := x.env.Types.Apply(sent.Type())
		if !typeid.IsFunc(t) {
			d.callFieldsOf(t, sent, x.env)
			continue
		}
		for _, choice := range x.env.Choices(sent) {
			d.callValue(choice, typeid.Signature(t))
		}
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

// callFieldsOf adds the func values in a struct, or in the one that t points to, and in the structs within.
// The value may be nil.
func (d *dispatcher) callFieldsOf(t types.Type, v ir.Value, env *constprop.Env) {
	s := typeid.Struct(t)
	if named, ok := types.Unalias(typeid.Deref(t)).(*types.Named); s == nil || ok && d.Prog.Source.Package(named.Obj().Pkg().Path()).Tier() == source.Standard {
		return
	}
	literal, _ := v.(*ir.CompositeValue)
	for i := range s.NumFields() {
		var part ir.Value
		if literal != nil {
			part = literal.Values[i]
		}
		field := s.Field(i).Type()
		if list, ok := field.Underlying().(interface{ Elem() types.Type }); ok && typeid.IsFunc(list.Elem()) {
			field, part = list.Elem(), nil
		}
		switch _, isStruct := field.Underlying().(*types.Struct); {
		case isStruct:
			d.callFieldsOf(field, part, env)
		case !typeid.IsFunc(field):
		case part == nil:
			d.callValue(constprop.Value{Origin: callgraph.FieldOrigin(t, i)}, typeid.Signature(field))
		default:
			for _, choice := range env.Choices(part) {
				d.callValue(choice, typeid.Signature(field))
			}
		}
	}
}
