package policy

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A Mark is a function under //hot:frame that this check covers.
type Mark struct {
	*directive.OnFunc
	Pkg     *source.Package
	Label   string // "World.Step"
	Generic bool
	Copies  []*machine.Func // none if it is generic and never instantiated
	By      *source.Package // that names it, if it is marked by name
}

// Marks returns the marked functions of the given packages, and the marked generic functions of other
// packages, with the copies that the given ones instantiate. It loads no IR.
func (p *Policy) Marks() []*Mark {
	var marks []*Mark
	instantiates := !p.prog.Source.Build.Test || TestsMayInstantiate(p.prog.Source)
	for _, pkg := range p.packages {
		for _, d := range pkg.Directives().Funcs {
			label, generic := source.Describe(d.Func)
			if d.Verb != directive.Frame || !(generic && instantiates) && !p.Covers(pkg, d.Func.Pos()) {
				continue
			}
			m := &Mark{OnFunc: d, Pkg: pkg, Label: label, Generic: generic}
			m.Copies = p.prog.CompiledDecl(pkg, d.Func)
			if !p.Covers(pkg, d.Func.Pos()) {
				m.Copies = slices.DeleteFunc(m.Copies, func(f *machine.Func) bool { return !f.CompiledIn().Given })
				if len(m.Copies) == 0 {
					continue
				}
			}
			m.Copies = machine.Distinct(m.Copies)
			marks = append(marks, m)
		}
	}
	return append(marks, p.marksByName(marks)...)
}

// marksByName returns the functions that the user's directives name, less those that have a mark as strict.
func (p *Policy) marksByName(others []*Mark) (marks []*Mark) {
	src, isSteady := p.prog.Source, map[*ast.FuncDecl]bool{}
	for _, m := range others {
		isSteady[m.Func] = m.Steady
	}
	named := slices.Clone(p.named[directive.Frame])
	slices.SortStableFunc(named, func(a, b *Named) int { return cmp.Compare(fmt.Sprint(a.Steady), fmt.Sprint(b.Steady)) })
	for _, d := range named {
		if src.Build.Test && !p.Covers(d.Pkg, d.Comment.Pos()) {
			continue
		}
		_, name := p.resolve(d.Name)
		for pkg, decl := range p.declarations(d.Name) {
			m := &Mark{OnFunc: &directive.OnFunc{Placed: d.Placed, Func: decl}, Pkg: pkg, By: d.Pkg}
			m.Label, m.Generic = source.Describe(decl)
			m.Copies = machine.Distinct(p.prog.CompiledDecl(pkg, decl))
			wasSteady, isMarked := isSteady[decl]
			if isMarked && (d.Steady || !wasSteady) || name == "*" && !p.isInWholePackage(m) {
				continue
			}
			isSteady[decl], src.MarkedByName[decl.Pos()] = d.Steady, true
			marks = append(marks, m)
		}
	}
	return marks
}

// isInWholePackage reports whether a mark on a whole package covers one of its functions.
func (p *Policy) isInWholePackage(m *Mark) bool {
	isCold := func(f *machine.Func) bool { return p.Cold(f) != nil || p.ColdByName(f) != nil }
	return m.Label != "init" && m.Func.Name.Name != "_" && m.Func.Body != nil && (m.Generic || len(m.Copies) > 0) &&
		!source.IsTestFile(p.prog.Source.Position(m.Func.Pos()).Filename) && !slices.ContainsFunc(m.Copies, isCold)
}

// TestsMayInstantiate reports whether the test files of a test binary may instantiate a marked generic
// function, and so make a root without holding a directive. Any generic code outside the standard library
// may do it for them.
func TestsMayInstantiate(src *source.Program) bool {
	return slices.ContainsFunc(src.Packages, marksGenerics) && slices.ContainsFunc(src.Packages, func(pkg *source.Package) bool {
		if !pkg.Given || !slices.ContainsFunc(pkg.Compiled, source.IsTestFile) {
			return false
		}
		_, info, err := pkg.TypeCheck(source.IsTestFile)
		if err != nil {
			return true // loading it for the check gives the error
		}
		for name := range info.Instances {
			if obj := info.Uses[name]; obj != nil && source.IsTestFile(src.Position(name.Pos()).Filename) && !src.Package(obj.Pkg().Path()).Standard {
				return true
			}
		}
		return false
	})
}

func marksGenerics(pkg *source.Package) bool {
	return !pkg.Standard && slices.ContainsFunc(pkg.Directives().Funcs, func(d *directive.OnFunc) bool {
		_, generic := source.Describe(d.Func)
		return generic && d.Verb == directive.Frame
	})
}

// Covers reports whether the directive at a position of a package is one that this check answers for. In
// a test binary only those of the test files are: the others are checked without the tests' values.
func (p *Policy) Covers(pkg *source.Package, pos token.Pos) bool {
	return pkg.Given && (!p.prog.Source.Build.Test || source.IsTestFile(p.prog.Source.Position(pos).Filename))
}
