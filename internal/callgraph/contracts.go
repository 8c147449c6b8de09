package callgraph

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Contract is a //hot:frame on an interface method, a func type or a func-typed field.
type Contract struct {
	*policy.Contract

	Implementations *Answer          // what comes under it anywhere in the component
	Untraced        []ir.Instruction // where a value that cannot be traced does; nil stands for its field
}

type contracts struct {
	all     []*Contract
	methods map[string]*Contract // by typeid.Owner of the interface, a dot and the name
	types   map[string]*Contract // by typeid.Owner
	fields  map[Origin]*Contract
}

// Bind finds the implementations of those contracts that are in the component, and returns them.
func (g *Graph) Bind(declared []*policy.Contract) []*Contract {
	cs := &contracts{methods: map[string]*Contract{}, types: map[string]*Contract{}, fields: map[Origin]*Contract{}}
	g.contracts = cs
	var above []*source.Package
	for _, d := range declared {
		if !g.Holds(d.Pkg) {
			continue
		}
		c := &Contract{Contract: d, Implementations: &Answer{Sealed: true}}
		cs.all = append(cs.all, c)
		switch obj := d.Object.(type) {
		case *types.Var:
			field := FieldOrigin(d.Owner, slices.Index(slices.Collect(typeid.Struct(d.Owner).Fields()), obj))
			cs.fields[field] = c
			c.add(nil, g.Funcs(field, typeid.Signature(obj.Type()), d.Pkg.EagerFuncs()[0]))
			continue
		case *types.Func:
			cs.methods[typeid.Owner(d.Owner)+"."+obj.Name()] = c
		case *types.TypeName:
			cs.types[typeid.Owner(obj.Type())] = c
		}
		home := g.prog.Source.Package(d.Object.Pkg().Path())
		// An unexported interface counts above its package if it can be implemented there: it may be the
		// parameter of an exported function.
		if above = append(above, home); d.Method == nil || d.Method.Exported() || home.User {
			above = append(above, g.dependentsOf(home)...)
		}
	}
	slices.SortFunc(above, func(a, b *source.Package) int { return a.Index - b.Index })
	above = slices.Compact(above)
	source.Each(above, func(pkg *source.Package) { pkg.Funcs() })
	for _, pkg := range above {
		for _, fn := range pkg.Funcs() {
			for instr := range source.Instructions(fn) {
				if v, ok := instr.(ir.Value); ok && g.mayRun(instr) {
					g.bindConversion(v)
				}
			}
		}
	}
	return cs.all
}

// bindConversion records what comes under a contract where v gets an interface or func type that has one.
func (g *Graph) bindConversion(v ir.Value) {
	cs, at := g.contracts, v.(ir.Instruction)
	var from ir.Value
	to := v.Type()
	switch v := v.(type) {
	case *ir.MakeInterface, *ir.ChangeInterface, *ir.ChangeType, *ir.MultiConvert:
		from = *at.Operands(nil)[0]
	case *ir.TypeAssert:
		from, to = v.X, v.AssertedType
	case *ir.Extract:
		if s, ok := v.Tuple.(*ir.TypeSwitch); ok {
			from = s.Tag
		}
	}
	if from == nil {
		return
	}
	for _, c := range cs.ofInterface(to) {
		if !slices.Contains(cs.ofInterface(from.Type()), c) {
			c.add(at, g.Types(ValueOrigin(v), to.Underlying().(*types.Interface), c.Method, at.Parent()))
		}
	}
	if c := cs.ofFuncType(to); c != nil && typeid.IsFunc(from.Type()) && cs.ofFuncType(from.Type()) != c {
		c.add(at, g.Funcs(ValueOrigin(from), typeid.Signature(to), at.Parent()))
	}
}

// add records targets. What an importer could supply is no gap: that is checked with the importer.
func (c *Contract) add(at ir.Instruction, answer *Answer) {
	for _, t := range answer.Targets {
		if t.At == nil {
			t.At = at
		}
		c.Implementations.Targets = append(c.Implementations.Targets, t)
	}
	if answer.Gap == Untraceable {
		c.Untraced = append(c.Untraced, at)
	}
}

// ofInterface returns the contracts on the methods of t, which it declares or embeds.
func (cs *contracts) ofInterface(t types.Type) []*Contract {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok || typeid.IsParam(t) || len(cs.methods) == 0 {
		return nil
	}
	var found []*Contract
	for m := range iface.ExplicitMethods() {
		if c := cs.methods[typeid.Owner(t)+"."+m.Name()]; c != nil {
			found = append(found, c)
		}
	}
	for embedded := range iface.EmbeddedTypes() {
		found = append(found, cs.ofInterface(embedded)...)
	}
	return found
}

func (cs *contracts) ofFuncType(t types.Type) *Contract {
	if _, named := types.Unalias(t).(*types.Named); named && len(cs.types) > 0 && typeid.IsFunc(t) {
		return cs.types[typeid.Owner(t)]
	}
	return nil
}

// ContractOf returns the contract, of those given to Bind, that a dynamic call goes through, or nil.
func (g *Graph) ContractOf(call *ir.CallCommon) *Contract {
	cs := g.contracts
	if cs == nil {
		return nil
	}
	if call.IsInvoke() {
		for _, c := range cs.ofInterface(call.Value.Type()) {
			if c.Method.Id() == call.Method.Id() {
				return c
			}
		}
		return nil
	}
	if c := cs.ofFuncType(call.Value.Type()); c != nil || len(cs.fields) == 0 {
		return c
	}
	return cs.fields[ValueOrigin(call.Value)]
}
