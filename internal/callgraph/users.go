package callgraph

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// maxStandardPackages is how many packages of the standard library one step of a trace may load. The
// callers of a much used function say little more than a guess does.
const maxStandardPackages = 5

// open returns the indexes of packages, loading them side by side. Of the standard library they are sure
// to list only the functions that mention one of some words, unless there are no words.
func (r *Graph) open(packages []*source.Package, words []string) []*index {
	var missing []*source.Package
	for _, pkg := range packages {
		if r.indexes[pkg] == nil {
			r.indexes[pkg] = new(index)
			missing = append(missing, pkg)
		}
	}
	source.Each(missing, func(pkg *source.Package) { r.indexes[pkg].start(pkg, r.prog.Source) })

	all := make([]*index, len(packages))
	var incomplete []*source.Package
	wanted := map[*source.Package][]*source.Postponed{}
	for i, pkg := range packages {
		all[i] = r.indexes[pkg]
		if more := r.takePending(pkg, words); len(more) > 0 {
			incomplete, wanted[pkg] = append(incomplete, pkg), more
		}
	}
	source.Each(incomplete, func(pkg *source.Package) { r.indexes[pkg].add(pkg.Build(wanted[pkg]), pkg, r.prog.Source) })
	return all
}

// takePending returns the functions that a package's index lacks. A generic one that is never instantiated
// cannot run, and is left out for good.
func (r *Graph) takePending(pkg *source.Package, words []string) (wanted []*source.Postponed) {
	idx := r.indexes[pkg]
	all := !pkg.Standard || words == nil
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" || idx.words[word] })
	if len(idx.pending) == 0 || !all && len(words) == 0 {
		return nil
	}
	idx.pending = slices.DeleteFunc(idx.pending, func(d *source.Postponed) bool {
		if !all && !slices.ContainsFunc(words, d.Mentions) {
			return false
		}
		if _, generic := source.Describe(d.Decl); !generic || len(r.prog.CompiledDecl(pkg, d.Decl)) > 0 {
			wanted = append(wanted, d)
		}
		return true
	})
	for _, word := range words {
		idx.words[word] = true
	}
	return wanted
}

// users returns the indexes of the packages that may use a name which a package declares: those above it
// that pass a test, if the name is exported. The words are as for open. It is not ok if there are too many to load.
func (r *Graph) users(path, name string, may func(*source.Package) bool, words ...string) (_ []*index, ok bool) {
	candidates := r.prog.Source.Packages
	owner := r.prog.Source.Package(path)
	switch {
	case path == "runtime":
		return nil, false
	case owner != nil && !token.IsExported(name):
		return r.open([]*source.Package{owner}, words), true
	case owner != nil:
		if r.dependents[owner] == nil {
			for _, pkg := range owner.Dependents() {
				r.dependents[owner] = append(r.dependents[owner], r.prog.Source.Packages[pkg.Index])
			}
		}
		candidates = r.dependents[owner]
	}
	var packages []*source.Package
	standard := 0
	for _, pkg := range candidates {
		if pkg.Path == "runtime" || pkg != owner && (pkg.Standard || r.indexes[pkg] == nil) && !may(pkg) {
			continue
		}
		if pkg.Standard {
			if standard++; standard > maxStandardPackages {
				return nil, false
			}
		}
		packages = append(packages, pkg)
	}
	return r.open(packages, words), true
}

// selecting passes the packages that may name a method or field. The standard library is formatted, so
// there a selector is one word.
func selecting(name string) func(*source.Package) bool {
	return func(pkg *source.Package) bool {
		return pkg.Standard && pkg.Mentions("."+name) || !pkg.Standard && pkg.Mentions(name)
	}
}

// naming passes the packages that may name a function or variable of another.
func naming(owner *types.Package, name string) func(*source.Package) bool {
	return func(pkg *source.Package) bool {
		if pkg.Standard {
			return pkg.Imports[strings.TrimPrefix(owner.Path(), "vendor/")] != nil && pkg.Mentions("."+name)
		}
		return pkg.Imports[owner.Path()] != nil && pkg.Mentions(name)
	}
}
