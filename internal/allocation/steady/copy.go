package steady

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A workingCopy is a local struct that is read from somewhere, changed, and always stored there again. That is
// the only way to change a struct in a map, and it is taken for the original.
type workingCopy struct {
	from       ir.Value         // the address or the map
	read       *ir.Store        // the store that fills it
	writeBacks []ir.Instruction // the loads whose values go back
}

// asWorkingCopy returns v as a working copy, or nil.
func asWorkingCopy(v ir.Value) *workingCopy {
	const maxUses = 64
	variable, ok := v.(*ir.Alloc)
	if !ok || typeid.Struct(variable.Type()) == nil || len(*variable.Referrers()) > maxUses {
		return nil
	}
	i := slices.IndexFunc(*variable.Referrers(), func(use ir.Instruction) bool { _, ok := use.(*ir.Store); return ok })
	if i < 0 {
		return nil
	}
	read := (*variable.Referrers())[i].(*ir.Store)
	from, key := originOf(read.Val)
	if from == nil || read.Addr != variable {
		return nil
	}
	c := &workingCopy{from: from, read: read}
	for _, use := range *variable.Referrers() {
		if load, ok := use.(*ir.Load); ok && len(*load.Referrers()) == 1 && isStoreAt((*load.Referrers())[0], from, key) &&
			!anyBetween(read, load, func(instr ir.Instruction) bool { return changes(instr, from) || changes(instr, key) }) {
			c.writeBacks = append(c.writeBacks, load)
		}
	}
	return when(c.writeBacks != nil && c.keepsChangesAt(variable), c)
}

// originOf returns the address that v is loaded from, or its map and key.
func originOf(v ir.Value) (from, key ir.Value) {
	switch v := v.(type) {
	case *ir.Load:
		return v.X, nil
	case *ir.MapLookup:
		return v.X, v.Index
	case *ir.Extract:
		next, ok := v.Tuple.(*ir.Next)
		if !ok {
			return originOf(v.Tuple)
		}
		for _, use := range *next.Referrers() {
			if key, ok := use.(*ir.Extract); ok && key.Index == 1 && v.Index == 2 {
				return next.Iter.(*ir.Range).X, key
			}
		}
	}
	return nil, nil
}

func isStoreAt(instr ir.Instruction, to, key ir.Value) bool {
	switch instr := instr.(type) {
	case *ir.Store:
		return key == nil && isSame(instr.Addr, to)
	case *ir.MapUpdate:
		return key != nil && isSame(instr.Map, to) && isSame(instr.Key, key)
	}
	return false
}

// changes reports whether an instruction stores in a variable that an address or a key is computed from.
func changes(instr ir.Instruction, v ir.Value) (changed bool) {
	if store, ok := instr.(*ir.Store); ok {
		eachOperand(v, func(operand ir.Value) {
			load, ok := operand.(*ir.Load)
			changed = changed || ok && isSame(load.X, store.Addr)
		})
	}
	return changed
}

// keepsChangesAt reports whether all that is done through an address within the copy goes back.
func (c *workingCopy) keepsChangesAt(addr ir.Value) bool {
	return !slices.ContainsFunc(*addr.Referrers(), func(use ir.Instruction) bool {
		switch use := use.(type) {
		case *ir.Load:
			return false
		case *ir.FieldAddr, *ir.IndexAddr:
			return !c.keepsChangesAt(use.(ir.Value))
		case *ir.Store:
			_, isWhole := addr.(*ir.Alloc)
			return use != c.read && (isWhole || use.Addr != addr || c.isLostAfter(use))
		case *ir.Call:
			return c.isLostAfter(use)
		}
		return true
	})
}

// isLostAfter reports whether some path from a change returns, or reads the copy anew, before it goes back.
func (c *workingCopy) isLostAfter(change ir.Instruction) bool {
	seen := map[*ir.BasicBlock]bool{}
	var isLost func(b *ir.BasicBlock, start int) bool
	isLost = func(b *ir.BasicBlock, start int) bool {
		for _, instr := range b.Instrs[start:] {
			if slices.Contains(c.writeBacks, instr) {
				return false
			} else if instr == c.read || isReturn(instr) {
				return true
			}
		}
		return slices.ContainsFunc(b.Succs, func(next *ir.BasicBlock) bool {
			isNew := !seen[next]
			seen[next] = true
			return isNew && isLost(next, 0)
		})
	}
	return isLost(change.Block(), slices.Index(change.Block().Instrs, change))
}

// isWriteBack reports whether v is a working copy on its way back.
func isWriteBack(v ir.Value) bool {
	load, ok := v.(*ir.Load)
	if !ok {
		return false
	}
	c := asWorkingCopy(load.X)
	return c != nil && slices.Contains(c.writeBacks, ir.Instruction(load))
}

// changesCopy reports whether an instruction is given an address in the variable that v is loaded from.
func changesCopy(instr ir.Instruction, v ir.Value) bool {
	load, ok := v.(*ir.Load)
	if !ok {
		return false
	}
	variable, ok := load.X.(*ir.Alloc)
	return ok && slices.ContainsFunc(instr.Operands(nil), func(operand *ir.Value) bool { return controlflow.Enclosing(*operand) == variable })
}
