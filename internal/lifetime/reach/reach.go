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
	prog        *program.Program
	traits      []traits // by package index
	compiled    map[*machine.Func]bool
	library     map[string]bool
	places      scratch.Vars
	takers      map[*ir.Function]bool
	takingCalls map[any]bool // by method or arity

	loaded    []*source.Package
	referrers map[any][]referrer // by the key of what they use
	outward   map[any]bool       // keys of what may release memory that its caller can see
	values    map[any]bool       // keys of the functions that are used as values
	releases  map[*ir.Function]bool
	pending   []any
}

// The keys of what can be called, besides the *ir.Function of a func literal.
type (
	declaration string // a function or method, by typeid.Func
	method      string // any method of a name and signature
	signature   string // any func value
)

// A referrer is a function that calls or mentions another.
type referrer struct {
	fn     *ir.Function
	shares bool // it may hand over memory that its own caller can see
}

// New indexes the user's packages.
func New(prog *program.Program, places scratch.Vars) *Index {
	x := &Index{
		prog: prog, places: places, takers: map[*ir.Function]bool{}, takingCalls: map[any]bool{},
		compiled: map[*machine.Func]bool{}, library: map[string]bool{},
		referrers: map[any][]referrer{}, outward: map[any]bool{}, values: map[any]bool{}, releases: map[*ir.Function]bool{},
	}
	x.surveyPackages()
	x.findTakers()
	var first, rest []*source.Package
	for _, pkg := range prog.Source.Packages {
		switch {
		case !prog.IsOwn(pkg.Package):
		case x.mayRelease(pkg):
			first = append(first, pkg)
		case pkg.Path != op.ArenaPath:
			rest = append(rest, pkg)
		}
	}
	names := x.add(first)
	// A package can release through an interface without importing any pool.
	x.add(slices.DeleteFunc(rest, func(pkg *source.Package) bool {
		return !pkg.Mentions("interface") || !slices.ContainsFunc(names, pkg.Mentions)
	}))
	return x
}

// add indexes packages, and returns the names of the methods that release outward.
func (x *Index) add(packages []*source.Package) (methods []string) {
	source.Each(packages, func(pkg *source.Package) { pkg.Funcs() })
	x.loaded = append(x.loaded, packages...)
	for _, pkg := range packages {
		for _, fn := range pkg.Funcs() {
			x.scan(fn)
		}
	}
	for key := range x.outward {
		x.pending = append(x.pending, key)
	}
	for ; len(x.pending) > 0; x.pending = x.pending[1:] {
		for _, u := range x.referrers[x.pending[0]] {
			x.releases[u.fn] = true
			if !u.shares || !x.mark(keyOf(u.fn)) {
				continue
			}
			if f := op.Declared(u.fn); f != nil && f.Signature().Recv() != nil && x.mark(methodKey(f)) {
				methods = append(methods, f.Name())
			}
			if u.fn.Parent() != nil || x.values[keyOf(u.fn)] {
				x.mark(signature(typeid.Of(u.fn.Signature)))
			}
		}
	}
	return methods
}

// mark records that a key releases outward, and reports whether that is new.
func (x *Index) mark(key any) bool {
	if x.outward[key] {
		return false
	}
	x.outward[key] = true
	x.pending = append(x.pending, key)
	return true
}

func (x *Index) scan(fn *ir.Function) {
	var operands []*ir.Value
	for instr := range source.Instructions(fn) {
		var called *ir.Value
		if call, ok := instr.(ir.CallInstruction); ok && source.Builtin(call.Common()) == "" {
			called = &call.Common().Value
			x.scanCall(fn, call.Common())
		}
		operands = instr.Operands(operands[:0])
		for _, operand := range operands {
			if used, ok := (*operand).(*ir.Function); ok && operand != called {
				x.values[keyOf(used)] = true
				x.use(used, referrer{fn, true})
				if source.IsWrapper(used) && x.Releases(used) {
					x.mark(signature(typeid.Of(used.Signature)))
				}
			}
		}
	}
}

func (x *Index) scanCall(fn *ir.Function, call *ir.CallCommon) {
	callee := call.StaticCallee()
	if callee == nil {
		if x.IsSpecific(call, fn) {
			x.referrers[dynamicKey(call)] = append(x.referrers[dynamicKey(call)], referrer{fn, true})
		}
		return
	}
	// A callee may reset an arena that it has from anywhere, but can put back only what it is given.
	args := call.Args
	if op.OfCall(call) == op.Put {
		args = args[1:]
	}
	own := len(args) > 0 && !slices.ContainsFunc(args, isShared) && (op.OfCall(call) == op.Put || !x.IsNearArena(fn))
	x.use(callee, referrer{fn, !own || callee.Parent() != nil})
}

func (x *Index) use(callee *ir.Function, by referrer) {
	key := keyOf(callee)
	if len(x.referrers[key]) == 0 && x.Releases(callee) {
		x.mark(key)
	}
	x.referrers[key] = append(x.referrers[key], by)
}

// isShared reports whether the caller of a function may know a value of it. It cannot know what comes
// straight from a pool, unless the function returns it, which is then reported there.
func isShared(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Const, *ir.Global:
		return false
	case *ir.MakeInterface:
		return isShared(v.X)
	case *ir.TypeAssert:
		return isShared(v.X)
	case *ir.Extract:
		return isShared(v.Tuple)
	case *ir.Call:
		return op.OfCall(&v.Call) != op.Get && (v.Call.StaticCallee() == nil || len(v.Call.Args) > 0)
	}
	return true
}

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

// Funcs returns the user's functions in which something may be released, in a fixed order.
func (x *Index) Funcs() []*ir.Function {
	var all []*ir.Function
	for _, pkg := range x.loaded {
		for _, fn := range pkg.Funcs() {
			if x.releases[fn] {
				all = append(all, fn)
			}
		}
	}
	return all
}
