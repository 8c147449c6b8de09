package proof

import (
	"slices"

	"honnef.co/go/tools/go/ir"
)

// SharedMapFits reports whether no assignment to the map m allocates, here or
// in a callee, provided that the MakerOf m puts it on the stack. That is so if
// at most eight can run in all.
func (p *Prover) SharedMapFits(m ir.Value) bool {
	return recall(p, question{name: "SharedMapFits", of: m}, func() bool { return p.sharedMapFits(m) })
}

func (p *Prover) sharedMapFits(m ir.Value) bool {
	made := MakerOf(m)
	return made != nil && p.fitsSlots(made.Type()) && p.context.mostUpdates(made, 0) <= GroupSlots &&
		(made.Reserve == nil || p.bounds(made.Reserve, made).Value.Max <= GroupSlots)
}

// mostUpdates bounds the assignments to the map m in one run of its function.
// It exceeds GroupSlots if one is in a loop, or if there could be others.
func (c Context) mostUpdates(m ir.Value, depth int) (total int) {
	const many = GroupSlots + 1
	if len(*m.Referrers()) > maxFollowed {
		return many
	}
	for _, use := range *m.Referrers() {
		n := 0
		switch use := use.(type) {
		case *ir.MapLookup, *ir.Range, *ir.BinOp, *ir.BlankStore:
		case *ir.MapUpdate:
			if n = 1; use.Key == m || use.Value == m {
				return many
			}
		case *ir.ChangeType:
			n = c.mostUpdates(use, depth)
		case *ir.Call:
			if c.neverInserts(&use.Call, m, depth) {
				break
			}
			callee := c.body(&use.Call)
			if callee == nil || depth == maxCallDepth {
				return many
			}
			for i, arg := range use.Call.Args {
				if arg == m {
					n += c.mostUpdates(callee.Params[i], depth+1)
				}
			}
		default:
			return many
		}
		if total += n; total > GroupSlots || n > 0 && repeats(use.Block()) {
			return many
		}
	}
	return total
}

// repeats reports whether b lies on a cycle.
func repeats(b *ir.BasicBlock) bool {
	return b.SCC != nil && len(b.SCC.Blocks) > 1 || slices.Contains(b.Succs, b)
}
