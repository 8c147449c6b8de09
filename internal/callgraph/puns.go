package callgraph

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// punsOf returns the shapes of the structs whose memory a package reaches under another type. The standard
// library casts a struct's address to hide it from escape analysis, and writes nothing through that.
func (g *Graph) punsOf(pkg *source.Package) map[string]bool {
	idx := g.index(pkg)
	if idx.punned != nil {
		return idx.punned
	}
	idx.punned = map[string]bool{}
	casts := source.Filter{Identifier: "unsafe"}
	postponed := slices.DeleteFunc(slices.Clone(pkg.Postponed()), func(d *source.Postponed) bool { return !casts.PassesFunc(d) })
	for _, fn := range slices.Concat(pkg.EagerFuncs(), pkg.Build(postponed)) {
		for instr := range source.Instructions(fn) {
			if c, ok := instr.(*ir.Convert); ok {
				if addPunned(idx.punned, c.Type()); pkg.Tier() != source.Standard {
					addPunned(idx.punned, c.X.Type())
					if field, ok := c.X.(*ir.FieldAddr); ok && slices.ContainsFunc(*c.Referrers(), isArithmetic) {
						addPunned(idx.punned, field.X.Type())
					}
				}
			}
		}
	}
	return idx.punned
}

// isArithmetic reports whether a use of an unsafe.Pointer may move it to another field.
func isArithmetic(use ir.Instruction) bool {
	v, ok := use.(ir.Value)
	if !ok {
		return false
	}
	basic, ok := v.Type().Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Uintptr || basic.Kind() == types.UnsafePointer)
}

// isReinterpreted reports whether a conversion is half of a cast from one pointer type straight to another.
func isReinterpreted(c *ir.Convert) bool {
	differ := func(first, second *ir.Convert) bool {
		from, to := first.X.Type(), second.Type()
		return typeid.Deref(from) != from && typeid.Deref(to) != to && !types.Identical(from, to)
	}
	if first, ok := c.X.(*ir.Convert); ok {
		return differ(first, c)
	}
	return slices.ContainsFunc(*c.Referrers(), func(use ir.Instruction) bool {
		second, ok := use.(*ir.Convert)
		return ok && differ(c, second)
	})
}

// addPunned adds the structs that lie in the memory behind a pointer, at any depth.
func addPunned(shapes map[string]bool, pointer types.Type) {
	var within func(types.Type)
	within = func(t types.Type) {
		switch u := t.Underlying().(type) {
		case *types.Array:
			within(u.Elem())
		case *types.Struct:
			shapes[typeid.Owner(u)] = true
			for f := range u.Fields() {
				within(f.Type())
			}
		}
	}
	if p, ok := pointer.Underlying().(*types.Pointer); ok {
		if slice, ok := p.Elem().Underlying().(*types.Slice); ok {
			within(slice.Elem())
		}
		within(p.Elem())
	}
}
