package escape

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/source"
)

// load copies a part of what an address refers to into a part of a node.
func (s site) load(addr *node, part path, to *node, into path) {
	addr.watch(func(t *trace) { s.move(t.to.contents, t.then(part).in, to, into, site{}) })
}

// store copies a value into a part of what an address refers to.
func (s site) store(addr *node, part path, value *node) {
	if value == nil {
		return
	}
	addr.watch(func(t *trace) {
		switch target := t.to; target.kind {
		case lasting:
			s.giveAway(value, stored, "")
		case unfollowed:
			s.whenCarrying(value, target.follow)
		case taken:
			s.sinks = append(s.sinks, sink{site: s, value: value, fate: mixed, into: target})
			fallthrough
		case local, refilled:
			s.move(value, "", target.contents, t.then(part).in, s)
		}
	})
}

// giveAway records that a value goes where it may outlive the frame.
func (s site) giveAway(value *node, how fate, to string) {
	if value != nil {
		s.sinks = append(s.sinks, sink{site: s, value: value, fate: how, to: to})
		s.publish(value)
	}
}

// publish lets lasting memory into the objects that a value reaches, since other code can now write there.
func (a *analysis) publish(value *node) {
	value.watch(func(t *trace) {
		if o := t.to; o.kind == local && !o.isPublished {
			o.isPublished = true
			a.point(o.contents, anywhere, a.lasting)
			a.publish(o.contents)
		}
	})
}

// loadLatest is load, except that a part of a variable that has just been assigned has only that value.
func (s site) loadLatest(load *ir.Load, n *node) {
	base, part := s.staticAddress(load.X)
	var assigned []path
	isAssigned := func(at path) bool {
		return slices.ContainsFunc(assigned, func(p path) bool { return strings.HasPrefix(string(at), string(p)) })
	}
	for _, store := range s.latestStores(load, base) {
		_, target := s.staticAddress(store.Addr)
		hidden := len(assigned)
		s.node(store.Val).watch(func(t *trace) {
			at, ok := target.then(t.at).within(part)
			if ok && !slices.ContainsFunc(assigned[:hidden], func(p path) bool { return strings.HasPrefix(string(at), string(p)) }) {
				s.add(n, fact{at, t.pointer}, t, site{s.context, store})
			}
		})
		if rest, ok := target.within(part); ok && !rest.isVague() {
			assigned = append(assigned, rest)
		} else if !target.isVague() && strings.HasPrefix(string(part), string(target)) {
			assigned = append(assigned, "")
		}
	}
	s.node(load.X).watch(func(addr *trace) {
		addr.to.contents.watch(func(t *trace) {
			if rest, ok := t.at.within(addr.in); ok && !isAssigned(rest) {
				s.add(n, fact{rest, t.pointer}, t, site{})
			}
		})
	})
}

// staticAddress splits an address into a value and the fields selected from it.
func (s site) staticAddress(addr ir.Value) (base ir.Value, part path) {
	if selected, ok := addr.(*ir.FieldAddr); ok && s.Scratch.At(addr) == nil {
		base, part = s.staticAddress(selected.X)
		return base, part.then(field(selected.Field))
	}
	return addr, ""
}

// latestStores returns the stores through base that surely run before a load, the last first, as far back as
// nothing else can have written there.
func (s site) latestStores(load *ir.Load, base ir.Value) (stores []*ir.Store) {
	const lookBack = 200
	isPrivate := isPrivateVariable(base)
	b := load.Block()
	i := slices.Index(b.Instrs, ir.Instruction(load))
	for range lookBack {
		if i--; i < 0 {
			if len(b.Preds) != 1 {
				break
			}
			b = b.Preds[0]
			i = len(b.Instrs) - 1
		}
		switch instr := b.Instrs[i].(type) {
		case *ir.Store:
			if through, _ := s.staticAddress(instr.Addr); through == base {
				stores = append(stores, instr)
			} else if !isPrivate && op.HoldsPointers(instr.Val.Type()) {
				return stores
			}
		case ir.CallInstruction, *ir.RunDefers, *ir.Recv, *ir.Select:
			if !isPrivate {
				return stores
			}
		}
	}
	return stores
}

// isPrivateVariable reports whether v is a local variable that is only ever read and written by name.
func isPrivateVariable(v ir.Value) bool {
	_, ok := v.(*ir.Alloc)
	return ok && isOnlyAccessed(v)
}

func isOnlyAccessed(addr ir.Value) bool {
	return !slices.ContainsFunc(*addr.Referrers(), func(user ir.Instruction) bool {
		switch user := user.(type) {
		case *ir.Load:
			return false
		case *ir.Store:
			return user.Val == addr
		case *ir.FieldAddr:
			return !isOnlyAccessed(user)
		}
		return true
	})
}

// A refill is the memory of a scratch place.
type refill struct {
	place *scratch.Place
	cell  *object
	typ   types.Type
}

// refill returns the memory of a scratch place. The array or map that it holds from an earlier frame is
// scratch too, but not what that points to.
func (a *analysis) refill(place *scratch.Place, t types.Type, at site) *refill {
	r := a.places[place]
	if r != nil {
		return r
	}
	r = &refill{place, a.newObject(refilled, at), t}
	a.places[place], a.placeOrder = r, append(a.placeOrder, r)
	behind := a.newObject(refilled, at)
	a.point(behind.contents, anywhere, a.lasting)
	a.eachLeaf(t, "", func(at path, leaf types.Type) {
		if _, isMap := leaf.Underlying().(*types.Map); isMap || op.IsSlice(leaf) {
			a.point(r.cell.contents, at, behind)
		} else {
			a.point(r.cell.contents, at.then(anywhere), a.lasting)
		}
	})
	return r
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
			a.eachLeaf(r.typ, "", func(at path, _ types.Type) { a.point(r.cell.contents, at, memory) })
			a.solve()
		}
	}
	for _, r := range a.placeOrder {
		for _, t := range r.cell.contents.traces {
			if t.to.arena != nil && !slices.Contains(r.place.Arenas, t.to.arena) {
				r.place.Arenas = append(r.place.Arenas, t.to.arena)
			}
		}
	}
}

// builtin adds the edges of a call of a built-in function.
func (k *call) builtin(common *ir.CallCommon) {
	switch source.Builtin(common) {
	case "append":
		k.copy(k.args[0], k.result)
		k.point(k.result, "", k.newObject(local, k.site))
		for _, part := range k.args {
			k.copyElements(part, k.result, common.Args[0].Type())
		}
	case "copy":
		k.copyElements(k.args[1], k.args[0], common.Args[0].Type())
	case "recover":
		k.copy(k.anyLasting, k.result)
	default: // min, max and those of package unsafe return what they are given
		for _, arg := range k.args {
			k.copy(arg, k.result)
		}
	}
}

func (s site) copyElements(from, to *node, slice types.Type) {
	if !op.HasPlainElements(s.types.Apply(slice)) {
		elements := new(node)
		s.load(from, "", elements, "")
		s.store(to, "", elements)
	}
}
