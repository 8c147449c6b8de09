package policy

import (
	"go/token"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/directive"
	"github.com/zeroalloc/zeroalloc/internal/machine"
	"github.com/zeroalloc/zeroalloc/internal/source"
)

// A Mark is a function under //hot:frame that this check covers.
type Mark struct {
	*directive.OnFunc
	Pkg     *source.Package
	Label   string // "World.Step"
	Generic bool
	Copies  []*machine.Func // none if it is generic and never instantiated
}

// Marks returns the marked functions of the given packages, and the marked generic functions of other
// packages, with the copies that the given ones instantiate. It loads no IR.
func (p *Policy) Marks() []*Mark {
	var marks []*Mark
	for _, pkg := range p.packages {
		for _, d := range pkg.Directives().Funcs {
			label, generic := source.Describe(d.Func)
			if d.Verb != directive.Frame || !generic && !p.Covers(pkg, d.Func.Pos()) {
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
	return marks
}

// MarksGenerics reports whether a program has a marked generic function. Any file may instantiate it, and
// so make a root without holding a directive.
func MarksGenerics(src *source.Program) bool {
	return slices.ContainsFunc(src.Packages, func(pkg *source.Package) bool {
		return !pkg.Standard && slices.ContainsFunc(pkg.Directives().Funcs, func(d *directive.OnFunc) bool {
			_, generic := source.Describe(d.Func)
			return generic && d.Verb == directive.Frame
		})
	})
}

// Covers reports whether the directive at a position of a package is one that this check answers for. In
// a test binary only those of the test files are: the others are checked without the tests' values.
func (p *Policy) Covers(pkg *source.Package, pos token.Pos) bool {
	return pkg.Given && (!p.prog.Source.Build.Test || source.IsTestFile(p.prog.Source.Position(pos).Filename))
}
