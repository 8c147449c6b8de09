package callgraph

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// GuessTypes returns the implementations of a method by every type in reachable code that has the methods
// of iface, and is converted to any interface or used as a type argument.
func (r *Graph) GuessTypes(iface *types.Interface, method *types.Func, within *ir.Function) Result {
	q := machine.Query{Method: linkMethod(method)}
	for m := range iface.Methods() {
		q.Interface = append(q.Interface, linkMethod(m))
	}
	pkg := r.prog.Source.PackageOf(within)
	result := r.Guess(q, pkg == nil || pkg.Standard)
	result.Targets = r.keepOn(r.islandOfSource(pkg), result.Targets)
	return result
}

// Guess returns the implementations for q. A call in the standard library may be on what reflection found.
func (r *Graph) Guess(q machine.Query, inStandard bool) Result {
	result := Result{Sealed: r.reach().IsClosed()}
	for _, impl := range r.reach().Implementations(q, inStandard || r.reach().Reflects) {
		result.Targets = append(result.Targets, Target{Impl: &impl, Guessed: true})
	}
	return result
}

func linkMethod(m *types.Func) machine.Method {
	method := machine.Method{Name: m.Name()}
	if !m.Exported() && m.Pkg().Name() != "main" { // under test, main goes by its import path
		method.Package = typeid.LinkPath(m.Pkg().Path(), m.Pkg().Name())
	}
	if signature, ok := typeid.Link(m.Type()); ok && !machine.MentionsMain(signature) {
		method.Signature = signature
	}
	return method
}

// typeOf finds the type of a guess in the source, without its type arguments. It is nil for a local type.
func (r *Graph) typeOf(impl machine.Implementation) types.Type {
	_, name, pointer := impl.TypeOrigin()
	if impl.Pkg == nil || impl.Pkg.Path == "runtime" {
		return nil
	}
	obj, ok := r.prog.Source.Packages[impl.Pkg.Index].Types().Scope().Lookup(name).(*types.TypeName)
	if !ok {
		return nil
	}
	if pointer {
		return types.NewPointer(obj.Type())
	}
	return obj.Type()
}

type guessKey struct {
	signature string
	home      island
}

// guessFuncs returns every function value with a signature that reachable code on an island makes, or gets
// from the standard library.
func (r *Graph) guessFuncs(sig *types.Signature, home island) []Target {
	key := guessKey{typeid.Of(sig), home}
	if targets, ok := r.funcValues[key]; ok {
		return targets
	}
	packages := slices.DeleteFunc(slices.Clone(r.prog.Source.Packages), func(p *source.Package) bool {
		return p.Standard || home != anywhere && r.islandOfSource(p) != home
	})
	t := r.newTrace()
	for _, idx := range r.open(packages, nil) {
		for _, use := range idx.funcValues {
			if typeid.MayMatch(typeid.Signature(use.value.Type()), sig) && r.canRun(use.at) {
				t.back(use.value, use.at)
			}
		}
	}
	t.run()
	var targets []Target
	for _, target := range t.funcs {
		if typeid.MayMatch(target.Func.Signature, sig) {
			target.Guessed = true
			targets = append(targets, target)
		}
	}
	targets = r.keepOn(home, targets)
	r.funcValues[key] = targets
	return targets
}

// importerCanImplement reports whether a package that is out of view could define or pass a value for an
// interface whose trace was lost.
func (r *Graph) importerCanImplement(iface *types.Interface, within *ir.Function) bool {
	if pkg := r.prog.Source.PackageOf(within); pkg == nil || !r.hasHiddenImporters(pkg) {
		return false
	}
	for m := range iface.Methods() {
		if !token.IsExported(m.Name()) {
			return false
		}
	}
	return true
}

func (r *Graph) hasHiddenImporters(pkg *source.Package) bool {
	return r.prog.PackageView && pkg.Given && pkg.Name != "main"
}

// isExposed reports whether the exported declarations of a package lead to a type with a typeid.Owner.
func (r *Graph) isExposed(pkg *source.Package, owner string) bool {
	if seen, ok := r.exposed[pkg]; ok {
		return seen[owner]
	}
	seen := map[string]bool{}
	r.exposed[pkg] = seen
	own := pkg.Types()
	var visit func(types.Type)
	visitIfExported := func(obj types.Object) {
		if v, isVar := obj.(*types.Var); obj.Exported() || isVar && v.Embedded() {
			visit(obj.Type())
		}
	}
	visit = func(t types.Type) {
		switch t := types.Unalias(t).(type) {
		case *types.Named:
			for arg := range t.TypeArgs().Types() {
				visit(arg)
			}
			if name := typeid.Of(t.Origin()); t.Obj().Pkg() == own && !seen[name] {
				seen[name] = true
				visit(t.Origin().Underlying())
				for m := range t.Origin().Methods() {
					visitIfExported(m)
				}
			}
		case *types.Struct:
			seen[typeid.Owner(t)] = true
			for f := range t.Fields() {
				visitIfExported(f)
			}
		case *types.Interface:
			for m := range t.Methods() {
				visitIfExported(m)
			}
		case *types.Signature:
			visit(t.Params())
			visit(t.Results())
		case *types.Tuple:
			for v := range t.Variables() {
				visit(v.Type())
			}
		case *types.Map:
			visit(t.Key())
			visit(t.Elem())
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		}
	}
	for _, name := range own.Scope().Names() {
		visitIfExported(own.Scope().Lookup(name))
	}
	return seen[owner]
}
