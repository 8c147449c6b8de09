package callgraph

import (
	"fmt"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// GuessTypes returns the implementations of a method by every type that has the methods of iface, and that
// reachable code converts to any interface.
func (g *Graph) GuessTypes(iface *types.Interface, method *types.Func, within *ir.Function) *Answer {
	return g.Guess(linkQuery(iface, method), g.tierOf(within) == source.Standard)
}

// Guess returns the implementations for q. A call in the standard library may be on what reflection found.
func (g *Graph) Guess(q machine.Query, inStandard bool) *Answer {
	key := answerKey{asked: fmt.Sprint(q), open: inStandard}
	if g.answers[key] == nil {
		g.answers[key] = &Answer{Targets: g.guess(q, inStandard), Lost: true, Sealed: g.Reach().IsClosed()}
	}
	return g.answers[key]
}

func (g *Graph) guess(q machine.Query, reflection bool) (targets []Target) {
	for _, impl := range g.Reach().Implementations(q, reflection || g.reflectsOutsideStandard() != 0) {
		targets = append(targets, Target{Impl: &impl, Guessed: true})
	}
	return targets
}

// TypeArguments is GuessTypes for a call on a type parameter whose argument is not known.
func (g *Graph) TypeArguments(constraint *types.Interface, method *types.Func, within *ir.Function) *Answer {
	dynamic := g.GuessTypes(constraint, method, within)
	key := answerKey{facts: dynamic}
	if g.answers[key] == nil {
		all := *dynamic
		all.Targets = slices.Clip(all.Targets)
		for _, impl := range g.Reach().TypeArgumentMethods(method.Name()) {
			all.Targets = append(all.Targets, Target{Impl: &impl, Guessed: true})
		}
		g.answers[key] = &all
	}
	return g.answers[key]
}

func linkQuery(iface *types.Interface, method *types.Func) machine.Query {
	q := machine.Query{Method: linkMethod(method)}
	for m := range iface.Methods() {
		q.Interface = append(q.Interface, linkMethod(m))
	}
	return q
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
func (g *Graph) typeOf(impl machine.Implementation) types.Type {
	_, name, pointer := impl.TypeOrigin()
	if impl.Pkg == nil || impl.Pkg.Path == "runtime" {
		return nil
	}
	obj, ok := g.prog.Source.Packages[impl.Pkg.Index].Types().Scope().Lookup(name).(*types.TypeName)
	if !ok {
		return nil
	}
	if pointer {
		return types.NewPointer(obj.Type())
	}
	return obj.Type()
}

type guessStep string

// guessNode returns the node of every func value with a signature that reachable code outside the standard
// library makes, or gets from there.
func (g *Graph) guessNode(sig *types.Signature) *node {
	return g.step(sources, guessStep(typeid.Of(sig)), func(t trace) {
		indexes, _ := t.open(t.canSpell(sig), spelling(""))
		for _, idx := range indexes {
			for _, u := range idx.funcValues {
				if typeid.MayMatch(typeid.Signature(u.value.Type()), sig) && t.canRun(u.at) {
					t.back(u.value, u.at)
				}
			}
		}
	})
}

func (g *Graph) guessFuncs(sig *types.Signature) []Target {
	targets := g.funcsAmong(g.solved(g.guessNode(sig)).AppendTo(nil), sig)
	for i := range targets {
		targets[i].Guessed = true
	}
	return targets
}

// canSpell returns the packages outside the standard library that can have a value with a signature: those
// above all its named types, and those with generic code.
func (g *Graph) canSpell(sig *types.Signature) []*source.Package {
	packages := g.Packages
	for _, vars := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range vars.Variables() {
			if named, ok := types.Unalias(innermost(v.Type())).(*types.Named); ok && named.Obj().Pkg() != nil {
				if above := g.dependentsOf(g.prog.Source.Package(named.Obj().Pkg().Path())); len(above) < len(packages) {
					packages = above
				}
			}
		}
	}
	generic := g.Reach().GenericPackages()
	return slices.DeleteFunc(slices.Clone(g.Packages), func(pkg *source.Package) bool {
		return pkg.Tier() == source.Standard || !generic[pkg.Package] && !slices.Contains(packages, pkg)
	})
}

// mayBeCast reports whether non-standard code casts func values to or from a signature, so that one of another
// type may have taken the way on which a trace is lost.
func (g *Graph) mayBeCast(sig *types.Signature) bool {
	packages := slices.DeleteFunc(g.canSpell(sig), func(pkg *source.Package) bool { return pkg.Imports["unsafe"] == nil })
	matches := func(pointer types.Type) bool {
		cast := typeid.Signature(typeid.Deref(pointer))
		return cast != nil && typeid.MayMatch(cast, sig)
	}
	indexes, _ := g.open(packages, spelling(""))
	return slices.ContainsFunc(indexes, func(idx *index) bool {
		return slices.ContainsFunc(idx.casts, func(c *ir.Convert) bool { return (matches(c.Type()) || matches(c.X.Type())) && g.canRun(c) })
	})
}

// mayBeMade reports whether a func value whose trace is lost may be one that package reflect made. That
// takes a trace that leads to reflection, or an assertion of its type on what reflection gave.
func (g *Graph) mayBeMade(n *node, sig *types.Signature) bool {
	if _, close := g.reflection(nil); close&machine.MakesFuncs == 0 {
		return false
	}
	if n.facts.Has(reflected) {
		return true
	}
	indexes, _ := g.open(g.canSpell(sig), spelling(""))
	for _, idx := range indexes {
		for _, v := range idx.assertedFuncs {
			if typeid.MayMatch(typeid.Signature(v.Type()), sig) && g.solved(g.originNode(Origin{value: v})).Has(reflected) {
				return true
			}
		}
	}
	return false
}
