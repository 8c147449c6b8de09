package policy

import (
	"cmp"
	"go/ast"
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/directive"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A Named is a directive that names what it applies to, with the package that states it.
type Named struct {
	*directive.Placed
	Pkg *source.Package
}

// A nameSet finds the directive that covers a function.
type nameSet map[string]*Named

// find returns the directive that covers "Func" or "Type.Method" of a package, or nil. With no name, it
// returns only one that covers the whole package.
func (s nameSet) find(path, name string) *Named {
	if len(s) == 0 {
		return nil
	}
	if d := cmp.Or(s[path+"."+name], s[path+".*"]); d != nil {
		return d
	}
	for {
		if d := s[path+"/..."]; d != nil {
			return d
		}
		slash := strings.LastIndex(path, "/")
		if slash < 0 {
			return nil
		}
		path = path[:slash]
	}
}

func (s nameSet) covering(f *machine.Func) *Named {
	if len(s) == 0 {
		return nil
	}
	name := ""
	if !f.IsLiteral() {
		name = strings.TrimSuffix(f.LocalName(), "-fm")
	}
	return s.find(f.Pkg.Path, name)
}

// resolve returns the packages of the build that a name is about, and what it names in them: "*" for all.
// An import path can hold dots itself, so the longest one wins.
func (p *Policy) resolve(qualified string) (packages []*source.Package, name string) {
	src := p.prog.Source
	if top, ok := strings.CutSuffix(qualified, "/..."); ok {
		return slices.DeleteFunc(slices.Clone(src.Packages), func(pkg *source.Package) bool {
			return pkg.Path != top && !strings.HasPrefix(pkg.Path, top+"/")
		}), "*"
	}
	for i := len(qualified) - 1; i > 0 && qualified[i] != '/'; i-- {
		if qualified[i] == '.' && src.Package(qualified[:i]) != nil {
			return []*source.Package{src.Package(qualified[:i])}, qualified[i+1:]
		}
	}
	return nil, ""
}

// declarations yields the functions and methods that a name covers.
func (p *Policy) declarations(qualified string) iter.Seq2[*source.Package, *ast.FuncDecl] {
	return func(yield func(*source.Package, *ast.FuncDecl) bool) {
		packages, name := p.resolve(qualified)
		source.Each(packages, func(pkg *source.Package) { pkg.Syntax() })
		for _, pkg := range packages {
			for _, file := range pkg.Syntax() {
				for _, decl := range file.Decls {
					fn, ok := decl.(*ast.FuncDecl)
					if !ok {
						continue
					}
					if label, _ := source.Describe(fn); (label == name || name == "*") && !yield(pkg, fn) {
						return
					}
				}
			}
		}
	}
}

// member returns the type, interface method or field that a name stands for, or the zero Marked.
func (p *Policy) member(qualified string) source.Marked {
	packages, name := p.resolve(qualified)
	if len(packages) != 1 || name == "*" {
		return source.Marked{}
	}
	typeName, memberName, isMember := strings.Cut(name, ".")
	named, ok := packages[0].Types().Scope().Lookup(typeName).(*types.TypeName)
	switch {
	case !ok:
		return source.Marked{}
	case !isMember:
		return source.Marked{Object: named}
	}
	obj, path, _ := types.LookupFieldOrMethod(named.Type(), true, named.Pkg(), memberName)
	if _, isField := obj.(*types.Var); len(path) != 1 || !isField && !types.IsInterface(named.Type()) {
		return source.Marked{}
	}
	return source.Marked{Object: obj, Owner: named.Type()}
}
