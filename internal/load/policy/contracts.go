package policy

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Contract is a //hot:frame on an interface method, a func type or a func-typed field.
type Contract struct {
	*directive.OnName
	Pkg    *source.Package
	Label  string      // "System.Update"
	Method *types.Func // for an interface method

	Implementations []callgraph.Target // filled by Policy.Contracts
	Gaps            []Gap

	marked source.Marked
}

// A Gap is a value that comes under a contract, of which not all targets are known.
type Gap struct {
	At ir.Instruction
	callgraph.Result
}

type contracts struct {
	all      []*Contract
	methods  map[string]*Contract // by typeid.Owner of the interface, a dot and the name
	types    map[string]*Contract // by typeid.Owner
	fields   map[callgraph.Place]*Contract
	resolved bool
}

func (p *Policy) declaredContracts() *contracts {
	if p.contracts != nil {
		return p.contracts
	}
	cs := &contracts{methods: map[string]*Contract{}, types: map[string]*Contract{}, fields: map[callgraph.Place]*Contract{}}
	p.contracts = cs
	for _, pkg := range p.packages {
		for _, d := range pkg.Directives().Contracts {
			c := &Contract{OnName: d, Pkg: pkg, Label: d.Name.Name, marked: pkg.Marked(d)}
			if !isContractable(c.marked) {
				continue
			}
			if named, ok := c.marked.Owner.(*types.Named); ok {
				c.Label = named.Obj().Name() + "." + c.Label
			}
			switch obj := c.marked.Object.(type) {
			case *types.Func:
				c.Method = obj
				cs.methods[typeid.Owner(c.marked.Owner)+"."+obj.Name()] = c
			case *types.TypeName:
				cs.types[typeid.Owner(obj.Type())] = c
			case *types.Var:
				cs.fields[c.field()] = c
			}
			cs.all = append(cs.all, c)
		}
	}
	return cs
}

// isContractable reports whether calls can be told to go through what a directive is on. An alias, or an
// interface without a name, is the same type as any other that is spelled alike.
func isContractable(m source.Marked) bool {
	switch obj := m.Object.(type) {
	case *types.Func:
		_, named := m.Owner.(*types.Named)
		return named
	case *types.TypeName:
		return typeid.IsFunc(obj.Type()) && !obj.IsAlias()
	}
	return m.Object != nil && typeid.IsFunc(m.Object.Type())
}

func (c *Contract) field() callgraph.Place {
	fields := slices.Collect(typeid.Struct(c.marked.Owner).Fields())
	return callgraph.Field(c.marked.Owner, slices.Index(fields, c.marked.Object.(*types.Var)))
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

// ContractOf returns the contract that a dynamic call goes through, or nil.
func (p *Policy) ContractOf(call *ir.CallCommon) *Contract {
	cs := p.declaredContracts()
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
	return cs.fields[callgraph.Value(call.Value)]
}

// Contracts returns the contracts of the program, with their implementations.
func (p *Policy) Contracts(resolver *callgraph.Graph) []*Contract {
	cs := p.declaredContracts()
	if cs.resolved {
		return cs.all
	}
	cs.resolved = true
	var above []*source.Package
	seen := map[int]bool{}
	for _, c := range cs.all {
		if field, ok := c.marked.Object.(*types.Var); ok {
			c.add(nil, resolver.Funcs(c.field(), typeid.Signature(field.Type()), c.Pkg.EagerFuncs()[0]))
			continue
		}
		for _, pkg := range c.Pkg.Dependents() {
			if !seen[pkg.Index] && (pkg == c.Pkg.Package || c.isVisible()) {
				seen[pkg.Index] = true
				above = append(above, p.prog.Source.Packages[pkg.Index])
			}
		}
	}
	source.Each(above, func(pkg *source.Package) { pkg.Funcs() })
	for _, pkg := range above {
		for _, fn := range pkg.Funcs() {
			for instr := range source.Instructions(fn) {
				if v, ok := instr.(ir.Value); ok && !source.IsCompiledOut(instr.Block()) {
					cs.noteConversion(v, resolver)
				}
			}
		}
	}
	return cs.all
}

// isVisible reports whether another package could make a value that comes under c. An unexported type
// counts, if it can be implemented: it may be the parameter of an exported function.
func (c *Contract) isVisible() bool {
	return c.Method == nil || c.Method.Exported() || c.Pkg.User
}

// noteConversion records what comes under a contract where v gets an interface or func type that has one.
func (cs *contracts) noteConversion(v ir.Value, resolver *callgraph.Graph) {
	var from ir.Value
	to := v.Type()
	switch v := v.(type) {
	case *ir.MakeInterface:
		from = v.X
	case *ir.ChangeInterface:
		from = v.X
	case *ir.ChangeType:
		from = v.X
	case *ir.MultiConvert:
		from = v.X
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
	at := v.(ir.Instruction)
	for _, c := range cs.ofInterface(to) {
		if !slices.Contains(cs.ofInterface(from.Type()), c) {
			c.add(at, resolver.Types(callgraph.Value(v), to.Underlying().(*types.Interface), c.Method, at.Parent()))
		}
	}
	if c := cs.ofFuncType(to); c != nil && typeid.IsFunc(from.Type()) && cs.ofFuncType(from.Type()) != c {
		c.add(at, resolver.Funcs(callgraph.Value(from), typeid.Signature(to), at.Parent()))
	}
}

// add records targets. What an importer could supply is no gap: that is checked with the importer.
func (c *Contract) add(at ir.Instruction, result callgraph.Result) {
	for _, t := range result.Targets {
		if t.At == nil {
			t.At = at
		}
		c.Implementations = append(c.Implementations, t)
	}
	if result.Gap == callgraph.Untraceable {
		c.Gaps = append(c.Gaps, Gap{at, result})
	}
}
