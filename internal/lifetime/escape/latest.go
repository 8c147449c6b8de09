package escape

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

// loadLatest is load, except that a part of a variable that has just been assigned has only that value.
func (s site) loadLatest(load *ir.Load, n *node) {
	base, part := s.staticAddress(load.X)
	var assigned []path
	for _, store := range s.latestStores(load, base) {
		_, target := s.staticAddress(store.Addr)
		hidden := len(assigned)
		s.node(store.Val).watch(func(t *derivation) {
			at, ok := target.then(t.at).within(part)
			if ok && !slices.ContainsFunc(assigned[:hidden], at.startsWith) {
				s.add(n, fact{at, t.pointer}, t, site{s.context, store})
			}
		})
		if rest, ok := target.within(part); ok && !rest.isVague() {
			assigned = append(assigned, rest)
		} else if !target.isVague() && part.startsWith(target) {
			assigned = append(assigned, "")
		}
	}
	s.node(load.X).watch(func(addr *derivation) {
		if addr.to.kind == unfollowed {
			s.add(n, fact{anywhere, addr.pointer}, addr, site{})
			return
		}
		addr.to.contents.watch(func(t *derivation) {
			if rest, ok := t.at.within(addr.in); ok && !slices.ContainsFunc(assigned, rest.startsWith) {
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
	return !slices.ContainsFunc(*addr.Referrers(), func(referrer ir.Instruction) bool {
		switch referrer := referrer.(type) {
		case *ir.Load:
			return false
		case *ir.Store:
			return referrer.Val == addr
		case *ir.FieldAddr:
			return !isOnlyAccessed(referrer)
		}
		return true
	})
}
