// Package reach finds the functions that can reach an arena or a release, so that the rest need no analysis. It loads
// the source of a package only if its imports and its machine code say that it may hold one.
package reach

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An Index answers for one program.
type Index struct {
	packages    []*source.Package
	prog        *program.Program
	traits      []traits // by package index
	compiled    map[*machine.Func]bool
	library     map[string]bool
	places      scratch.Vars
	takers      map[*ir.Function]bool
	takingCalls map[any]bool // by method or arity

	funcs     []*ir.Function         // of the packages that are loaded
	declared  map[any]*ir.Function   // by key
	named     map[*ir.Function][]any // the keys that each function refers to
	referrers map[any][]*ir.Function // by the key of what they call or mention
	values    map[any]bool           // keys of the functions that are used as values
	outward   map[any]bool           // keys of what releases memory that its caller can see
	meets     map[*ir.Function]bool  // the referrers of those
	isDue     map[*ir.Function]bool  // those that have met a new one since they were analysed
	methods   []string               // the names of the methods that release outward
}

// The keys of what can be called, besides the *ir.Function of a func literal.
type (
	declaration string // a function or method, by typeid.Func
	method      string // any method of a name and signature
	signature   string // any func value
)

// New returns the index of a program.
func New(prog *program.Program, packages []*source.Package, places scratch.Vars) *Index {
	x := &Index{
		prog: prog, packages: packages, places: places, takers: map[*ir.Function]bool{}, takingCalls: map[any]bool{},
		compiled: map[*machine.Func]bool{}, library: map[string]bool{},
		declared: map[any]*ir.Function{}, named: map[*ir.Function][]any{}, referrers: map[any][]*ir.Function{},
		values: map[any]bool{}, outward: map[any]bool{}, meets: map[*ir.Function]bool{}, isDue: map[*ir.Function]bool{},
	}
	x.surveyPackages()
	x.findTakers()
	return x
}

// Propagate calls analyse for each function of the user's that names one which releases, callees first. It
// says whether that function's own callers can see a release. Where calls form a cycle, one may come up again.
func (x *Index) Propagate(analyse func(*ir.Function) bool) {
	rest := slices.DeleteFunc(slices.Clone(x.packages), func(pkg *source.Package) bool {
		return !x.prog.IsOwn(pkg.Package) || pkg.Path == op.ArenaPath
	})
	for wanted := x.mayRelease; ; {
		var next []*source.Package
		rest = slices.DeleteFunc(rest, func(pkg *source.Package) bool {
			if !wanted(pkg) {
				return false
			}
			next = append(next, pkg)
			return true
		})
		if len(next) == 0 {
			return
		}
		x.add(next)
		for len(x.isDue) > 0 {
			seen := map[*ir.Function]bool{}
			for _, fn := range x.funcs {
				x.visit(fn, seen, analyse)
			}
		}
		// A package can release through an interface without importing any pool, but must spell the method.
		wanted = func(pkg *source.Package) bool { return slices.ContainsFunc(x.methods, pkg.Mentions) }
	}
}

func (x *Index) visit(fn *ir.Function, seen map[*ir.Function]bool, analyse func(*ir.Function) bool) {
	if fn == nil || seen[fn] {
		return
	}
	seen[fn] = true
	for _, key := range x.named[fn] {
		x.visit(x.declared[key], seen, analyse)
	}
	if !x.isDue[fn] {
		return
	}
	if delete(x.isDue, fn); !analyse(fn) {
		return
	}
	x.mark(keyOf(fn))
	if f := op.Declared(fn); f != nil && f.Signature().Recv() != nil && x.mark(methodKey(f)) && f.Exported() {
		x.methods = append(x.methods, f.Name())
	}
	if fn.Parent() != nil || x.values[keyOf(fn)] {
		x.mark(signature(typeid.Of(fn.Signature)))
	}
}

func (x *Index) add(packages []*source.Package) {
	source.Each(packages, func(pkg *source.Package) { pkg.Funcs() })
	for _, pkg := range packages {
		for _, fn := range pkg.Funcs() {
			x.funcs, x.declared[keyOf(fn)] = append(x.funcs, fn), fn
			x.scan(fn)
		}
	}
}

// mark records that a key releases outward, and reports whether that is new.
func (x *Index) mark(key any) bool {
	if x.outward[key] {
		return false
	}
	x.outward[key] = true
	for _, fn := range x.referrers[key] {
		x.meets[fn], x.isDue[fn] = true, true
	}
	return true
}

func (x *Index) scan(fn *ir.Function) {
	var operands []*ir.Value
	for instr := range source.Instructions(fn) {
		var called *ir.Value
		if call, ok := instr.(ir.CallInstruction); ok && source.Builtin(call.Common()) == "" {
			called = &call.Common().Value
			if call.Common().StaticCallee() == nil && x.IsSpecific(call.Common(), fn) {
				x.refer(fn, dynamicKey(call.Common()))
			}
		}
		operands = instr.Operands(operands[:0])
		for _, operand := range operands {
			used, ok := (*operand).(*ir.Function)
			if !ok {
				continue
			}
			key := keyOf(used)
			if len(x.referrers[key]) == 0 && x.Releases(used) {
				x.mark(key)
			}
			if x.refer(fn, key); operand != called {
				x.values[key] = true
				if source.IsWrapper(used) && x.Releases(used) {
					x.mark(signature(typeid.Of(used.Signature)))
				}
			}
		}
	}
}

func (x *Index) refer(fn *ir.Function, key any) {
	if others := x.referrers[key]; len(others) == 0 || others[len(others)-1] != fn {
		x.named[fn], x.referrers[key] = append(x.named[fn], key), append(others, fn)
	}
	if x.outward[key] {
		x.meets[fn], x.isDue[fn] = true, true
	}
}

// MeetsRelease reports whether something may be released during a call of fn.
func (x *Index) MeetsRelease(fn *ir.Function) bool { return x.meets[fn] || x.Releases(fn) }

func keyOf(fn *ir.Function) any {
	if f, ok := fn.Object().(*types.Func); ok {
		if recv := f.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
			return methodKey(f)
		}
		return declaration(typeid.Func(f))
	}
	return fn
}

func methodKey(f *types.Func) method {
	sig := f.Signature()
	return method(f.Name() + string(rune('0'+sig.Params().Len())) + string(rune('0'+sig.Results().Len())))
}

func dynamicKey(call *ir.CallCommon) any {
	if call.IsInvoke() {
		return methodKey(call.Method)
	}
	return signature(typeid.Of(call.Signature()))
}

// Releases reports whether a call of fn may release memory that its caller can see.
func (x *Index) Releases(fn *ir.Function) bool {
	if f, ok := fn.Object().(*types.Func); ok && f.Pkg() != nil {
		return x.FuncReleases(f)
	}
	if pkg := x.prog.Source.PackageOf(fn); pkg != nil && !x.prog.IsOwn(pkg.Package) {
		return !x.isClosed(pkg.Package) && x.Releases(source.Outermost(fn))
	}
	return x.outward[fn]
}

// FuncReleases is Releases for a declared function.
func (x *Index) FuncReleases(f *types.Func) bool {
	pkg := x.prog.Source.Package(f.Pkg().Path())
	switch recv := f.Signature().Recv(); {
	case op.Of(f) != op.None:
		return op.Of(f).Releases()
	case recv != nil && types.IsInterface(recv.Type()):
		return x.outward[methodKey(f)]
	case pkg == nil || x.isClosed(pkg.Package):
		return false
	case x.prog.IsOwn(pkg.Package):
		return x.outward[declaration(typeid.Func(f))]
	}
	name := typeid.Func(f)
	known, ok := x.library[name]
	if !ok {
		known = x.libraryReleases(f, pkg)
		x.library[name] = known
	}
	return known
}

// CallReleases reports whether some function of the user's that fits a dynamic call releases outward.
func (x *Index) CallReleases(call *ir.CallCommon) bool { return x.outward[dynamicKey(call)] }

// IsSpecific reports whether a dynamic call within a function is worth following for a release. Where there are
// only pools, that is not so for the likes of io.Closer and func(), of which most release nothing.
func (x *Index) IsSpecific(call *ir.CallCommon, within *ir.Function) bool {
	switch {
	case x.IsNearArena(within):
		return true
	case !call.IsInvoke():
		return slices.ContainsFunc(call.Args, func(arg ir.Value) bool { return op.HoldsPointers(arg.Type()) })
	case call.Method.Pkg() == nil:
		return false
	}
	pkg := x.prog.Source.Package(call.Method.Pkg().Path())
	return pkg != nil && !pkg.Standard
}

// IsNamedOnce reports whether just one function of the user's names fn.
func (x *Index) IsNamedOnce(fn *ir.Function) bool { return len(x.referrers[keyOf(fn)]) == 1 }
