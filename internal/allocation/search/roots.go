package search

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Root is a function that must not allocate.
type Root struct {
	Label    string
	Pos      token.Pos
	Steady   bool
	Contract *callgraph.Contract // that makes it one, or nil
	Mark     *policy.Mark        // or nil
	Counted  bool                // is the user's, and not a library's generic function that they instantiate
	Compiled []*machine.Func

	scope *policy.Scope
	start *sites.Node
}

// IsUninstantiated reports whether the root is generic, and has no code to check.
func (r *Root) IsUninstantiated() bool {
	return r.Mark != nil && r.Mark.Generic && len(r.Compiled) == 0
}

func (s *Searcher) addRoot(r *Root, pkg *source.Package) {
	r.start, r.scope = sites.NewStart(pkg), s.policy.ScopeOf(pkg)
	s.Roots = append(s.Roots, r)
}

// posOf returns where an instruction is, or if it is nil or has no source, another position.
func posOf(at ir.Instruction, otherwise token.Pos) token.Pos {
	if at != nil && source.Syntax(at) != nil {
		return source.Syntax(at).Pos()
	}
	return otherwise
}

func (s *Searcher) addMark(m *policy.Mark) {
	r := &Root{Label: m.Label, Pos: m.Func.Name.Pos(), Steady: m.Steady, Mark: m, Compiled: m.Copies, Counted: s.policy.Covers(m.Pkg, m.Func.Pos())}
	at := r.Pos
	if s.addRoot(r, m.Pkg); m.By != nil {
		r.Counted, r.scope = m.By.Given, s.policy.Join(r.scope, s.policy.ScopeOf(m.By))
		if !s.Prog.IsOwn(m.Pkg.Package) {
			r.Label, at = m.Pkg.Name+"."+m.Label, m.Comment.Pos()
		}
	}
	switch {
	case len(m.Copies) == 0 && !m.Generic:
		r.start.StartUnknown(at, sites.NotCompiled, m.Label)
	case m.Generic && slices.ContainsFunc(m.Copies, func(f *machine.Func) bool { return !f.IsAllocationFree() }):
		s.addInstances(r, m, at)
	default:
		r.start.Start(at, m.Copies)
	}
}

// addInstances starts a marked generic function with the type arguments that the given packages name. If
// it may be instantiated in other ways too, all its compiled shapes are checked without them.
func (s *Searcher) addInstances(r *Root, m *policy.Mark, at token.Pos) {
	fn := m.Pkg.Func(m.Label)
	if fn == nil {
		return // the package did not load
	}
	instances, complete := s.Graph.Instances(fn.Object().(*types.Func))
	seen, fallback, isLibrarys := map[string]bool{}, at, !r.Counted && m.By == nil
	for _, instance := range instances {
		pkg, args := s.Prog.Source.PackageOf(instance.At.Parent()), source.TypeArgsOf(instance.Func)
		isOpen := slices.ContainsFunc(args, typeid.IsGeneric) // generic code passes its own type arguments on
		complete = complete && !isOpen
		if isLibrarys && !s.policy.Covers(pkg, instance.At.Pos()) {
			continue
		}
		if isLibrarys && fallback == at {
			fallback = posOf(instance.At, at)
		}
		var key string
		for _, arg := range args {
			key += typeid.Of(arg) + ";"
		}
		if pos := at; !isOpen && !seen[key] {
			if s.Prog.IsOwn(pkg.Package) {
				pos = posOf(instance.At, at)
			}
			seen[key], r.scope = true, s.policy.Join(r.scope, s.policy.ScopeOf(pkg))
			s.StartInstance(r.start, pos, instance.Func)
		}
	}
	if complete && (len(seen) > 0 || len(instances) > 0 && isLibrarys && s.Prog.Source.Build.Test) {
		return
	}
	if isLibrarys && fallback == at {
		fallback = s.Prog.Source.Packages[m.Copies[0].CompiledIn().Index].Syntax()[0].Name.Pos()
	}
	r.start.Start(fallback, m.Copies)
}

// addContract makes a root of each implementation that a given package declares, or puts under c.
func (s *Searcher) addContract(c *callgraph.Contract) {
	src := s.Prog.Source
	if src.Build.Test && !s.policy.Covers(c.Pkg, c.Pos) {
		return
	}
	seen := map[machine.SourceLine]*Root{}
	for _, t := range c.Implementations.Targets {
		origin, within := c.Pkg, c.Pkg.EagerFuncs()[0]
		if t.At != nil {
			origin, within = src.PackageOf(t.At.Parent()), t.At.Parent()
		}
		targets, compiled := s.Implementation(c, t, within)
		isGiven := func(f *machine.Func) bool { return f.Pkg.Given || f.CompiledIn().Given }
		if targets == nil || !origin.Given && !slices.ContainsFunc(compiled, isGiven) {
			continue
		}
		label, pos := s.nameImplementation(t, c)
		key := machine.SourceLine{Pkg: origin.Package, Base: label, Line: src.Position(pos).Line}
		if len(compiled) > 0 {
			key.Pkg = compiled[0].Pkg
		}
		r := seen[key]
		if r == nil {
			r = &Root{Label: label, Pos: pos, Steady: c.Steady, Contract: c, Counted: true}
			seen[key] = r
			s.addRoot(r, origin)
		}
		r.Compiled = append(r.Compiled, compiled...)
		if s.Prog.IsOwn(origin.Package) {
			pos = posOf(t.At, pos)
		}
		r.start.StartAt(pos, targets)
	}
	for _, at := range c.Untraced {
		if at != nil && src.PackageOf(at.Parent()).Given || at == nil && c.Pkg.Given {
			r := &Root{Label: c.Label, Pos: c.Pos, Steady: c.Steady, Contract: c}
			s.addRoot(r, c.Pkg)
			r.start.StartUnknown(posOf(at, r.Pos), sites.Untraceable, c.Label)
		}
	}
}

// nameImplementation returns the label of a target of a contract, and where it is declared if that is
// known, or else where it comes under the contract.
func (s *Searcher) nameImplementation(t callgraph.Target, c *callgraph.Contract) (label string, pos token.Pos) {
	pos = posOf(t.At, c.Pos)
	var f *types.Func
	switch {
	case t.Impl != nil:
		_, name, _ := t.Impl.TypeOrigin()
		return name + "." + c.Method.Name(), c.Pos
	case t.Type != nil:
		f, _ = typeid.Method(t.Type, c.Method)
	case t.Func.Parent() != nil:
		return source.Label(t.Func), t.Func.Source().Pos()
	default:
		f = t.Func.Object().(*types.Func)
	}
	if f.Pkg() != nil {
		if home := s.Prog.Source.Package(f.Pkg().Path()); s.Prog.IsOwn(home.Package) && home.Func(typeid.Short(f)) != nil {
			pos = home.Func(typeid.Short(f)).Pos()
		}
	}
	return typeid.Short(f), pos
}
