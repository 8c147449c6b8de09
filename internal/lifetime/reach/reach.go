// Package reach finds the functions that can reach an arena or a release, so that the rest need no analysis. It loads
// the source of a package only if its imports and its machine code say that it may hold one.
package reach

import (
	"go/types"
	"iter"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An Index answers for one component of a program.
type Index struct {
	prog        *program.Program
	graph       *callgraph.Graph
	places      scratch.Vars
	traits      []traits // by package index
	compiled    map[*machine.Func]bool
	takers      map[*ir.Function]bool
	invocations map[*source.Package]map[string][]ir.CallInstruction // by the method's name

	keepers map[*source.Package]map[string]bool // the names of the methods that may keep a slice

	outward map[any]bool                // by key: whether a function releases memory that its caller can see
	calls   map[ir.CallInstruction]bool // the dynamic calls that may run one that does
	meets   map[*ir.Function]bool       // the functions that name or call one
	due     []*ir.Function              // those that have met a new one since they were analysed
}

// New returns the index of a component.
func New(prog *program.Program, graph *callgraph.Graph, places scratch.Vars) *Index {
	x := &Index{
		prog: prog, graph: graph, places: places, compiled: map[*machine.Func]bool{}, takers: map[*ir.Function]bool{},
		outward: map[any]bool{}, calls: map[ir.CallInstruction]bool{}, meets: map[*ir.Function]bool{},
		invocations: map[*source.Package]map[string][]ir.CallInstruction{}, keepers: map[*source.Package]map[string]bool{},
	}
	x.surveyPackages()
	source.Each(x.ArenaUsers(), func(pkg *source.Package) { pkg.Funcs() })
	return x
}

// keyOf returns one key for a function, whichever package names it.
func keyOf(fn *ir.Function) any {
	if f, ok := fn.Object().(*types.Func); ok {
		return typeid.Func(f)
	}
	return fn
}

// namedBy yields the functions among the operands of fn's instructions.
func namedBy(fn *ir.Function) iter.Seq[*ir.Function] {
	return func(yield func(*ir.Function) bool) {
		var operands []*ir.Value
		for instr := range source.Instructions(fn) {
			operands = instr.Operands(operands[:0])
			for _, operand := range operands {
				if named, ok := (*operand).(*ir.Function); ok && !yield(named) {
					return
				}
			}
		}
	}
}

// Releases reports whether a call of fn may release memory that its caller can see. For the user's functions,
// that is as far as Propagate has got.
func (x *Index) Releases(fn *ir.Function) bool {
	pkg := x.prog.Source.PackageOf(fn)
	f, isDeclared := fn.Object().(*types.Func)
	switch {
	case op.Of(f) != op.None:
		return op.Of(f).Releases()
	case pkg == nil || x.isClosed(pkg.Package):
		return false
	case x.prog.IsOwn(pkg.Package):
		return x.outward[keyOf(fn)]
	case !isDeclared:
		return fn.Parent() != nil && x.Releases(source.Outermost(fn))
	}
	known, ok := x.outward[keyOf(fn)]
	if !ok {
		known = x.libraryReleases(f, pkg)
		x.outward[keyOf(fn)] = known
	}
	return known
}

// MeetsRelease reports whether something may be released during a call of fn.
func (x *Index) MeetsRelease(fn *ir.Function) bool { return x.meets[fn] || x.Releases(fn) }

// CallReleases reports whether a dynamic call may run a function of the user's that Releases.
func (x *Index) CallReleases(call ir.CallInstruction) bool { return x.calls[call] }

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

// HasKeepingMethod reports whether the package of a function has a method of some name that stores or sends a slice
// which it is given, as a Write must not.
func (x *Index) HasKeepingMethod(within *ir.Function, name string) bool {
	pkg := x.prog.Source.PackageOf(within)
	if x.keepers[pkg] == nil {
		x.keepers[pkg] = map[string]bool{}
		for _, fn := range pkg.Funcs() {
			if fn.Signature.Recv() != nil && slices.ContainsFunc(fn.Params, func(p *ir.Parameter) bool { return op.IsSlice(p.Type()) && isKept(p) }) {
				x.keepers[pkg][fn.Object().Name()] = true
			}
		}
	}
	return x.keepers[pkg][name]
}

func isKept(v ir.Value) bool {
	return slices.ContainsFunc(*v.Referrers(), func(use ir.Instruction) bool {
		switch use := use.(type) {
		case *ir.Store, *ir.MapUpdate, *ir.Send, *ir.Select, *ir.CompositeValue:
			return true
		case *ir.Slice:
			return isKept(use)
		}
		return false
	})
}
