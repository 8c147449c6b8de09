package callgraph

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"unique"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// An Origin is where a trace starts: a value, or a field of all structs of a type. The zero Origin is neither.
type Origin struct {
	value ir.Value
	field unique.Handle[Field]
}

// ValueOrigin returns the origin of v. If v is a container, its elements are meant.
func ValueOrigin(v ir.Value) Origin {
	for {
		switch inner := v.(type) {
		case *ir.Load:
			v = inner.X
		case *ir.IndexAddr:
			v = inner.X
		case *ir.FieldAddr:
			return FieldOrigin(inner.X.Type(), inner.Field)
		case *ir.Field:
			return FieldOrigin(inner.X.Type(), inner.Field)
		default:
			return Origin{value: v}
		}
	}
}

// FieldOrigin returns the origin that is field i of the struct that owner is or points to.
func FieldOrigin(owner types.Type, i int) Origin {
	return Origin{field: unique.Make(FieldOf(owner, i))}
}

func (g *Graph) originNode(from Origin) *node {
	var n *node
	if from.value != nil {
		n = g.backNode(sources, from.value, nil)
	} else if from != (Origin{}) {
		n = g.fieldNode(sources, from.field.Value())
	}
	if n == nil {
		return g.step(sources, nil, func(trace) {})
	}
	return n
}

// A Target is one thing that a value can hold: a Func, a Type or an Impl.
type Target struct {
	Func    *ir.Function    // as the source refers to it: it may be imported, an instance or a wrapper
	Closure *ir.MakeClosure // binds the free variables of Func, if it has any
	Type    types.Type      // the dynamic type of an interface value; it may mention type parameters
	Value   Origin          // of what the interface holds, if that is a func or a container
	Impl    *machine.Implementation

	At      ir.Instruction // where the value is made; nil for an Impl
	Guessed bool           // only its type speaks for it
	Once    bool           // the value is what sync.OnceFunc or its kin made of it
}

// An Answer is what a value can hold, besides nil. Equal answers are mostly the same pointer, and none may
// be changed.
type Answer struct {
	Targets []Target
	Lost    bool   // the trace could not be followed to its end, so the targets are a guess
	Gap     Gap    // why even a guess may lack some
	Through string // what the Gap is about: a parameter, field or variable

	Sealed bool // no code outside the build could add a target
	Sifted bool // an assertion on the way rules out a type
}

// IsComplete reports whether the targets are shown to be all that there are.
func (a *Answer) IsComplete() bool { return !a.Lost && a.Gap == NoGap }

// IsNil reports whether the value is shown to be always nil.
func (a *Answer) IsNil() bool { return a.IsComplete() && a.Sealed && len(a.Targets) == 0 }

// A Gap is a reason why the targets of a value are not all known.
type Gap uint8

// The gaps.
const (
	NoGap       Gap = iota
	Uncalled        // it comes from a parameter of an exported root that nothing in the build calls
	Exported        // one package is checked alone, and an importer could supply it
	Untraceable     // a func value that reflection, a cast or the standard library may have made
)

type answerKey struct {
	facts any // a *node, or the text of its set
	asked string
	tier  source.Tier
	open  bool
}

// answer returns what a node says to a question, which is worked out once for each set of facts.
func (g *Graph) answer(n *node, asked string, within *ir.Function, work func(*Answer, []fact)) *Answer {
	key := answerKey{n, asked, g.tierOf(within), g.hasHiddenImporters(g.prog.Source.PackageOf(within))}
	if g.answers[key] != nil {
		return g.answers[key]
	}
	facts, shared := g.solved(n), key
	if shared.facts = facts.String(); g.answers[shared] == nil {
		a := &Answer{Lost: facts.Has(lost), Sealed: g.Reach().IsClosed() || !facts.Has(open) && !facts.Has(lost)}
		all := facts.AppendTo(nil)
		for _, f := range all {
			if gap, ok := g.subjects[f].(gap); ok && (a.Gap == NoGap || cmp.Or(cmp.Compare(gap.kind, a.Gap), cmp.Compare(gap.through, a.Through)) < 0) {
				a.Gap, a.Through = gap.kind, gap.through
			}
		}
		work(a, all)
		g.answers[shared] = a
	}
	g.answers[key] = g.answers[shared]
	return g.answers[key]
}

// Funcs returns the functions that an origin can hold, for a call with a signature from within a function.
func (g *Graph) Funcs(from Origin, sig *types.Signature, within *ir.Function) *Answer {
	n := g.originNode(from)
	return g.answer(n, typeid.Of(sig), within, func(a *Answer, facts []fact) {
		a.Targets = g.funcsAmong(facts, sig)
		if !a.Lost && (len(a.Targets) > 0 || !n.facts.Has(uncalled)) {
			return
		}
		traced := map[*ir.Function]bool{}
		for _, t := range a.Targets {
			traced[t.Func] = true
		}
		for _, guess := range g.guessFuncs(sig) {
			if !traced[guess.Func] {
				a.Targets = append(a.Targets, guess)
			}
		}
		if a.Lost && a.Gap == NoGap && (g.tierOf(within) == source.Standard || n.facts.Has(cast) || g.mayBeMade(n, sig) || g.mayBeCast(sig)) {
			a.Gap = Untraceable
		}
	})
}

func (g *Graph) funcsAmong(facts []fact, sig *types.Signature) (targets []Target) {
	for _, id := range facts {
		if f, ok := g.subjects[id].(funcValue); ok && f.mayHave(sig) {
			targets = append(targets, Target{Func: f.fn, Closure: f.closure, At: f.at, Once: f.once})
		}
	}
	slices.SortFunc(targets, g.compareTargets)
	return targets
}

// Types returns the dynamic types that an origin can hold, for a call of a method of an interface from
// within a function.
func (g *Graph) Types(from Origin, iface *types.Interface, method *types.Func, within *ir.Function) *Answer {
	if g.isStandardOnly(iface) {
		return g.GuessTypes(iface, method, within)
	}
	n := g.originNode(from)
	return g.answer(n, method.Id()+typeid.Of(iface), within, func(a *Answer, facts []fact) {
		a.Targets, a.Sifted = g.typesAmong(facts, iface)
		if a.Lost = a.Lost || n.facts.Has(anyType); a.Lost || len(a.Targets) == 0 && n.facts.Has(uncalled) {
			a.Sealed = a.Sealed && (!a.Lost || g.Reach().IsClosed())
			a.Targets = append(a.Targets, g.guess(linkQuery(iface, method), g.tierOf(within) == source.Standard || n.facts.Has(reflected))...)
		}
		if a.Lost && a.Gap == NoGap && g.importerCanImplement(iface, within) {
			a.Gap, a.Through = Exported, "the interface"
		}
	})
}

// Boxed returns the types that are traced to an empty interface, with no guess for what is lost.
func (g *Graph) Boxed(from Origin, within *ir.Function) *Answer {
	return g.answer(g.originNode(from), "any", within, func(a *Answer, facts []fact) {
		a.Targets, _ = g.typesAmong(facts, types.NewInterfaceType(nil, nil))
	})
}

// Unboxed returns what may be asserted of an empty interface, by the user or in the package of a function,
// beyond what Boxed says: other interfaces, and if Boxed may lack a type, everything. An assertion can get the
// value only if its operand has all the facts of that.
func (g *Graph) Unboxed(from Origin, within *ir.Function) (outcomes []ir.Value) {
	facts := g.solved(g.originNode(from))
	if facts.IsEmpty() {
		return nil
	}
	mayLack := facts.Has(lost) || facts.Has(anyType)
	indexes := g.openUsers(g.Packages)
	if home := g.prog.Source.PackageOf(within); home.Tier() != source.User {
		own, _ := g.open([]*source.Package{home}, spelling(""))
		indexes = append(indexes, own...)
	}
	for _, idx := range indexes {
		for _, u := range idx.assertions {
			eachOutcome(u.at, func(v ir.Value) {
				if (mayLack || typeid.IsInterface(v.Type())) && g.canRun(u.at) && facts.SubsetOf(g.solved(g.originNode(ValueOrigin(u.value)))) {
					outcomes = append(outcomes, v)
				}
			})
		}
	}
	return outcomes
}

// typesAmong returns the boxed types that implement an interface: each once for a package, unless its
// values carry.
func (g *Graph) typesAmong(facts []fact, iface *types.Interface) (targets []Target, sifted bool) {
	for _, id := range facts {
		if b, ok := g.subjects[id].(box); ok && !typeid.IsParam(b.of.Type()) {
			t := Target{Type: b.of.Type(), At: b.at}
			if carries(t.Type) {
				t.Value = ValueOrigin(b.of)
			}
			targets = append(targets, t)
		}
	}
	slices.SortFunc(targets, g.compareTargets)
	type key struct {
		typ   string
		value Origin
		in    *source.Package
	}
	seen := map[key]bool{}
	targets = slices.DeleteFunc(targets, func(t Target) bool {
		k := key{typeid.Of(t.Type), t.Value, g.prog.Source.PackageOf(t.At.Parent())}
		if seen[k] {
			return true
		}
		seen[k] = true
		implements := typeid.MayImplement(t.Type, iface)
		sifted = sifted || !implements
		return !implements
	})
	return targets, sifted
}

// isStandardOnly reports whether only the standard library can implement an interface, as with
// reflect.Type. Its few implementations are quicker to list than to trace.
func (g *Graph) isStandardOnly(iface *types.Interface) bool {
	for m := range iface.Methods() {
		if !m.Exported() && g.prog.Source.Package(m.Pkg().Path()).Tier() == source.Standard {
			return true
		}
	}
	return false
}

func (g *Graph) compareTargets(a, b Target) int {
	if order := g.compareInstructions(a.At, b.At); order != 0 || a.Func == nil {
		return order
	}
	return cmp.Or(cmp.Compare(a.Func.String(), b.Func.String()), cmp.Compare(fmt.Sprint(a.Once), fmt.Sprint(b.Once)))
}

// compareInstructions gives an order that does not depend on when their packages were loaded.
func (g *Graph) compareInstructions(a, b ir.Instruction) int {
	if a == nil || b == nil {
		return cmp.Compare(fmt.Sprint(a != nil), fmt.Sprint(b != nil))
	}
	return cmp.Or(g.prog.Source.CompareFuncs(a.Parent(), b.Parent()), cmp.Compare(a.ID(), b.ID()))
}
