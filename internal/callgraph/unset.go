package callgraph

import (
	"go/token"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// IsNeverSet reports whether the package variable or field at an address always holds its zero value:
// nothing in the program stores anything else there, or takes its address for more than that.
func (g *Graph) IsNeverSet(addr ir.Value) bool {
	var n *node
	switch addr := addr.(type) {
	case *ir.Global:
		n = g.step(sources, unsetStep{source.GlobalName(addr)}, func(t trace) { t.setsGlobal(addr) })
	case *ir.FieldAddr:
		f := FieldOf(addr.X.Type(), addr.Field)
		n = g.step(sources, unsetStep{f}, func(t trace) { t.setsField(f) })
	}
	return n != nil && !g.solved(n).Has(lost)
}

type unsetStep struct{ of any }

// isInReach reports whether all code that can store in what a package declares is Go source in the build.
func (g *Graph) isInReach(home *source.Package, name string) bool {
	return home.Tier() != source.Standard && len(home.Assembly) == 0 && home.Imports["runtime/cgo"] == nil &&
		(!token.IsExported(name) || home.Name == "main" || !g.prog.PackageView && g.Reach().IsClosed())
}

// sets reports whether a use of an address may leave something other than zero there.
func (g *Graph) sets(addr ir.Value, instr ir.Instruction) bool {
	_, isLoad := instr.(*ir.Load)
	store, isStore := instr.(*ir.Store)
	return !isLoad && !(isStore && store.Addr == addr && source.IsZero(store.Val)) && g.counts(instr)
}

// counts reports whether an instruction can run, in this program or in one that imports it.
func (g *Graph) counts(instr ir.Instruction) bool {
	return g.mayRun(instr) && (g.tierOf(instr.Parent()) == source.User || !g.Reach().IsClosed() || g.canRun(instr))
}

func (t trace) setsGlobal(v *ir.Global) {
	home := t.prog.Source.Package(v.Pkg.Pkg.Path())
	if !t.isInReach(home, v.Name()) || home.Imports["unsafe"] != nil && home.Spells("linkname") {
		t.add(lost)
		return
	}
	references, complete := t.globalReferences(v)
	if !complete || slices.ContainsFunc(references, func(u use) bool { return t.sets(u.value, u.at) }) {
		t.add(lost)
	}
}

func (t trace) setsField(f Field) {
	home := t.prog.Source.Package(f.Pkg)
	if !t.isInReach(home, f.Name) {
		t.add(lost)
		return
	}
	accesses, complete := t.accesses(f, false)
	isSet := !complete || slices.ContainsFunc(accesses, func(instr ir.Instruction) bool {
		switch instr := instr.(type) {
		case *ir.FieldAddr:
			return slices.ContainsFunc(*instr.Referrers(), func(use ir.Instruction) bool { return t.sets(instr, use) })
		case *ir.CompositeValue:
			return !source.IsZero(instr.Values[f.index]) && t.counts(instr)
		}
		return false
	})
	if isSet || f.isEmbedded || len(t.twins(f, home)) > 0 || t.isCopiedAsBytes(f, home) {
		t.add(lost)
		return
	}
	t.punned(f, home)
	t.reflectedOn(f, home)
}

// isCopiedAsBytes reports whether the user gives the struct of a field to generic code that uses package
// unsafe, as a reader of saved games may.
func (g *Graph) isCopiedAsBytes(f Field, home *source.Package) bool {
	leads := typeSearch{f.owner, map[types.Type]bool{}}
	return slices.ContainsFunc(g.openUsers(g.dependentsOf(home)), func(idx *index) bool {
		return slices.ContainsFunc(idx.typeArguments, func(arg typeArgument) bool {
			pkg := g.prog.Source.Package(arg.of.Pkg().Path())
			return pkg.Tier() != source.Standard && pkg.Imports["unsafe"] != nil && leads.from(arg.typ)
		})
	})
}

// Stores returns the values that are stored in a package variable. They are not complete if its address is
// used for anything but loads and stores.
func (g *Graph) Stores(v *ir.Global) (stores []*ir.Store, complete bool) {
	references, complete := g.globalReferences(v)
	for _, u := range references {
		if store, ok := u.at.(*ir.Store); ok && store.Addr == u.value {
			stores = append(stores, store)
		} else if _, isLoad := u.at.(*ir.Load); !isLoad {
			complete = false
		}
	}
	return stores, complete
}

// OnlyValue returns what a package variable is initialized with, if nothing can assign it again, or else nil.
func (g *Graph) OnlyValue(v *ir.Global) ir.Value {
	home := g.prog.Source.Package(v.Pkg.Pkg.Path())
	if !g.isInReach(home, v.Name()) || home.Imports["unsafe"] != nil && home.Spells("linkname") {
		return nil
	}
	if stores, complete := g.Stores(v); complete && len(stores) == 1 && stores[0].Parent() == home.EagerFuncs()[0] {
		return stores[0].Val
	}
	return nil
}
