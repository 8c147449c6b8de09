package callgraph

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A Field is a field of all structs of a type.
type Field struct {
	Name  string
	Pkg   string // that declares it; "" if any package can spell the same type
	owner string // typeid.Owner
	index int

	ownerName  string // without its package; "" for a struct without a name
	shape      string // the names of all its struct's fields
	unkeyed    int    // how many those are
	isOpen     bool   // all are exported, so that any importer can write a literal or a twin of the struct
	isEmbedded bool
	holds      holding
}

// holding is what the call graph needs to know of a field's type.
type holding uint8

const (
	holdsFuncs holding = 1 << iota
	holdsData
	holdsContainer
	holdsAnything // an error or an empty interface
	holdsSetters  // funcs, with a method that can store one, such as UnmarshalText
)

// FieldOf returns field i of the struct that owner is or points to.
func FieldOf(owner types.Type, i int) Field {
	f := Field{owner: typeid.Owner(owner), index: i}
	s := typeid.Struct(owner)
	if s == nil {
		return f
	}
	f.Name, f.shape, f.unkeyed, f.isOpen = s.Field(i).Name(), typeid.Owner(s), s.NumFields(), true
	for other := range s.Fields() {
		f.isOpen = f.isOpen && other.Exported()
	}
	named, isNamed := types.Unalias(typeid.Deref(owner)).(*types.Named)
	if isNamed {
		f.ownerName, s = named.Obj().Name(), named.Origin().Underlying().(*types.Struct)
	}
	if pkg := s.Field(i).Pkg(); pkg != nil && (isNamed || !f.isOpen) {
		f.Pkg = pkg.Path()
	}
	held := innermost(s.Field(i).Type())
	if iface, _ := held.Underlying().(*types.Interface); !carries(s.Field(i).Type()) {
		f.holds = holdsData
	} else if typeid.IsParam(held) {
		f.holds = holdsFuncs | holdsSetters | holdsData
	} else if !typeid.IsInterface(held) {
		if f.holds = holdsFuncs; hasSetter(s.Field(i).Type()) {
			f.holds |= holdsSetters
		}
	} else if iface.NumMethods() == 0 || typeid.IsError(held) {
		f.holds = holdsAnything
	}
	if f.isEmbedded = s.Field(i).Embedded(); isShared(s.Field(i).Type()) {
		f.holds |= holdsContainer
	}
	return f
}

func (g *Graph) fieldNode(q question, f Field) *node {
	return g.step(q, f, func(t trace) { t.field(f) })
}

func (t trace) field(f Field) {
	home := t.prog.Source.Package(f.Pkg)
	switch {
	case f.Pkg == "internal/abi": // hash and equality functions, which the compiler writes and which never allocate
		return
	case f.holds&holdsAnything != 0 && isOpaqueIn(home, types.Universe.Lookup("any").Type()):
		t.add(lost)
		return
	}
	if token.IsExported(f.Name) {
		t.exported(f.Pkg, "field "+f.Name, f.owner)
	}
	if f.isEmbedded {
		t.promoted(f)
	}
	t.reflectedOn(f, home)
	t.punned(f, home)
	for _, twin := range t.twins(f, home) {
		t.include(t.fieldNode(t.question, twin))
	}
	accesses, complete := t.accesses(f, t.question == uses || f.holds&holdsContainer != 0)
	if !complete {
		t.add(lost)
	}
	for _, instr := range accesses {
		switch instr := instr.(type) {
		case *ir.FieldAddr:
			if (t.question == uses || mayWriteThrough(instr)) && t.canRun(instr) {
				t.forward(instr)
			}
		case *ir.Field:
			if (t.question == uses || isShared(instr.Type())) && t.canRun(instr) {
				t.forward(instr)
			}
		case *ir.CompositeValue:
			if _, isZero := instr.Values[f.index].(*ir.Const); !isZero && t.canRun(instr) {
				t.back(instr.Values[f.index], instr)
			}
		}
	}
}

// promoted allows for the wrappers by which a struct in an interface, or a method expression, calls the methods of
// an embedded field. They have no source.
func (t trace) promoted(f Field) {
	home := t.prog.Source.Package(f.Pkg)
	isDynamic := home == nil || f.ownerName == "" || t.Reach().IsDynamic(typeid.LinkPath(home.Path, home.Name), f.ownerName)
	if (t.question == uses || f.holds&(holdsContainer|holdsSetters) != 0) && (isDynamic || t.Reach().CallsTypeArguments() || t.isPromotedByName(f, home)) {
		t.loseIn(home)
	}
}

// isPromotedByName reports whether the user has a method expression whose type leads to the struct of a field.
func (g *Graph) isPromotedByName(f Field, home *source.Package) bool {
	leads := typeSearch{f.owner, map[types.Type]bool{}}
	return slices.ContainsFunc(g.openUsers(g.dependentsOf(home)), func(idx *index) bool { return slices.ContainsFunc(idx.promoters, leads.from) })
}

// accesses returns the instructions that select a field, and the literals of its struct. Unless reads are
// wanted, it may leave out some that only read.
func (g *Graph) accesses(f Field, reads bool) (all []ir.Instruction, complete bool) {
	home := g.prog.Source.Package(f.Pkg)
	packages := []*source.Package{home}
	isPrivate := home.Tier() == source.Standard && f.ownerName != "" && !token.IsExported(f.ownerName) // no importer gets such a struct
	if home == nil || !isPrivate && (token.IsExported(f.Name) || f.isEmbedded && reads) {
		packages = g.dependentsOf(home)
	}
	indexes, complete := g.open(packages, func(pkg *source.Package) source.Filter {
		if f.isEmbedded && reads && (pkg == home || pkg.Tier() == source.User) { // a promoted method selects it unnamed
			return source.Filter{}
		}
		if pkg == home || f.isOpen && pkg.Tier() != source.Standard { // vet keeps unkeyed literals out of the rest
			return source.Filter{Identifier: f.Name, IsMember: true, SkipsCalls: !reads, Unkeyed: f.unkeyed}
		}
		return source.Filter{Identifier: f.Name, IsMember: true, SkipsCalls: !reads}
	})
	for _, idx := range indexes {
		for _, instr := range idx.structs[g.structKey(f)] {
			if i, selects := selectedField(instr); !selects || i == f.index {
				all = append(all, instr)
			}
		}
	}
	return all, complete
}

// structKey returns the key of a field's struct in an index. A library's structs go by the names of their
// fields, so that twins are one struct without anyone looking for the conversions between them.
func (g *Graph) structKey(f Field) string {
	if g.prog.Source.Package(f.Pkg).Tier() == source.User {
		return f.owner
	}
	return f.shape
}

func selectedField(instr ir.Instruction) (index int, ok bool) {
	switch instr := instr.(type) {
	case *ir.FieldAddr:
		return instr.Field, true
	case *ir.Field:
		return instr.Field, true
	}
	return 0, false
}

// twins returns the same field of the structs that the user's code converts f's struct to or from.
func (g *Graph) twins(f Field, home *source.Package) (twins []Field) {
	packages := g.dependentsOf(home)
	if !f.isOpen && (home.Tier() != source.User || !token.IsExported(f.Name) && !g.index(home).hasTwins(f.shape)) {
		packages = []*source.Package{home}
	}
	for _, idx := range g.openUsers(packages) {
		for _, other := range idx.converted[g.structKey(f)] {
			twins = append(twins, FieldOf(other, f.index))
		}
	}
	return twins
}

// punned loses the trace of a field whose struct goes through unsafe.Pointer, in its own package or the user's.
func (t trace) punned(f Field, home *source.Package) {
	for _, pkg := range t.dependentsOf(home) {
		if pkg != home && pkg.Tier() != source.User || pkg.Imports["unsafe"] == nil || !t.punsOf(pkg)[f.shape] {
			continue
		}
		if t.loseIn(home); pkg.Tier() != source.Standard {
			t.add(cast)
		}
	}
}

// mayWriteThrough reports whether the address of a field is used for more than loading a func or
// interface value. It spares asking whether the function can run.
func mayWriteThrough(addr *ir.FieldAddr) bool {
	return slices.ContainsFunc(*addr.Referrers(), func(instr ir.Instruction) bool {
		load, ok := instr.(*ir.Load)
		return !ok || isShared(load.Type())
	})
}

type globalStep string

func (g *Graph) globalNode(q question, v *ir.Global) *node {
	return g.step(q, globalStep(source.GlobalName(v)), func(t trace) {
		home := t.prog.Source.Package(v.Pkg.Pkg.Path())
		if token.IsExported(v.Name()) {
			t.exported(home.Path, "variable "+v.Name(), "")
		}
		references, complete := t.globalReferences(v)
		if !complete {
			t.add(lost)
		}
		for _, u := range references {
			if _, isLoad := u.at.(*ir.Load); (q == uses || !isLoad || holdsShared(v.Type())) && t.canRun(u.at) {
				t.stepForward(u.value, u.at)
			}
		}
	})
}

// exported notes that the way leads through an exported name of a package, which is a member of the type
// with the typeid.Owner owner, if that is not "".
func (t trace) exported(path, name, owner string) {
	pkg := t.prog.Source.Package(path)
	if pkg == nil || pkg.Name != "main" && !isInternal(pkg) {
		t.add(open)
	}
	if pkg != nil && t.hasHiddenImporters(pkg) && (owner == "" || t.isExposed(pkg, owner)) {
		t.add(t.fact(gap{Exported, name}))
	}
}

// isInternal reports whether only the standard library, which is all in the build, can import a package.
func isInternal(pkg *source.Package) bool {
	return pkg.Tier() == source.Standard && (strings.HasPrefix(pkg.Path, "internal/") || strings.Contains(pkg.Path, "/internal/"))
}
