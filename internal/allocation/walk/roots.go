package walk

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A root is a function that must not allocate.
type root struct {
	label    string
	pos      token.Pos
	steady   bool
	contract *policy.Contract // that makes it one, or nil
	scope    *policy.Scope
	start    *node // stands for its caller; findings outside the user's code are placed at its items
	compiled []*machine.Func
	counted  bool // is the user's, and not a library's generic function that they instantiate
}

func (w *Walker) addRoot(r *root, pkg *source.Package) {
	r.start, r.scope = &node{pkg: pkg, own: true, expanded: true}, w.policy.ScopeOf(pkg)
	w.roots = append(w.roots, r)
}

func (r *root) newItem(at ir.Instruction, pos token.Pos) *item {
	it := &item{in: r.start, pos: pos, label: r.label}
	if at != nil && source.Syntax(at) != nil {
		it.pos = source.Syntax(at).Pos()
	}
	r.start.items = append(r.start.items, it)
	return it
}

func (w *Walker) addMark(m *policy.Mark) {
	r := &root{label: m.Label, pos: m.Func.Name.Pos(), steady: m.Steady, compiled: m.Copies, counted: w.policy.Covers(m.Pkg, m.Func.Pos())}
	w.addRoot(r, m.Pkg)
	edges := edgesTo(m.Copies, nil)
	switch {
	case len(m.Copies) == 0 && !m.Generic:
		r.newItem(nil, r.pos).site = unknownSite(m.Label, "has no compiled code to check", "mark a function that has a body and a name")
	case len(edges) == 0:
	case m.Generic:
		w.addInstances(r, m)
	default:
		r.newItem(nil, r.pos).edges = edges
	}
}

// addInstances starts a marked generic function with the type arguments that the given packages name. If
// it may be instantiated in other ways too, all its compiled shapes are checked without them.
func (w *Walker) addInstances(r *root, m *policy.Mark) {
	fn := m.Pkg.Func(m.Label)
	if fn == nil {
		return // the package did not load
	}
	f := fn.Object().(*types.Func)
	instances, complete := w.flow.Instances(f)
	seen, fallback := map[string]bool{}, r.pos
	for _, instance := range instances {
		pkg := w.prog.Source.PackageOf(instance.At.Parent())
		t := &target{declared: f, context: constprop.Value{Func: instance.Func}.Enter(nil)}
		isOpen := slices.Contains(t.context.TypeArgs, nil) // generic code passes its own type arguments on
		complete = complete && !isOpen
		if !r.counted && !w.policy.Covers(pkg, instance.At.Pos()) {
			continue
		}
		if !r.counted && fallback == r.pos && source.Syntax(instance.At) != nil {
			fallback = source.Syntax(instance.At).Pos()
		}
		if key := w.world.Key(t.context); !isOpen && !seen[key] {
			seen[key] = true
			r.scope = w.policy.Join(r.scope, w.policy.ScopeOf(pkg))
			r.newItem(instance.At, r.pos).edges = edgesTo(w.prog.Entries(f, t.context.TypeArgs), t)
		}
	}
	if complete && (len(seen) > 0 || len(instances) > 0 && !r.counted && w.prog.Source.Build.Test) {
		return
	}
	if !r.counted && fallback == r.pos {
		fallback = w.prog.Source.Packages[m.Copies[0].CompiledIn().Index].Syntax()[0].Name.Pos()
	}
	r.newItem(nil, fallback).edges = edgesTo(m.Copies, nil)
}

// addContract makes a root of each implementation that a given package declares, or puts under c.
func (w *Walker) addContract(c *policy.Contract) {
	src := w.prog.Source
	if src.Build.Test && !w.policy.Covers(c.Pkg, c.Name.Pos()) {
		return
	}
	seen := map[machine.SourceLine]*root{}
	for _, t := range c.Implementations {
		origin, within := c.Pkg, c.Pkg.EagerFuncs()[0]
		if t.At != nil {
			origin, within = src.PackageOf(t.At.Parent()), t.At.Parent()
		}
		d := w.newDispatcher(new(item), within, nil)
		d.underContract = true
		if c.Method != nil {
			d.invoke(callgraph.Result{Targets: []callgraph.Target{t}}, c.Method)
		} else {
			d.callFuncs(callgraph.Result{Targets: []callgraph.Target{t}})
		}
		isGiven := func(f *machine.Func) bool { return f.Pkg.Given || f.CompiledIn().Given }
		if !origin.Given && !slices.ContainsFunc(d.compiled, isGiven) || len(d.compiled) == 0 && d.it.site == nil {
			continue
		}
		label, pos := w.nameImplementation(t, c)
		key := machine.SourceLine{Pkg: origin.Package, Base: label, Line: src.Position(pos).Line}
		if len(d.compiled) > 0 {
			key.Pkg = d.compiled[0].Pkg
		}
		r := seen[key]
		if r == nil {
			r = &root{label: label, pos: pos, steady: c.Steady, contract: c, counted: true}
			seen[key] = r
			w.addRoot(r, origin)
		}
		r.compiled = append(r.compiled, d.compiled...)
		it := r.newItem(t.At, pos)
		it.edges, it.site = d.it.edges, d.it.site
	}
	for _, gap := range c.Gaps {
		if gap.At != nil && src.PackageOf(gap.At.Parent()).Given || gap.At == nil && c.Pkg.Given {
			r := &root{label: c.Label, pos: c.Name.Pos(), steady: c.Steady, contract: c}
			w.addRoot(r, c.Pkg)
			r.newItem(gap.At, r.pos).site = unknownSite("a value for "+c.Label, "cannot be traced to where it is made", remedyWaive)
		}
	}
}

// nameImplementation returns the label of a target of a contract, and where it is declared if that is
// known, or else where it comes under the contract.
func (w *Walker) nameImplementation(t callgraph.Target, c *policy.Contract) (label string, pos token.Pos) {
	pos = c.Name.Pos()
	if t.At != nil && source.Syntax(t.At) != nil {
		pos = source.Syntax(t.At).Pos()
	}
	var f *types.Func
	switch {
	case t.Impl != nil:
		_, name, _ := t.Impl.TypeOrigin()
		return name + "." + c.Method.Name(), c.Name.Pos()
	case t.Type != nil:
		f, _ = typeid.Method(t.Type, c.Method)
	case t.Func.Parent() != nil:
		return source.Label(t.Func), t.Func.Source().Pos()
	default:
		f = t.Func.Object().(*types.Func)
	}
	if home := w.prog.Source.Package(f.Pkg().Path()); w.prog.IsOwn(home.Package) && home.Func(typeid.Short(f)) != nil {
		pos = home.Func(typeid.Short(f)).Pos()
	}
	return typeid.Short(f), pos
}

// A Root is the source of a root.
type Root struct {
	Func  *ir.Function
	Label string
}

// Roots returns the roots that have source in the user's own packages, loading it.
func (w *Walker) Roots() []Root {
	var all []Root
	seen := map[*ir.Function]bool{}
	for _, r := range w.roots {
		for _, f := range r.compiled {
			for _, fn := range w.sourcesUnder(f.Body(), 0) {
				if !seen[fn] && r.counted {
					seen[fn] = true
					all = append(all, Root{fn, r.label})
				}
			}
		}
	}
	return all
}

// sourcesUnder returns the source of a frame, or that of the method which it is a wrapper of.
func (w *Walker) sourcesUnder(frame *machine.Body, depth int) []*ir.Function {
	if !frame.Of.IsWrapper() || depth > 3 {
		if !w.prog.IsOwn(frame.Of.Pkg) {
			return nil
		}
		return w.prog.Sources(frame.Of)
	}
	var all []*ir.Function
	for _, inner := range frame.Inlined {
		all = append(all, w.sourcesUnder(inner, depth+1)...)
	}
	for _, c := range frame.Calls {
		if c.Callee != nil && c.Callee.BaseName() == frame.Of.BaseName() {
			all = append(all, w.sourcesUnder(c.Callee.Body(), depth+1)...)
		}
	}
	return all
}
