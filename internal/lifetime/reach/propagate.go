package reach

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Propagate calls analyse for each function of the user's that names or calls one which releases. It says whether
// that function's own callers can see a release. A function comes up again if another of its callees turns out to.
func (x *Index) Propagate(analyse func(*ir.Function) bool) {
	seeds := slices.DeleteFunc(slices.Clone(x.graph.Packages), func(pkg *source.Package) bool { return !x.prog.IsOwn(pkg.Package) || !x.mayRelease(pkg) })
	source.Each(seeds, func(pkg *source.Package) { pkg.Funcs() })
	for _, pkg := range seeds {
		for _, fn := range pkg.Funcs() {
			for named := range namedBy(fn) {
				if x.Releases(named) {
					x.meet(fn)
				}
			}
		}
	}
	for len(x.due) > 0 {
		x.visit(x.due[0], map[*ir.Function]bool{}, analyse)
	}
}

// visit analyses a function that is due, after those of its callees that are.
func (x *Index) visit(fn *ir.Function, seen map[*ir.Function]bool, analyse func(*ir.Function) bool) {
	seen[fn] = true
	for named := range namedBy(fn) {
		i := slices.IndexFunc(x.due, func(due *ir.Function) bool { return due.Name() == named.Name() && keyOf(due) == keyOf(named) })
		if i >= 0 && !seen[x.due[i]] {
			x.visit(x.due[i], seen, analyse)
		}
	}
	x.due = slices.DeleteFunc(x.due, func(due *ir.Function) bool { return due == fn })
	if !analyse(fn) || x.outward[keyOf(fn)] {
		return
	}
	x.outward[keyOf(fn)] = true
	isValue := fn.Parent() != nil
	if isValue {
		x.meet(fn.Parent())
	}
	for _, referrer := range x.graph.Referrers(fn) {
		x.meet(referrer.Parent())
		isValue = isValue || !op.IsCallOf(referrer, fn)
	}
	var sites []ir.CallInstruction
	if isValue {
		sites, _ = x.graph.Callers(fn)
	} else if fn.Signature.Recv() != nil {
		sites = x.ownInvocations(fn)
	}
	for _, site := range sites {
		if site.Common().StaticCallee() == nil {
			if x.calls[site] = true; x.IsSpecific(site.Common(), site.Parent()) {
				x.meet(site.Parent())
			}
		}
	}
}

// ownInvocations returns the user's interface calls that have the name of a method. The call graph is asked what one
// runs when it is analysed. To ask it for the callers would load every library that has a Close or a Reset.
func (x *Index) ownInvocations(method *ir.Function) (sites []ir.CallInstruction) {
	name := method.Object().Name()
	packages := slices.DeleteFunc(slices.Clone(x.graph.Packages), func(pkg *source.Package) bool {
		return !x.prog.IsOwn(pkg.Package) || !method.Object().Exported() && pkg != x.prog.Source.PackageOf(method) || !pkg.Spells(name)
	})
	source.Each(packages, func(pkg *source.Package) { pkg.Funcs() })
	for _, pkg := range packages {
		if x.invocations[pkg] == nil {
			x.invocations[pkg] = invocationsIn(pkg)
		}
		for _, site := range x.invocations[pkg][name] {
			if len(site.Common().Args) == method.Signature.Params().Len() {
				sites = append(sites, site)
			}
		}
	}
	return sites
}

func invocationsIn(pkg *source.Package) map[string][]ir.CallInstruction {
	byName := map[string][]ir.CallInstruction{}
	for _, fn := range pkg.Funcs() {
		for instr := range source.Instructions(fn) {
			if site, ok := instr.(ir.CallInstruction); ok && site.Common().IsInvoke() {
				byName[site.Common().Method.Name()] = append(byName[site.Common().Method.Name()], site)
			}
		}
	}
	return byName
}

func (x *Index) meet(fn *ir.Function) {
	if pkg := x.prog.Source.PackageOf(fn); x.IsOwn(fn) && pkg.Path != op.ArenaPath && !slices.Contains(x.due, fn) {
		x.meets[fn], x.due = true, append(x.due, fn)
	}
}
