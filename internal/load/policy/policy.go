// Package policy says what the directives of a program ask for: which functions are roots, what is
// waived, and which directives are at fault.
package policy

import (
	"cmp"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/program"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A Policy holds the directives of a program. It is not safe for concurrent use.
type Policy struct {
	prog     *program.Program
	packages []*source.Package // those with directives

	cold      map[machine.SourceLine][]*directive.OnFunc
	named     map[directive.Verb][]*Named // of the user's modules, other than trusts
	coldNames nameSet
	tolerated nameSet
	trusts    []*Named
	scopes    []*Scope // by package index
	interned  map[string]*Scope
}

// New reads the directives of all packages outside the standard library.
func New(prog *program.Program) *Policy {
	p := &Policy{prog: prog, cold: map[machine.SourceLine][]*directive.OnFunc{}, interned: map[string]*Scope{},
		named: map[directive.Verb][]*Named{}, coldNames: nameSet{}, tolerated: nameSet{}}
	candidates := slices.DeleteFunc(slices.Clone(prog.Source.Packages), func(pkg *source.Package) bool { return pkg.Standard })
	source.Each(candidates, func(pkg *source.Package) { pkg.Directives() })
	for _, pkg := range prog.Source.Packages {
		var scope *Scope
		for _, dep := range pkg.Imports {
			if dep.Index < len(p.scopes) {
				scope = p.Join(scope, p.scopes[dep.Index])
			}
		}
		if !pkg.Standard {
			scope = p.Join(scope, p.read(pkg))
		}
		p.scopes = append(p.scopes, scope)
	}
	return p
}

// read records the directives of pkg, and returns the trusts that it states.
func (p *Policy) read(pkg *source.Package) *Scope {
	set := pkg.Directives()
	if len(set.Funcs)+len(set.Contracts)+len(set.Scratch)+len(set.Named)+len(set.ColdLiterals)+len(set.Allows)+len(set.Problems) > 0 {
		p.packages = append(p.packages, pkg)
	}
	for _, d := range set.Funcs {
		if d.Verb == directive.Cold {
			at := p.prog.Source.Position(d.Func.Name.Pos())
			place := machine.SourceLine{Pkg: pkg.Package, Base: filepath.Base(at.Filename), Line: at.Line}
			p.cold[place] = append(p.cold[place], d)
			if place.Line = p.prog.Source.Position(d.Func.Pos()).Line; place.Line != at.Line {
				p.cold[place] = append(p.cold[place], d)
			}
		}
	}
	var stated []int
	for _, placed := range set.Named {
		d := &Named{placed, pkg}
		switch {
		case d.Verb == directive.Trust:
			stated, p.trusts = append(stated, len(p.trusts)), append(p.trusts, d)
			continue
		case !pkg.User:
			continue
		case d.Verb == directive.Cold:
			p.coldNames[d.Name] = cmp.Or(p.coldNames[d.Name], d)
		case d.Verb == directive.Tolerate:
			p.tolerated[d.Name] = cmp.Or(p.tolerated[d.Name], d)
		}
		p.named[d.Verb] = append(p.named[d.Verb], d)
	}
	return p.intern(stated)
}

// Allows returns the kinds that are waived on a line of a package.
func (p *Policy) Allows(pkg *source.Package, at token.Position) finding.Kinds {
	var kinds finding.Kinds
	for _, allow := range pkg.Directives().AllowsAt(at.Filename, at.Line) {
		kinds |= allow.Kinds
	}
	return kinds
}

// IsCold reports whether fn is under a //hot:cold of its own, or is named by one. A func literal within such
// a function is not cold: it may be stored there, and called in a frame.
func (p *Policy) IsCold(fn *ir.Function) bool {
	pkg := p.prog.Source.PackageOf(fn)
	return pkg != nil && (p.ColdLiteral(fn) != nil || p.coldNames.find(pkg.Path, localName(fn, pkg)) != nil ||
		slices.ContainsFunc(pkg.Directives().Funcs, func(d *directive.OnFunc) bool {
			return d.Verb == directive.Cold && fn.Parent() == nil && fn.Source() != nil && d.Func.Pos() == fn.Source().Pos()
		}))
}

func localName(fn *ir.Function, home *source.Package) string {
	if fn.Parent() != nil {
		return ""
	}
	return strings.TrimPrefix(source.Name(fn), home.Path+".")
}

// ColdLiteral returns the //hot:cold above a func literal, or nil.
func (p *Policy) ColdLiteral(fn *ir.Function) *directive.Placed {
	if literal, ok := fn.Source().(*ast.FuncLit); ok {
		return p.prog.Source.PackageOf(fn).Directives().ColdLiterals[literal]
	}
	return nil
}

// ColdByName returns the //hot:cold that names f, or nil.
func (p *Policy) ColdByName(f *machine.Func) *Named { return p.coldNames.covering(f) }

// Tolerates returns the //hot:tolerate that covers f, or nil.
func (p *Policy) Tolerates(f *machine.Func) *Named { return p.tolerated.covering(f) }

// Cold returns the //hot:cold on the declaration of f, or nil.
func (p *Policy) Cold(f *machine.Func) *directive.Placed {
	for _, d := range p.cold[f.SourceLine] {
		if !f.IsLiteral() && d.Func.Name.Name == f.BaseName() {
			return d.Placed
		}
	}
	return nil
}

// A Scope is a set of trusts. Equal sets are the same pointer, and nil is the empty one.
type Scope struct {
	members []int // indexes in Policy.trusts, sorted
	byName  nameSet
}

// ScopeOf returns the trusts that hold for a package: its own, and those of all that it imports.
func (p *Policy) ScopeOf(pkg *source.Package) *Scope { return p.scopes[pkg.Index] }

// Join returns the union of two scopes.
func (p *Policy) Join(a, b *Scope) *Scope {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	members := slices.Concat(a.members, b.members)
	slices.Sort(members)
	return p.intern(slices.Compact(members))
}

func (p *Policy) intern(members []int) *Scope {
	if len(members) == 0 {
		return nil
	}
	var key []byte
	for _, i := range members {
		key = append(strconv.AppendInt(key, int64(i), 36), ' ')
	}
	scope := p.interned[string(key)]
	if scope == nil {
		scope = &Scope{members, nameSet{}}
		for _, i := range slices.Backward(members) {
			scope.byName[p.trusts[i].Name] = p.trusts[i]
		}
		p.interned[string(key)] = scope
	}
	return scope
}

// Trust returns the trust that covers f, or nil.
func (s *Scope) Trust(f *machine.Func) *Named {
	if s == nil {
		return nil
	}
	return s.byName.covering(f)
}

// Trusts reports whether fn is tolerated, or any of some packages trusts it.
func (p *Policy) Trusts(fn *ir.Function, by ...*source.Package) bool {
	home := p.prog.Source.PackageOf(fn)
	if home == nil {
		return false
	}
	name := localName(fn, home)
	return p.tolerated.find(home.Path, name) != nil || slices.ContainsFunc(by, func(pkg *source.Package) bool {
		return pkg != nil && p.ScopeOf(pkg) != nil && p.ScopeOf(pkg).byName.find(home.Path, name) != nil
	})
}
