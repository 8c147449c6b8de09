package callgraph

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A field is a field of all structs of a type.
type field struct {
	owner     string // typeid.Owner
	index     int
	name      string
	pkg       string // that declares it
	ownerName string // without its package; "" for a struct without a name
}

func fieldOf(owner types.Type, i int) field {
	f := field{owner: typeid.Owner(owner), index: i}
	if s := typeid.Struct(owner); s != nil {
		if f.name = s.Field(i).Name(); s.Field(i).Pkg() != nil {
			f.pkg = s.Field(i).Pkg().Path()
		}
	}
	if named, ok := types.Unalias(typeid.Deref(owner)).(*types.Named); ok {
		f.ownerName = named.Obj().Name()
	} else if token.IsExported(f.name) {
		f.pkg = "" // any package can spell the same type
	}
	return f
}

// A use is an operand of an instruction.
type use struct {
	value ir.Value
	at    ir.Instruction
}

// An index lists where one package uses the things that have no ir.Value.Referrers.
type index struct {
	structs      map[string][]ir.Instruction // FieldAddr, Field and CompositeValue, by typeid.Owner
	punned       map[string]bool             // structs that are viewed as another type, by typeid.Owner
	converted    map[string][]types.Type     // the structs that one is converted to or from, by typeid.Owner
	globals      map[string][]use            // by qualified name
	funcs        map[string][]use            // by typeid.Func
	invokes      map[string][]ir.CallInstruction
	methodValues map[string][]use               // of interface methods, by name
	boxes        map[string][]*ir.MakeInterface // of named types that carry, by typeid.Owner
	funcValues   []use                          // that are made here, or come from another package

	pending []*source.Postponed // functions that are not listed yet
	words   map[string]bool     // that none of those mentions
}

func globalName(g *ir.Global) string { return g.Pkg.Pkg.Path() + "." + g.Name() }

// start lists the eager functions of a package.
func (idx *index) start(pkg *source.Package, src *source.Program) {
	*idx = index{
		structs: map[string][]ir.Instruction{}, punned: map[string]bool{}, globals: map[string][]use{},
		funcs: map[string][]use{}, invokes: map[string][]ir.CallInstruction{}, boxes: map[string][]*ir.MakeInterface{},
		methodValues: map[string][]use{}, pending: slices.Clone(pkg.Postponed()), words: map[string]bool{},
		converted: map[string][]types.Type{},
	}
	idx.add(pkg.EagerFuncs(), pkg, src)
	if pkg.Standard {
		idx.noteTwins(pkg.Types().Scope())
	}
}

// noteTwins takes a struct type that is defined from another for punned, since the function that converts
// one to the other may never be listed.
func (idx *index) noteTwins(scope *types.Scope) {
	first := map[*types.Struct]types.Type{}
	for _, name := range scope.Names() {
		if obj, ok := scope.Lookup(name).(*types.TypeName); ok && !obj.IsAlias() {
			if s, ok := obj.Type().Underlying().(*types.Struct); ok && first[s] == nil {
				first[s] = obj.Type()
			} else if ok {
				idx.punned[typeid.Owner(first[s])], idx.punned[typeid.Owner(obj.Type())] = true, true
			}
		}
	}
}

func (idx *index) add(funcs []*ir.Function, pkg *source.Package, src *source.Program) {
	owners := map[types.Type]string{}
	addStruct := func(t types.Type, i int, instr ir.Instruction) {
		if s := typeid.Struct(t); s == nil || i >= 0 && !carries(s.Field(i).Type()) {
			return
		}
		t = typeid.Deref(t)
		if owners[t] == "" {
			owners[t] = typeid.Owner(t)
		}
		idx.structs[owners[t]] = append(idx.structs[owners[t]], instr)
	}
	var operands []*ir.Value
	for _, fn := range funcs {
		for instr := range source.Instructions(fn) {
			switch instr := instr.(type) {
			case *ir.FieldAddr:
				addStruct(instr.X.Type(), instr.Field, instr)
			case *ir.Field:
				addStruct(instr.X.Type(), instr.Field, instr)
			case *ir.CompositeValue:
				addStruct(instr.Type(), -1, instr)
			case *ir.ChangeType:
				idx.noteConversion(instr.X.Type(), instr.Type(), pkg)
			case *ir.Convert:
				idx.notePun(instr.X.Type(), instr.Type(), pkg)
				if !pkg.Standard {
					idx.punWithin(instr.X.Type())
					idx.punWithin(instr.Type())
				}
			case *ir.MultiConvert:
				idx.notePun(instr.X.Type(), instr.Type(), pkg)
			case *ir.MakeInterface:
				if t := instr.X.Type(); carries(t) && !typeid.IsParam(t) {
					idx.boxes[typeid.Owner(t)] = append(idx.boxes[typeid.Owner(t)], instr)
				}
			case *ir.MakeClosure:
				idx.funcValues = append(idx.funcValues, use{instr, instr})
			case ir.CallInstruction:
				if m := instr.Common().Method; m != nil {
					idx.invokes[m.Name()] = append(idx.invokes[m.Name()], instr)
				}
			}
			if v, ok := instr.(ir.Value); ok && comesFromStandard(v, src) {
				idx.funcValues = append(idx.funcValues, use{v, instr})
			}
			operands = instr.Operands(operands[:0])
			for _, operand := range operands {
				idx.noteOperand(operand, instr, pkg)
			}
		}
	}
}

func (idx *index) noteOperand(operand *ir.Value, instr ir.Instruction, pkg *source.Package) {
	switch v := (*operand).(type) {
	case *ir.Global:
		if carries(v.Type()) {
			idx.globals[globalName(v)] = append(idx.globals[globalName(v)], use{v, instr})
		}
	case *ir.Function:
		if f, ok := v.Object().(*types.Func); ok {
			idx.funcs[typeid.Func(f)] = append(idx.funcs[typeid.Func(f)], use{v, instr})
			idx.noteTypeArgs(f, v.TypeArgs(), pkg)
			if recv := f.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
				idx.methodValues[f.Name()] = append(idx.methodValues[f.Name()], use{v, instr})
			}
		}
		_, isClosure := instr.(*ir.MakeClosure)
		if call, isCall := instr.(ir.CallInstruction); !isClosure && (!isCall || operand != &call.Common().Value) {
			idx.funcValues = append(idx.funcValues, use{v, instr})
		}
	}
}

// noteTypeArgs records that a struct shares its fields with a type parameter that stands for it, if the
// constraint spells them out. Generic code can then set them in a literal, or by a conversion.
func (idx *index) noteTypeArgs(f *types.Func, args []types.Type, pkg *source.Package) {
	if len(args) == 0 {
		return
	}
	sig := f.Origin().Signature()
	params := slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
	for i, param := range params[:min(len(params), len(args))] {
		if typeid.Struct(param) != nil {
			idx.noteConversion(args[i], param, pkg)
		}
	}
}

// noteConversion records that two struct types, or pointers to them, share their fields.
func (idx *index) noteConversion(from, to types.Type, pkg *source.Package) {
	if typeid.Struct(from) == nil || typeid.Struct(to) == nil {
		idx.notePun(from, to, pkg)
	} else if a, b := typeid.Owner(from), typeid.Owner(to); a != b {
		idx.converted[a], idx.converted[b] = append(idx.converted[a], to), append(idx.converted[b], from)
	}
}

// notePun records a conversion after which the fields of one struct type are reached by another's names.
// The standard library hides pointers from escape analysis that way, and writes nothing through them.
func (idx *index) notePun(from, to types.Type, pkg *source.Package) {
	if typeid.Struct(from) == nil && typeid.Struct(to) == nil || typeid.Owner(from) == typeid.Owner(to) ||
		types.IsInterface(to) || typeid.Struct(to) == nil && pkg.Standard {
		return
	}
	for _, t := range []types.Type{from, to} {
		if typeid.Struct(t) != nil {
			idx.punned[typeid.Owner(t)] = true
		}
	}
}

// punWithin takes for punned the structs that lie in the memory behind a pointer that is converted to or
// from unsafe.Pointer, at any depth.
func (idx *index) punWithin(pointer types.Type) {
	var within func(types.Type)
	within = func(t types.Type) {
		switch u := t.Underlying().(type) {
		case *types.Array:
			within(u.Elem())
		case *types.Struct:
			idx.punned[typeid.Owner(t)] = true
			for f := range u.Fields() {
				within(f.Type())
			}
		}
	}
	if p, ok := pointer.Underlying().(*types.Pointer); ok {
		if slice, ok := p.Elem().Underlying().(*types.Slice); ok {
			within(slice.Elem())
		}
		within(p.Elem())
	}
}

// comesFromStandard reports whether v is a func value that a standard package returns or holds.
func comesFromStandard(v ir.Value, src *source.Program) bool {
	var from types.Object
	whole := v
	if part, ok := v.(*ir.Extract); ok {
		whole = part.Tuple
	}
	switch whole := whole.(type) {
	case *ir.Call:
		if whole.Call.IsInvoke() {
			from = whole.Call.Method
		} else if callee := whole.Call.StaticCallee(); callee != nil {
			from = callee.Object()
		}
	case *ir.Load:
		if g, ok := whole.X.(*ir.Global); ok {
			from = g.Object()
		} else if f, ok := whole.X.(*ir.FieldAddr); ok && typeid.Struct(f.X.Type()) != nil {
			from = typeid.Struct(f.X.Type()).Field(f.Field)
		}
	}
	if from == nil || from.Pkg() == nil {
		return false
	}
	pkg := src.Package(from.Pkg().Path())
	_, isFunc := v.Type().Underlying().(*types.Signature)
	return isFunc && pkg != nil && pkg.Standard
}

// carries reports whether a value of type t is or holds a func or interface value, other than in a struct
// field, which is a place of its own.
func carries(t types.Type) bool { return carriesWithin(t, 8) }

func carriesWithin(t types.Type, depth int) bool {
	if depth == 0 { // a type may be its own element
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Signature, *types.Interface:
		return true
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(u.Variables()), func(v *types.Var) bool { return carries(v.Type()) })
	case *types.Map:
		return carriesWithin(u.Key(), depth-1) || carriesWithin(u.Elem(), depth-1)
	case interface{ Elem() types.Type }:
		return carriesWithin(u.Elem(), depth-1)
	}
	return false
}

// isShared reports whether what a value of type t carries can be changed through a copy of it.
func isShared(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Signature:
		return false
	case *types.Interface:
		return typeid.IsParam(t) && !typeid.IsFunc(t)
	case *types.Array:
		return isShared(u.Elem())
	}
	return carries(t)
}
