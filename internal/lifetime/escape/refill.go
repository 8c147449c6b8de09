package escape

import (
	"go/types"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
)

// A refill is the memory of a scratch place.
type refill struct {
	place    *scratch.Var
	cell     *object
	elements *object // of the slices, maps and containers that it holds
	typ      types.Type
}

// refill returns the memory of a scratch place. The array or map that it holds from an earlier frame is
// scratch too. Since each frame fills it before reading it, what earlier frames stored there does not count.
func (a *analysis) refill(place *scratch.Var, t types.Type, at site) *refill {
	r := a.places[place]
	if r != nil {
		return r
	}
	r = &refill{place, a.newObject(refilled, at), a.newObject(refilled, at), t}
	a.places[place], a.placeOrder = r, append(a.placeOrder, r)
	a.eachLeaf(t, "", func(at path, leaf types.Type) {
		if op.HasElements(leaf) {
			a.point(r.cell.contents, at, r.elements)
		}
	})
	if a.getsLasting[place] {
		a.fillWithLasting(r)
	}
	return r
}

func (a *analysis) fillWithLasting(r *refill) {
	a.point(r.elements.contents, anywhere, a.lasting)
	a.eachLeaf(r.typ, "", func(at path, leaf types.Type) {
		if !op.HasElements(leaf) {
			a.point(r.cell.contents, at.then(anywhere), a.lasting)
		}
	})
}

// eachLeaf visits the parts of a type that are pointers, slices and the like.
func (a *analysis) eachLeaf(t types.Type, at path, visit func(path, types.Type)) {
	switch under := t.Underlying().(type) {
	case *types.Struct:
		for i := range under.NumFields() {
			a.eachLeaf(under.Field(i).Type(), at.then(field(i)), visit)
		}
	case *types.Array:
		a.eachLeaf(under.Elem(), at, visit)
	default:
		if op.HoldsPointers(t) {
			visit(at, t)
		}
	}
}

// fillScratch puts arena memory in the scratch places that no frame is seen to fill, and notes the arenas of
// the others.
func (a *analysis) fillScratch() {
	for i := 0; i < len(a.placeOrder); i++ {
		r := a.placeOrder[i]
		if !r.cell.carries {
			memory := a.newObject(taken, site{})
			memory.place, r.place.IsFilledElsewhere = r.place, true
			a.point(memory.contents, anywhere, a.lasting)
			if !a.getsArena[r.place] {
				a.fillWithLasting(r)
			}
			a.eachLeaf(r.typ, "", func(at path, _ types.Type) { a.point(r.cell.contents, at, memory) })
			a.solve()
		}
	}
	for _, r := range a.placeOrder {
		for _, t := range r.cell.contents.derivations {
			if t.to.arena != nil && !slices.Contains(r.place.Arenas, t.to.arena) {
				r.place.Arenas = append(r.place.Arenas, t.to.arena)
			}
		}
	}
}
