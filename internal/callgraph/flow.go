// Package callgraph finds what a func value or an interface value can hold.
//
// It traces the value back to where it was made, through variables, fields, containers, parameters and
// results in reachable code, loading packages as it goes. A struct field is one place for all values of
// its type. Where the trace is lost, it guesses: every type in any interface that has the methods, or every
// function value with the signature. Nothing here is safe for concurrent use.
package callgraph

import (
	"cmp"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Graph answers for one program.
type Graph struct {
	prog  *program.Program
	reach func() *machine.Reach

	indexes    map[*source.Package]*index
	dependents map[*source.Package][]*source.Package
	exposed    map[*source.Package]map[string]bool
	reachable  map[*ir.Function]bool
	traces     map[any]*trace
	funcValues map[guessKey][]Target
	islands    map[*buildgraph.Package]island
	depth      int
}

// New returns a Graph. It calls reach only when it first needs to know what can run.
func New(prog *program.Program, reach func() *machine.Reach) *Graph {
	return &Graph{
		prog: prog, reach: reach,
		indexes:    map[*source.Package]*index{},
		dependents: map[*source.Package][]*source.Package{},
		exposed:    map[*source.Package]map[string]bool{},
		reachable:  map[*ir.Function]bool{},
		traces:     map[any]*trace{},
		funcValues: map[guessKey][]Target{},
		islands:    map[*buildgraph.Package]island{},
	}
}

// A Target is one thing that a value can hold: a Func, a Type or an Impl.
type Target struct {
	Func    *ir.Function    // as the source refers to it: it may be imported, an instance or a wrapper
	Closure *ir.MakeClosure // binds the free variables of Func, if it has any
	Type    types.Type      // the dynamic type of an interface value; it may mention type parameters
	Impl    *machine.Implementation

	At      ir.Instruction // where the value is made; nil for an Impl
	Guessed bool           // only its type speaks for it
	Once    bool           // the value is what sync.OnceFunc or its kin made of it
}

// A Result is what a value can hold, besides nil.
type Result struct {
	Targets []Target
	Gap     Gap    // why there may be other targets
	Through string // what the Gap is about: a parameter, field or variable

	// Sealed is set if no code outside the view could add a target, so that no targets mean nil.
	Sealed bool

	// Sifted is set if an assertion on the way rules out a type, so that no targets mean that it always fails.
	Sifted bool
}

// A Gap is a reason why the targets of a value are not all known.
type Gap uint8

// The gaps.
const (
	NoGap       Gap = iota
	Uncalled        // it comes from a parameter of an exported root that nothing in view calls
	Exported        // the view is of one package, and an importer could supply it
	Untraceable     // a func value that reflection or the standard library may have made
)

// A Place is where a trace starts: a value, or a field of all structs of a type.
type Place struct {
	value ir.Value
	field field
}

// Value returns the place of v. If v is a container, its elements are meant.
func Value(v ir.Value) Place {
	for {
		switch inner := v.(type) {
		case *ir.Load:
			v = inner.X
		case *ir.IndexAddr:
			v = inner.X
		case *ir.FieldAddr:
			return Field(inner.X.Type(), inner.Field)
		case *ir.Field:
			return Field(inner.X.Type(), inner.Field)
		default:
			return Place{value: v}
		}
	}
}

// Field returns the place of field i of the struct that owner is or points to.
func Field(owner types.Type, i int) Place { return Place{field: fieldOf(owner, i)} }

// Funcs returns the functions that a place can hold, for a call with a signature from within a function.
func (r *Graph) Funcs(from Place, sig *types.Signature, within *ir.Function) Result {
	t := r.trace(from)
	result := r.begin(t)
	for _, target := range t.funcs {
		if typeid.MayMatch(target.Func.Signature, sig) || target.Closure == nil && source.IsWrapper(target.Func) && arity(target.Func, sig) {
			result.Targets = append(result.Targets, target)
		}
	}
	home := r.islandOfPlace(from)
	result.Targets = r.keepOn(home, result.Targets)
	if t.mustGuess(result) {
		for _, guess := range r.guessFuncs(sig, cmp.Or(home, r.islandOfFunc(within))) {
			if !slices.ContainsFunc(result.Targets, func(t Target) bool { return t.Func == guess.Func }) {
				result.Targets = append(result.Targets, guess)
			}
		}
		if pkg := r.prog.Source.PackageOf(within); t.lost && result.Gap == NoGap && (pkg == nil || pkg.Standard || r.reach().MakesFuncs) {
			result.Gap = Untraceable
		}
	}
	return result
}

func arity(fn *ir.Function, sig *types.Signature) bool { return len(fn.Params) == sig.Params().Len() }

// Types returns the dynamic types that a place can hold, for a call of a method of an interface from
// within a function.
func (r *Graph) Types(from Place, iface *types.Interface, method *types.Func, within *ir.Function) Result {
	if r.isStandardOnly(iface) {
		return r.GuessTypes(iface, method, within)
	}
	t := r.trace(from)
	result := r.begin(t)
	home, found := r.islandOfPlace(from), t.types
	// What is registered with the standard library, such as a log handler, counts wherever that is done.
	if method.Pkg() != nil && r.islandOfSource(r.prog.Source.Package(method.Pkg().Path())) != anywhere {
		found = r.keepOn(cmp.Or(home, r.islandOfFunc(within)), slices.Clone(found))
	}
	for _, target := range found {
		if typeid.MayImplement(target.Type, iface) {
			result.Targets = append(result.Targets, target)
		} else {
			result.Sifted = true
		}
	}
	if t.mustGuess(result) {
		result.Targets = append(result.Targets, r.keepOn(home, r.GuessTypes(iface, method, within).Targets)...)
		if t.lost && result.Gap == NoGap && r.importerCanImplement(iface, within) {
			result.Gap, result.Through = Exported, "the interface"
		}
	}
	return result
}

// isStandardOnly reports whether only the standard library can implement an interface, as with
// reflect.Type. Its few implementations are quicker to list than to trace.
func (r *Graph) isStandardOnly(iface *types.Interface) bool {
	for m := range iface.Methods() {
		if !m.Exported() && r.prog.Source.Package(m.Pkg().Path()).Standard {
			return true
		}
	}
	return false
}

func (r *Graph) begin(t *trace) Result {
	return Result{Gap: t.gap, Through: t.through, Sealed: r.reach().IsClosed() || !t.open && !t.lost}
}

// A Callee is a function with source that a call may run.
type Callee struct {
	// Body's parameters line up with the call's arguments, after the receiver of an interface call. That
	// receiver may be the dynamic value itself, what it points to, or a field embedded in it.
	Body    *ir.Function
	Closure *ir.MakeClosure // binds Body's free variables; nil if there are none
}

// Callees returns what a call within a function may run, in any context. They are not complete if one has
// no source, or if the value may come from out of view. A built-in function has none.
func (r *Graph) Callees(call *ir.CallCommon, within *ir.Function) (callees []Callee, complete bool) {
	complete = true
	add := func(fn *ir.Function, closure *ir.MakeClosure) {
		if fn != nil {
			fn = r.prog.Source.Body(fn)
		}
		if fn == nil {
			complete = false
		} else if callee := (Callee{fn, closure}); !slices.Contains(callees, callee) {
			callees = append(callees, callee)
		}
	}
	note := func(result Result) {
		complete = complete && result.Gap == NoGap && (len(result.Targets) > 0 || result.Sealed)
	}
	switch {
	case source.Builtin(call) != "":
	case call.StaticCallee() != nil:
		closure, _ := call.Value.(*ir.MakeClosure)
		add(call.StaticCallee(), closure)
	case !call.IsInvoke():
		result := r.Funcs(Value(call.Value), call.Signature(), within)
		note(result)
		for _, t := range result.Targets {
			add(t.Func, t.Closure)
		}
	default:
		seen := map[Place]bool{}
		var invoke func(Result)
		invoke = func(result Result) {
			note(result)
			for _, t := range result.Targets {
				if t.Impl != nil {
					t.Type = r.typeOf(*t.Impl)
				}
				if t.Type == nil {
					complete = false
				} else if method, inner, iface := Select(t.Type, call.Method); method == nil {
					continue
				} else if iface == nil {
					add(r.prog.Source.Declared(method), nil)
				} else if !seen[inner] {
					seen[inner] = true
					invoke(r.Types(inner, iface, call.Method, within))
				}
			}
		}
		invoke(r.Receivers(call, within))
	}
	return callees, complete
}

// Receivers returns the dynamic types of the receiver of an interface call, in any context.
func (r *Graph) Receivers(call *ir.CallCommon, within *ir.Function) Result {
	iface := call.Value.Type().Underlying().(*types.Interface)
	if typeid.IsParam(call.Value.Type()) {
		return r.GuessTypes(iface, call.Method, within)
	}
	return r.Types(Value(call.Value), iface, call.Method, within)
}

// Select returns the method that a value of type t runs for an interface's method, or nil. If it is
// promoted from an embedded interface, Select also returns that field and its type.
func Select(t types.Type, m *types.Func) (method *types.Func, embedded Place, iface *types.Interface) {
	method, path := typeid.Method(t, m)
	for _, i := range path {
		embedded, t = Field(t, i), typeid.Struct(t).Field(i).Type()
	}
	if len(path) > 0 {
		iface, _ = t.Underlying().(*types.Interface)
	}
	return method, embedded, iface
}
