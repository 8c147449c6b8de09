package callgraph

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// Bounds on a trace. Past either, it is lost.
const (
	maxSteps  = 20_000
	maxNested = 6 // traces that wait for the targets of a dynamic call on their way
)

// A trace collects what can flow to a place.
//
// It goes back from a value to where it was made. A pointer, slice, map or channel stands for all that it
// holds, and from where one is made the trace goes forward to all its copies, for what is stored there.
type trace struct {
	r     *Graph
	seen  map[any]bool
	queue []func()

	funcs, types []Target
	boxes        []ir.Value // every conversion that gives one of the types
	lost         bool       // part of the way could not be followed
	open         bool       // part of the way is exported by some package
	uncalled     bool       // part of the way is a parameter of a function that nothing calls
	gap          Gap
	through      string

	// A value of a type parameter is only shared if it is a container, which few are that get boxed. So
	// boxing one loses the trace only if a container has also been passed as one.
	boxesParam, sharesAsParam bool
}

func (r *Graph) newTrace() *trace { return &trace{r: r, seen: map[any]bool{}} }

func (r *Graph) trace(from Place) *trace {
	var key any = from
	if g, ok := from.value.(*ir.Global); ok {
		key = globalName(g)
	}
	if t := r.traces[key]; t != nil {
		return t
	}
	if r.depth == maxNested {
		return &trace{lost: true}
	}
	r.traces[key] = &trace{lost: true} // the answer if it is needed on its own way
	t := r.newTrace()
	if from.value != nil {
		t.back(from.value, nil)
	} else {
		t.field(from.field)
	}
	t.run()
	r.traces[key] = t
	return t
}

func (t *trace) run() {
	t.r.depth++
	for steps := 0; steps < len(t.queue) && steps < maxSteps; steps++ {
		t.queue[steps]()
	}
	t.lost = t.lost || len(t.queue) > maxSteps || t.boxesParam && t.sharesAsParam
	t.r.depth--
	t.seen, t.queue = nil, nil
}

func (t *trace) mustGuess(sofar Result) bool { return t.lost || t.uncalled && len(sofar.Targets) == 0 }

func (t *trace) once(key any, step func()) {
	if !t.seen[key] {
		t.seen[key] = true
		t.queue = append(t.queue, step)
	}
}

func (t *trace) leaveGap(gap Gap, through string) {
	if t.gap == NoGap {
		t.gap, t.through = gap, through
	}
}

// back adds what can flow to v, which is an operand of at.
func (t *trace) back(v ir.Value, at ir.Instruction) {
	if fn, ok := v.(*ir.Function); ok {
		t.once(use{v, at}, func() { t.funcs = append(t.funcs, Target{Func: fn, At: at}) })
		return
	}
	if _, isIterator := v.(*ir.Range); isIterator || carries(v.Type()) {
		t.once(v, func() { t.stepBack(v) })
	}
}

func (t *trace) stepBack(v ir.Value) {
	instr, _ := v.(ir.Instruction)
	if instr != nil && source.IsCompiledOut(instr.Block()) {
		return
	}
	switch v := v.(type) {
	case *ir.Const, *ir.AggregateConst:
	case *ir.MakeClosure:
		t.funcs = append(t.funcs, Target{Func: v.Fn.(*ir.Function), Closure: v, At: v})
	case *ir.MakeInterface:
		t.conversion(v.X, v)
	case *ir.ChangeType:
		if typeid.IsInterface(v.Type()) && !typeid.IsInterface(v.X.Type()) {
			t.conversion(v.X, v)
		} else {
			t.back(v.X, v)
		}
	case *ir.Alloc, *ir.MakeSlice, *ir.MakeMap, *ir.MakeChan:
		t.forward(v)
	case *ir.Global:
		t.global(v)
	case *ir.FieldAddr:
		t.field(fieldOf(v.X.Type(), v.Field))
	case *ir.Field:
		t.field(fieldOf(v.X.Type(), v.Field))
	case *ir.TypeAssert:
		t.assertion(v.X, v.AssertedType, v)
	case *ir.Extract:
		t.extract(v)
	case *ir.Parameter:
		t.parameter(v)
	case *ir.FreeVar:
		t.freeVar(v)
	case *ir.Call:
		t.result(v, 0)
	case *ir.Phi, *ir.CompositeValue, *ir.Load, *ir.IndexAddr, *ir.Index, *ir.Slice, *ir.Range, *ir.Recv,
		*ir.ChangeInterface, *ir.SliceToArray, *ir.SliceToArrayPointer:
		for _, operand := range instr.Operands(nil) {
			if *operand != nil {
				t.back(*operand, instr)
			}
		}
	case *ir.MapLookup:
		t.back(v.X, v)
	case *ir.Next:
		t.back(v.Iter, v)
	default: // such as a conversion from unsafe.Pointer
		t.lost = true
	}
}

// conversion adds the type of x, which is converted to an interface.
func (t *trace) conversion(x ir.Value, at ir.Instruction) {
	if typeid.IsParam(x.Type()) {
		t.lost = true
		return
	}
	t.boxes = append(t.boxes, at.(ir.Value))
	t.once(boxed{typeid.Of(x.Type()), at.Parent().Pkg}, func() { t.types = append(t.types, Target{Type: x.Type(), At: at}) })
}

type boxed struct {
	typ string
	in  *ir.Package
}

// assertion follows x.(to). Within the standard library, an empty interface holds whatever any caller
// ever printed or encoded, so there the trace stops.
func (t *trace) assertion(x ir.Value, to types.Type, at ir.Instruction) {
	pkg := t.r.prog.Source.PackageOf(at.Parent())
	from, _ := x.Type().Underlying().(*types.Interface)
	isHopeless := pkg != nil && pkg.Standard && from.NumMethods() == 0
	switch {
	case !typeid.IsInterface(to):
		if isHopeless || !t.unboxFrom(x, to) {
			t.unbox(to)
		}
	case isHopeless:
		t.lost = true
	default:
		t.back(x, at)
	}
}

// unboxFrom adds the values of a func or container type that are put in x, and reports whether those are known.
func (t *trace) unboxFrom(x ir.Value, typ types.Type) bool {
	boxed := t.r.trace(Value(x))
	if boxed.lost || boxed.uncalled || boxed.gap != NoGap {
		return false
	}
	t.open = t.open || boxed.open
	for _, box := range boxed.boxes {
		at := box.(ir.Instruction)
		if inner := *at.Operands(nil)[0]; typeid.MayMatch(inner.Type(), typ) {
			t.back(inner, at)
		}
	}
	return true
}

// unbox adds the values of a named func or container type that are put in any interface.
func (t *trace) unbox(typ types.Type) {
	named, ok := types.Unalias(typeid.Deref(typ)).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		t.lost = true
		return
	}
	indexes, ok := t.r.users(named.Obj().Pkg().Path(), "Exported", func(*source.Package) bool { return true })
	t.lost = t.lost || !ok
	for _, idx := range indexes {
		for _, box := range idx.boxes[typeid.Owner(named)] {
			if t.r.canRun(box) {
				t.back(box.X, box)
			}
		}
	}
}

func (t *trace) extract(v *ir.Extract) {
	switch tuple := v.Tuple.(type) {
	case *ir.Call:
		t.result(tuple, v.Index)
	case *ir.TypeSwitch:
		t.assertion(tuple.Tag, v.Type(), tuple)
	case *ir.Select:
		for _, state := range tuple.States {
			if state.Dir == types.RecvOnly {
				t.back(state.Chan, tuple)
			}
		}
	default:
		t.back(tuple, v)
	}
}

func (t *trace) freeVar(v *ir.FreeVar) {
	fn := v.Parent()
	if fn.Referrers() == nil { // the receiver of a method value
		t.lost = true
		return
	}
	for _, instr := range *fn.Referrers() {
		if closure, ok := instr.(*ir.MakeClosure); ok {
			t.back(closure.Bindings[slices.Index(fn.FreeVars, v)], closure)
		}
	}
}

func (t *trace) global(g *ir.Global) {
	t.once(globalName(g), func() {
		path := g.Pkg.Pkg.Path()
		indexes, ok := t.r.users(path, g.Name(), naming(g.Pkg.Pkg, g.Name()), g.Name())
		t.lost = t.lost || !ok
		if token.IsExported(g.Name()) {
			t.exported(path, "variable "+g.Name(), "")
		}
		for _, idx := range indexes {
			for _, u := range idx.globals[globalName(g)] {
				if t.r.canRun(u.at) {
					t.stepForward(u.value, u.at)
				}
			}
		}
	})
}

func (t *trace) field(f field) {
	if f.pkg == "internal/abi" { // hash and equality functions, which the compiler writes and which never allocate
		return
	}
	t.once(f, func() {
		owner := t.r.prog.Source.Package(f.pkg)
		indexes, ok := t.r.users(f.pkg, f.name, func(pkg *source.Package) bool {
			if pkg.Standard {
				return pkg.Mentions("."+f.name) || pkg.Mentions(f.name+":")
			}
			// A literal need not name its fields, nor even its type.
			return pkg.User && (owner == nil || !owner.Standard) || pkg.Mentions(f.name) || f.ownerName != "" && pkg.Mentions(f.ownerName)
		}, f.name, f.ownerName)
		t.lost = t.lost || !ok
		if token.IsExported(f.name) {
			t.exported(f.pkg, "field "+f.name, f.owner)
			t.lost = t.lost || t.r.reach().SetsFields && owner != nil &&
				t.r.reach().IsDynamic(typeid.LinkPath(owner.Path, owner.Name), f.ownerName)
		}
		for _, idx := range indexes {
			t.lost = t.lost || idx.punned[f.owner]
			for _, other := range idx.converted[f.owner] {
				t.field(fieldOf(other, f.index))
			}
			for _, instr := range idx.structs[f.owner] {
				t.fieldUse(f, instr)
			}
		}
	})
}

func (t *trace) fieldUse(f field, instr ir.Instruction) {
	switch instr := instr.(type) {
	case *ir.FieldAddr:
		if instr.Field == f.index && mayWriteThrough(instr) && t.r.canRun(instr) {
			t.forward(instr)
		}
	case *ir.Field:
		if instr.Field == f.index && isShared(instr.Type()) && t.r.canRun(instr) {
			t.forward(instr)
		}
	case *ir.CompositeValue:
		if _, zero := instr.Values[f.index].(*ir.Const); !zero && t.r.canRun(instr) {
			t.back(instr.Values[f.index], instr)
		}
	}
}

// mayWriteThrough reports whether the address of a field is used for more than loading a func or
// interface value. It spares asking whether the function can run.
func mayWriteThrough(addr *ir.FieldAddr) bool {
	return slices.ContainsFunc(*addr.Referrers(), func(instr ir.Instruction) bool {
		load, ok := instr.(*ir.Load)
		return !ok || isShared(load.Type())
	})
}

// exported notes that the way leads through an exported name of a package, which is a member of the type
// with the typeid.Owner owner, if that is not "".
func (t *trace) exported(path, name, owner string) {
	pkg := t.r.prog.Source.Package(path)
	if pkg == nil {
		t.open = true
		return
	}
	t.open = t.open || pkg.Name != "main" && !isInternal(pkg)
	if t.r.hasHiddenImporters(pkg) && (owner == "" || t.r.isExposed(pkg, owner)) {
		t.leaveGap(Exported, name)
	}
}

// isInternal reports whether only the standard library, which is all in view, can import a package.
func isInternal(pkg *source.Package) bool {
	return pkg.Standard && (strings.HasPrefix(pkg.Path, "internal/") || strings.Contains(pkg.Path, "/internal/"))
}
