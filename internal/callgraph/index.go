package callgraph

import (
	"go/types"
	"maps"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Indexes holds what is worked out of each package's source alone. It stays true as long as that does.
type Indexes map[*source.Package]*index

// KeepOnly drops the indexes of packages that are not in a program.
func (all Indexes) KeepOnly(src *source.Program) {
	maps.DeleteFunc(all, func(pkg *source.Package, _ *index) bool { return src.Package(pkg.Path) != pkg })
}

// A use is an operand of an instruction.
type use struct {
	value ir.Value
	at    ir.Instruction
}

// A typeArgument is a type that some generic function is instantiated with.
type typeArgument struct {
	typ        types.Type
	of         *types.Func
	mayBeBoxed bool
}

// An index lists where one package refers to the things that have no ir.Value.Referrers.
type index struct {
	structs      map[string][]ir.Instruction // FieldAddr, Field and CompositeValue, by Graph.structKey
	globals      map[string][]use            // by qualified name
	funcs        map[string][]use            // by typeid.Func
	invokes      map[string][]ir.CallInstruction
	methodValues map[string][]use // of interface methods, by name
	funcValues   []use            // that are made here, or come from the standard library

	assertions    []use // of the operand
	assertedFuncs []ir.Value
	casts         []*ir.Convert // of pointers to func values, straight to another type

	// Only of the user's packages.
	converted     map[string][]types.Type // the structs that one is converted to or from, by Graph.structKey
	shapes        map[string]string       // for each shape of struct: its one type, or "" if it has several
	boxes         []box
	promoters     []types.Type // the T of each method expression T.M, if M is promoted
	typeArguments []typeArgument

	punned   map[string]bool     // shapes of structs; nil until it is asked for
	pending  []*source.Postponed // functions that are not listed yet
	filtered map[source.Filter]bool
}

func newIndex(pkg *source.Package, src *source.Program) *index {
	idx := &index{
		structs: map[string][]ir.Instruction{}, globals: map[string][]use{}, funcs: map[string][]use{},
		invokes: map[string][]ir.CallInstruction{}, methodValues: map[string][]use{}, converted: map[string][]types.Type{},
		shapes: map[string]string{}, pending: slices.Clone(pkg.Postponed()), filtered: map[source.Filter]bool{},
	}
	idx.add(pkg.EagerFuncs(), pkg, src)
	for key, accesses := range idx.structs { // the longest lists need no room to spare
		idx.structs[key] = slices.Clone(accesses)
	}
	return idx
}

// complete lists the postponed functions that pass a filter. The zero filter passes all.
func (idx *index) complete(filter source.Filter, pkg *source.Package, src *source.Program) {
	var wanted []*source.Postponed
	idx.pending = slices.DeleteFunc(idx.pending, func(d *source.Postponed) bool {
		passes := filter == source.Filter{} || filter.PassesFunc(d)
		if passes {
			wanted = append(wanted, d)
		}
		return passes
	})
	idx.filtered[filter] = true
	idx.add(pkg.Build(wanted), pkg, src)
}

func (idx *index) hasTwins(shape string) bool {
	only, ok := idx.shapes[shape]
	return ok && only == ""
}

// An indexer adds the functions of one package to its index.
type indexer struct {
	*index
	src    *source.Program
	isUser bool
	keys   map[types.Type]string
}

func (idx *index) add(funcs []*ir.Function, pkg *source.Package, src *source.Program) {
	x := indexer{idx, src, pkg.Tier() == source.User, map[types.Type]string{}}
	var operands []*ir.Value
	for _, fn := range funcs {
		for instr := range source.Instructions(fn) {
			x.addInstruction(instr)
			operands = instr.Operands(operands[:0])
			for _, operand := range operands {
				x.addOperand(operand, instr)
			}
		}
	}
}

func (x indexer) addInstruction(instr ir.Instruction) {
	switch instr := instr.(type) {
	case *ir.FieldAddr:
		x.addStruct(instr.X.Type(), instr)
	case *ir.Field:
		x.addStruct(instr.X.Type(), instr)
	case *ir.CompositeValue:
		x.addStruct(instr.Type(), instr)
	case *ir.ChangeType:
		x.addConversion(instr.X.Type(), instr.Type())
	case *ir.MultiConvert:
		x.addConversion(instr.X.Type(), instr.Type())
	case *ir.TypeAssert, *ir.TypeSwitch:
		x.assertions = append(x.assertions, use{*instr.Operands(nil)[0], instr})
		eachOutcome(instr, func(v ir.Value) {
			if typeid.IsFunc(v.Type()) {
				x.assertedFuncs = append(x.assertedFuncs, v)
			}
		})
	case *ir.Convert:
		isPlain := !typeid.IsGeneric(instr.Type()) && !typeid.IsGeneric(instr.X.Type())
		if (x.isUser || isPlain) && (typeid.IsFunc(typeid.Deref(instr.Type())) || typeid.IsFunc(typeid.Deref(instr.X.Type()))) && isReinterpreted(instr) {
			x.casts = append(x.casts, instr)
		}
	case *ir.MakeInterface:
		if x.isUser {
			x.boxes = append(x.boxes, box{instr.X, instr})
		}
	case ir.CallInstruction:
		if m := instr.Common().Method; m != nil {
			x.invokes[m.Name()] = append(x.invokes[m.Name()], instr)
		}
	}
	if v, ok := instr.(ir.Value); ok && comesFromStandard(v, x.src) {
		x.funcValues = append(x.funcValues, use{v, instr})
	}
}

// key returns the Graph.structKey of the struct that t is or points to, or "".
func (x indexer) key(t types.Type) string {
	t = typeid.Deref(t)
	key, ok := x.keys[t]
	if s := typeid.Struct(t); !ok && s != nil && s.NumFields() > 0 {
		f := FieldOf(t, 0)
		if key = f.shape; x.src.Package(f.Pkg).Tier() == source.User {
			key = f.owner
		}
		if only, seen := x.shapes[f.shape]; !seen {
			x.shapes[f.shape] = f.owner
		} else if only != f.owner {
			x.shapes[f.shape] = ""
		}
		x.keys[t] = key
	}
	return key
}

func (x indexer) addStruct(t types.Type, instr ir.Instruction) {
	if key := x.key(t); key != "" {
		x.structs[key] = append(x.structs[key], instr)
	}
}

// addConversion records that two struct types, or pointers to them, share their fields.
func (x indexer) addConversion(from, to types.Type) {
	if a, b := x.key(from), x.key(to); x.isUser && a != b && a != "" && b != "" {
		x.converted[a], x.converted[b] = append(x.converted[a], to), append(x.converted[b], from)
	}
}

func (x indexer) addOperand(operand *ir.Value, instr ir.Instruction) {
	switch v := (*operand).(type) {
	case *ir.Global:
		name := source.GlobalName(v)
		x.globals[name] = append(x.globals[name], use{v, instr})
	case *ir.Function:
		if f, ok := v.Object().(*types.Func); ok {
			name := typeid.Func(f)
			x.funcs[name] = append(x.funcs[name], use{v, instr})
			x.addTypeArguments(f, source.TypeArgsOf(v))
			if isExpression := source.IsWrapper(v) && len(v.Params) > f.Signature().Params().Len(); x.isUser && isExpression {
				if _, path := typeid.Method(v.Params[0].Type(), f); len(path) > 0 {
					x.promoters = append(x.promoters, v.Params[0].Type())
				}
			}
			if recv := f.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
				x.methodValues[f.Name()] = append(x.methodValues[f.Name()], use{v, instr})
			}
		}
		if closure, ok := instr.(*ir.MakeClosure); ok && operand == &closure.Fn {
			if !isOnlyCalled(closure) {
				x.funcValues = append(x.funcValues, use{closure, closure})
			}
		} else if call, isCall := instr.(ir.CallInstruction); !isCall || operand != &call.Common().Value {
			x.funcValues = append(x.funcValues, use{v, instr})
		}
	}
}

// addTypeArguments records an instantiation. A struct shares its fields with a type parameter that stands
// for it, if the constraint spells them out: generic code can then set them in a literal, or by a conversion.
func (x indexer) addTypeArguments(f *types.Func, args []types.Type) {
	if len(args) == 0 || !x.isUser {
		return
	}
	sig := f.Origin().Signature()
	params := slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
	for i, param := range params[:min(len(params), len(args))] {
		x.addConversion(args[i], param)
		path := f.Pkg().Path()
		x.typeArguments = append(x.typeArguments, typeArgument{args[i], f, path != "slices" && path != "maps"})
	}
}

// comesFromStandard reports whether v is a func value that a standard package returns or holds.
func comesFromStandard(v ir.Value, src *source.Program) bool {
	if v.Type() == nil {
		return false
	}
	if _, isFunc := v.Type().Underlying().(*types.Signature); !isFunc {
		return false
	}
	var from types.Object
	if part, ok := v.(*ir.Extract); ok {
		v = part.Tuple
	}
	switch v := v.(type) {
	case *ir.Call:
		if v.Call.IsInvoke() {
			from = v.Call.Method
		} else if callee := v.Call.StaticCallee(); callee != nil {
			from = callee.Object()
		}
	case *ir.Load:
		if g, ok := v.X.(*ir.Global); ok {
			from = g.Object()
		} else if f, ok := v.X.(*ir.FieldAddr); ok && typeid.Struct(f.X.Type()) != nil {
			from = typeid.Struct(f.X.Type()).Field(f.Field)
		}
	}
	return from != nil && from.Pkg() != nil && src.Package(from.Pkg().Path()).Tier() == source.Standard
}

// isOnlyCalled reports whether a closure is never a value, as in a go statement.
func isOnlyCalled(closure *ir.MakeClosure) bool {
	return !slices.ContainsFunc(*closure.Referrers(), func(instr ir.Instruction) bool {
		call, ok := instr.(ir.CallInstruction)
		return !ok || slices.Contains(call.Common().Args, ir.Value(closure))
	})
}
